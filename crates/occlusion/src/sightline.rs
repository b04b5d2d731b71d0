//! One pair's verdict, kept for as long as it holds.
//!
//! A proof is made for more than the two reaches: each is stretched the way that its end is going,
//! and widened. It holds until an end leaves that *leeway*. A pair that is deep behind walls earns
//! more leeway with each proof, and one that is nearly in sight gets none, so leeway hides no less.

use glam::{DVec2, DVec3};
use relevancy_index::OccluderId;

use crate::blockers::Blockers;
use crate::geometry::{Bounds, Polygon, Prism};
use crate::proof::{self, Effort, Lead, Reach, Verdict};
use crate::{Level, Track};

/// The ticks of leeway that a proof may have.
const LEEWAYS: [u32; 4] = [0, 3, 7, 15];

/// Of the way that an end can go in its leeway, the shares that it may stray from its course.
const SWERVE: f64 = 0.3;
const RISE: f64 = 0.04;

/// The ticks for which a pair without a proof is not tried again, unless an end jumps.
const REST: u32 = 4;

/// An eye or a body, as it is on this tick.
#[derive(Clone, Copy)]
pub struct End<'a> {
    /// Where it is.
    pub track: &'a Track,
    /// Its radius.
    pub radius: f32,
    /// How far it reaches below and above its position.
    pub heights: [f32; 2],
    /// The most that it moves in a tick, over the ground and along the up axis.
    pub top_step: [f64; 2],
}

impl End<'_> {
    /// How far from its position it can be within the look-ahead: around, below and above.
    fn extents(&self, look_ahead: u32) -> [f64; 3] {
        let ([ground, climb], [below, above]) = (self.top_step, self.heights);
        let ticks = f64::from(look_ahead);
        [
            f64::from(self.radius) + ground * ticks,
            f64::from(below) + climb * ticks,
            f64::from(above) + climb * ticks,
        ]
    }
}

/// The positions of one end for which a verdict holds.
#[derive(Clone, Copy, Debug)]
struct Leeway {
    /// Where the end was.
    start: DVec3,
    /// On the ground, it may be within `swerve` of the segment from there by `course`.
    course: DVec2,
    swerve: f64,
    heights: [f64; 2],
    /// What its reach and its track were then.
    extents: [f64; 3],
    jumps: u64,
}

impl Leeway {
    /// For an end that goes on for some ticks much as it does now.
    fn on_course(level: &Level, end: End<'_>, look_ahead: u32, ticks: f64) -> Self {
        let [ground, climb] = end.top_step;
        let step = end.track.step(level);
        let start = end.track.position();
        let rise = step.z.clamp(-climb, climb) * ticks;
        let spare = RISE * climb * ticks;
        Self {
            start,
            course: step.truncate().clamp_length_max(ground) * ticks,
            swerve: SWERVE * ground * ticks,
            heights: [start.z + rise.min(0.0) - spare, start.z + rise.max(0.0) + spare],
            extents: end.extents(look_ahead),
            jumps: end.track.jumps(),
        }
    }

    /// For an end that goes any way for some ticks.
    fn all_round(end: End<'_>, look_ahead: u32, ticks: u32) -> Self {
        let [ground, climb] = end.top_step.map(|step| step * f64::from(ticks));
        let start = end.track.position();
        Self {
            start,
            course: DVec2::ZERO,
            swerve: ground,
            heights: [start.z - climb, start.z + climb],
            extents: end.extents(look_ahead),
            jumps: end.track.jumps(),
        }
    }

    #[inline]
    fn allows(&self, end: End<'_>, look_ahead: u32) -> bool {
        let position = end.track.position();
        let offset = (position - self.start).truncate();
        let share = offset.dot(self.course) / self.course.length_squared().max(f64::MIN_POSITIVE);
        let stray = offset - self.course * share.clamp(0.0, 1.0);
        stray.length_squared() <= self.swerve * self.swerve
            && (self.heights[0]..=self.heights[1]).contains(&position.z)
            && end.track.jumps() == self.jumps
            && end.extents(look_ahead) == self.extents
    }

    /// They hold its reach from any of these positions, but for the padding.
    fn bounds(&self) -> Bounds {
        let [around, below, above] = self.extents;
        // The corners of an octagon stand out from its disc.
        let radius = DVec2::splat(1.1 * (around + self.swerve));
        let [from, to] = [self.start.truncate(), self.start.truncate() + self.course];
        Bounds {
            min: (from.min(to) - radius).extend(self.heights[0] - below),
            max: (from.max(to) + radius).extend(self.heights[1] + above),
        }
    }

    /// It holds its reach from any of these positions. Without a course, it is tightest across `along`.
    fn prism(&self, along: DVec2, padding: f64) -> Prism {
        let [around, below, above] = self.extents.map(|extent| extent + padding);
        let (along, length) = match self.course.try_normalize() {
            Some(direction) => (direction, self.course.length()),
            None => (along, 0.0),
        };
        Prism {
            ground: Polygon::around_disc(
                self.start.truncate(),
                around + self.swerve,
                along,
                length,
            ),
            heights: [self.heights[0] - below, self.heights[1] + above],
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Kept {
    /// What hides the body, if anything is proved to.
    hidden_by: Option<Lead>,
    leeways: [Leeway; 2],
    /// A shown pair is tried again from this tick on, unless it was at rest and still is.
    retry_on: u64,
    was_at_rest: bool,
}

/// What is known of the sight from one eye to one body.
#[derive(Clone, Debug, Default)]
pub struct Sightline {
    kept: Option<Kept>,
    /// The tick of the last update.
    tick: u64,
    /// Where among the [`LEEWAYS`] the last proof was.
    rung: usize,
    /// The first tick on which more leeway is worth another attempt.
    climbs_on: u64,
}

impl Sightline {
    /// Returns an occluder that hides the body, if that is proved for the next `look_ahead` ticks.
    /// The two are in one space. Asking again on the same tick gives the same answer.
    #[inline]
    pub fn update(
        &mut self,
        level: &Level,
        [eye, body]: [End<'_>; 2],
        look_ahead: u32,
    ) -> Option<OccluderId> {
        debug_assert_eq!(eye.track.space(), body.track.space());
        if self.tick != level.tick() {
            // On a tick that was left out, an end may have gone round a wall and come back.
            let is_unbroken = std::mem::replace(&mut self.tick, level.tick()) + 1 == level.tick();
            if !(is_unbroken && self.still_holds(level, [eye, body], look_ahead)) {
                self.kept = Some(self.decide(level, [eye, body], look_ahead));
            }
        }
        Some(level.id(self.kept.as_ref()?.hidden_by?.start.occluder))
    }

    /// Whether it has been updated on the level's present tick.
    pub fn is_current(&self, level: &Level) -> bool {
        self.tick == level.tick()
    }

    #[inline]
    fn still_holds(&self, level: &Level, ends: [End<'_>; 2], look_ahead: u32) -> bool {
        let Some(Kept { hidden_by, leeways, retry_on, was_at_rest }) = &self.kept else {
            return false;
        };
        let has_moved = || (0..2).any(|at| ends[at].track.position() != leeways[at].start);
        let bounds = || leeways[0].bounds().and(leeways[1].bounds());
        (0..2).all(|at| leeways[at].allows(ends[at], look_ahead))
            && (hidden_by.is_some() || level.tick() < *retry_on || *was_at_rest && !has_moved())
            && !level.has_changed_in(ends[0].track.space(), bounds)
    }

    #[inline(never)]
    fn decide(&mut self, level: &Level, ends: [End<'_>; 2], look_ahead: u32) -> Kept {
        let was_at_rest = ends.iter().all(|end| end.track.step(level) == DVec3::ZERO);
        let may_climb = self.rung + 1 < LEEWAYS.len() && level.tick() >= self.climbs_on;
        let lead = self.kept.as_ref().and_then(|kept| kept.hidden_by);
        let mut rest = REST;
        for rung in (0..=self.rung + usize::from(may_climb)).rev() {
            let ticks = LEEWAYS[rung];
            let leeways = ends.map(|end| Leeway::on_course(level, end, look_ahead, ticks.into()));
            let effort = match (rung, was_at_rest) {
                (0, true) => Effort::Thorough,
                (0, false) => Effort::Usual,
                _ => Effort::Quick,
            };
            match attempt(level, ends, &leeways, lead, effort) {
                Verdict::Hidden(lead) => {
                    self.rung = rung;
                    return Kept { hidden_by: Some(lead), leeways, retry_on: 0, was_at_rest };
                }
                Verdict::InSight => {
                    // For so long both can go back to where they are, so there can be no proof.
                    rest = look_ahead.saturating_add(1);
                    break;
                }
                Verdict::Unproved => self.climbs_on = level.tick() + 3 * u64::from(ticks + 1),
            }
        }
        self.rung = 0;
        let retry_on = level.tick() + u64::from(rest);
        // A pair that has only just gone out of sight has no room for leeway.
        self.climbs_on = retry_on + u64::from(LEEWAYS[1]);
        let leeways = ends.map(|end| Leeway::all_round(end, look_ahead, rest));
        Kept { hidden_by: None, leeways, retry_on, was_at_rest }
    }
}

fn attempt(
    level: &Level,
    ends: [End<'_>; 2],
    leeways: &[Leeway; 2],
    lead: Option<Lead>,
    effort: Effort,
) -> Verdict {
    let bounds = leeways[0].bounds().and(leeways[1].bounds());
    let Some(mut blockers) = Blockers::new(level, ends[0].track.space(), bounds) else {
        return Verdict::InSight;
    };
    let along = (leeways[1].start - leeways[0].start).truncate().normalize_or(DVec2::X);
    let padding = blockers.tolerance.padding;
    let reach = |at: usize| Reach::new(leeways[at].prism(along, padding), ends[at].track.source());
    let mut reaches = [reach(0), reach(1)];
    let mut has_ignored_soft = false;
    for (end, reach) in ends.iter().zip(&reaches) {
        blockers.ignore(end.track.solids());
        has_ignored_soft |= blockers.ignore_soft_around(&reach.prism);
    }
    match proof::attempt(&blockers, &mut reaches, lead, effort) {
        // With less leeway, both ends may stay clear of it.
        Verdict::InSight if has_ignored_soft => Verdict::Unproved,
        verdict => verdict,
    }
}
