//! Two players move through random levels, and the oracle looks for a line whenever one is hidden.
//!
//! `SEEDS=100000 cargo test --release -p relevancy-occlusion random` plays more of them.

use fastrand::Rng;
use glam::Vec3;

use crate::levels::Maker;
use crate::rays::Oracle;
use crate::stage::{Build, Stage};

const TICKS: usize = 24;

#[derive(Debug, Default)]
struct Tally {
    hidden: u64,
    /// The shown pairs for which the oracle finds no line either.
    missed: u64,
    seen: u64,
}

fn build(rng: &mut Rng, is_body: bool) -> Build {
    let radius = *rng.choice(&[0.0, 0.0, 16.0, 40.0]).unwrap();
    let heights = *rng.choice(&[[0.0, 180.0], [0.0, 56.0], [30.0, 30.0], [0.0; 2]]).unwrap();
    let top_step = *rng.choice(&[[20.0, 10.0], [20.0, 10.0], [8.0, 0.0], [40.0, 40.0]]).unwrap();
    Build { radius, heights: if is_body { heights } else { [0.0; 2] }, top_step }
}

/// It is often on a wall, or a hair from one.
fn place(maker: &mut Maker, height: f32) -> Vec3 {
    let mut coordinate =
        || maker.coordinate() + maker.rng.choice(&[0.0, 0.25, -17.0, 50.0, 50.0]).unwrap();
    let [x, y] = [coordinate(), coordinate()];
    Vec3::new(x, y, height + maker.rng.choice(&[0.0, 0.0, 0.0, -5.0, 300.0]).unwrap())
}

fn play(seed: u64, tally: &mut Tally) {
    let mut rng = Rng::with_seed(seed);
    let offset = *rng.choice(&[0.0, 0.0, 0.0, 1e5, -4e6]).unwrap();
    let mut maker = Maker { rng: rng.fork(), offset };
    let mut occluders: Vec<_> = maker.level().into_iter().map(|it| (it, true)).collect();
    occluders.push((maker.occluder().space(1), true));
    let mut stage = Stage::new(occluders.iter().map(|(occluder, _)| occluder.clone()));
    stage.builds = [build(&mut rng, false), build(&mut rng, true)];
    stage.look_ahead = rng.u32(..6);

    let heights = [if rng.bool() { 160.0 } else { 41.0 }, 0.0];
    let mut positions = heights.map(|height| place(&mut maker, height));
    let mut steps = [Vec3::ZERO; 2];
    for tick in 0..TICKS {
        let door = rng.usize(..occluders.len());
        match rng.u8(..40) {
            0 | 1 => {
                occluders[door].1 ^= true;
                stage.level.set_enabled(stage.ids[door], occluders[door].1).unwrap();
            }
            2 => {
                stage.level.remove(stage.ids[door]).unwrap();
                occluders[door] = (maker.occluder(), true);
                stage.ids[door] = stage.level.add(occluders[door].0.clone()).unwrap();
            }
            3 => stage.look_ahead = rng.u32(..6),
            4 => stage.space ^= 1,
            _ => {}
        }
        let standing = occluders.iter().filter(|(it, is_on)| *is_on && it.space == stage.space);
        let oracle = Oracle::new(standing.map(|it| &it.0));

        for at in 0..2 {
            let [ground, climb] = stage.builds[at].top_step.map(|step| step as f32);
            if rng.u8(..6) == 0 {
                let heading = glam::Vec2::from_angle(rng.f32() * 6.3) * ground;
                steps[at] = heading.extend(climb * rng.choice(&[0.0, 0.0, 1.0, -1.0]).unwrap());
                steps[at] *= rng.choice(&[0.0, 0.1, 1.0, 1.0, 3.0]).unwrap();
            }
            let middle = stage.actors(positions.map(Into::into))[at].middle();
            let can_pass = oracle.can_pass([middle, middle + steps[at].as_dvec3()]);
            if rng.u8(..12) == 0 {
                positions[at] = place(&mut maker, heights[at]);
            } else if can_pass || rng.u8(..4) == 0 {
                positions[at] += steps[at];
            }
        }

        let is_hidden = stage.hides(positions[0].into(), positions[1].into());
        let actors = stage.actors(positions.map(Into::into));
        let line = oracle.find_line(actors, [400, 400], &mut rng);
        assert!(!is_hidden || line.is_none(), "seed {seed}, tick {tick}: {line:?} for {actors:?}");
        *match line {
            Some(_) => &mut tally.seen,
            None if is_hidden => &mut tally.hidden,
            None => &mut tally.missed,
        } += 1;
    }
}

#[test]
fn nothing_that_a_ray_can_reach_is_hidden() {
    let seeds = std::env::var("SEEDS").map_or(300, |seeds| seeds.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..seeds {
        play(seed, &mut tally);
    }
    println!("{tally:?}");
    // A prover that hid nothing would pass the rest, and so would an oracle that saw nothing.
    assert!(tally.hidden > tally.missed && tally.seen > tally.hidden / 2, "{tally:?}");
}
