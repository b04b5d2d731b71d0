//! Hands out pages by cell, and keeps what probes need to know about each tick.

use relevancy_bitset::DenseSet;
use relevancy_index::lanes::{InstructionSet, mask_of};
use relevancy_index::{Map, OrderedSet, Page, PageId, RouteIndex, Store};

use crate::layer::{Band, CellLayout, Coordinates, Layer, LayerKey};
use crate::signal::{WHOLE_LAYER, WHOLE_SPACE, signal};

/// All that decides which pages suit an object.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    /// Its route.
    pub route: RouteIndex,
    /// Its space and position.
    pub place: Option<(u32, [f32; 3])>,
    /// The route's cells, if views ask for its objects by range.
    pub layout: Option<CellLayout>,
    /// Its cull distance.
    pub radius: f32,
    /// Its leave margin.
    pub margin: f32,
    /// Whether it is known to move.
    pub roaming: bool,
}

impl Address {
    fn key(&self) -> LayerKey {
        let ranged = self.place.is_some() && self.layout.is_some();
        LayerKey {
            route: self.route,
            space: self.place.map(|place| place.0),
            margin_bits: if ranged { self.margin.to_bits() } else { 0 },
            band: if ranged { Band::of(self.radius + self.margin) } else { Band::Unranged },
            roaming: self.roaming && ranged,
            coarseness: 0,
        }
    }
}

/// Where a page is in the grid.
#[derive(Clone, Copy, Default)]
struct Site {
    layer: u32,
    cell: Coordinates,
    /// Its place among the pages of its cell.
    rank: u32,
    interior: [[f32; 2]; 2],
}

/// An unbounded grid over the two ground axes, whose cells own the pages of the store.
pub struct Grid {
    pub(crate) layers: Vec<Layer>,
    /// By page: the farthest that an object in it has moved on this tick.
    pub(crate) steps: Vec<f32>,
    /// The places that have gained or lost a page since the last tick.
    pub(crate) signals: DenseSet,
    /// Counts the ticks on which anything changed, so that a probe can tell if it missed one.
    pub(crate) epoch: u64,
    /// By a key of the usual width: the width of the layer that takes its objects, if that differs.
    pub(crate) coarseness: Map<LayerKey, u8>,
    pub(crate) retiring: Vec<PageId>,
    /// The layers whose objects the next tick is to count.
    pub(crate) censuses: Vec<u32>,
    axes: [usize; 2],
    sites: Vec<Site>,
    free_layers: Vec<u32>,
    by_key: Map<LayerKey, u32>,
    pub(crate) by_space: Map<u32, Vec<u32>>,
    by_route: Vec<OrderedSet<PageId>>,
}

impl Grid {
    /// An empty grid over two of the three axes.
    pub fn new(ground_axes: [usize; 2]) -> Self {
        Self {
            layers: Vec::new(),
            steps: Vec::new(),
            signals: DenseSet::default(),
            epoch: 0,
            coarseness: Map::default(),
            retiring: Vec::new(),
            censuses: Vec::new(),
            axes: ground_axes,
            sites: Vec::new(),
            free_layers: Vec::new(),
            by_key: Map::default(),
            by_space: Map::default(),
            by_route: Vec::new(),
        }
    }

    /// A position without its height.
    #[inline]
    pub fn ground(&self, position: [f32; 3]) -> [f32; 2] {
        self.axes.map(|axis| position[axis])
    }

    /// The pages of a route.
    pub fn pages_of(&self, route: RouteIndex) -> impl Iterator<Item = PageId> {
        self.by_route.get(usize::from(route)).into_iter().flatten().copied()
    }

    /// Whether a page holds objects that are known to move, or would gain nothing by it.
    pub fn suits_movers(&self, page: PageId) -> bool {
        let key = self.layer_of(page).key;
        key.roaming || key.band == Band::Unranged
    }

    /// Whether an object with this address may stay in a page.
    pub fn suits(&self, page: PageId, address: &Address) -> bool {
        let layer = self.layer_of(page);
        layer.key == self.current(address.key())
            && self.cell_for(layer, address) == self.sites[page as usize].cell
    }

    /// The lanes of a page that may have left its cell.
    #[inline]
    pub fn strays(&self, id: PageId, page: &Page, instructions: InstructionSet) -> u32 {
        let [low, high] = self.sites[id as usize].interior;
        let [u, v] = self.axes.map(|axis| &page.positions()[axis]);
        instructions.vectorize(
            #[inline(always)]
            || mask_of(|i| (u[i] < low[0]) | (u[i] > high[0]) | (v[i] < low[1]) | (v[i] > high[1])),
        )
    }

    /// A page that suits the address and has a free lane.
    pub fn page_for(&mut self, store: &mut Store, address: &Address) -> PageId {
        let layer_id = self.layer_for(address);
        let at = self.cell_for(&self.layers[layer_id as usize], address);
        let layer = &mut self.layers[layer_id as usize];
        let (key, interior) = (layer.key, layer.interior(at));
        let cell = layer.cells.entry(at).or_default();
        while let Some(&page) = cell.pages.get(cell.full as usize) {
            if store[page].free() != 0 {
                return page;
            }
            cell.full += 1;
        }
        let page = store.open(key.route, key.space, f32::from_bits(key.margin_bits));
        self.sites.resize(store.bound(), Site::default());
        self.steps.resize(store.bound(), 0.0);
        self.sites[page as usize] = Site { layer: layer_id, cell: at, rank: cell.full, interior };
        cell.pages.push(page);
        layer.pages += 1;
        let route = usize::from(key.route);
        self.by_route.resize_with(self.by_route.len().max(route + 1), OrderedSet::default);
        self.by_route[route].insert(page);
        self.raise(layer_id, at);
        self.review(store, layer_id);
        page
    }

    /// Takes note of the tick's changes, before any probe runs. Returns whether there are any.
    pub fn begin_tick(&mut self, store: &Store) -> bool {
        for &page in store.changed().as_slice() {
            self.steps[page as usize] = store[page].changes.step_squared.sqrt() + LEAST_STEP;
        }
        let changed = !store.changed().is_empty() || !self.signals.is_empty();
        self.epoch += u64::from(changed);
        changed
    }

    /// Frees the lanes and pages that the tick has emptied.
    pub fn end_tick(&mut self, store: &mut Store) {
        self.signals.clear();
        for &page in store.changed().as_slice() {
            self.steps[page as usize] = 0.0;
        }
        for at in 0..store.touched().as_slice().len() {
            let page = store.touched().as_slice()[at];
            if store[page].changes.vacated != 0 {
                self.reopen(page);
                if store[page].occupied == 0 {
                    self.close(store, page);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn layer_of(&self, page: PageId) -> &Layer {
        &self.layers[self.sites[page as usize].layer as usize]
    }

    fn cell_for(&self, layer: &Layer, address: &Address) -> Coordinates {
        address.place.map_or([0, 0], |(_, position)| layer.cell_at(self.ground(position)))
    }

    fn layer_for(&mut self, address: &Address) -> u32 {
        let key = self.current(address.key());
        *self.by_key.entry(key).or_insert_with(|| {
            let layer = Layer::new(key, address.layout.unwrap_or_default());
            let id = self.free_layers.pop().unwrap_or(self.layers.len() as u32);
            match self.layers.get_mut(id as usize) {
                Some(place) => *place = layer,
                None => self.layers.push(layer),
            }
            if let Some(space) = key.space.filter(|_| key.band != Band::Unranged) {
                self.by_space.entry(space).or_default().push(id);
                self.signals.insert(signal(space, WHOLE_SPACE).into());
            }
            id
        })
    }

    fn raise(&mut self, layer: u32, cell: Coordinates) {
        self.signals.insert(signal(layer, cell).into());
        self.signals.insert(signal(layer, WHOLE_LAYER).into());
    }

    /// Moves a page among those of its cell that have room.
    fn reopen(&mut self, page: PageId) {
        let Site { layer, cell, rank, .. } = self.sites[page as usize];
        let Some(cell) = self.layers[layer as usize].cells.get_mut(&cell) else { return };
        if rank < cell.full {
            cell.full -= 1;
            cell.pages.swap(rank as usize, cell.full as usize);
            self.sites[cell.pages[rank as usize] as usize].rank = rank;
            self.sites[page as usize].rank = cell.full;
        }
    }

    fn close(&mut self, store: &mut Store, page: PageId) {
        let Site { layer: layer_id, cell: at, rank, .. } = self.sites[page as usize];
        self.raise(layer_id, at);
        store.close(page);
        let layer = &mut self.layers[layer_id as usize];
        layer.pages -= 1;
        self.by_route[usize::from(layer.key.route)].swap_remove(&page);
        let Some(cell) = layer.cells.get_mut(&at) else { return };
        cell.pages.swap_remove(rank as usize);
        if let Some(&moved) = cell.pages.get(rank as usize) {
            self.sites[moved as usize].rank = rank;
        } else if cell.pages.is_empty() {
            layer.cells.remove(&at);
        }
        if layer.cells.is_empty() {
            self.drop_layer(layer_id);
        }
    }

    fn drop_layer(&mut self, id: u32) {
        let layer = &mut self.layers[id as usize];
        layer.cells = Map::default();
        self.by_key.remove(&layer.key);
        self.free_layers.push(id);
        let usual = LayerKey { coarseness: 0, ..layer.key };
        if self.coarseness.get(&usual) == Some(&layer.key.coarseness) {
            self.coarseness.remove(&usual);
        }
        let Some(space) = layer.key.space else { return };
        if let Some(layers) = self.by_space.get_mut(&space) {
            layers.retain(|&other| other != id);
            if layers.is_empty() {
                self.by_space.remove(&space);
            }
        }
    }
}

/// Stands for a step too small to square.
pub(crate) const LEAST_STEP: f32 = 1e-18;
