//! Follows one end from tick to tick.

use glam::DVec3;
use smallvec::SmallVec;

use crate::blockers::Blockers;
use crate::geometry::{Bounds, Crossing};
use crate::level::{Level, OccluderKey};

/// Feet sink into floors and heads into ceilings, by up to this share of a body's height.
const SINKING: f64 = 0.15;

/// Where an eye or a body is, and on which side of the walls.
#[derive(Clone, Debug)]
pub struct Track {
    /// How far the body reaches below and above its position.
    heights: [f64; 2],
    space: u32,
    position: DVec3,
    /// The last move, and the tick that it was made for.
    step: DVec3,
    moved_on: u64,
    /// The point from which all of it can be reached without passing through a hard occluder. There
    /// is none while it is on a face, or one cuts through it: it then counts as on both sides.
    source: Option<DVec3>,
    /// The solid occluders that it is inside. They would hide it from everywhere, so they hide nothing.
    solids: SmallVec<[OccluderKey; 1]>,
    /// The number of times that it has come to where no earlier proof allows for it.
    jumps: u64,
}

impl Track {
    /// That of a body which reaches so far below and above its position, or with zeros of an eye.
    pub fn new(level: &Level, heights: [f32; 2], space: u32, position: [f32; 3]) -> Self {
        let mut track = Self {
            heights: heights.map(f64::from),
            space,
            position: level.point(position),
            step: DVec3::ZERO,
            moved_on: level.tick(),
            source: None,
            solids: SmallVec::new(),
            jumps: 0,
        };
        track.find_source(level, None);
        track
    }

    /// Call it on each tick on which the end has moved.
    pub fn update(&mut self, level: &Level, space: u32, position: [f32; 3]) {
        let position = level.point(position);
        let is_same_space = space == self.space;
        if is_same_space && position == self.position {
            return self.stay(level);
        }
        self.step = position - self.position;
        self.moved_on = level.tick();
        self.space = space;
        self.position = position;
        self.find_source(level, self.source.filter(|_| is_same_space));
    }

    /// Call this or [`update`](Self::update) on each tick on which the level
    /// [has changed](Level::has_changed).
    pub fn stay(&mut self, level: &Level) {
        let bounds = || Bounds::around(self.axis().into_iter().chain([self.nudged_middle()]));
        if level.has_changed_in(self.space, bounds) {
            self.find_source(level, None);
        }
    }

    /// The part of its axis that no face may cut.
    fn axis(&self) -> [DVec3; 2] {
        let [below, above] = self.heights;
        let sunk = SINKING * (below + above);
        [sunk - below, above - sunk].map(|height| self.position + DVec3::Z * height)
    }

    fn middle(&self) -> DVec3 {
        let [below, above] = self.heights;
        self.position + DVec3::Z * ((above - below) / 2.0)
    }

    /// The middle, moved by a hair. A line between round coordinates often runs through an edge.
    fn nudged_middle(&self) -> DVec3 {
        const DIRECTION: DVec3 =
            DVec3::new(0.618_033_988_749, 0.754_877_666_246, 0.569_840_290_998);
        let middle = self.middle();
        middle + DIRECTION * (middle.abs().max_element().max(1e-30) / (1_u64 << 36) as f64)
    }

    /// `last` is the source from which it has stepped here, if it has.
    fn find_source(&mut self, level: &Level, last: Option<DVec3>) {
        let source = self.nudged_middle();
        let axis = self.axis();
        let nudge = [self.middle(), source];
        let step = last.map(|last| [last, source]);
        let bounds = Bounds::around(axis.into_iter().chain(nudge).chain(last));

        let mut is_cut = false;
        let mut has_jumped = last.is_none();
        self.solids.clear();
        if let Some(blockers) = Blockers::new(level, self.space, bounds) {
            blockers.each_occluder_in(bounds, |key, entry| {
                if entry.is_soft() {
                    return;
                }
                if level.is_in_solid(entry, source) {
                    self.solids.push(key);
                }
                blockers.each_face_in(entry, bounds, |_, face| {
                    let meets = |ends| face.crossing(ends) != Crossing::Misses;
                    is_cut = is_cut || meets(nudge) || axis[0] != axis[1] && meets(axis);
                    has_jumped = has_jumped || step.is_some_and(meets);
                });
            });
        }
        self.source = (!is_cut).then_some(source);
        self.jumps += u64::from(has_jumped || is_cut);
    }

    /// The space that it is in.
    pub fn space(&self) -> u32 {
        self.space
    }

    pub(crate) fn position(&self) -> DVec3 {
        self.position
    }

    /// How it has moved for this tick.
    pub(crate) fn step(&self, level: &Level) -> DVec3 {
        if self.moved_on == level.tick() { self.step } else { DVec3::ZERO }
    }

    pub(crate) fn source(&self) -> Option<DVec3> {
        self.source
    }

    pub(crate) fn solids(&self) -> impl Iterator<Item = OccluderKey> {
        self.solids.iter().copied()
    }

    pub(crate) fn jumps(&self) -> u64 {
        self.jumps
    }
}
