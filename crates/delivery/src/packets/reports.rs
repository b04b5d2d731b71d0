//! What the game has said of packets since the books were last opened.

use super::Acks;
use crate::Clock;

/// One call that reports packets.
#[derive(Clone, Copy, Debug)]
pub enum Report {
    /// The packet with this id has been applied.
    Arrived(u64),
    /// The packet with this id was lost.
    Lost(u64),
    /// What the client's receiver says.
    Acks(Acks),
}

impl Report {
    /// Whether it acks a packet, and none that is newer.
    #[inline]
    pub(crate) fn acks_as_newest(self, packet: u64) -> bool {
        match self {
            Self::Arrived(id) => id == packet,
            Self::Lost(_) => false,
            Self::Acks(acks) => acks.latest == packet as u16,
        }
    }
}

/// A tick usually brings one or two. The limit keeps a flood of acks from taking memory.
const CAPACITY: usize = 4;

/// The reports that wait to be applied, oldest first.
#[repr(C)] // The length is in the same cache line as the first reports.
pub(crate) struct Reports {
    len: usize,
    /// The tick after the one on which they came. That tick applies them, so they share it.
    heard_on: u64,
    queue: [Report; CAPACITY],
}

impl Default for Reports {
    fn default() -> Self {
        Self { len: 0, heard_on: 0, queue: [Report::Lost(0); CAPACITY] }
    }
}

impl Reports {
    #[inline]
    pub(crate) fn as_slice(&self) -> &[Report] {
        &self.queue[..self.len]
    }

    #[inline]
    pub(crate) fn heard_on(&self) -> u64 {
        self.heard_on
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.len == CAPACITY
    }

    /// Adds a report. There must be room.
    #[inline]
    pub(crate) fn push(&mut self, report: Report, clock: Clock) {
        self.heard_on = clock.tick() + 1;
        self.queue[self.len] = report;
        self.len += 1;
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}
