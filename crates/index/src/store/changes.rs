//! What has happened in a page since the last tick.

use std::ops::Deref;

use crate::lanes::max;
use crate::{Relocation, lane_masks};

lane_masks! {
    /// What has happened to a page's objects since the last tick.
    pub struct ObjectChanges {
        /// Lanes with a new position. For a root object, that is new state too.
        moved,
        /// Lanes with new state for clients. A tick adds the root objects that have moved.
        changed,
        /// Lanes to be sent ahead of others.
        forced,
        /// Lanes whose changes pass, dormant or not.
        flushed,
        /// Lanes that fell asleep or woke, and so were awake for a part of the tick.
        was_awake,
        /// Lanes for which each connection must check the rules again.
        touched,
        /// Lanes of objects that no tick has seen.
        spawned,
    }
}

/// One thing that can happen to an object, besides a move.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    State,
    Forced,
    Flushed,
    WasAwake,
    Touched,
    Spawned,
}

/// What has happened in a page since the last tick.
#[derive(Clone, Copy, Debug)]
pub struct Changes {
    objects: ObjectChanges,
    /// It belongs to the lanes themselves, so it stays when an object changes page.
    vacated: u32,
    step_squared: f32,
}

impl Changes {
    pub(super) const NONE: Self =
        Self { objects: ObjectChanges::EMPTY, vacated: 0, step_squared: 0.0 };

    /// Lanes whose object has gone. They keep its handle, and stay unused until the tick ends.
    #[inline(always)]
    pub fn vacated(&self) -> u32 {
        self.vacated
    }

    /// The square of the farthest that a lane has moved. Infinity makes probes test the page again.
    #[inline(always)]
    pub fn step_squared(&self) -> f32 {
        self.step_squared
    }

    #[inline]
    pub(super) fn add(&mut self, change: Change, lanes: u32) {
        let objects = &mut self.objects;
        match change {
            Change::State => objects.changed |= lanes,
            Change::Forced => objects.forced |= lanes,
            Change::Flushed => objects.flushed |= lanes,
            Change::WasAwake => objects.was_awake |= lanes,
            Change::Touched => objects.touched |= lanes,
            Change::Spawned => objects.spawned |= lanes,
        }
    }

    #[inline(always)]
    pub(super) fn add_move(&mut self, bit: u32, step_squared: f32) {
        self.objects.moved |= bit;
        self.step_squared = max(step_squared, self.step_squared);
    }

    pub(super) fn add_vacated(&mut self, bit: u32) {
        self.vacated |= bit;
        self.force_range_test();
    }

    /// For a change that no step describes, such as a new object or a new cull distance.
    pub(super) fn force_range_test(&mut self) {
        self.step_squared = f32::INFINITY;
    }

    pub(super) fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        let Self { objects, vacated: _, step_squared: _ } = self;
        objects.relocate(&mut new.objects, relocation);
        new.force_range_test();
    }
}

impl Deref for Changes {
    type Target = ObjectChanges;

    #[inline(always)]
    fn deref(&self) -> &ObjectChanges {
        &self.objects
    }
}
