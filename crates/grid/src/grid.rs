//! Hands out pages by cell, and keeps what probes need to know about each tick.

use glam::{DVec2, IVec2, Vec2};
use relevancy_bitset::DenseSet;
use relevancy_index::lanes::{InstructionSet, mask_of};
use relevancy_index::{OrderedSet, Page, PageId, RouteIndex, Store, grow_to};

use crate::layer::{Band, CellLayout, Layer, LayerKind};
use crate::layers::{LayerId, Layers, searched_space};
use crate::watch::Region;
use crate::widening::Widening;

/// Added to every step, to stand for one so small that its square rounds to 0.
pub(crate) const MIN_STEP: f32 = 1e-18;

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
    pub cull_distance: f32,
    /// Its leave margin.
    pub margin: f32,
    /// Whether it is known to move.
    pub moving: bool,
}

impl Address {
    fn kind(&self) -> LayerKind {
        let ranged = self.place.is_some() && self.layout.is_some();
        LayerKind {
            route: self.route,
            space: self.place.map(|(space, _)| space),
            margin_bits: if ranged { self.margin.to_bits() } else { 0 },
            band: if ranged { Band::of(self.cull_distance + self.margin) } else { Band::Unranged },
            moving: self.moving && ranged,
        }
    }
}

/// Where a page is in the grid.
#[derive(Clone, Copy, Default)]
struct Site {
    layer: LayerId,
    cell: IVec2,
    /// Its position among the pages of its cell.
    position: u32,
    /// An object inside this box may stay in the page.
    interior: [Vec2; 2],
}

/// An unbounded grid over the two ground axes, whose cells own the pages of the store.
pub struct Grid {
    axes: [usize; 2],
    layers: Layers,
    widening: Widening,
    /// By page.
    sites: Vec<Site>,
    by_route: Vec<OrderedSet<PageId>>,
    /// By page: the farthest that an object in it has moved on this tick.
    steps: Vec<f32>,
    /// The regions that have gained or lost a page since the last tick.
    changed_regions: DenseSet<Region>,
    /// Counts the ticks on which anything changed, so that a probe can tell if it missed one.
    epoch: u64,
}

impl Grid {
    /// An empty grid over two of the three axes.
    pub fn new(ground_axes: [usize; 2]) -> Self {
        Self {
            axes: ground_axes,
            layers: Layers::default(),
            widening: Widening::default(),
            sites: Vec::new(),
            by_route: Vec::new(),
            steps: Vec::new(),
            changed_regions: DenseSet::default(),
            epoch: 0,
        }
    }

    /// The two axes that span the ground.
    #[inline]
    pub fn axes(&self) -> [usize; 2] {
        self.axes
    }

    /// A position without its height.
    #[inline]
    pub fn ground(&self, position: [f32; 3]) -> [f32; 2] {
        self.axes.map(|axis| position[axis])
    }

    #[inline]
    pub(crate) fn ground_point(&self, position: [f32; 3]) -> DVec2 {
        Vec2::from(self.ground(position)).as_dvec2()
    }

    #[inline]
    pub(crate) fn layers(&self) -> &Layers {
        &self.layers
    }

    /// By page: the farthest that an object in it has moved on this tick.
    #[inline]
    pub(crate) fn steps(&self) -> &[f32] {
        &self.steps
    }

    /// The number of ticks on which anything has changed.
    #[inline]
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Whether any of some regions has gained or lost a page since the last tick.
    #[inline]
    pub fn any_changed(&self, regions: &[Region]) -> bool {
        !self.changed_regions.is_empty()
            && regions.iter().any(|&region| self.changed_regions.contains(region))
    }

    /// The regions that have gained or lost a page since the last tick.
    pub fn changed_regions(&self) -> &[Region] {
        self.changed_regions.as_slice()
    }

    /// The pages of a route.
    pub fn pages_of(&self, route: RouteIndex) -> impl Iterator<Item = PageId> {
        self.by_route.get(usize::from(route)).into_iter().flatten().copied()
    }

    /// Whether a page holds objects that are known to move, or would gain nothing by it.
    pub fn suits_movers(&self, page: PageId) -> bool {
        let kind = self.layers[self.sites[page.get()].layer].kind();
        kind.moving || kind.band == Band::Unranged
    }

    /// Whether an object with this address may stay in a page.
    pub fn suits(&self, page: PageId, address: &Address) -> bool {
        let site = &self.sites[page.get()];
        let layer = &self.layers[site.layer];
        layer.kind() == address.kind()
            && layer.widening() == self.widening.of(layer.kind())
            && self.cell_for(layer, address) == site.cell
    }

    /// The lanes of a page that may have left its cell.
    #[inline]
    pub fn strays(&self, id: PageId, page: &Page, instructions: InstructionSet) -> u32 {
        let [low, high] = self.sites[id.get()].interior;
        let [u, v] = self.axes.map(|axis| &page.positions()[axis]);
        instructions.vectorize(
            #[inline(always)]
            || mask_of(|i| (u[i] < low.x) | (u[i] > high.x) | (v[i] < low.y) | (v[i] > high.y)),
        )
    }

    /// A page that suits the address and has a free lane.
    pub fn page_for(&mut self, store: &mut Store, address: &Address) -> PageId {
        let layer = self.layer_for(address);
        let cell = self.cell_for(&self.layers[layer], address);
        match self.layers[layer].page_with_room(cell, store) {
            Some(page) => page,
            None => self.open_page(store, layer, cell),
        }
    }

    /// A page whose objects are to go to cells of another width. Call it on each tick until it
    /// returns `None`.
    pub fn next_page_to_empty(&mut self, store: &Store) -> Option<PageId> {
        self.widening.next_page_to_empty(&self.layers, store)
    }

    /// Takes note of the tick's changes, before any probe runs. Returns whether there are any.
    pub fn begin_tick(&mut self, store: &Store) -> bool {
        for &page in store.changed().as_slice() {
            self.steps[page.get()] = store[page].changes().step_squared().sqrt() + MIN_STEP;
        }
        let changed = !store.changed().is_empty() || !self.changed_regions.is_empty();
        self.epoch += u64::from(changed);
        changed
    }

    /// Frees the lanes and pages that the tick has emptied.
    pub fn end_tick(&mut self, store: &mut Store) {
        self.changed_regions.clear();
        for &page in store.changed().as_slice() {
            self.steps[page.get()] = 0.0;
        }
        for at in 0..store.touched().as_slice().len() {
            let page = store.touched().as_slice()[at];
            if store[page].changes().vacated() != 0 {
                self.mark_has_room(page);
                if store[page].occupied() == 0 {
                    self.close_page(store, page);
                }
            }
        }
    }

    fn cell_for(&self, layer: &Layer, address: &Address) -> IVec2 {
        address
            .place
            .map_or(IVec2::ZERO, |(_, position)| layer.cell_at(self.ground_point(position)))
    }

    fn layer_for(&mut self, address: &Address) -> LayerId {
        let kind = address.kind();
        let widening = self.widening.of(kind);
        if let Some(layer) = self.layers.find(kind, widening) {
            return layer;
        }
        if let Some(space) = searched_space(kind) {
            self.changed_regions.insert(Region::space(space));
        }
        self.layers.insert(Layer::new(kind, widening, address.layout.unwrap_or_default()))
    }

    fn note_changed(&mut self, layer: LayerId, cell: IVec2) {
        self.changed_regions.insert(Region::cell(layer, cell));
        self.changed_regions.insert(Region::layer(layer));
    }

    fn open_page(&mut self, store: &mut Store, layer: LayerId, cell: IVec2) -> PageId {
        let kind = self.layers[layer].kind();
        let page = store.open(kind.route, kind.space, f32::from_bits(kind.margin_bits));
        self.sites.resize(store.bound(), Site::default());
        self.steps.resize(store.bound(), 0.0);
        let position = self.layers[layer].add_page(cell, page);
        let interior = self.layers[layer].interior(cell);
        self.sites[page.get()] = Site { layer, cell, position, interior };
        grow_to(&mut self.by_route, kind.route.into()).insert(page);
        self.note_changed(layer, cell);
        self.widening.note_growth(layer, &self.layers[layer], store);
        page
    }

    fn mark_has_room(&mut self, page: PageId) {
        let Site { layer, cell, position, .. } = self.sites[page.get()];
        self.layers[layer].mark_has_room(cell, position, |moved, position| {
            self.sites[moved.get()].position = position;
        });
    }

    fn close_page(&mut self, store: &mut Store, page: PageId) {
        let Site { layer: id, cell, position, .. } = self.sites[page.get()];
        self.note_changed(id, cell);
        store.close(page);
        let layer = &mut self.layers[id];
        self.by_route[usize::from(layer.kind().route)].swap_remove(&page);
        layer.remove_page(cell, position, |moved, position| {
            self.sites[moved.get()].position = position;
        });
        if layer.page_count() == 0 {
            self.widening.note_removal(id, layer);
            self.layers.remove(id);
        }
    }
}
