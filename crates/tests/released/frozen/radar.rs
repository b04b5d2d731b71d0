//! A game's own node: a radar shows aircraft far beyond sight, with one update a sweep.
//!
//! Aircraft are routed to the grid as well. One that both nodes gather goes at the grid's pace.

use std::collections::HashSet;
use std::error::Error;

use repgraph::{
    Config, ConfigError, ConnectionId, Node, Object, Pacing, RepGraph, RepGraphControl, Replicator,
    Selection, Settings, View,
};
use serde::Deserialize;

const CONFIG: &str = r#"(
    units_per_meter: 1,
    classes: {"Aircraft": (cull_distance: 500, linger: 0)},
    repgraph: (
        nodes: {
            "grid": (kind: "GridSpatialization2D"),
            "radar": (kind: "Radar", settings: (floor: 100, sweep: 4)),
        },
        classes: {"Aircraft": (route: ["grid", "radar"])},
    ),
)"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Radar {
    /// What flies below this height is not seen.
    floor: f32,
    /// The ticks between updates.
    sweep: u32,
    /// The connections that have a radar.
    #[serde(skip)]
    operators: HashSet<ConnectionId>,
}

impl Radar {
    fn new(settings: Settings<'_>) -> Result<Self, ConfigError> {
        let radar: Self = settings.parse()?;
        ConfigError::unless(radar.sweep > 0, "sweep", "at least 1").map(|()| radar)
    }
}

impl Node for Radar {
    fn gather(&self, selection: &mut Selection<'_>) {
        if selection.viewer().family().any(|member| self.operators.contains(&member)) {
            selection.retain(|object| object.position().is_some_and(|[_, _, z]| z >= self.floor));
        } else {
            selection.replace([]);
        }
    }

    fn paces(&self) -> bool {
        true
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        let sweeping = pacing.viewer().world().tick().is_multiple_of(self.sweep.into());
        pacing.hold(|_| !sweeping);
    }

    fn remove_connection(&mut self, connection: ConnectionId) {
        self.operators.remove(&connection);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let driver = RepGraph::new().node("Radar", Radar::new);
    let mut net = Replicator::with_driver(&Config::from_ron(CONFIG)?, driver)?;

    let player = net.connect()?;
    net.set_view(player, View::at([0.0, 0.0, 0.0]))?;
    let jet = net.spawn(Object::new(net.class("Aircraft")?))?;
    // Flies the jet for four ticks, and returns the first letter of each tick's item.
    let fly = |net: &mut Replicator, event: &str, [x, height]: [f32; 2]| {
        let mut sent = ['.'; 4];
        for (y, letter) in (0u8..).zip(&mut sent) {
            net.set_position(jet, [x, y.into(), height])?;
            net.tick();
            net.outbox(player)?.drain(|item| {
                *letter = item.kind.name().chars().next().unwrap_or('?');
                32
            });
        }
        let sent = String::from_iter(sent);
        println!("{sent}  {event}");
        Ok::<_, repgraph::Error>(sent)
    };

    assert_eq!(fly(&mut net, "far away, with no radar", [9000.0, 300.0])?, "....");
    net.node_mut::<Radar>("radar").ok_or("no such node")?.operators.insert(player);
    assert_eq!(fly(&mut net, "on the radar", [8000.0, 300.0])?, "s..u");
    assert_eq!(fly(&mut net, "in sight", [200.0, 300.0])?, "uuuu");
    assert_eq!(fly(&mut net, "far away, and under the radar", [8000.0, 50.0])?, "d...");
    print!("\n{}", net.graph().ok_or("no graph")?);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
