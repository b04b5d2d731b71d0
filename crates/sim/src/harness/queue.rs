//! The packets that wait at the narrowest point of the way to one client.

use std::collections::VecDeque;

use super::client::Packet;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bottleneck {
    pub(super) bytes_per_tick: u32,
    pub(super) queue_bytes: u32,
}

#[derive(Default)]
pub(super) struct Queue {
    /// Each with the bytes of it that have yet to get through.
    packets: VecDeque<(u64, Packet)>,
    bytes: u64,
}

impl Queue {
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn is_empty(&self) -> bool {
        self.packets.is_empty()
    }

    /// Adds a packet, or drops it if it fits neither in the queue nor in what this tick lets through.
    pub(super) fn push(&mut self, packet: Packet, bytes: u64, bottleneck: Option<Bottleneck>) {
        let room = bottleneck
            .map_or(u64::MAX, |it| u64::from(it.queue_bytes) + u64::from(it.bytes_per_tick));
        if self.bytes + bytes <= room {
            self.bytes += bytes;
            self.packets.push_back((bytes, packet));
        }
    }

    /// Takes the packets whose last byte gets through on one tick.
    pub(super) fn advance(&mut self, bottleneck: Option<Bottleneck>) -> Vec<Packet> {
        let mut capacity = bottleneck.map_or(u64::MAX, |it| it.bytes_per_tick.into());
        let mut through = Vec::new();
        while let Some((left, _)) = self.packets.front_mut() {
            let passed = capacity.min(*left);
            capacity -= passed;
            *left -= passed;
            self.bytes -= passed;
            if *left > 0 {
                break;
            }
            through.extend(self.packets.pop_front().map(|(_, packet)| packet));
        }
        through
    }
}
