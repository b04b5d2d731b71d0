//! Players who run through a [`Building`], and the doors and the smoke in it.

use glam::Vec3;
use relevancy::{Geometry, Occluder};

use super::building::{Building, Spot};
use super::random::Random;

pub(crate) const EYE_HEIGHT: f32 = 160.0;
/// In units a tick, over the ground and upwards.
pub(crate) const TOP_STEP: [f32; 2] = [20.0, 10.0];

/// A corner of the ground floor, from which nearly all of the building can be walked to.
const ENTRANCE: Spot = [1, 1, 0];
/// A player who has arrived may stand for up to so many ticks.
const LONGEST_WAIT: usize = 60;
/// A door is open while a player is so near.
const DOOR_RANGE: f32 = 250.0;
const SMOKES: usize = 4;
/// Each cloud is there for the first third of so many ticks.
const SMOKE_PERIOD: usize = 240;

#[derive(Clone, Debug)]
struct Runner {
    feet: Vec3,
    /// The last that it has passed, and those to come, with the next last.
    spot: Spot,
    way: Vec<Spot>,
    waits: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Arena {
    building: Building,
    runners: Vec<Runner>,
    /// The building, then its doors, then the clouds of smoke. Each says whether it blocks now.
    occluders: Vec<(Occluder, bool)>,
    tick: usize,
}

impl Arena {
    pub(super) fn new(players: u32, has_doors_and_smoke: bool, random: &mut Random) -> Self {
        let building = Building::new(random);
        let mut anywhere =
            || building.random_way(ENTRANCE, random).first().copied().unwrap_or(ENTRANCE);
        let runner =
            |spot| Runner { feet: Building::position(spot), spot, way: Vec::new(), waits: 0 };
        let runners = (0..players).map(|_| runner(anywhere())).collect();

        let mut occluders = vec![Occluder::new(building.mesh()).name("building")];
        let cuboid = |[min, max]: [Vec3; 2]| {
            Occluder::new(Geometry::Box { min: min.into(), max: max.into() })
        };
        if has_doors_and_smoke {
            let doors = building.doors().iter().enumerate();
            occluders.extend(doors.map(|(at, &door)| cuboid(door).name(format!("door {at}"))));
            occluders.extend((0..SMOKES).map(|at| {
                let middle = Building::position(anywhere());
                let corners = [Vec3::new(-200.0, -200.0, -10.0), Vec3::new(200.0, 200.0, 340.0)];
                cuboid(corners.map(|it| middle + it)).name(format!("smoke {at}")).soft(true)
            }));
        }
        let occluders = occluders.into_iter().map(|occluder| (occluder, true)).collect();
        let mut arena = Self { building, runners, occluders, tick: 0 };
        arena.switch_occluders();
        arena
    }

    /// Where each player's feet are.
    pub(super) fn positions(&self) -> impl Iterator<Item = [f32; 3]> {
        self.runners.iter().map(|runner| runner.feet.into())
    }

    pub(super) fn occluders(&self) -> &[(Occluder, bool)] {
        &self.occluders
    }

    pub(super) fn step(&mut self, random: &mut Random) {
        self.tick += 1;
        for runner in &mut self.runners {
            if runner.way.is_empty() {
                runner.way = self.building.random_way(runner.spot, random);
                runner.waits = if self.tick > 1 { random.below(LONGEST_WAIT) } else { 0 };
            }
            runner.step();
        }
        self.switch_occluders();
    }

    fn switch_occluders(&mut self) {
        let mut switched = self.occluders.iter_mut().skip(1).map(|(_, is_enabled)| is_enabled);
        for (&[min, max], is_closed) in self.building.doors().iter().zip(&mut switched) {
            let sill = min.midpoint(max).with_z(min.z);
            *is_closed = self.runners.iter().all(|runner| runner.feet.distance(sill) > DOOR_RANGE);
        }
        for (at, is_thick) in switched.enumerate() {
            *is_thick = (self.tick + at * SMOKE_PERIOD / SMOKES) % SMOKE_PERIOD < SMOKE_PERIOD / 3;
        }
    }
}

impl Runner {
    fn step(&mut self) {
        if self.waits > 0 {
            self.waits -= 1;
            return;
        }
        // A little of the tick is left, so that rounding never takes it over its top speed.
        let mut time = 0.999;
        while let Some(&next) = self.way.last() {
            let offset = Building::position(next) - self.feet;
            let needed =
                (offset.truncate().length() / TOP_STEP[0]).max(offset.z.abs() / TOP_STEP[1]);
            if needed > time {
                self.feet += offset * (time / needed);
                return;
            }
            time -= needed;
            self.feet = Building::position(next);
            self.spot = next;
            self.way.pop();
        }
    }
}
