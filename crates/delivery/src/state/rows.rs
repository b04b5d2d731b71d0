//! One client's rows.

use std::num::NonZeroU32;
use std::slice::from_ref;

use relevancy_index::{
    PageId, PageTable, PooledVec, Pools, Relocation, RowIndex, Slot, TierMasks, prefetch_lines,
};

use super::stamps::Stamps;
use super::tiers::Tiers;
use super::{Masks, WaitIndex};
use crate::clock::Stamp;

/// What one client has of one page.
#[derive(Clone, Debug, Default)]
#[repr(C)] // What every tick reads comes first.
pub(super) struct Row {
    /// The index of its wait, plus one.
    wait: Option<NonZeroU32>,
    masks: Masks,
    /// The tick of the newest state that the client is known to have. Until a spawn, a removal or
    /// an item at a finer tier is acked, the tick on which it was first sent: older acks do not count.
    since: Stamps,
}

#[derive(Clone, Default)]
pub(crate) struct Rows {
    table: PageTable<Row>,
    /// The rows in which lanes have come or gone. One can come twice. Rows are removed only while
    /// this list is emptied, so its indices stay valid.
    dirty: PooledVec<RowIndex>,
    /// By row, the tick on which each lane was last sent. On a reliable link that is `since`.
    last_sent: Option<PooledVec<Stamps>>,
    /// By row, once the game uses tiers. Until then every lane has tier 0.
    tiers: Option<Box<PooledVec<Tiers>>>,
}

impl Rows {
    pub(super) fn new(acked: bool) -> Self {
        Self { last_sent: acked.then(PooledVec::default), ..Self::default() }
    }

    /// Whether packets can be lost, and are acked.
    #[inline]
    pub(crate) fn is_acked(&self) -> bool {
        self.last_sent.is_some()
    }

    #[inline]
    pub(super) fn table(&self) -> &PageTable<Row> {
        &self.table
    }

    #[inline]
    pub(crate) fn find(&self, page: PageId) -> Option<RowIndex> {
        self.table.find(page)
    }

    pub(crate) fn pages(&self) -> &[PageId] {
        self.table.pages()
    }

    #[inline]
    pub(super) fn page(&self, row: RowIndex) -> PageId {
        self.table.page(row)
    }

    #[inline]
    pub(crate) fn masks(&self, row: RowIndex) -> &Masks {
        &self.table[row].masks
    }

    #[inline]
    pub(super) fn masks_mut(&mut self, row: RowIndex) -> &mut Masks {
        &mut self.table[row].masks
    }

    /// Whether a slot's bit is set in a mask of its row.
    #[inline]
    pub(crate) fn test(&self, slot: Slot, mask: impl FnOnce(&Masks) -> u32) -> bool {
        self.table.get(slot.page()).is_some_and(|row| slot.is_in(mask(&row.masks)))
    }

    pub(crate) fn scope(&self) -> impl Iterator<Item = (PageId, u32)> {
        self.table.iter().map(|(page, row)| (page, row.masks.scope()))
    }

    /// The slots in one mask of every row.
    pub(crate) fn slots(&self, mask: fn(&Masks) -> u32) -> impl Iterator<Item = Slot> {
        self.table.iter().flat_map(move |(page, row)| Slot::each(page, mask(&row.masks)))
    }

    #[inline]
    pub(crate) fn since(&self, row: RowIndex, lane: usize) -> Stamp {
        self.table[row].since.get(lane)
    }

    /// The `since` and the tier of a lane's next update.
    #[inline(always)]
    pub(crate) fn since_and_tier(&self, row: RowIndex, lane: usize) -> (Stamp, u8) {
        let since = self.since(row, lane);
        match self.tiers(row) {
            Some(tiers) if tiers.may_lack_fields() >> lane & 1 != 0 => {
                (0, tiers.present().get(lane))
            }
            Some(tiers) => (since, tiers.present().get(lane)),
            None => (since, 0),
        }
    }

    #[inline]
    pub(crate) fn has_tiers(&self) -> bool {
        self.tiers.is_some()
    }

    /// The tier of each lane, if the game uses tiers.
    #[inline(always)]
    pub(crate) fn present_tiers(&self, row: RowIndex) -> Option<TierMasks> {
        self.tiers(row).map(Tiers::present)
    }

    /// The lanes for which an item with all the fields of their tier has yet to be acked.
    #[inline(always)]
    pub(crate) fn incomplete(&self, row: RowIndex) -> u32 {
        self.tiers(row).map_or(0, Tiers::incomplete)
    }

    #[inline(always)]
    fn tiers(&self, row: RowIndex) -> Option<&Tiers> {
        Some(&self.tiers.as_ref()?[row.get()])
    }

    #[inline(always)]
    pub(super) fn tiers_mut(&mut self, row: RowIndex) -> Option<&mut Tiers> {
        Some(&mut self.tiers.as_mut()?[row.get()])
    }

    #[inline]
    pub(super) fn keep_tiers(&mut self) {
        if self.tiers.is_none() {
            let tiers = self.tiers.insert(Box::default());
            tiers.extend(std::iter::repeat_n(Tiers::default(), self.table.len()));
        }
    }

    #[inline]
    pub(super) fn set_since(&mut self, row: RowIndex, lane: usize, stamp: Stamp) {
        self.table[row].since.set(lane, stamp);
    }

    #[inline(always)]
    pub(super) fn raise_since(&mut self, row: RowIndex, lanes: u32, stamp: Stamp) {
        self.table[row].since.raise(lanes, stamp);
    }

    #[inline]
    pub(crate) fn last_sent(&self, row: RowIndex) -> &Stamps {
        match &self.last_sent {
            Some(last_sent) => &last_sent[row.get()],
            None => &self.table[row].since,
        }
    }

    #[inline]
    pub(super) fn last_sent_mut(&mut self, row: RowIndex) -> &mut Stamps {
        match &mut self.last_sent {
            Some(last_sent) => &mut last_sent[row.get()],
            None => &mut self.table[row].since,
        }
    }

    /// Prefetches a row, with what is kept beside it.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: RowIndex) {
        prefetch_lines(from_ref(&self.table[row]), 3);
        if let Some(last_sent) = &self.last_sent {
            prefetch_lines(from_ref(&last_sent[row.get()]), 2);
        }
    }

    #[inline]
    pub(super) fn wait(&self, row: RowIndex) -> Option<WaitIndex> {
        self.table[row].wait.map(|wait| WaitIndex::new(wait.get() as usize - 1))
    }

    /// Only [`Waits`](super::Waits) calls this, since the link goes both ways.
    #[inline]
    pub(super) fn link_wait(&mut self, row: RowIndex, wait: Option<WaitIndex>) {
        self.table[row].wait = wait.and_then(|wait| NonZeroU32::new(wait.get() as u32 + 1));
    }

    #[inline]
    pub(super) fn find_or_add(&mut self, page: PageId) -> RowIndex {
        let row = self.table.find_or_add(page);
        if let Some(last_sent) = &mut self.last_sent
            && row.get() == last_sent.len()
        {
            last_sent.push(Stamps::default());
        }
        if let Some(tiers) = &mut self.tiers
            && row.get() == tiers.len()
        {
            tiers.push(Tiers::default());
        }
        row
    }

    /// Removes a row that has no wait. The last row takes its index: returns that one's wait.
    pub(super) fn swap_remove(&mut self, row: RowIndex) -> Option<WaitIndex> {
        debug_assert!(self.wait(row).is_none());
        debug_assert!(self.dirty.last().is_none_or(|&last| last < row), "a dirty row would move");
        self.table.swap_remove(row);
        if let Some(last_sent) = &mut self.last_sent {
            last_sent.swap_remove(row.get());
        }
        if let Some(tiers) = &mut self.tiers {
            tiers.swap_remove(row.get());
        }
        if row.get() < self.table.len() { self.wait(row) } else { None }
    }

    /// Makes a row as it would be for a new client, and returns its scope.
    pub(super) fn forget(&mut self, row: RowIndex) -> u32 {
        let masks = self.table[row].masks;
        self.table[row] = Row { masks: masks.forgotten(), ..Row::default() };
        masks.scope()
    }

    /// Moves what is kept of an object from the row of its old page to that of its new one.
    pub(super) fn relocate(&mut self, from: RowIndex, to: RowIndex, relocation: Relocation) {
        let Self { table, dirty, last_sent, tiers } = self;
        let Some([old, new]) = table.pair_mut(from, to) else { return };
        let Row { wait: _, masks, since } = old;
        masks.relocate(&mut new.masks, relocation);
        new.since.set(relocation.to.lane(), since.get(relocation.from.lane()));
        if let Some(last_sent) = last_sent {
            let sent_on = last_sent[from.get()].get(relocation.from.lane());
            last_sent[to.get()].set(relocation.to.lane(), sent_on);
        }
        if let Some(tiers) = tiers
            && let Ok([old, new]) = tiers.get_disjoint_mut([from.get(), to.get()])
        {
            old.relocate(new, relocation);
        }
        dirty.extend([from, to].into_iter());
    }

    pub(super) fn rebase(&mut self, shift: u32) {
        let since = self.table.iter_mut().map(|(_, row)| &mut row.since);
        for stamps in since.chain(self.last_sent.iter_mut().flat_map(|all| all.iter_mut())) {
            stamps.edit(|stamps| *stamps = stamps.map(|stamp| stamp.saturating_sub(shift)));
        }
    }

    #[inline]
    pub(super) fn dirty(&self) -> &[RowIndex] {
        &self.dirty
    }

    #[inline]
    pub(super) fn mark_dirty(&mut self, row: RowIndex) {
        self.dirty.push(row);
    }

    pub(super) fn mark_all_dirty(&mut self) {
        self.dirty.extend(self.table.indices());
    }

    /// Readies the dirty rows for [`pop_dirty`](Self::pop_dirty).
    pub(super) fn sort_dirty(&mut self) {
        self.dirty.sort_unstable();
    }

    /// Takes the highest dirty row. Removing that one moves no other that is dirty.
    #[inline]
    pub(super) fn pop_dirty(&mut self) -> Option<RowIndex> {
        let &row = self.dirty.last()?;
        let repeats = self.dirty.iter().rev().take_while(|&&other| other == row).count();
        self.dirty.truncate(self.dirty.len() - repeats);
        Some(row)
    }

    #[inline]
    pub(super) fn fit(&mut self, pools: &Pools) {
        self.dirty.fit(pools);
        self.table.fit(pools);
        if let Some(last_sent) = &mut self.last_sent {
            last_sent.fit(pools);
        }
        if let Some(tiers) = &mut self.tiers {
            tiers.fit(pools);
        }
    }
}
