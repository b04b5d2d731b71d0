//! A connection with nothing to do sleeps through the changes that are far from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use iris::{CellLayout, Config, Filter, Iris, Object, Replicator, Selection, View};

/// Selects by range, and counts its runs.
struct Counted {
    runs: Arc<AtomicUsize>,
    ignores_distant_changes: bool,
}

impl Filter for Counted {
    fn filter(&self, selection: &mut Selection<'_>) {
        self.runs.fetch_add(1, Ordering::Relaxed);
        selection.select_in_range();
    }

    fn cells(&self) -> Option<CellLayout> {
        Some(CellLayout::default())
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn ignores_distant_changes(&self) -> bool {
        self.ignores_distant_changes
    }
}

#[test]
fn a_filter_is_left_out_only_if_it_says_so_and_only_while_the_changes_are_distant() {
    for ignores_distant_changes in [true, false] {
        let config = r#"(
            delivery: Acked,
            ack_timeout: 30,
            classes: {"Pawn": (cull_distance: 100, linger: 0)},
            iris: (classes: {"Pawn": (filters: ["Counted"])}),
        )"#;
        let runs = Arc::new(AtomicUsize::new(0));
        let shared = runs.clone();
        let iris = Iris::new().filter("Counted", move |_| {
            Ok(Counted { runs: shared.clone(), ignores_distant_changes })
        });
        let mut net = Replicator::with_driver(&Config::from_ron(config).unwrap(), iris).unwrap();
        let (pawn, player) = (net.class("Pawn").unwrap(), net.connect().unwrap());
        net.set_view(player, View::at([0.0; 3])).unwrap();
        let near = net.spawn(Object::new(pawn).at([0.0; 3])).unwrap();
        let far = net.spawn(Object::new(pawn).at([50_000.0, 0.0, 0.0])).unwrap();
        let mut step = |x: f32| {
            net.set_position(far, [x, 0.0, 0.0]).unwrap();
            net.tick();
            let mut sent = Vec::new();
            net.outbox(player).unwrap().drain(|item| {
                sent.push(item.object);
                1
            });
            sent
        };
        assert_eq!(step(50_001.0), [near]);
        (2..10).for_each(|tick| assert_eq!(step(50_000.0 + tick as f32), []));

        runs.store(0, Ordering::Relaxed);
        (10..31).for_each(|tick| assert_eq!(step(50_000.0 + tick as f32), []));
        assert_eq!(runs.load(Ordering::Relaxed), if ignores_distant_changes { 0 } else { 21 });

        // It wakes for its packet's time-out, and for an object that comes from afar.
        assert_eq!(step(50_031.0), [near]);
        (32..40).for_each(|tick| assert_eq!(step(50_000.0 + tick as f32), []));
        assert_eq!(step(99.0), [far]);
    }
}
