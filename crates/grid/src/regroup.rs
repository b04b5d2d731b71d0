//! Decides when a cell's objects are to go to narrower or to wider cells.
//!
//! Objects start in the cells of a layer's top level. One that fills up is split where it is dense,
//! and one that has all but emptied is merged into the cell around it. If even the top level's cells
//! are nearly empty, the layer gets a higher one.

use relevancy_index::{Map, Slot, Store};

use crate::cell::Cell;
use crate::lattice::CellKey;
use crate::layer::{Layer, MAX_LEVEL};
use crate::layers::{LayerId, Layers};

/// A cell with more objects is split, unless it is of level 0.
const CROWDED: usize = 96;
/// A split makes no cell with fewer objects.
const WORTH_A_CELL: usize = 16;
/// A cell with fewer is merged. The gap to the last keeps objects from going to and fro.
const SPARSE: usize = 8;
/// Fewer cells than this take little memory however empty they are.
const FIRST_SURVEY: usize = 32;
/// A survey waits for the tick, when a level that is being loaded is all there. With this many
/// cells it cannot wait, since they would take too much memory.
const URGENT_SURVEY: usize = 1 << 14;

/// The cells and layers that are due for a look.
#[derive(Default)]
pub(crate) struct Regrouping {
    /// One can come twice, and may have gone since.
    cells: Vec<(LayerId, CellKey)>,
    layers: Vec<LayerId>,
    /// The number of top cells at which a layer that has been surveyed is due again.
    next_survey: Map<LayerId, usize>,
}

impl Regrouping {
    /// Looks at a cell that has gained a page. Returns whether its layer must be surveyed at once.
    pub(crate) fn note_growth(&mut self, id: LayerId, layer: &Layer, key: CellKey) -> bool {
        let pages = layer.cell(key).map_or(0, |cell| cell.pages().len());
        if key.level > 0 && pages * relevancy_index::lanes::LANES > CROWDED {
            self.note_cell(id, key);
        }
        let is_due = self.is_survey_due(id, layer);
        if is_due && self.layers.last() != Some(&id) {
            self.layers.push(id);
        }
        is_due && layer.top_cell_count() >= URGENT_SURVEY
    }

    /// Looks at a cell that has lost an object.
    pub(crate) fn note_loss(&mut self, id: LayerId, layer: &Layer, key: CellKey, store: &Store) {
        let is_sparse = |cell: &Cell| {
            cell.pages().len() < SPARSE && (1..SPARSE).contains(&cell.object_count(store))
        };
        if key.level < layer.shape().top_level && layer.cell(key).is_some_and(is_sparse) {
            self.note_cell(id, key);
        }
    }

    fn note_cell(&mut self, id: LayerId, key: CellKey) {
        if self.cells.last() != Some(&(id, key)) {
            self.cells.push((id, key));
        }
    }

    /// Forgets a layer that has lost its last page.
    pub(crate) fn note_removal(&mut self, id: LayerId) {
        self.next_survey.remove(&id);
    }

    fn is_survey_due(&self, id: LayerId, layer: &Layer) -> bool {
        layer.top_cell_count() >= self.next_survey.get(&id).copied().unwrap_or(FIRST_SURVEY)
    }

    pub(crate) fn next_layer_to_survey(&mut self, layers: &Layers) -> Option<LayerId> {
        while let Some(id) = self.layers.pop() {
            if layers.get(id).is_some_and(|layer| self.is_survey_due(id, layer)) {
                return Some(id);
            }
        }
        None
    }

    /// Raises a layer's top level if much of its memory is in nearly empty cells there, by as many
    /// steps as it takes for those to fill up.
    pub(crate) fn survey(&mut self, id: LayerId, layer: &mut Layer, store: &Store) {
        self.next_survey.insert(id, 2 * layer.top_cell_count());
        let top_level = layer.shape().top_level;
        let mut objects = 0;
        let mut sparse = Vec::new();
        for (key, cell) in layer.cells().filter(|(key, _)| key.level == top_level) {
            let count = cell.object_count(store);
            if count < SPARSE {
                objects += count;
                sparse.push(key);
            }
        }
        if 4 * sparse.len() < layer.page_count() || top_level == MAX_LEVEL {
            return;
        }
        // The order of a layer's cells is a hash map's, on which no result may depend.
        sparse.sort_unstable_by_key(|&key| z_order(key));
        self.cells.extend(sparse.iter().map(|&key| (id, key)));
        let mut level = top_level;
        while level == top_level
            || objects < SPARSE * sparse.len() && sparse.len() > 4 && level < MAX_LEVEL
        {
            level += 1;
            sparse.iter_mut().for_each(|key| *key = key.within(level));
            sparse.dedup();
        }
        layer.raise_top_level(level);
        self.next_survey.remove(&id);
    }

    /// The number of cells that wait for a look.
    pub(crate) fn waiting(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn cell(&self, position: usize) -> (LayerId, CellKey) {
        self.cells[position]
    }

    /// Forgets the first cells, which have had their look.
    pub(crate) fn drop_first(&mut self, count: usize) {
        self.cells.drain(..count);
        self.cells.shrink_to(4 * self.cells.len() + 256);
    }
}

/// Whether a cell has so many objects, or so few, that they are better off in others.
pub(crate) fn is_unfit(layer: &Layer, key: CellKey, store: &Store) -> bool {
    layer.cell(key).filter(|cell| !cell.is_retired()).is_some_and(|cell| {
        let count = cell.object_count(store);
        count > CROWDED && key.level > 0 || count < SPARSE && key.level < layer.shape().top_level
    })
}

/// An object that is leaving its cell.
pub(crate) struct Migrant {
    pub(crate) slot: Slot,
    /// The cell of level 0 that it is in.
    pub(crate) spot: CellKey,
    /// The level of the cell that it is to share with others, if enough of them are near.
    pub(crate) level: Option<u32>,
}

/// Deals the objects of a cell of some level into cells that are neither crowded nor sparse.
pub(crate) fn deal(migrants: &mut [Migrant], level: u32) {
    // In this order the objects of any one cell are together, and so are the pages that they get.
    migrants.sort_unstable_by_key(|migrant| (z_order(migrant.spot), migrant.slot));
    for inside in migrants.chunk_by_mut(|a, b| a.spot.within(level) == b.spot.within(level)) {
        deal_sorted(inside, level);
    }
}

fn deal_sorted(migrants: &mut [Migrant], level: u32) {
    if migrants.len() > CROWDED && level > 0 {
        let below = level - 1;
        for quarter in migrants.chunk_by_mut(|a, b| a.spot.within(below) == b.spot.within(below)) {
            deal_sorted(quarter, below);
        }
    }
    if migrants.iter().filter(|migrant| migrant.level.is_none()).count() >= WORTH_A_CELL {
        for migrant in migrants {
            migrant.level.get_or_insert(level);
        }
    }
}

/// The bits of a cell's two coordinates, interleaved.
fn z_order(key: CellKey) -> u64 {
    let spread = |coordinate: i32| {
        let mut bits = u64::from(coordinate as u32);
        bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
        bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
        bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
        bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
        (bits | bits << 1) & 0x5555_5555_5555_5555
    };
    spread(key.at.x) | spread(key.at.y) << 1
}
