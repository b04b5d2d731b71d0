//! The pages of one cell.

use relevancy_index::{PageId, Store};
use smallvec::SmallVec;

/// The pages of a cell: first those that are known to be full, then those that may have room.
///
/// The grid keeps each page's position in this list, so the methods that reorder it report every
/// page that they move.
#[derive(Default)]
pub(crate) struct Cell {
    pages: SmallVec<[PageId; 6]>,
    full: u32,
}

impl Cell {
    #[inline]
    pub(crate) fn pages(&self) -> &[PageId] {
        &self.pages
    }

    /// A page with a free lane.
    pub(crate) fn page_with_room(&mut self, store: &Store) -> Option<PageId> {
        while let Some(&page) = self.pages.get(self.full as usize) {
            if store[page].free() != 0 {
                return Some(page);
            }
            self.full += 1;
        }
        None
    }

    /// Adds an empty page, and returns its position.
    pub(crate) fn push(&mut self, page: PageId) -> u32 {
        self.pages.push(page);
        self.pages.len() as u32 - 1
    }

    /// Moves the page at a position among those that may have room.
    pub(crate) fn mark_has_room(&mut self, position: u32, mut moved: impl FnMut(PageId, u32)) {
        if position < self.full {
            self.full -= 1;
            self.pages.swap(position as usize, self.full as usize);
            for position in [position, self.full] {
                moved(self.pages[position as usize], position);
            }
        }
    }

    /// Removes the page at a position, which is among those that may have room.
    pub(crate) fn remove(&mut self, position: u32, mut moved: impl FnMut(PageId, u32)) {
        debug_assert!(position >= self.full);
        self.pages.swap_remove(position as usize);
        if let Some(&last) = self.pages.get(position as usize) {
            moved(last, position);
        }
    }
}
