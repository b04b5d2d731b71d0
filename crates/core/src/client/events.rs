//! What has entered and left each scope.

use std::ops::Range;

use relevancy_bitset::ones;
use relevancy_index::{Identity, ObjectId, Page, TickVec};

/// An object that has entered or left a scope, or has been released.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScopeEvent {
    /// Its handle, which is stale if it has been destroyed.
    pub object: ObjectId,
    /// The game's key for it.
    pub key: u64,
}

impl ScopeEvent {
    #[inline]
    pub(crate) fn of(identity: Identity) -> Self {
        Self { object: identity.id, key: identity.key }
    }
}

/// One tick's events of a share of the connections. They are cheaper to write and read in one run.
#[derive(Default)]
pub(crate) struct EventLog {
    share: usize,
    entered: TickVec<ScopeEvent>,
    left: TickVec<ScopeEvent>,
}

/// Where one connection's events are. If it has none, the span fits any log on any tick.
#[derive(Default)]
pub(crate) struct EventSpan {
    share: usize,
    entered: Range<usize>,
    left: Range<usize>,
}

impl EventSpan {
    /// The number of the share whose log has the events.
    #[inline]
    pub(crate) fn share(&self) -> usize {
        self.share
    }
}

impl EventLog {
    pub(super) fn new(share: usize) -> Self {
        Self { share, ..Self::default() }
    }

    /// Starts a tick, and keeps the memory for up to `kept` events of each kind.
    pub(crate) fn reset(&mut self, kept: usize) {
        self.entered.reset_keeping(kept);
        self.left.reset_keeping(kept);
    }

    /// Adds the difference between two scopes of a page.
    #[inline]
    pub(super) fn push(&mut self, page: &Page, before: u32, after: u32) {
        for lane in ones(after & !before) {
            self.entered.push(ScopeEvent::of(page.identity(lane)));
        }
        for lane in ones(before & !after) {
            self.left.push(ScopeEvent::of(page.identity(lane)));
        }
    }

    #[inline]
    pub(super) fn mark(&self) -> [usize; 2] {
        [self.entered.len(), self.left.len()]
    }

    /// The events that have been added since a [`mark`](Self::mark).
    #[inline]
    pub(super) fn span_since(&self, mark: [usize; 2]) -> EventSpan {
        if mark == self.mark() {
            return EventSpan::default();
        }
        let [entered, left] = mark;
        EventSpan {
            share: self.share,
            entered: entered..self.entered.len(),
            left: left..self.left.len(),
        }
    }

    #[inline]
    pub(crate) fn entered(&self, span: &EventSpan) -> &[ScopeEvent] {
        &self.entered[span.entered.clone()]
    }

    #[inline]
    pub(crate) fn left(&self, span: &EventSpan) -> &[ScopeEvent] {
        &self.left[span.left.clone()]
    }
}
