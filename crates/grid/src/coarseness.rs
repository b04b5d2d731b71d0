//! Keeps the cells of a thinly spread world from holding one object each.
//!
//! A page takes over a kilobyte however empty it is. When a layer's cells turn out to be nearly
//! empty, its objects go to a layer of wider ones, a few on each tick; and back, if those fill up.

use relevancy_index::{PageId, Store};

use crate::Grid;
use crate::layer::LayerKey;

/// The objects a cell below which cells widen, and the pages a cell above which they narrow. A step
/// changes a cell's area 16-fold, so no world meets both.
const SPARSE: usize = 3;
const CROWDED: usize = 4;
const COARSEST: u8 = 15;
/// Moving more of the objects that connections know of would show as a long tick.
const MOVES_A_TICK: u32 = 4096;

impl Grid {
    /// The key of the layer that takes new objects of a kind.
    pub(crate) fn current(&self, key: LayerKey) -> LayerKey {
        let coarseness = self.coarseness.get(&LayerKey { coarseness: 0, ..key });
        LayerKey { coarseness: coarseness.copied().unwrap_or(0), ..key }
    }

    /// Looks at a layer that has just gained a page.
    pub(crate) fn review(&mut self, store: &Store, id: u32) {
        let layer = &mut self.layers[id as usize];
        let (key, cells) = (layer.key, layer.cells.len());
        let pages = || layer.cells.values().flat_map(|cell| cell.pages.iter().copied());
        let coarseness = if key.coarseness > 0 && layer.pages > CROWDED * cells + 8 {
            key.coarseness - 1
        } else if cells >= layer.next_census {
            layer.next_census *= 2;
            let objects: usize =
                pages().map(|page| store[page].occupied.count_ones() as usize).sum();
            (key.coarseness + u8::from(objects < SPARSE * cells)).min(COARSEST)
        } else {
            return;
        };
        if coarseness != key.coarseness {
            self.coarseness.insert(LayerKey { coarseness: 0, ..key }, coarseness);
            self.retiring.extend(pages());
            self.retiring.sort_unstable();
            self.retiring.dedup();
        }
    }

    /// Some of the pages whose layer no longer takes objects, for this tick to empty.
    pub fn retiring_pages(&mut self, store: &Store) -> impl Iterator<Item = PageId> {
        let mut moves = 0;
        std::iter::from_fn(move || {
            let page = self.retiring.pop_if(|_| moves < MOVES_A_TICK)?;
            moves += (store[page].occupied & !store[page].changes.born).count_ones();
            Some(page)
        })
    }
}
