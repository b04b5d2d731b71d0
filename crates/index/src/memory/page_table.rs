use std::ops::{Index, IndexMut};

use relevancy_bitset::{DenseSet, index_type};

use super::page_lookup::PageLookup;
use crate::{PageId, PooledVec, Pools};

/// Up to this many rows, scanning their pages is quicker than the cache misses of a hash table.
const MAX_SCANNED: usize = 256;

index_type! {
    /// The position of a row in one [`PageTable`]. Removing a row moves the last one.
    pub RowIndex
}

/// One connection's rows, one for each page that concerns it.
///
/// Rows are dense, and the pages stand apart from them, so that a scan for changed pages reads
/// four bytes a row.
#[derive(Clone)]
pub struct PageTable<T> {
    pages: PooledVec<PageId>,
    rows: PooledVec<T>,
    /// Built while there are too many rows to scan.
    lookup: PageLookup,
}

impl<T> Default for PageTable<T> {
    fn default() -> Self {
        Self {
            pages: PooledVec::default(),
            rows: PooledVec::default(),
            lookup: PageLookup::default(),
        }
    }
}

impl<T: Default + Send + 'static> PageTable<T> {
    /// The index of a page's row.
    #[inline]
    pub fn find(&self, page: PageId) -> Option<RowIndex> {
        if self.lookup.is_built() {
            return self.lookup.find(&self.pages, page).map(RowIndex::new);
        }
        // Comparing sixteen pages without a branch becomes vector code.
        let holds =
            |run: &[PageId; 16]| run.iter().fold(false, |any, &other| any | (other == page));
        let skipped = 16 * self.pages.as_chunks().0.iter().take_while(|run| !holds(run)).count();
        let offset = self.pages[skipped..].iter().position(|&other| other == page)?;
        Some(RowIndex::new(skipped + offset))
    }

    /// A page's row.
    #[inline]
    pub fn get(&self, page: PageId) -> Option<&T> {
        self.find(page).map(|row| &self[row])
    }

    /// The index of a page's row, which is added if there is none.
    #[inline]
    pub fn find_or_add(&mut self, page: PageId) -> RowIndex {
        self.find(page).unwrap_or_else(|| self.add(page))
    }

    /// Adds a row for a page that has none.
    pub fn add(&mut self, page: PageId) -> RowIndex {
        debug_assert!(self.find(page).is_none(), "a page has at most one row");
        self.pages.push(page);
        self.rows.push(T::default());
        if self.lookup.is_built() || self.pages.len() > MAX_SCANNED {
            self.lookup.add_last(&self.pages);
        }
        RowIndex::new(self.pages.len() - 1)
    }

    /// Removes a row, and moves the last one into the gap.
    pub fn swap_remove(&mut self, row: RowIndex) {
        // The table outlasts its threshold, so that a length that hovers there does not rebuild it.
        if self.pages.len() < MAX_SCANNED * 3 / 4 {
            self.lookup.clear();
        } else if self.lookup.is_built() {
            self.lookup.swap_remove(&self.pages, row.get());
        }
        self.pages.swap_remove(row.get());
        self.rows.swap_remove(row.get());
    }

    /// A cursor over the present rows whose pages are in a set.
    #[inline]
    pub fn rows_in<'a>(&self, pages: &'a DenseSet<PageId>) -> RowCursor<'a> {
        let end = if pages.is_empty() { 0 } else { self.pages.len() };
        RowCursor { pages, matches: 0, next: 0, end }
    }

    /// Two different rows at once.
    pub fn pair_mut(&mut self, first: RowIndex, second: RowIndex) -> Option<[&mut T; 2]> {
        self.rows.get_disjoint_mut([first.get(), second.get()]).ok()
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.pages.len()
    }

    /// Whether there is no row.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// The index of every present row. It does not borrow the table.
    #[inline]
    pub fn indices(&self) -> impl ExactSizeIterator<Item = RowIndex> + use<T> {
        (0..self.len()).map(RowIndex::new)
    }

    /// The page of a row.
    #[inline]
    pub fn page(&self, row: RowIndex) -> PageId {
        self.pages[row.get()]
    }

    /// The page of each row.
    #[inline]
    pub fn pages(&self) -> &[PageId] {
        &self.pages
    }

    /// Every row with its page.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (PageId, &T)> {
        self.pages.iter().copied().zip(self.rows.iter())
    }

    /// Every row with its page, for writing.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (PageId, &mut T)> {
        self.pages.iter().copied().zip(self.rows.iter_mut())
    }

    /// Gives back memory, if it has far more than its rows need.
    #[inline]
    pub fn fit(&mut self, pools: &Pools) {
        self.rows.fit(pools);
        self.pages.fit(pools);
        self.lookup.fit(pools);
    }
}

/// Steps through some rows of a table. Unlike an iterator it does not borrow the table, so rows can
/// be changed and added between its steps. None may be removed.
pub struct RowCursor<'a> {
    pages: &'a DenseSet<PageId>,
    /// The rows still to come, among the 32 before `next`.
    matches: u32,
    next: usize,
    end: usize,
}

impl RowCursor<'_> {
    /// The next row of the table that it was made from.
    #[inline]
    pub fn next_in<T>(&mut self, table: &PageTable<T>) -> Option<RowIndex> {
        debug_assert!(self.end <= table.pages.len(), "a row was removed under a cursor");
        while self.matches == 0 {
            self.matches = self.pages.contains_each(table.pages.get(self.next..self.end)?);
            self.next += 32;
        }
        let offset = self.matches.trailing_zeros() as usize;
        self.matches &= self.matches - 1;
        Some(RowIndex::new(self.next - 32 + offset))
    }
}

impl<T> Index<RowIndex> for PageTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: RowIndex) -> &T {
        &self.rows[row.get()]
    }
}

impl<T> IndexMut<RowIndex> for PageTable<T> {
    #[inline]
    fn index_mut(&mut self, row: RowIndex) -> &mut T {
        &mut self.rows[row.get()]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20, rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn a_table_finds_its_rows_as_it_grows_past_a_scan_and_shrinks(
            pages in prop::collection::vec(0..700usize, 0..900),
            removals in prop::collection::vec(any::<usize>(), 0..500),
        ) {
            let mut table = PageTable::default();
            for page in pages.into_iter().map(PageId::new) {
                let row = table.find_or_add(page);
                table[row] = page;
            }
            let mut even = DenseSet::default();
            for half in 0..350 {
                even.insert(PageId::new(2 * half));
            }
            let mut cursor = table.rows_in(&even);
            let expected = table.indices().filter(|&row| table[row].get() % 2 == 0);
            prop_assert!(std::iter::from_fn(|| cursor.next_in(&table)).eq(expected));
            for removal in removals {
                if let Some(row) = removal.checked_rem(table.len()) {
                    table.swap_remove(RowIndex::new(row));
                }
                for page in (0..700).skip(removal % 7).step_by(7).map(PageId::new) {
                    prop_assert_eq!(table.get(page), table.pages().iter().find(|&&other| other == page));
                }
            }
        }
    }
}
