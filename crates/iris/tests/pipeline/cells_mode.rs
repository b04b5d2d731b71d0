//! `Cells` mode tests only the pages that have changed, and gives what testing every object would.

use std::collections::BTreeSet;

use fastrand::Rng;
use iris::{Config, Object, ObjectId, Replicator, View};

const CELL: f32 = 200.0;

fn somewhere(rng: &mut Rng) -> [f32; 3] {
    [rng.i32(-1500..1500) as f32, rng.i32(-1500..1500) as f32, 0.0]
}

fn play(seed: u64, bound: Option<f32>) {
    let bounds = bound.map(|at| format!("bounds: ((-{at}, -{at}), ({at}, {at}))"));
    let config = format!(
        r#"(delivery: Off, classes: {{"Pawn": (cull_distance: 100, linger: 0)}}, iris: (filters: {{
            "Grid": (kind: "Grid", settings: (
                mode: Cells, cell_size: ({CELL}, {CELL}), view_cell_ticks: 0, {}
            )),
        }}))"#,
        bounds.unwrap_or_default()
    );
    let mut net = Replicator::new(&Config::from_ron(&config).unwrap()).unwrap();
    let (class, player) = (net.class("Pawn").unwrap(), net.connect().unwrap());
    let rng = &mut Rng::with_seed(seed);
    let spawn =
        |net: &mut Replicator, at| (net.spawn(Object::new(class).at(at)).unwrap(), at, 100.0);
    let mut objects: Vec<(ObjectId, [f32; 3], f32)> =
        (0..1500).map(|_| spawn(&mut net, somewhere(rng))).collect();
    let mut eye = [0.0; 3];
    for tick in 0..60 {
        for _ in 0..rng.usize(..200) {
            let at = rng.usize(..objects.len());
            let (object, position, distance) = &mut objects[at];
            match rng.u8(..100) {
                0..3 => {
                    net.destroy(*object).unwrap();
                    objects[at] = spawn(&mut net, somewhere(rng));
                }
                3 => {
                    *distance = rng.u32(1..500) as f32;
                    net.set_cull_distance(*object, Some(*distance)).unwrap();
                }
                kind => {
                    let step = [position[0] + rng.i32(-30..30) as f32, position[1] + 7.0, 0.0];
                    *position = if kind < 15 { somewhere(rng) } else { step };
                    net.set_position(*object, *position).unwrap();
                }
            }
        }
        eye = if tick % 12 == 0 { somewhere(rng) } else { [eye[0] + 15.0, eye[1], 0.0] };
        net.set_view(player, View::at(eye)).unwrap();
        net.tick();

        let clamp = |at: f32| bound.map_or(at, |bound| at.clamp(-bound, bound));
        let touching = objects.iter().filter(|(_, position, distance)| {
            (0..2).all(|axis| {
                let (low, at) = ((clamp(eye[axis]) / CELL).floor() * CELL, clamp(position[axis]));
                at + distance >= low && at - distance < low + CELL
            })
        });
        let expected: BTreeSet<_> = touching.map(|&(object, ..)| object).collect();
        assert_eq!(BTreeSet::from_iter(net.scope(player).unwrap()), expected, "{seed}, {tick}");
    }
}

#[test]
fn it_agrees_with_a_test_of_every_object() {
    for seed in 0..8 {
        play(seed, None);
        play(seed, Some(700.0));
    }
}
