use std::ops::{Index, IndexMut};

use relevancy_bitset::DenseSet;

use crate::finder::Finder;
use crate::{Depots, List, PageId};

/// Up to this many rows, scanning their pages is quicker than the cache misses of a hash table.
const SCANNED: usize = 256;

/// One connection's rows, one for each page that concerns it.
///
/// Rows are dense, and the pages stand apart from them, so that a scan for changed pages reads
/// four bytes a row.
pub struct PageTable<T> {
    pages: List<PageId>,
    rows: List<T>,
    /// Built while there are too many rows to scan.
    finder: Finder,
}

impl<T> Default for PageTable<T> {
    fn default() -> Self {
        Self { pages: List::default(), rows: List::default(), finder: Finder::default() }
    }
}

impl<T: Default + Send + 'static> PageTable<T> {
    /// The place of a page's row.
    #[inline]
    pub fn find(&self, page: PageId) -> Option<usize> {
        if self.finder.is_built() {
            return self.finder.find(&self.pages, page);
        }
        let holds =
            |run: &&[PageId; 16]| run.iter().fold(false, |any, &other| any | (other == page));
        let skipped = 16 * self.pages.as_chunks().0.iter().take_while(|run| !holds(run)).count();
        self.pages[skipped..].iter().position(|&other| other == page).map(|offset| skipped + offset)
    }

    /// A page's row.
    #[inline]
    pub fn get(&self, page: PageId) -> Option<&T> {
        self.find(page).map(|place| &self.rows[place])
    }

    /// The place of a page's row, which is added if there is none.
    #[inline]
    pub fn find_or_add(&mut self, page: PageId) -> usize {
        self.find(page).unwrap_or_else(|| self.add(page))
    }

    /// Adds a row for a page that has none, and returns its place.
    pub fn add(&mut self, page: PageId) -> usize {
        self.pages.push(page);
        self.rows.push(T::default());
        if self.finder.is_built() || self.pages.len() > SCANNED {
            self.finder.add_last(&self.pages);
        }
        self.pages.len() - 1
    }

    /// Removes a row. The last row takes its place.
    pub fn swap_remove(&mut self, place: usize) {
        if self.pages.len() < SCANNED * 3 / 4 {
            self.finder.clear();
        } else if self.finder.is_built() {
            self.finder.swap_remove(&self.pages, place);
        }
        self.pages.swap_remove(place);
        self.rows.swap_remove(place);
    }

    /// A cursor over the places of the rows whose pages are in a set.
    #[inline]
    pub fn among<'a>(&self, pages: &'a DenseSet) -> Among<'a> {
        Among { pages, mask: 0, next: 0, end: if pages.is_empty() { 0 } else { self.pages.len() } }
    }

    /// Two different rows at once.
    pub fn pair_mut(&mut self, first: usize, second: usize) -> Option<[&mut T; 2]> {
        self.rows.get_disjoint_mut([first, second]).ok()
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
    pub fn fit(&mut self, depots: &Depots) {
        self.rows.fit(depots);
        self.pages.fit(depots);
        self.finder.fit(depots);
    }
}

/// It is not an iterator, so that rows can be changed and added between its steps.
pub struct Among<'a> {
    pages: &'a DenseSet,
    /// The places still to come, of the 32 before `next`.
    mask: u32,
    next: usize,
    end: usize,
}

impl Among<'_> {
    /// The next place in the table that it was made from.
    #[inline]
    pub fn next_in<T>(&mut self, table: &PageTable<T>) -> Option<usize> {
        while self.mask == 0 {
            self.mask = self.pages.mask_among(table.pages.get(self.next..self.end)?);
            self.next += 32;
        }
        let offset = self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        Some(self.next - 32 + offset)
    }
}

impl<T> Index<usize> for PageTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: usize) -> &T {
        &self.rows[place]
    }
}

impl<T> IndexMut<usize> for PageTable<T> {
    #[inline]
    fn index_mut(&mut self, place: usize) -> &mut T {
        &mut self.rows[place]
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
            pages in prop::collection::vec(0..700u32, 0..900),
            removals in prop::collection::vec(any::<usize>(), 0..500),
        ) {
            let mut table = PageTable::default();
            for page in pages {
                let place = table.find_or_add(page);
                table[place] = page;
            }
            let mut even = DenseSet::default();
            (0..350).for_each(|half| even.insert(2 * half));
            let mut cursor = table.among(&even);
            let expected = (0..table.pages().len()).filter(|&place| table[place] % 2 == 0);
            prop_assert!(std::iter::from_fn(|| cursor.next_in(&table)).eq(expected));
            for removal in removals {
                if let Some(place) = removal.checked_rem(table.pages().len()) {
                    table.swap_remove(place);
                }
                for page in (0..700).skip(removal % 7).step_by(7) {
                    prop_assert_eq!(table.get(page), table.pages().iter().find(|&&other| other == page));
                }
            }
        }
    }
}
