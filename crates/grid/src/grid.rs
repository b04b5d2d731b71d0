//! Hands out pages by cell, and keeps what probes need to know about each tick.

use glam::{DVec2, Vec2};
use relevancy_bitset::DenseSet;
use relevancy_index::lanes::{InstructionSet, mask_of};
use relevancy_index::{
    Index, OrderedSet, Page, PageId, RouteIndex, Slot, Store, TickVec, TraitsId, grow_to,
};
use slotmap::Key;

use crate::lattice::{CellKey, CellLayout, Overhang};
use crate::layer::{Band, Layer, LayerKind};
use crate::layers::{LayerId, Layers, searched_space};
use crate::regroup::{self, Migrant, Regrouping};
use crate::watch::Region;

/// Added to every step, to stand for one so small that its square rounds to 0.
pub(crate) const MIN_STEP: f32 = 1e-18;

/// A cell of movers with this many pages holds a crowd.
const CROWD_PAGES: usize = 16;
/// Regrouping more of the objects that connections know of would show as a long tick.
const MOVES_A_TICK: usize = 4096;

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
    /// Its radius.
    pub radius: f32,
    /// The traits of its class.
    pub traits: TraitsId,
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
            size: (ranged && self.radius > 0.0).then(|| self.size_band()),
            traits: self.traits,
        }
    }

    /// Radii that are small beside the range share a band, so that they share pages too.
    fn size_band(&self) -> Band {
        let small = (self.cull_distance + self.margin) / 8.0;
        Band::of(self.radius.max(small))
    }
}

/// Where a page is in the grid.
#[derive(Clone, Copy, Default)]
struct Site {
    /// Null once the page is out of the grid.
    layer: LayerId,
    cell: CellKey,
    /// Its position among the pages of its cell.
    position: u32,
    overhang: Overhang,
}

/// An unbounded grid over the two ground axes, whose cells own the pages of the store.
pub struct Grid {
    axes: [usize; 2],
    layers: Layers,
    regrouping: Regrouping,
    migrants: TickVec<Migrant>,
    /// By page.
    sites: Vec<Site>,
    by_route: Vec<OrderedSet<PageId>>,
    /// By page: the farthest that an object in it has moved on this tick.
    steps: Vec<f32>,
    /// The pages that have been opened since the last tick, and the layers that are new or have
    /// another shape. Probes hear of those that are still in use when the tick starts.
    opened: TickVec<PageId>,
    reshaped: Vec<LayerId>,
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
            regrouping: Regrouping::default(),
            migrants: TickVec::default(),
            sites: Vec::new(),
            by_route: Vec::new(),
            steps: Vec::new(),
            opened: TickVec::default(),
            reshaped: Vec::new(),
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
            && self.spot(layer, address).within(site.cell.level) == site.cell
    }

    /// The lanes of a page that may have left its cell.
    #[inline]
    pub fn strays(&self, id: PageId, page: &Page, instructions: InstructionSet) -> u32 {
        let Site { layer, cell, overhang, .. } = self.sites[id.get()];
        let [low, high] = self.layers[layer].lattice().interior(cell, overhang);
        let [u, v] = self.axes.map(|axis| &page.positions()[axis]);
        instructions.vectorize(
            #[inline(always)]
            || mask_of(|i| (u[i] < low.x) | (u[i] > high.x) | (v[i] < low.y) | (v[i] > high.y)),
        )
    }

    /// A page that suits the address and has a free lane.
    pub fn page_for(&mut self, store: &mut Store, address: &Address) -> PageId {
        let id = self.layer_for(store, address);
        let layer = &self.layers[id];
        let cell = layer.cell_for(self.spot(layer, address), layer.shape().top_level);
        self.page_in(store, id, cell)
    }

    /// Moves the objects of crowded and of sparse cells to others. Call it on each tick, once every
    /// object is in a page that suits it.
    pub fn regroup(&mut self, index: &mut Index) {
        while let Some(layer) = self.regrouping.next_layer_to_survey(&self.layers) {
            self.survey(index.store(), layer);
        }
        self.migrants.reset();
        // The cells that this fills up wait for the next tick, so it is sure to end.
        let waiting = self.regrouping.waiting();
        let (mut seen, mut moves) = (0, 0);
        while seen < waiting && moves < MOVES_A_TICK {
            let (id, cell) = self.regrouping.cell(seen);
            seen += 1;
            if self
                .layers
                .get(id)
                .is_some_and(|layer| regroup::is_unfit(layer, cell, index.store()))
            {
                moves += self.empty_cell(index, id, cell);
            }
        }
        self.regrouping.drop_first(seen);
    }

    /// Returns how many of the objects a connection may know of. Moving a new one is next to free.
    fn empty_cell(&mut self, index: &mut Index, id: LayerId, key: CellKey) -> usize {
        let lattice = *self.layers[id].lattice();
        let Some(cell) = self.layers[id].cell_mut(key) else { return 0 };
        cell.retire();
        let mut migrants = std::mem::take(&mut self.migrants);
        let mut known = 0;
        for &page_id in cell.pages() {
            let page = &index.store()[page_id];
            known += (page.occupied() & !page.changes().spawned()).count_ones() as usize;
            let [u, v] = self.axes.map(|axis| &page.positions()[axis]);
            migrants.extend(Slot::each(page_id, page.occupied()).map(|slot| {
                let point = Vec2::new(u[slot.lane()], v[slot.lane()]).as_dvec2();
                Migrant { slot, spot: lattice.cell_at(point), level: None }
            }));
        }
        regroup::deal(&mut migrants, key.level);
        for &Migrant { slot, spot, level } in migrants.iter() {
            let layer = &self.layers[id];
            let cell = layer.cell_for(spot, level.unwrap_or(layer.shape().top_level));
            let page = self.page_in(index.store_mut(), id, cell);
            index.relocate(index.store().object(slot), page);
        }
        migrants.reset();
        self.migrants = migrants;
        known
    }

    /// Takes note of the tick's changes, before any probe runs. Returns whether there are any.
    pub fn begin_tick(&mut self, store: &Store) -> bool {
        self.announce_new_pages(store);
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
                self.note_vacancy(store, page);
            }
        }
    }

    /// An object that is spawned and then rerouted leaves an empty page, and maybe an empty layer.
    /// Taking those out now saves every probe nearby two searches.
    fn announce_new_pages(&mut self, store: &Store) {
        for at in 0..self.opened.len() {
            let page = self.opened[at];
            let Site { layer, cell, .. } = self.sites[page.get()];
            if store[page].occupied() == 0 {
                self.unlist(page);
            } else {
                self.note_changed(layer, cell);
            }
        }
        self.opened.reset();
        for id in self.reshaped.drain(..) {
            if let Some(space) = self.layers.get(id).and_then(|layer| searched_space(layer.kind()))
            {
                self.changed_regions.insert(Region::space(space));
            }
        }
    }

    fn note_vacancy(&mut self, store: &mut Store, page: PageId) {
        let Site { layer: id, cell, .. } = self.sites[page.get()];
        let is_listed = !id.is_null();
        if store[page].occupied() != 0 {
            self.mark_has_room(page);
        } else {
            if is_listed {
                self.note_changed(id, cell);
                self.unlist(page);
            }
            store.close(page);
        }
        if let Some(layer) = self.layers.get(id) {
            self.regrouping.note_loss(id, layer, cell, store);
        }
    }

    /// The cell of level 0 at an address.
    fn spot(&self, layer: &Layer, address: &Address) -> CellKey {
        let cell_at = |(_, position)| layer.lattice().cell_at(self.ground_point(position));
        address.place.map(cell_at).unwrap_or_default()
    }

    fn layer_for(&mut self, store: &Store, address: &Address) -> LayerId {
        let kind = address.kind();
        self.layers.find(kind).unwrap_or_else(|| {
            let layout = address.layout.unwrap_or_default();
            let id = self.layers.insert(Layer::new(kind, layout, store.traits(kind.traits)));
            self.reshaped.push(id);
            id
        })
    }

    fn note_changed(&mut self, layer: LayerId, cell: CellKey) {
        self.changed_regions.insert(Region::cell(layer, cell));
        self.changed_regions.insert(Region::layer(layer));
    }

    /// Changes a layer. If that changes its shape, no probe is watching all the cells that it should.
    fn edit_layer<R>(
        &mut self,
        id: LayerId,
        edit: impl FnOnce(&mut Layer, &mut Regrouping) -> R,
    ) -> R {
        let before = self.layers[id].shape();
        let result = edit(&mut self.layers[id], &mut self.regrouping);
        if self.layers[id].shape() != before {
            self.reshaped.push(id);
        }
        result
    }

    fn survey(&mut self, store: &Store, id: LayerId) {
        self.edit_layer(id, |layer, regrouping| regrouping.survey(id, layer, store));
    }

    fn page_in(&mut self, store: &mut Store, layer: LayerId, cell: CellKey) -> PageId {
        let page = self.layers[layer].cell_mut(cell).and_then(|cell| cell.page_with_room(store));
        page.unwrap_or_else(|| self.open_page(store, layer, cell))
    }

    fn open_page(&mut self, store: &mut Store, layer: LayerId, cell: CellKey) -> PageId {
        let kind = self.layers[layer].kind();
        let page = store.open(kind.route, kind.space, f32::from_bits(kind.margin_bits));
        store.set_traits(page, kind.traits);
        if store.bound() > self.sites.capacity() {
            // Doubling would waste megabytes in a large world.
            self.sites.reserve_exact(store.bound() * 9 / 8 - self.sites.len());
        }
        self.sites.resize(store.bound(), Site::default());
        self.steps.resize(store.bound(), 0.0);
        let position = self.edit_layer(layer, |layer, _| layer.add_page(cell, page));
        let overhang =
            self.layers[layer].cell(cell).map(|cell| cell.overhang()).unwrap_or_default();
        self.sites[page.get()] = Site { layer, cell, position, overhang };
        grow_to(&mut self.by_route, kind.route.into()).insert(page);
        self.opened.push(page);
        let is_crowd = kind.moving && cell.level == 0 && position as usize + 1 >= CROWD_PAGES;
        if is_crowd && overhang == Overhang::Usual {
            self.widen_overhang(layer, cell);
        }
        if self.regrouping.note_growth(layer, &self.layers[layer], cell) {
            self.survey(store, layer);
        }
        page
    }

    fn widen_overhang(&mut self, id: LayerId, key: CellKey) {
        self.edit_layer(id, |layer, _| layer.widen_overhang(key));
        // Probes that were too far to look at its pages have been watching it for this.
        self.note_changed(id, key);
        let layer = &self.layers[id];
        for page in layer.cell(key).into_iter().flat_map(|cell| cell.pages()) {
            self.sites[page.get()].overhang = Overhang::Wide;
        }
    }

    fn mark_has_room(&mut self, page: PageId) {
        let Site { layer, cell, position, .. } = self.sites[page.get()];
        if let Some(cell) = self.layers[layer].cell_mut(cell) {
            cell.mark_has_room(position, |moved, position| {
                self.sites[moved.get()].position = position
            });
        }
    }

    /// Takes an empty page out of its cell.
    fn unlist(&mut self, page: PageId) {
        self.mark_has_room(page);
        let Site { layer: id, cell, position, .. } = std::mem::take(&mut self.sites[page.get()]);
        let layer = &mut self.layers[id];
        self.by_route[usize::from(layer.kind().route)].swap_remove(&page);
        layer.remove_page(cell, position, |moved, position| {
            self.sites[moved.get()].position = position;
        });
        if layer.page_count() == 0 {
            self.regrouping.note_removal(id);
            self.layers.remove(id);
        }
    }
}
