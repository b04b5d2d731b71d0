//! The spaces that a connection has had a view in, and when.

use relevancy_index::{Map, Viewpoint};
use smallvec::SmallVec;

/// After so many ticks without a view in a space, a client is told of what was destroyed there. It
/// would otherwise keep those tombstones from ever being released.
const ABANDONED_AFTER: u64 = 1800;

#[derive(Clone, Default)]
pub(super) struct Visits {
    /// The spaces that have a view, sorted.
    present: SmallVec<[u32; 2]>,
    /// The first tick without a view, for each space that was left and is not yet abandoned.
    left_on: Map<u32, u64>,
    /// The connection's first tick, which counts for the spaces that it has never been in.
    joined_on: Option<u64>,
}

impl Visits {
    /// Takes the views of a tick on which their spaces may have changed.
    pub(super) fn update(&mut self, viewpoints: &[Viewpoint], now: u64) {
        self.joined_on.get_or_insert(now);
        let mut present: SmallVec<_> = viewpoints.iter().map(|it| it.view.space).collect();
        present.sort_unstable();
        present.dedup();
        self.left_on.retain(|_, &mut left_on| now < left_on + ABANDONED_AFTER);
        for &space in &self.present {
            if present.binary_search(&space).is_err() {
                self.left_on.insert(space, now);
            }
        }
        self.present = present;
    }

    /// The tick from which a space counts as abandoned, or `None` while it has a view.
    pub(super) fn abandoned_on(&self, space: u32) -> Option<u64> {
        if self.present.binary_search(&space).is_ok() {
            return None;
        }
        Some(self.left_on.get(&space).copied().or(self.joined_on)? + ABANDONED_AFTER)
    }
}
