//! The network between the server and one client.

use fastrand::Rng;
use relevancy::{Acks, PacketId};

use crate::choose::Choose;
use crate::wide::state::Message;

/// The share of packets and reports that arrive twice on an unreliable link.
const DUPLICATES: f64 = 0.1;

#[derive(Clone)]
pub(crate) struct Packet {
    /// Absent on a reliable link.
    pub(super) id: Option<PacketId>,
    pub(super) messages: Vec<Message>,
}

/// What the server is told of its packets.
#[derive(Clone, Copy)]
pub(super) enum Report {
    Acks(Acks),
    Applied(PacketId),
    Lost(PacketId),
}

pub(crate) struct Link {
    rng: Rng,
    loss: f64,
    duplicates: f64,
    /// Each packet and report takes from 0 to this many ticks, so they overtake each other.
    max_delay: u32,
    /// Whether each packet is reported by itself, for `ack` and `lost`, and not in `Acks`.
    reports_each_packet: bool,
    ack_timeout: u32,
    /// The tick until which the server may yet take a packet for lost, and send its items again.
    unsure_until: u64,
    /// What is on its way, each with the tick on which it arrives.
    packets: Vec<(u64, Packet)>,
    reports: Vec<(u64, Report)>,
}

impl Link {
    pub(super) fn reliable(rng: Rng) -> Self {
        Self {
            rng,
            loss: 0.0,
            duplicates: 0.0,
            max_delay: 0,
            reports_each_packet: false,
            ack_timeout: 0,
            unsure_until: 0,
            packets: Vec::new(),
            reports: Vec::new(),
        }
    }

    pub(super) fn unreliable(mut rng: Rng, ack_timeout: u32) -> Self {
        Self {
            loss: rng.pick(&[0.0, 0.1, 0.5]),
            duplicates: DUPLICATES,
            max_delay: rng.pick(&[0, 2, 5]),
            reports_each_packet: rng.bool(),
            ack_timeout,
            ..Self::reliable(rng)
        }
    }

    /// Makes the link perfect from now on. What is on its way keeps its delay.
    pub(crate) fn mend(&mut self) {
        self.loss = 0.0;
        self.duplicates = 0.0;
        self.max_delay = 0;
    }

    /// Whether no packet is on its way, and none can still time out.
    pub(crate) fn is_idle(&self, now: u64) -> bool {
        self.packets.is_empty() && now > self.unsure_until
    }

    /// Sends a packet. Returns whether it will arrive.
    pub(super) fn send(&mut self, packet: Packet, now: u64) -> bool {
        self.unsure_until = now + u64::from(self.ack_timeout);
        let arrivals = self.arrivals(now);
        if arrivals.is_empty()
            && let Some(id) = packet.id
        {
            self.report_packet(id, false, now);
        }
        self.packets.extend(arrivals.iter().map(|&tick| (tick, packet.clone())));
        !arrivals.is_empty()
    }

    pub(super) fn drop_packets(&mut self) {
        self.packets.clear();
    }

    /// Reports one packet, if that is this link's way. A duplicate that the client refuses is
    /// reported lost, which is untrue and must be safe.
    pub(super) fn report_packet(&mut self, id: PacketId, is_applied: bool, now: u64) {
        if self.reports_each_packet {
            self.report(if is_applied { Report::Applied(id) } else { Report::Lost(id) }, now);
        }
    }

    /// Reports the newest packets together, if that is this link's way.
    pub(super) fn report_acks(&mut self, acks: Acks, now: u64) {
        if !self.reports_each_packet {
            self.report(Report::Acks(acks), now);
        }
    }

    pub(super) fn arrived_packets(&mut self, now: u64) -> Vec<Packet> {
        self.packets.sort_by_key(|&(tick, _)| tick);
        let arrived = self.packets.extract_if(.., |&mut (tick, _)| tick <= now);
        arrived.map(|(_, packet)| packet).collect()
    }

    pub(super) fn arrived_reports(&mut self, now: u64) -> Vec<Report> {
        self.rng.shuffle(&mut self.reports);
        let arrived = self.reports.extract_if(.., |&mut (tick, _)| tick <= now);
        arrived.map(|(_, report)| report).collect()
    }

    fn report(&mut self, report: Report, now: u64) {
        for tick in self.arrivals(now) {
            self.reports.push((tick, report));
        }
    }

    /// The ticks on which the copies of something that is sent now arrive.
    fn arrivals(&mut self, now: u64) -> Vec<u64> {
        let copies = if self.rng.f64() < self.loss {
            0
        } else if self.rng.f64() < self.duplicates {
            2
        } else {
            1
        };
        (0..copies).map(|_| now + u64::from(self.rng.u32(..=self.max_delay))).collect()
    }
}
