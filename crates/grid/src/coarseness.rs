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
/// A census waits for the tick, when a level that is being loaded is all there, unless so many cells
/// would take too much memory.
const URGENT_CENSUS: usize = 1 << 14;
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
        let layer = &self.layers[id as usize];
        let cells = layer.cells.len();
        if layer.key.coarseness > 0 && layer.pages > CROWDED * cells + 8 {
            self.retire(id, layer.key.coarseness - 1);
        } else if cells >= layer.next_census.max(URGENT_CENSUS) {
            self.census(store, id);
        } else if cells >= layer.next_census && !self.censuses.contains(&id) {
            self.censuses.push(id);
        }
    }

    /// Widens a layer's cells by as many steps as it takes for them to hold a few objects each.
    fn census(&mut self, store: &Store, id: u32) {
        let layer = &mut self.layers[id as usize];
        layer.next_census = 2 * layer.cells.len();
        let pages = layer.cells.values().flat_map(|cell| &cell.pages);
        let objects: usize = pages.map(|&page| store[page].occupied.count_ones() as usize).sum();
        if objects >= SPARSE * layer.cells.len() {
            return;
        }
        let (mut cells, mut coarseness) =
            (Vec::from_iter(layer.cells.keys().copied()), layer.key.coarseness);
        while objects < SPARSE * cells.len() && coarseness < COARSEST {
            cells.iter_mut().flatten().for_each(|coordinate| *coordinate >>= 2);
            cells.sort_unstable();
            cells.dedup();
            coarseness += 1;
        }
        self.retire(id, coarseness);
    }

    fn retire(&mut self, id: u32, coarseness: u8) {
        let layer = &self.layers[id as usize];
        if coarseness != layer.key.coarseness && self.current(layer.key) == layer.key {
            self.coarseness.insert(LayerKey { coarseness: 0, ..layer.key }, coarseness);
            self.retiring.extend(layer.cells.values().flat_map(|cell| &cell.pages));
            self.retiring.sort_unstable();
            self.retiring.dedup();
        }
    }

    /// Some of the pages whose layer no longer takes objects, for this tick to empty.
    pub fn retiring_pages(&mut self, store: &Store) -> impl Iterator<Item = PageId> {
        while let Some(id) = self.censuses.pop() {
            if self.layers[id as usize].cells.len() >= self.layers[id as usize].next_census {
                self.census(store, id);
            }
        }
        let mut moves = 0;
        std::iter::from_fn(move || {
            let page = self.retiring.pop_if(|_| moves < MOVES_A_TICK)?;
            moves += (store[page].occupied & !store[page].changes.born).count_ones();
            Some(page)
        })
    }
}
