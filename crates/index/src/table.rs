use std::ops::{Index, IndexMut};

use crate::{Buffer, Map, PageId};

/// One connection's rows, one for each page that concerns it.
///
/// Rows are dense, and the pages stand apart from them, so that a scan for changed pages reads
/// four bytes a row.
#[derive(Debug)]
pub struct PageTable<T> {
    pages: Buffer<PageId>,
    rows: Buffer<T>,
    places: Map<PageId, u32>,
}

impl<T> Default for PageTable<T> {
    fn default() -> Self {
        Self { pages: Buffer::default(), rows: Buffer::default(), places: Map::default() }
    }
}

impl<T: Default> PageTable<T> {
    /// The place of a page's row.
    #[inline]
    pub fn find(&self, page: PageId) -> Option<usize> {
        self.places.get(&page).map(|&place| place as usize)
    }

    /// A page's row.
    #[inline]
    pub fn get(&self, page: PageId) -> Option<&T> {
        self.find(page).map(|place| &self.rows[place])
    }

    /// The place of a page's row, which is added if there is none.
    #[inline]
    pub fn find_or_add(&mut self, page: PageId) -> usize {
        *self.places.entry(page).or_insert_with(|| {
            self.pages.push(page);
            self.rows.push(T::default());
            self.rows.len() as u32 - 1
        }) as usize
    }

    /// Removes a row. The last row takes its place.
    pub fn swap_remove(&mut self, place: usize) {
        self.places.remove(&self.pages.swap_remove(place));
        self.rows.swap_remove(place);
        if let Some(&moved) = self.pages.get(place) {
            self.places.insert(moved, place as u32);
        }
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

    /// Leaves room for the rows that ordinary movement will add, and no more.
    #[inline]
    pub fn fit(&mut self) {
        let before = self.rows.capacity();
        self.rows.fit(5, 1);
        self.pages.fit(5, 1);
        let capacity = self.rows.capacity();
        if capacity != before {
            // A hash table clears its tombstones in place only while it is at most half full.
            self.places.shrink_to(2 * capacity);
            self.places.reserve(2 * self.rows.len() + 5 - self.places.len());
        }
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
