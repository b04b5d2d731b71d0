//! How to write a filter. This one drops a pawn when a wall crosses the line to its centre. It is
//! chained after the grid, so the wall test runs only on what is in range.
//!
//! Do not use it against wallhacks. One ray to where a pawn is now hides a shoulder that can be seen,
//! and shows a pawn that steps out a round trip late. `docs/occlusion.md` has the built-in way.

use std::error::Error;

use glam::Vec2;
use iris::{Config, Filter, Iris, IrisControl, Object, Replicator, Selection, View};
use serde::Deserialize;

const CONFIG: &str = r#"(
    units_per_meter: 1,
    // A pawn that steps behind a wall stays for two more ticks, so that corners do not flicker.
    classes: {"Pawn": (cull_distance: 100, linger: 2)},
    iris: (
        filters: {"Walls": (kind: "LineOfSight", settings: (walls: [((10, -5), (10, 5))]))},
        classes: {"Pawn": (filters: ["Grid", "Walls"])},
    ),
)"#;

type Point = [f32; 2];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LineOfSight {
    /// The two ends of each wall, on the ground.
    walls: Vec<[Point; 2]>,
}

impl Filter for LineOfSight {
    fn filter(&self, selection: &mut Selection<'_>) {
        let viewer = selection.viewer();
        let world = viewer.world();
        selection.retain(|object| {
            let Some(position) = object.position() else { return false };
            viewer.views().filter(|view| view.space == object.space()).any(|view| {
                let sight = [world.ground(view.position), world.ground(position)];
                !self.walls.iter().any(|&wall| crosses(sight, wall))
            })
        });
    }

    /// The answer changes only when an object or a view moves, or the game calls `filter_mut`.
    fn only_reports_changes(&self) -> bool {
        true
    }
}

/// Whether each of two segments has its ends on opposite sides of the other.
fn crosses(first: [Point; 2], second: [Point; 2]) -> bool {
    let first = first.map(Vec2::from);
    let second = second.map(Vec2::from);
    let side = |[a, b]: [Vec2; 2], point: Vec2| (b - a).perp_dot(point - a);
    let splits = |line, [p, q]: [Vec2; 2]| side(line, p) * side(line, q) < 0.0;
    splits(first, second) && splits(second, first)
}

fn main() -> Result<(), Box<dyn Error>> {
    let driver = Iris::new().filter("LineOfSight", |settings| settings.parse::<LineOfSight>());
    let mut net = Replicator::with_driver(&Config::from_ron(CONFIG)?, driver)?;

    let player = net.connect()?;
    net.set_view(player, View::at([0.0, 0.0, 0.0]))?;
    let enemy = net.spawn(Object::new(net.class("Pawn")?).at([20.0, 0.0, 0.0]))?;
    let tick = |net: &mut Replicator, event: &str| {
        net.tick();
        let explanation = net.explain(player, enemy)?;
        println!("{event:<22}{}", explanation.reason);
        Ok::<_, iris::Error>(explanation.in_scope)
    };

    assert!(!tick(&mut net, "behind the wall")?);
    net.set_position(enemy, [20.0, 15.0, 0.0])?;
    assert!(tick(&mut net, "steps out")?);
    net.set_position(enemy, [20.0, 0.0, 0.0])?;
    assert!(tick(&mut net, "steps back")?);
    assert!(tick(&mut net, "waits")?);
    assert!(!tick(&mut net, "waits")?);
    net.filter_mut::<LineOfSight>("Walls").ok_or("no such filter")?.walls.clear();
    assert!(tick(&mut net, "the wall is blown up")?);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
