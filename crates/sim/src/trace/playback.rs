//! Plays a trace tick by tick.

use std::borrow::Cow;

use glam::Vec3;

use super::Trace;
use super::track::Sample;
use crate::Placement;

/// A trace being played. A tick costs time in proportion to the ids alive on it.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    trace: Cow<'a, Trace>,
    ticks: std::ops::Range<u64>,
    /// How many tracks have appeared. They do so in order.
    started: usize,
    alive: Vec<Cursor>,
    step: Step,
}

/// What changed on one tick. Each list is in order of id, an index into [`Trace::tracks`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    gone: Vec<u32>,
    appeared: Vec<Placement>,
    moved: Vec<Placement>,
}

impl Step {
    /// The ids whose last tick was the one before.
    pub fn gone(&self) -> &[u32] {
        &self.gone
    }

    /// The ids whose first tick this is.
    pub fn appeared(&self) -> &[Placement] {
        &self.appeared
    }

    /// The ids that are somewhere else than on the tick before.
    pub fn moved(&self) -> &[Placement] {
        &self.moved
    }
}

impl<'a> Playback<'a> {
    pub(super) fn new(trace: Cow<'a, Trace>) -> Self {
        let ticks = 0..trace.tick_count();
        Self { trace, ticks, started: 0, alive: Vec::new(), step: Step::default() }
    }

    /// The changes of the next tick, or `None` after the last.
    pub fn next_step(&mut self) -> Option<&Step> {
        let tick = self.ticks.next()?;
        self.advance_live_tracks(tick);
        self.start_tracks(tick);
        Some(&self.step)
    }

    fn advance_live_tracks(&mut self, tick: u64) {
        self.step.gone.clear();
        self.step.moved.clear();
        self.alive.retain_mut(|cursor| {
            if tick > cursor.last_tick {
                self.step.gone.push(cursor.placement.id);
                return false;
            }
            let before = cursor.placement;
            cursor.seek(tick, &self.trace);
            if cursor.placement != before {
                self.step.moved.push(cursor.placement);
            }
            true
        });
    }

    fn start_tracks(&mut self, tick: u64) {
        self.step.appeared.clear();
        let waiting = &self.trace.tracks[self.started..];
        for track in waiting.iter().take_while(|track| track.first_tick() <= tick) {
            let placement = Placement { id: self.started as u32, position: [0.0; 3] };
            let mut cursor = Cursor { placement, last_tick: track.last_tick(), reached: 0 };
            cursor.seek(tick, &self.trace);
            self.step.appeared.push(cursor.placement);
            self.alive.push(cursor);
            self.started += 1;
        }
    }
}

/// How far along its track a living id is.
#[derive(Clone, Debug)]
struct Cursor {
    placement: Placement,
    last_tick: u64,
    /// The latest sample that has been reached.
    reached: usize,
}

impl Cursor {
    fn seek(&mut self, tick: u64, trace: &Trace) {
        let tick = tick as f64;
        let samples = &trace.tracks[self.placement.id as usize].samples;
        while samples.get(self.reached + 1).is_some_and(|next| next.tick <= tick) {
            self.reached += 1;
        }
        self.placement.position = match &samples[self.reached..] {
            [from, to, ..] if trace.interpolates && tick > from.tick => between(from, to, tick),
            _ => samples[self.reached].position,
        };
    }
}

fn between(from: &Sample, to: &Sample, tick: f64) -> [f32; 3] {
    let share = (tick - from.tick) / (to.tick - from.tick);
    let from = Vec3::from(from.position).as_dvec3();
    let to = Vec3::from(to.position).as_dvec3();
    // Not `lerp`, which rounds differently, and may move what stands still.
    (from + (to - from) * share).as_vec3().into()
}
