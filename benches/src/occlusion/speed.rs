//! The time of a whole tick, against nine rays for each pair.

use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;
use relevancy::{Geometry, Occluded};

use super::game::Game;
use crate::report::{figure, mean};

const LOOK_AHEAD: u32 = 4;
/// The two take turns of so many ticks, so that noise hits both and each has a warm cache.
const TURN: usize = 50;

/// What a game might write by itself: a ray to the middle of a body, and one to each corner of its
/// box. It stops at the first that is clear, and looks no tick ahead.
fn count_seen(mesh: &TriMesh, game: &Game, tick: usize) -> usize {
    let Occluded { radius, below, above, .. } = game.body;
    let corners = (0..8).map(|at| {
        let end = |bit: usize, low: f32, high: f32| if at >> bit & 1 == 0 { low } else { high };
        // The feet are raised, or the floor would block them.
        Vector::new(end(0, -radius, radius), end(1, -radius, radius), end(2, above, 1.0 - below))
    });
    let offsets: Vec<_> = [Vector::Z * (above - below) / 2.0].into_iter().chain(corners).collect();
    let sees = |&pair: &[usize; 2]| {
        let [viewer, other] = pair.map(|player| game.positions[tick][player]);
        let eye = Vector::from(game.eye(viewer));
        let ray = |offset: &Vector| Ray::new(eye, Vector::from(other) + offset - eye);
        offsets.iter().any(|offset| !mesh.intersects_local_ray(&ray(offset), 1.0))
    };
    game.pairs().filter(sees).count()
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (black_box(work()), began.elapsed().as_secs_f64() * 1e3)
}

pub(super) fn write(games: &[Game], out: &mut dyn Write) -> Result<()> {
    writeln!(
        out,
        "| level | triangles | players | load, ms | first tick, ms | mean tick, ms | longest later, ms | nine rays, ms | faster by |"
    )?;
    writeln!(out, "|---|--:|--:|--:|--:|--:|--:|--:|--:|")?;
    for game in games {
        let Geometry::Mesh { vertices, triangles } = &game.level.geometry else { continue };
        let mesh = TriMesh::new(vertices.iter().map(|&it| it.into()).collect(), triangles.clone())?;
        let (server, load) = milliseconds(|| game.start(LOOK_AHEAD));
        let mut server = server?;

        let (mut ours, mut rays) = (Vec::new(), Vec::new());
        for turn in (0..game.positions.len()).collect::<Vec<_>>().chunks(TURN) {
            for &tick in turn {
                let (played, time) = milliseconds(|| server.play(tick));
                played?;
                ours.push(time);
            }
            rays.extend(turn.iter().map(|&tick| milliseconds(|| count_seen(&mesh, game, tick)).1));
        }
        let longest = ours[1..].iter().copied().fold(0.0, f64::max);
        let times = [load, ours[0], mean(&ours), longest, mean(&rays), mean(&rays) / mean(&ours)];
        let (name, times) = (&game.name, times.map(figure).join(" | "));
        writeln!(out, "| {name} | {} | {} | {times} |", triangles.len(), game.players())?;
    }
    Ok(writeln!(out)?)
}
