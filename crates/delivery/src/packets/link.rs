//! What the acks say of one client's link.

use relevancy_index::Connection;

use super::control::{Controller, Feedback};
use crate::Context;

/// The weight of a new round trip in their average, as in TCP.
const ROUND_TRIP_WEIGHT: f32 = 1.0 / 8.0;
/// The share of losses is an average over about so many packets.
const LOSS_PACKETS: u8 = 64;

/// The state of a client's link, as of the last tick. Only `delivery: Acked` measures it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkStats {
    /// The ticks from writing a packet to the first tick after its ack, as a moving average. It is
    /// at least 1, and `None` until the first ack.
    pub round_trip: Option<f32>,
    /// The share of packets that are lost, from 0 to 1, as a moving average over about 64.
    pub loss: f32,
    /// The bytes of the packets that have been neither acked nor lost. Headers count only if they
    /// were charged.
    pub bytes_in_flight: u64,
    /// The bytes a tick that it may be sent, which budget control decides if it is on.
    pub budget: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Measures {
    /// 0 until the first ack.
    round_trip: f32,
    loss: f32,
    bytes_in_flight: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Link {
    measures: Measures,
    /// Reports are applied at no fixed moment between two ticks, so questions read this copy.
    on_last_tick: Measures,
    /// The packets that have been reported, up to [`LOSS_PACKETS`].
    reported: u8,
    controller: Option<Box<Controller>>,
}

impl Link {
    #[inline]
    pub(super) fn sent(&mut self, bytes: u32) {
        self.measures.bytes_in_flight += u64::from(bytes);
    }

    #[inline]
    pub(super) fn arrived(&mut self, bytes: u32, round_trip: Option<u64>) {
        self.count(bytes, 0.0);
        if let Some(ticks) = round_trip {
            let average = &mut self.measures.round_trip;
            let weight = if *average == 0.0 { 1.0 } else { ROUND_TRIP_WEIGHT };
            *average += (ticks as f32 - *average) * weight;
        }
        if let Some(controller) = &mut self.controller {
            controller.hear(Feedback::Arrived { bytes, round_trip });
        }
    }

    #[inline]
    pub(super) fn lost(&mut self, bytes: u32) {
        self.count(bytes, 1.0);
        if let Some(controller) = &mut self.controller {
            controller.hear(Feedback::Lost);
        }
    }

    #[inline]
    fn count(&mut self, bytes: u32, loss: f32) {
        /// Below this the average is taken to be 0, or it would decay into slow subnormal numbers.
        const NEGLIGIBLE: f32 = 1e-6;
        self.measures.bytes_in_flight -= u64::from(bytes);
        self.reported = LOSS_PACKETS.min(self.reported + 1);
        let average = self.measures.loss + (loss - self.measures.loss) / f32::from(self.reported);
        self.measures.loss = if average < NEGLIGIBLE { 0.0 } else { average };
    }

    /// Forgets the packets in flight.
    pub(super) fn abandon(&mut self) {
        self.measures.bytes_in_flight = 0;
    }

    /// Takes in the reports since the last tick.
    #[inline]
    pub(super) fn tick(&mut self, cx: &Context<'_>) {
        self.on_last_tick = self.measures;
        let Some(bounds) = cx.index.connections()[cx.connection].budget_control() else {
            self.controller = None;
            return;
        };
        let new = || Box::new(Controller::new(bounds, cx.settings.tick_rate));
        self.controller.get_or_insert_with(new).tick(bounds, cx.clock.tick());
    }

    /// The bytes a tick that a connection may be sent. A fixed budget limits a controlled one.
    #[inline]
    pub(crate) fn budget(&self, connection: &Connection) -> Option<u32> {
        let Some(bounds) = connection.budget_control() else { return connection.budget() };
        let controlled = self.controller.as_ref().map_or(bounds.max, |it| it.budget());
        Some(controlled.min(connection.budget().unwrap_or(u32::MAX)))
    }

    pub(crate) fn stats(&self, connection: &Connection) -> LinkStats {
        let Measures { round_trip, loss, bytes_in_flight } = self.on_last_tick;
        let round_trip = (round_trip > 0.0).then_some(round_trip);
        LinkStats { round_trip, loss, bytes_in_flight, budget: self.budget(connection) }
    }
}
