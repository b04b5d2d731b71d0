//! The pages of one cell.

use relevancy_index::{PageId, Store};
use smallvec::SmallVec;

use crate::lattice::Overhang;

/// The pages of a cell: first those that are known to be full, then those that may have room.
///
/// The grid keeps each page's position in this list, so the methods that reorder it report every
/// page that they move.
#[derive(Default)]
pub(crate) struct Cell {
    pages: SmallVec<[PageId; 4]>,
    full: u32,
    overhang: Overhang,
    /// Whether all its objects are leaving on this tick, so that it takes no others.
    is_retired: bool,
}

impl Cell {
    #[inline]
    pub(crate) fn pages(&self) -> &[PageId] {
        &self.pages
    }

    #[inline]
    pub(crate) fn overhang(&self) -> Overhang {
        self.overhang
    }

    pub(crate) fn widen_overhang(&mut self) {
        self.overhang = Overhang::Wide;
    }

    pub(crate) fn object_count(&self, store: &Store) -> usize {
        self.pages.iter().map(|&page| store[page].occupied().count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn is_retired(&self) -> bool {
        self.is_retired
    }

    /// Stops filling its pages, which the caller is about to empty. A new page revives it.
    pub(crate) fn retire(&mut self) {
        self.full = self.pages.len() as u32;
        self.is_retired = true;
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
        self.is_retired = false;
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
