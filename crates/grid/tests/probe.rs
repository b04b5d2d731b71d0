//! A probe gives what testing every object against every view gives, and reports each difference.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relevancy_grid::{Address, CellLayout, Grid, InRange, Probe, Query};
use relevancy_index::lanes::InstructionSet;
use relevancy_index::{
    Blueprint, Index, Limits, Object, ObjectIndex, PageId, TraitsId, View, Viewpoint, default_class,
};

/// A position, and a step to take each tick, in units.
type Path = ([i16; 3], [i8; 3]);

#[derive(Clone, Debug)]
struct Scene {
    unit: f32,
    offset: f32,
    margin: f32,
    cell: Option<f32>,
    objects: Vec<(Path, f32)>,
    views: Vec<(Path, f32)>,
}

fn scene() -> impl Strategy<Value = Scene> {
    use proptest::{array::uniform3, collection::vec, option, sample::select};
    let step = prop_oneof![Just([0; 3]), uniform3(-2..3i8), uniform3(-60..60i8)];
    let path = (uniform3(-200..200i16), step);
    let mixed = vec((path.clone(), select(&[3.0, 100.0, 101.0, 128.0, f32::INFINITY])), 0..200);
    // These split cells as they gather, widen an overhang, and merge cells as they scatter.
    let mover =
        (uniform3(-30..60i16), prop_oneof![4 => uniform3(1..3i8), 1 => uniform3(-60..60i8)]);
    let crowd = select(&[3.0, 20.0, 100.0])
        .prop_flat_map(move |distance| vec((mover.clone(), Just(distance)), 100..1500));
    let objects = prop_oneof![5 => mixed, 1 => crowd];
    let views = vec((path, select(&[1.0, 0.3, 2.0, 1e6, 1e-30])), 0..3);
    let unit = select(&[1.0, 0.013, 1e-22, 1e17, 1e30]);
    let cell = option::of(select(&[1e-3, 70.0, 1e9]));
    (unit, select(&[0.0, 1e9, -3e4]), select(&[0.0, 20.0]), cell, objects, views).prop_map(
        |(unit, offset, margin, cell, objects, views)| Scene {
            unit,
            offset,
            margin: margin * unit,
            cell,
            objects,
            views,
        },
    )
}

impl Scene {
    fn at(&self, (start, step): Path, tick: i16) -> [f32; 3] {
        [0, 1, 2].map(|i| self.offset + f32::from(start[i] + i16::from(step[i]) * tick) * self.unit)
    }

    fn address(&self, object: usize, tick: i16) -> Address {
        let (path, cull_distance) = self.objects[object];
        let mut layout = CellLayout::default();
        layout.size = self.cell.map(|size| [size * self.unit; 2]);
        Address {
            route: 0,
            place: Some((0, self.at(path, tick))),
            layout: Some(layout),
            cull_distance: cull_distance * self.unit,
            margin: self.margin,
            moving: path.1 != [0; 3],
            radius: 0.0,
            traits: TraitsId::default(),
        }
    }

    fn naive(&self, index: &Index, viewpoints: &[Viewpoint]) -> BTreeMap<PageId, InRange> {
        let mut pages = BTreeMap::<_, InRange>::new();
        for (object, Viewpoint { view, .. }) in (0..self.objects.len())
            .map(ObjectIndex::new)
            .flat_map(|object| viewpoints.iter().map(move |viewpoint| (object, viewpoint)))
        {
            let distance = view.distance_squared(index.position(object).unwrap());
            let range = |margin: f32| ((index.cull_distance(object) + margin) * view.scale).powi(2);
            let slot = index.slot(object);
            if distance <= range(self.margin) {
                let lanes = pages.entry(slot.page()).or_default();
                lanes.outer |= slot.bit();
                lanes.inner |= if distance <= range(0.0) { slot.bit() } else { 0 };
            }
        }
        pages
    }
}

fn play(scene: &Scene, instructions: InstructionSet) -> Result<(), TestCaseError> {
    let mut index = Index::new(vec![default_class("Thing", 1.0)], Limits::default(), 2);
    let (mut grid, mut probe, mut before) = (Grid::new([0, 1]), Probe::default(), BTreeMap::new());
    for (object, &(path, _)) in scene.objects.iter().enumerate() {
        let address = scene.address(object, 0);
        let new = Object::new(index.class_id(0))
            .at(scene.at(path, 0))
            .cull_distance(address.cull_distance);
        let object = index.reserve(&Blueprint::of(new)).unwrap();
        let page = grid.page_for(index.store_mut(), &address);
        index.commit(object, page);
    }
    for tick in 0..30 {
        for (object, &(path, _)) in (0..).map(ObjectIndex::new).zip(&scene.objects) {
            index.set_position(index.id(object), scene.at(path, tick)).unwrap();
            let (slot, address) = (index.slot(object), scene.address(object.get(), tick));
            let strays = grid.strays(slot.page(), &index.store()[slot.page()], instructions);
            if strays & slot.bit() != 0 && !grid.suits(slot.page(), &address) {
                let page = grid.page_for(index.store_mut(), &address);
                index.relocate(object, page);
            }
        }
        grid.regroup(&mut index);
        let view = |&(path, scale)| View::at(scene.at(path, tick)).scale(scale);
        let viewpoints: Vec<_> = scene
            .views
            .iter()
            .map(|at| Viewpoint {
                view: view(at),
                holder: Default::default(),
                group: None,
                slot: 0,
            })
            .collect();
        grid.begin_tick(index.store());
        let query = Query {
            pools: index.pools(),
            grid: &grid,
            store: index.store(),
            instructions,
            viewpoints: &viewpoints,
            scaled: true,
        };
        let mut changed = Vec::new();
        probe.update(&query, |_| true, &mut changed);

        let now = scene.naive(&index, &viewpoints);
        prop_assert_eq!(&probe.iter().collect::<BTreeMap<_, _>>(), &now, "{}", instructions);
        for page in now.keys().chain(before.keys()) {
            prop_assert_eq!(probe.get(*page), now.get(page).copied().unwrap_or_default());
            let [is, was] = [&now, &before].map(|all| all.get(page).copied().unwrap_or_default());
            prop_assert!(
                is == was.among(index.store()[*page].occupied()) || changed.contains(page)
            );
        }
        before = now;
        grid.end_tick(index.store_mut());
        index.end_tick();
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_probe_agrees_with_brute_force_on_every_instruction_set(scene in scene()) {
        for instructions in InstructionSet::available() {
            play(&scene, instructions)?;
        }
    }
}
