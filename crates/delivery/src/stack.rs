//! The items that come next, in order.

use relevancy_index::{Depots, List, Slot, prefetch_lines};

use crate::clock::Stamp;
use crate::row::{Place, Row, Wait};
use crate::{Clock, DespawnReason, ItemKind};

/// The most entries among which a spawn or a despawn can be plain. While one is unbooked, asking
/// what the client holds takes a scan of them.
pub(crate) const SHORT: usize = 256;

/// An item in line.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) place: Place,
    pub(crate) slot: Slot,
    since: Stamp,
    /// Absent if its row has to say what it is, and whether it may go.
    pub(crate) plain: Option<Plain>,
    /// Whether it has been sent, though its row does not yet say so.
    pub(crate) unbooked: bool,
}

/// The usual kinds of item, which have nothing to do with any other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plain {
    Update,
    Spawn,
    OutOfScope,
    Destroyed,
}

impl Entry {
    /// Unless `any_kind`, only an update can be plain.
    #[inline(always)]
    pub(crate) fn new(place: Place, wait: &Wait, row: &Row, any_kind: bool) -> Self {
        let is = |mask: u32| mask & place.bit() != 0;
        let plain = match () {
            () if !is(wait.unlinked & wait.planned) => None,
            () if is(row.masks.scope & row.masks.confirmed) => Some(Plain::Update),
            () if !any_kind || is(row.masks.torn | row.masks.told) => None,
            () if is(row.masks.scope) => Some(Plain::Spawn),
            () if is(row.masks.destroyed) => Some(Plain::Destroyed),
            () => Some(Plain::OutOfScope),
        };
        Self { plain, since: row.since.get(place.lane()), ..Self::unchecked(place, wait) }
    }

    #[inline(always)]
    pub(crate) fn unchecked(place: Place, wait: &Wait) -> Self {
        Self { place, slot: wait.slot(place.lane()), since: 0, plain: None, unbooked: false }
    }

    /// Its kind, if it is plain.
    #[inline(always)]
    pub(crate) fn kind(&self, clock: Clock) -> Option<ItemKind> {
        if self.plain == Some(Plain::Update) {
            return Some(ItemKind::Update { since: clock.tick_of(self.since) });
        }
        Some(match self.plain? {
            Plain::OutOfScope => ItemKind::Despawn { reason: DespawnReason::OutOfScope },
            Plain::Destroyed => ItemKind::Despawn { reason: DespawnReason::Destroyed },
            Plain::Spawn | Plain::Update => ItemKind::Spawn,
        })
    }
}

/// By the time that a game takes a connection's items, the tick has long since left that
/// connection's rows, and they are out of the cache. So a plain item carries all that offering
/// it needs, and stays here once sent, until the next tick has the rows at hand again.
#[derive(Default)]
pub(crate) struct Stack {
    /// Those below `top` are to come, the highest first. The rest have been taken.
    entries: List<Entry>,
    top: usize,
    holdings_unbooked: bool,
}

impl Stack {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.top == 0
    }

    #[inline]
    pub(crate) fn peek(&self) -> Option<&Entry> {
        self.entries.get(self.top.wrapping_sub(1))
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<&mut Entry> {
        self.top = self.top.checked_sub(1)?;
        self.entries.get_mut(self.top)
    }

    /// The entries to come, the last first.
    #[inline]
    pub(crate) fn remaining(&mut self) -> &mut [Entry] {
        &mut self.entries[..self.top]
    }

    #[inline]
    pub(crate) fn unbooked(&self) -> impl Iterator<Item = &Entry> {
        self.entries[self.top..].iter().filter(|entry| entry.unbooked)
    }

    /// Whether the client holds a slot's object, if an unbooked item has settled that.
    pub(crate) fn unbooked_holding(&self, slot: Slot) -> Option<bool> {
        if !self.holdings_unbooked {
            return None;
        }
        let entry = self.unbooked().find(|entry| entry.slot == slot)?;
        Some(matches!(entry.plain, Some(Plain::Spawn | Plain::Update)))
    }

    /// Takes the top entry, which is plain, as sent.
    #[inline]
    pub(crate) fn pop_sent(&mut self) {
        if let Some(entry) = self.pop() {
            entry.unbooked = true;
            let holding = entry.plain != Some(Plain::Update);
            self.holdings_unbooked |= holding;
        }
    }

    /// Drops the entries that have been taken, which must have been booked.
    #[inline]
    pub(crate) fn drop_taken(&mut self) {
        self.entries.truncate(self.top);
        self.holdings_unbooked = false;
    }

    /// Puts entries on top, of which the last goes first. Those that were taken must have been dropped.
    #[inline]
    pub(crate) fn extend(&mut self, entries: impl ExactSizeIterator<Item = Entry>) {
        debug_assert_eq!(self.top, self.entries.len());
        self.entries.extend(entries);
        self.top = self.entries.len();
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.top = 0;
    }

    #[inline]
    pub(crate) fn fit(&mut self, depots: &Depots) {
        self.entries.fit(depots);
    }

    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch_lines(&self.entries, 32);
    }
}
