//! Cells are wide where objects are few and narrow where they are many, whatever is elsewhere.

use relevancy_grid::{Address, CellLayout, Grid};
use relevancy_index::lanes::InstructionSet;
use relevancy_index::{Blueprint, Index, Limits, Object, ObjectIndex, TraitsId, default_class};

/// With this range, the narrowest cells of movers are 128 wide.
const RANGE: f32 = 64.0;

struct World {
    index: Index,
    grid: Grid,
}

fn address([x, y]: [f32; 2]) -> Address {
    let layout = Some(CellLayout::default());
    let place = Some((0, [x, y, 0.0]));
    Address {
        route: 0,
        place,
        layout,
        cull_distance: RANGE,
        margin: 0.0,
        moving: true,
        radius: 0.0,
        traits: TraitsId::default(),
    }
}

impl World {
    fn new() -> Self {
        let index = Index::new(vec![default_class("Thing", RANGE)], Limits::default(), 2);
        Self { index, grid: Grid::new([0, 1]) }
    }

    /// Spawns a square of objects, so many on a side and so far apart.
    fn spawn(&mut self, corner: f32, side: u32, spacing: f32) -> Vec<ObjectIndex> {
        let spot = |n: u32| [n % side, n / side].map(|steps| corner + steps as f32 * spacing);
        let spawn = |[x, y]: [f32; 2]| {
            let new = Object::new(self.index.class_id(0)).at([x, y, 0.0]);
            let object = self.index.reserve(&Blueprint::of(new)).unwrap();
            let page = self.grid.page_for(self.index.store_mut(), &address([x, y]));
            self.index.commit(object, page);
            object
        };
        (0..side * side).map(spot).map(spawn).collect()
    }

    /// Moves an object, and returns whether it had to change page.
    fn put(&mut self, object: ObjectIndex, [x, y]: [f32; 2]) -> bool {
        self.index.set_position(self.index.id(object), [x, y, 0.0]).unwrap();
        let slot = self.index.slot(object);
        let page = &self.index.store()[slot.page()];
        let has_left = slot.is_in(self.grid.strays(slot.page(), page, InstructionSet::detect()));
        if has_left {
            let page = self.grid.page_for(self.index.store_mut(), &address([x, y]));
            self.index.relocate(object, page);
        }
        has_left
    }

    fn tick(&mut self) {
        self.grid.regroup(&mut self.index);
        self.grid.begin_tick(self.index.store());
        self.grid.end_tick(self.index.store_mut());
        self.index.end_tick();
    }

    fn pages(&self) -> usize {
        self.index.store().iter().count()
    }

    fn objects_near(&self, point: [f32; 2]) -> u32 {
        let mut count = 0;
        let visit = |page| count += self.index.store()[page].occupied().count_ones();
        self.grid.search(0, [point; 2], 1.0, |_| true, visit);
        count
    }
}

#[test]
fn a_wilderness_fills_its_pages_and_leaves_a_towns_cells_narrow() {
    let mut world = World::new();
    world.spawn(10_000.0, 100, 3000.0);
    world.spawn(0.0, 100, 16.0);
    world.tick();
    // A search around a corner takes four of the town's cells, of 64 objects each, and the few on
    // the town's edge that were not worth a cell.
    assert!((4 * 64..5 * 64).contains(&world.objects_near([512.0; 2])));
    assert!(world.pages() < 20_000 / 8, "{} pages", world.pages());
}

#[test]
fn cells_that_have_all_but_emptied_are_merged() {
    let mut world = World::new();
    let objects = world.spawn(0.0, 64, 16.0);
    world.tick();
    assert_eq!(world.pages(), 128);
    let stays = |n: usize| n.is_multiple_of(8) && (n / 64).is_multiple_of(8);
    for (_, &object) in objects.iter().enumerate().filter(|&(n, _)| !stays(n)) {
        world.put(object, [-5000.0; 2]);
    }
    (0..3).for_each(|_| world.tick());
    // The 64 that stay are in the four widest cells.
    assert_eq!(world.pages(), 4 + (4096 - 64) / 32);
}

#[test]
fn probes_hear_of_a_wider_overhang_even_if_the_page_that_caused_it_is_gone() {
    let mut world = World::new();
    world.spawn(5000.0, 30, 0.1);
    world.spawn(10.0, 20, 0.1);
    world.tick();
    // With these the second cell has fifteen full pages.
    world.spawn(10.0, 8, 0.1);
    world.spawn(10.0, 4, 0.1);
    world.tick();
    let visitor = world.spawn(10.0, 1, 0.0)[0];
    world.put(visitor, [5000.0; 2]);
    world.grid.begin_tick(world.index.store());
    assert!(!world.grid.changed_regions().is_empty());
}

#[test]
fn a_crowd_mills_about_across_the_edges_of_cells_without_changing_page() {
    for (side, changes_page) in [(20, true), (60, false)] {
        let mut world = World::new();
        let objects = world.spawn(-30.0, side, 60.0 / side as f32);
        world.tick();
        assert_eq!(world.put(objects[0], [30.0; 2]), changes_page);
    }
}
