//! A replay connection is measured only against the views that matter.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use iris::{Batch, Config, Iris, Lanes, Object, Prioritizer, Replicator, View, Viewer};
use relevancy_core::internal::ViewerInternals;

const RADIUS: f32 = 70.0;

/// Checks the shortcuts against every view, and counts the views that they leave out.
struct Auditor(Arc<AtomicUsize>);

impl Prioritizer for Auditor {
    fn prioritize(&self, viewer: Viewer<'_>, batch: Batch<'_>, _priorities: &mut Lanes) {
        let near: Vec<_> = viewer.views_near(batch, RADIUS).collect();
        let nearest = viewer.distances_squared_to_objects(batch);
        for object in batch.iter() {
            let square = |view: &View| batch.distances_squared(view.position)[object.lane()];
            let least = viewer.views_of(batch).map(square).fold(f32::INFINITY, f32::min);
            assert_eq!(nearest[object.lane()], least);
            let mut in_reach = viewer.views_of(batch).filter(|view| square(view).sqrt() <= RADIUS);
            assert!(in_reach.all(|view| near.contains(&view)));
        }
        assert!(near.iter().all(|view| Some(view.space) == batch.space()));
        self.0.fetch_add(viewer.views_of(batch).count() - near.len(), Ordering::Relaxed);
    }
}

#[test]
fn the_nearest_view_and_those_in_reach_are_never_left_out() {
    let config = r#"(
        threads: 1,
        classes: {"Pawn": (cull_distance: 40), "Sun": (relevance: Always, cull_distance: 1)},
        iris: (classes: {"Pawn": (prioritizer: "Auditor"), "Sun": (prioritizer: "Auditor")}),
    )"#;
    let left_out = Arc::new(AtomicUsize::new(0));
    let shared = left_out.clone();
    let iris = Iris::new().prioritizer("Auditor", move |_| Ok(Auditor(shared.clone())));
    let mut net = Replicator::with_driver(&Config::from_ron(config).unwrap(), iris).unwrap();
    let mut rng = Rng::with_seed(1);
    let mut somewhere = || ([600, 600, 20].map(|side| rng.i32(-side..side) as f32), rng.u32(..2));
    for number in 0..3000 {
        let class = net.class(if number % 100 == 0 { "Sun" } else { "Pawn" }).unwrap();
        let (position, space) = somewhere();
        net.spawn(Object::new(class).at(position).space(space)).unwrap();
    }
    net.connect_replay().unwrap();
    let players: Vec<_> = (0..150).map(|_| net.connect().unwrap()).collect();
    for _ in 0..4 {
        for &player in &players {
            let (position, space) = somewhere();
            net.set_view(player, View::at(position).space(space)).unwrap();
        }
        net.tick();
    }
    assert!(left_out.load(Ordering::Relaxed) > 10_000);
}
