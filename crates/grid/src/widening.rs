//! Keeps the cells of a thinly spread world from holding one object each.
//!
//! A page takes over a kilobyte however empty it is. When a layer's cells turn out to be nearly
//! empty, its objects go to a layer of wider ones, a few on each tick; and back, if those fill up.

use relevancy_index::{Map, PageId, Store};

use crate::layer::{Layer, LayerKind};
use crate::layers::{LayerId, Layers};

/// Cells widen below this many objects a cell, and narrow above `CROWDED_PAGES` pages a cell. One
/// step changes a cell's area 16-fold, so no world meets both.
const SPARSE_OBJECTS: usize = 3;
const CROWDED_PAGES: usize = 4;
const MAX_WIDENING: u8 = 15;
/// Fewer cells than this take little memory however empty they are.
const FIRST_COUNT: usize = 512;
/// Counting a layer's objects waits for the tick, when a level that is being loaded is all there.
/// With this many cells it cannot wait, since they would take too much memory.
const URGENT_COUNT: usize = 1 << 14;
/// Moving more of the objects that connections know of would show as a long tick.
const MOVES_A_TICK: u32 = 4096;

/// Decides how wide each kind of layer's cells are.
#[derive(Default)]
pub(crate) struct Widening {
    /// The widening of the layer that takes new objects of a kind. It is 0 unless it is in here.
    current: Map<LayerKind, u8>,
    /// The number of cells at which to count a layer's objects again, once they have been counted.
    next_count: Map<LayerId, usize>,
    /// The layers whose objects the next tick is to count.
    to_count: Vec<LayerId>,
    /// The pages of layers that no longer take objects.
    to_empty: Vec<PageId>,
    /// The objects that this tick has had moved out of them.
    moves: u32,
}

impl Widening {
    pub(crate) fn of(&self, kind: LayerKind) -> u8 {
        self.current.get(&kind).copied().unwrap_or(0)
    }

    fn is_count_due(&self, id: LayerId, layer: &Layer) -> bool {
        layer.cells().len() >= self.next_count.get(&id).copied().unwrap_or(FIRST_COUNT)
    }

    /// Looks at a layer that has just gained a page.
    pub(crate) fn note_growth(&mut self, id: LayerId, layer: &Layer, store: &Store) {
        let cells = layer.cells().len();
        if layer.widening() > 0 && layer.page_count() > CROWDED_PAGES * cells + 8 {
            self.replace(layer, layer.widening() - 1);
        } else if self.is_count_due(id, layer) {
            if cells >= URGENT_COUNT {
                self.count(id, layer, store);
            } else if !self.to_count.contains(&id) {
                self.to_count.push(id);
            }
        }
    }

    /// Forgets a layer that has lost its last page.
    pub(crate) fn note_removal(&mut self, id: LayerId, layer: &Layer) {
        self.next_count.remove(&id);
        if self.of(layer.kind()) == layer.widening() {
            self.current.remove(&layer.kind());
        }
    }

    /// Widens a layer's cells by as many steps as it takes for them to hold a few objects each.
    fn count(&mut self, id: LayerId, layer: &Layer, store: &Store) {
        self.next_count.insert(id, 2 * layer.cells().len());
        let objects: usize =
            layer.pages().map(|page| store[page].occupied().count_ones() as usize).sum();
        if objects >= SPARSE_OBJECTS * layer.cells().len() {
            return;
        }
        let mut cells: Vec<_> = layer.cells().collect();
        let mut widening = layer.widening();
        while objects < SPARSE_OBJECTS * cells.len() && widening < MAX_WIDENING {
            for cell in &mut cells {
                *cell >>= 2;
            }
            cells.sort_unstable_by_key(|cell| cell.to_array());
            cells.dedup();
            widening += 1;
        }
        self.replace(layer, widening);
    }

    /// Sends a layer's objects, and new ones of its kind, to a layer of another width.
    fn replace(&mut self, layer: &Layer, widening: u8) {
        if widening != layer.widening() && self.of(layer.kind()) == layer.widening() {
            self.current.insert(layer.kind(), widening);
            self.to_empty.extend(layer.pages());
            // The order of a layer's pages is a hash map's, on which no result may depend.
            self.to_empty.sort_unstable();
            self.to_empty.dedup();
        }
    }

    /// The next of this tick's share of the pages whose layer no longer takes objects. After `None`,
    /// the next call is for the next tick.
    pub(crate) fn next_page_to_empty(&mut self, layers: &Layers, store: &Store) -> Option<PageId> {
        while let Some(id) = self.to_count.pop() {
            if let Some(layer) = layers.get(id)
                && self.is_count_due(id, layer)
            {
                self.count(id, layer, store);
            }
        }
        let Some(id) = self.to_empty.pop_if(|_| self.moves < MOVES_A_TICK) else {
            self.moves = 0;
            return None;
        };
        // No connection knows of a new object yet, so moving it costs next to nothing.
        self.moves += (store[id].occupied() & !store[id].changes().spawned()).count_ones();
        Some(id)
    }
}
