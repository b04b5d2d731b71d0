//! How the nodes that an object is in decide together when its update goes.

use relevancy_core::ObjectRef;
use relevancy_core::driver::lanes::{BIT, mask_of};
use relevancy_core::driver::{Backlog, Batch, FAST_TURNS, LANES, Pending, Viewer};
use relevancy_core::internal::BatchInternals;
use smallvec::SmallVec;

use crate::routes::{RouteInfo, RoutePath, Routes};
use crate::tree::{NodeId, NodeTree};
use crate::urgency::Urgency;

/// A batch of one connection's pending updates, for a node to hold back.
///
/// An update that a node does not hold has had its *turn* there. If it cannot go on that tick, it
/// keeps the turn until it does.
pub struct Pacing<'a> {
    viewer: Viewer<'a>,
    pending: &'a Pending<'a>,
    batch: Batch<'a>,
    due: u32,
    fast: u32,
    node: NodeId,
    routes: &'a Routes,
    counts: &'a mut GatheredCounts,
}

/// What [`Pacing::gathered`] has answered for one connection on this tick.
type GatheredCounts = SmallVec<[(NodeId, u32); 4]>;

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

    /// How many of this node's objects the connection gathers and has in scope, whether they have
    /// changed or not. The first call for a connection on each tick reads its whole scope.
    pub fn gathered(&mut self) -> u32 {
        if let Some(&(_, count)) = self.counts.iter().find(|&&(node, _)| node == self.node) {
            return count;
        }
        let mut count = 0;
        for batch in self.pending.scope() {
            let paths = self.routes.info(batch.route()).paths.iter();
            let through_node = paths.filter(|path| path.pacers.contains(&self.node));
            let lanes = through_node.map(|path| gathered_by(path, self.pending, batch).mask());
            count += lanes.fold(0, |all, lanes| all | lanes).count_ones();
        }
        self.counts.push((self.node, count));
        count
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

/// Paces one connection's backlog.
pub(crate) struct Pacer<'a> {
    viewer: Viewer<'a>,
    routes: &'a Routes,
    tree: &'a NodeTree,
    urgency: &'a Urgency,
    counts: GatheredCounts,
}

impl Pacer<'_> {
    /// Holds back the updates whose turn it is not, and says which may take the fast shared path
    /// instead.
    pub(crate) fn run(
        backlog: &mut Backlog<'_>,
        routes: &Routes,
        tree: &NodeTree,
        urgency: &Urgency,
    ) {
        let counts = GatheredCounts::new();
        let mut pacer = Pacer { viewer: backlog.viewer(), routes, tree, urgency, counts };
        for mut pending in backlog.iter_mut() {
            let route = routes.info(pending.batch().route());
            if route.is_paced() {
                pacer.pace_batch(&mut pending, route);
            }
        }
    }

    /// An update gets the fastest pace among the paths that gather it, and on one path the slowest
    /// among its nodes. One that no path gathers, such as a lingering one, goes by its period alone.
    fn pace_batch(&mut self, pending: &mut Pending<'_>, route: &RouteInfo) {
        let Self { viewer, routes, tree, urgency, .. } = *self;
        let updates = pending.updates();
        let sharable = if route.send.fast_shared { urgency.sharable(viewer, updates) } else { 0 };
        // Each of these is a mask of lanes, and the union over the paths so far.
        let mut gathered = 0;
        let mut due = 0;
        let mut fast = 0;
        // Each pacing node of each path has a bit for its turns. Should there be more nodes than
        // bits, some share one, which can only make an update go sooner.
        let mut turn_bit = 0;
        for path in &route.paths {
            let batch = gathered_by(path, pending, updates);
            let mut path_due = batch.mask();
            let mut path_fast = batch.mask() & sharable;
            for &node in &path.pacers {
                // Each node sees the whole batch as due, so that a turn at one node counts even on
                // a tick when another holds the update.
                let mut pacing = Pacing {
                    viewer,
                    pending,
                    batch,
                    due: batch.mask(),
                    fast: batch.mask() & sharable,
                    node,
                    routes,
                    counts: &mut self.counts,
                };
                tree.get(node).pace(&mut pacing);
                let Pacing { due: turns, fast: fast_turns, .. } = pacing;
                path_due &= keep_turns(pending, turn_bit, turns);
                if sharable != 0 {
                    path_fast &= keep_turns(pending, FAST_TURNS + turn_bit, fast_turns);
                }
                turn_bit = (turn_bit + 1) % FAST_TURNS;
            }
            gathered |= batch.mask();
            due |= path_due;
            fast |= path_fast;
        }
        pending.hold(gathered & !due);
        pending.share(fast | (sharable & !gathered));
    }
}

/// Those of some objects that a path gathers for the connection.
fn gathered_by<'a>(path: &RoutePath, pending: &Pending<'_>, batch: Batch<'a>) -> Batch<'a> {
    match path.source {
        Some(source) => pending.selected_by(source, batch),
        None => batch,
    }
}

/// Gives some lanes a turn at one node, and returns all the lanes that have an unused one there.
///
/// Without that, an object would starve if its turns always fell on ticks with no drain, with no
/// budget left, or with no turn at another node.
fn keep_turns(pending: &mut Pending<'_>, turn_bit: u32, lanes: u32) -> u32 {
    let turn = 1 << turn_bit;
    let turns = pending.turns_mut();
    for lane in 0..LANES {
        turns[lane] |= if lanes & BIT[lane] != 0 { turn } else { 0 };
    }
    mask_of(|lane| turns[lane] & turn != 0)
}
