//! Puts one stream's messages back in order.

use std::collections::BTreeMap;

use crate::protocol::{Batch, Header, RETRY};

/// The ticks that a stream may be behind before a snapshot is asked for, as a batch may just be late.
const PATIENCE: u64 = 2;

/// The gateway's ticks for which a batch that cannot be read yet is kept.
const SHELF_LIFE: u64 = 64;

/// What a part costs beside its bytes, so that empty ones are bounded too.
const OVERHEAD: usize = 256;

#[derive(Default)]
pub(super) struct Stream {
    /// The server's tick up to which all is known. It is absent until the first snapshot.
    through: Option<u64>,
    /// By tick, and whether it is a snapshot. All are later than `through`.
    waiting: BTreeMap<(u64, bool), Parts>,
    /// The gateway's tick on which to ask for a snapshot, while the stream is behind.
    ask_at: Option<u64>,
}

struct Parts {
    expected: u32,
    received: BTreeMap<u32, Vec<u8>>,
    since: u64,
}

impl Stream {
    pub(super) fn through(&self) -> Option<u64> {
        self.through
    }

    pub(super) fn receive(&mut self, now: u64, header: &Header, entries: &[u8]) {
        if Some(header.tick) <= self.through {
            return;
        }
        let new = || Parts { expected: header.parts, received: BTreeMap::new(), since: now };
        let parts = self.waiting.entry((header.tick, header.is_snapshot)).or_insert_with(new);
        if parts.expected == header.parts {
            parts.received.insert(header.part, entries.to_vec());
        }
    }

    /// Takes the next batch up to a tick or, if that is missing, the first snapshot after the gap.
    /// Say that it was [`applied`](Self::applied), unless it turns out to be malformed.
    pub(super) fn next(&mut self, up_to: u64) -> Option<Batch> {
        let follows_on = |tick| self.through.is_some_and(|through| through + 1 == tick);
        let (&(tick, is_snapshot), _) =
            self.waiting.range(..=(up_to, true)).find(|&(&(tick, is_snapshot), parts)| {
                parts.received.len() == parts.expected as usize && (is_snapshot || follows_on(tick))
            })?;
        let parts = self.waiting.remove(&(tick, is_snapshot))?;
        Some(Batch { tick, is_snapshot, parts: parts.received.into_values().collect() })
    }

    pub(super) fn applied(&mut self, tick: u64) {
        debug_assert!(Some(tick) > self.through);
        self.through = Some(tick);
        self.waiting.retain(|&(waiting, _), _| waiting > tick);
    }

    /// The last tick of which any part waits.
    pub(super) fn latest_waiting(&self) -> Option<u64> {
        self.waiting.last_key_value().map(|(&(tick, _), _)| tick)
    }

    /// Whether to ask for a snapshot now. Call it once a tick.
    pub(super) fn should_ask(&mut self, now: u64, is_behind: bool) -> bool {
        let patience = if self.through.is_some() { PATIENCE } else { 0 };
        self.ask_at = is_behind.then(|| self.ask_at.unwrap_or(now + patience));
        let is_due = self.ask_at.is_some_and(|ask_at| ask_at <= now);
        if is_due {
            self.ask_at = Some(now + RETRY);
        }
        is_due
    }

    /// Drops what has waited too long, and returns the bytes of the rest.
    pub(super) fn expire(&mut self, now: u64) -> usize {
        self.waiting.retain(|_, parts| now <= parts.since + SHELF_LIFE);
        let parts = self.waiting.values().flat_map(|parts| parts.received.values());
        parts.map(|part| part.len() + OVERHEAD).sum()
    }

    /// Drops all that waits, and returns how many messages that was.
    pub(super) fn discard(&mut self) -> u64 {
        std::mem::take(&mut self.waiting).values().map(|parts| parts.received.len() as u64).sum()
    }
}
