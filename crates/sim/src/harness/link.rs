//! A seeded network.

use fastrand::Rng;

use super::queue::Bottleneck;

/// How badly packets travel, and how the simulated game fills them. It starts out perfect.
#[derive(Clone, Debug)]
#[must_use]
pub struct Link {
    pub(super) rng: Rng,
    pub(super) loss: f64,
    pub(super) ack_loss: f64,
    pub(super) item_bytes: u32,
    pub(super) packet_bytes: u32,
    pub(super) skips: f64,
    duplicates: f64,
    delay: (u32, u32),
    pub(super) bottleneck: Option<Bottleneck>,
}

impl Link {
    /// A link whose every chance follows from a seed.
    pub fn new(seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        Self {
            rng,
            loss: 0.0,
            ack_loss: 0.0,
            item_bytes: 32,
            packet_bytes: 1200,
            skips: 0.0,
            duplicates: 0.0,
            delay: (0, 0),
            bottleneck: None,
        }
    }

    /// Sets the share of packets that are lost, in both directions. Default 0.
    pub fn loss(self, share: f64) -> Self {
        Self { loss: share, ack_loss: share, ..self }
    }

    /// Sets the share of acks that are lost. Default 0.
    pub fn ack_loss(self, share: f64) -> Self {
        Self { ack_loss: share, ..self }
    }

    /// Sets the least and the most ticks that a packet takes. If they differ, packets overtake.
    /// Default 0 and 0.
    pub fn delay(self, least: u32, most: u32) -> Self {
        Self { delay: (least.min(most), most.max(least)), ..self }
    }

    /// Sets the bytes a tick that get through to each client, and the bytes that may queue for that.
    /// A packet that finds no room in the queue is lost. By default there is no limit.
    pub fn bottleneck(self, bytes_per_tick: u32, queue_bytes: u32) -> Self {
        Self { bottleneck: Some(Bottleneck { bytes_per_tick, queue_bytes }), ..self }
    }

    /// Sets the share of packets and acks that arrive twice. Default 0.
    pub fn duplicates(self, share: f64) -> Self {
        Self { duplicates: share, ..self }
    }

    /// Sets the bytes of an item. Default 32. A despawn takes 4, and a fast shared item 8.
    pub fn item_bytes(self, bytes: u32) -> Self {
        Self { item_bytes: bytes, ..self }
    }

    /// Sets the bytes that a packet holds. Default 1200.
    pub fn packet_bytes(self, bytes: u32) -> Self {
        Self { packet_bytes: bytes, ..self }
    }

    /// Sets the share of the offered items that the game skips. Default 0.
    pub fn skips(self, share: f64) -> Self {
        Self { skips: share, ..self }
    }

    pub(super) fn chance(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    /// The ticks on which the copies of something sent now arrive.
    pub(super) fn arrivals(&mut self, now: u64, loss: f64) -> Vec<u64> {
        let copies =
            if self.chance(loss) { 0 } else { 1 + usize::from(self.chance(self.duplicates)) };
        (0..copies).map(|_| now + u64::from(self.rng.u32(self.delay.0..=self.delay.1))).collect()
    }
}
