//! Lets a prioritizer limit the number of updates that one connection gets on a tick.

use std::cell::Cell;

use relevancy_core::driver::{Backlog, Route};
use relevancy_core::internal::BatchInternals;

use crate::{Candidate, Prioritizer};

thread_local! {
    /// Scratch space, empty between uses. It is kept so that a tick does not allocate, and is one
    /// for each thread because connections are paced in parallel.
    static CANDIDATES: Cell<Vec<Candidate>> = Cell::default();
}

/// Shows a prioritizer all the due updates on its routes at once, and holds back those that it
/// does not choose.
pub(crate) fn limit(
    prioritizer: &dyn Prioritizer,
    is_its_route: impl Fn(Route) -> bool,
    backlog: &mut Backlog<'_>,
) {
    let viewer = backlog.viewer();
    let mut candidates = CANDIDATES.take();
    debug_assert!(candidates.is_empty(), "the last connection left its candidates behind");
    for pending in backlog.iter_mut() {
        if is_its_route(pending.batch().route()) {
            let owned = viewer.owned(pending.holdable()).mask();
            candidates.extend(pending.holdable().iter().map(|object| Candidate {
                object: object.id(),
                owned: owned & (1 << object.lane()) != 0,
                waited: pending.waited(object.lane()),
                since_sent: pending.since_sent(object.lane()),
            }));
        }
    }

    let chosen = prioritizer.limit(viewer, &mut candidates);
    candidates.truncate(chosen);
    candidates.sort_unstable_by_key(|candidate| candidate.object);

    // A game's prioritizer may have written any handle into the list. So the backlog's objects are
    // looked up in the list, and never the other way round.
    let is_chosen = |id| candidates.binary_search_by_key(&id, |chosen| chosen.object).is_ok();
    for mut pending in backlog.iter_mut() {
        if is_its_route(pending.batch().route()) {
            pending.hold(pending.holdable().filter(|object| !is_chosen(object.id())).mask());
        }
    }
    candidates.clear();
    CANDIDATES.set(candidates);
}
