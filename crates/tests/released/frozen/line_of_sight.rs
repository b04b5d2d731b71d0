//! A game's own filter: pawns behind a wall are not sent, so no cheat can show them.
//!
//! It is chained after the grid, so the wall test runs only on what is in range.

use std::error::Error;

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
        let (viewer, world) = (selection.viewer(), selection.viewer().world());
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
    let side = |[a, b]: [Point; 2], p: Point| {
        (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
    };
    let splits = |line, [p, q]: [Point; 2]| side(line, p) * side(line, q) < 0.0;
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
