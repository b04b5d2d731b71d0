use std::collections::VecDeque;

use crate::protocol::Channel;

/// The most bytes that wait in any one place.
pub(crate) const MAX_QUEUED: usize = 64 << 20;

/// What a message costs beside its bytes, so that empty ones are bounded too.
const OVERHEAD: usize = 64;

/// Messages on their way. When it is full the oldest go, as a reader that has fallen so far behind
/// needs snapshots anyway.
#[derive(Default)]
pub(crate) struct Queue {
    messages: VecDeque<(Channel, Vec<u8>)>,
    counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) queued_bytes: usize,
    pub(super) total_bytes: u64,
    pub(super) dropped: u64,
}

impl Queue {
    pub(crate) fn push(&mut self, channel: Channel, message: Vec<u8>) {
        self.counts.total_bytes += message.len() as u64;
        self.counts.queued_bytes += message.len() + OVERHEAD;
        self.messages.push_back((channel, message));
        while self.counts.queued_bytes > MAX_QUEUED
            && let Some((_, oldest)) = self.messages.pop_front()
        {
            self.counts.queued_bytes -= oldest.len() + OVERHEAD;
            self.counts.dropped += 1;
        }
    }

    pub(crate) fn take(&mut self) -> VecDeque<(Channel, Vec<u8>)> {
        self.counts.queued_bytes = 0;
        std::mem::take(&mut self.messages)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    pub(super) fn counts(&self) -> Counts {
        self.counts
    }
}
