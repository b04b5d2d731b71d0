//! How the nodes that an object is in decide together when its update goes.

use relevancy_core::ObjectRef;
use relevancy_core::driver::{Batch, Pending, Viewer};

use crate::routes::RouteInfo;
use crate::tree::NodeTree;
use crate::urgency::Urgency;

/// A batch of one connection's pending updates, for a node to hold back.
pub struct Pacing<'a> {
    viewer: Viewer<'a>,
    pending: &'a Pending<'a>,
    batch: Batch<'a>,
    due: u32,
    fast: u32,
}

impl<'a> Pacing<'a> {
    /// The connection and its views.
    #[inline]
    pub fn viewer(&self) -> Viewer<'a> {
        self.viewer
    }

    /// The objects.
    #[inline]
    pub fn batch(&self) -> Batch<'a> {
        self.batch
    }

    /// The ticks since one of them was last sent to the connection in full.
    #[inline]
    pub fn since_sent(&self, object: ObjectRef<'_>) -> u32 {
        self.pending.since_sent(object.lane())
    }

    /// Holds back the full updates of the objects that pass a test.
    #[inline]
    pub fn hold(&mut self, test: impl FnMut(ObjectRef<'a>) -> bool) {
        self.due &= !self.batch.masked(self.due).filter(test).mask();
    }

    /// Keeps the objects that pass a test off the fast shared path.
    #[inline]
    pub fn hold_fast(&mut self, test: impl FnMut(ObjectRef<'a>) -> bool) {
        self.fast &= !self.batch.masked(self.fast).filter(test).mask();
    }
}

/// Holds back the updates of a batch whose turn it is not, and says which may take the fast shared
/// path instead.
///
/// An update gets the fastest pace among the paths that gather it, and on one path the slowest
/// among its nodes. One that no path gathers, such as a lingering one, goes by its period alone.
pub(crate) fn pace_batch(
    viewer: Viewer<'_>,
    pending: &mut Pending<'_>,
    route: &RouteInfo,
    tree: &NodeTree,
    urgency: &Urgency,
) {
    let updates = pending.updates();
    let sharable = if route.send.fast_shared { urgency.sharable(viewer, updates) } else { 0 };
    // Each of these is a mask of lanes, and the union over the paths so far.
    let mut gathered = 0;
    let mut due = 0;
    let mut fast = 0;
    // Numbers the pacing nodes of all the paths, so that each keeps its own notes in `pass`.
    let mut gate = 0;
    for path in &route.paths {
        let batch = match path.source {
            Some(source) => updates.masked(pending.selected_by(source).mask()),
            None => updates,
        };
        let mut path_due = batch.mask();
        let mut path_fast = batch.mask() & sharable;
        for &node in &path.pacers {
            // Each node sees the whole batch as due, so that a turn at one node counts even on a
            // tick when another holds the update.
            let mut pacing = Pacing { viewer, pending, batch, due: batch.mask(), fast: path_fast };
            tree.get(node).pace(&mut pacing);
            let turn = pacing.due;
            path_fast = pacing.fast;
            path_due &=
                if path.pacers.len() == 1 { turn } else { pass(pending, gate, batch, turn) };
            gate += 1;
        }
        gathered |= batch.mask();
        due |= path_due;
        fast |= path_fast;
    }
    pending.hold(gathered & !due);
    pending.share(fast | (sharable & !gathered));
}

/// Notes whose turn it is at one of several nodes on a path, and returns the lanes that have had a
/// turn there while they waited. Two nodes' turns may never fall on one tick, and waiting for that
/// would starve the object.
fn pass(pending: &mut Pending<'_>, gate: u32, batch: Batch<'_>, turn: u32) -> u32 {
    let bit = 1 << (gate % u32::BITS);
    let turns = pending.turns_mut();
    let passed = batch.filter(|object| {
        if turn >> object.lane() & 1 != 0 {
            turns[object.lane()] |= bit;
        }
        turns[object.lane()] & bit != 0
    });
    passed.mask()
}
