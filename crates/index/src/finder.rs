use crate::{Depots, List, PageId};

/// A hash table from a page to its place in a list of pages.
///
/// It is not a `HashMap` so that its memory can come from a depot: a view that teleports into a
/// crowd would otherwise allocate.
#[derive(Default)]
pub(crate) struct Finder {
    /// One more than a place, or 0. At most half are in use, and their number is a power of two.
    cells: List<u32>,
}

impl Finder {
    #[inline]
    pub(crate) fn is_built(&self) -> bool {
        !self.cells.is_empty()
    }

    #[inline]
    fn home(&self, page: PageId) -> usize {
        ((u64::from(page.wrapping_mul(0x9e37_79b9)) * self.cells.len() as u64) >> 32) as usize
    }

    #[inline]
    fn after(&self, cell: usize) -> usize {
        (cell + 1) & (self.cells.len() - 1)
    }

    /// The cell that holds a page's place, or else the empty one where that would go.
    #[inline]
    fn cell_of(&self, pages: &[PageId], page: PageId) -> usize {
        let mut cell = self.home(page);
        while self.cells[cell].checked_sub(1).is_some_and(|place| pages[place as usize] != page) {
            cell = self.after(cell);
        }
        cell
    }

    #[inline]
    pub(crate) fn find(&self, pages: &[PageId], page: PageId) -> Option<usize> {
        (self.cells[self.cell_of(pages, page)] as usize).checked_sub(1)
    }

    /// Takes in the page that has just been pushed.
    pub(crate) fn add_last(&mut self, pages: &[PageId]) {
        let mut first = pages.len() - 1;
        if 2 * pages.len() > self.cells.len() {
            self.cells.clear();
            self.cells.extend(std::iter::repeat_n(0, (2 * pages.len()).next_power_of_two()));
            first = 0;
        }
        for (place, &page) in pages.iter().enumerate().skip(first) {
            let cell = self.cell_of(pages, page);
            self.cells[cell] = place as u32 + 1;
        }
    }

    /// Follows a `swap_remove` that is about to be made.
    pub(crate) fn swap_remove(&mut self, pages: &[PageId], place: usize) {
        let [mut hole, last] = [place, pages.len() - 1].map(|at| self.cell_of(pages, pages[at]));
        self.cells[last] = place as u32 + 1;
        let page_at = |at: usize| pages[if at == place { pages.len() - 1 } else { at }];
        // Those that were pushed past the hole move up, so that no search stops short of them.
        let (mut cell, mask) = (self.after(hole), self.cells.len() - 1);
        while let Some(at) = (self.cells[cell] as usize).checked_sub(1) {
            if cell.wrapping_sub(self.home(page_at(at))) & mask >= cell.wrapping_sub(hole) & mask {
                self.cells[hole] = self.cells[cell];
                hole = cell;
            }
            cell = self.after(cell);
        }
        self.cells[hole] = 0;
    }

    pub(crate) fn clear(&mut self) {
        self.cells.clear();
    }

    #[inline]
    pub(crate) fn fit(&mut self, depots: &Depots) {
        self.cells.fit(depots);
    }
}
