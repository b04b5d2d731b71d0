//! Which connections have an object in scope.
//!
//! Scopes are kept by connection, and a tick that also kept them by page would be slower for every
//! game. So the first few questions after a tick visit every connection, and later ones use an index
//! that is built then.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use relevancy_index::{ConnectionIndex, Slot};

use super::Scope;

/// Building the index takes about as long as visiting every connection so many times.
const VISITS_BEFORE_INDEX: usize = 3;

/// It must be [`reset`](Self::reset) whenever a scope changes or goes.
#[derive(Default)]
pub(super) struct Watchers {
    questions: AtomicUsize,
    by_page: OnceLock<ByPage>,
}

/// Each connection's part of each page, by page and then by connection.
struct ByPage {
    /// By page, where its entries start. The last is their end.
    starts: Vec<usize>,
    entries: Vec<(ConnectionIndex, u32)>,
}

impl Watchers {
    #[inline]
    pub(super) fn reset(&mut self) {
        *self = Self::default();
    }

    /// Those of `scopes` that have a slot, in their order.
    pub(super) fn of<'a, Scopes>(
        &'a self,
        slot: Slot,
        pages: usize,
        scopes: impl Fn() -> Scopes,
    ) -> impl Iterator<Item = ConnectionIndex>
    where
        Scopes: Iterator<Item = (ConnectionIndex, &'a Scope)>,
    {
        let by_page = self.by_page.get().or_else(|| {
            let asked = self.questions.fetch_add(1, Ordering::Relaxed);
            (asked >= VISITS_BEFORE_INDEX)
                .then(|| self.by_page.get_or_init(|| ByPage::new(pages, &scopes)))
        });
        let listed = by_page.map_or(&[][..], |by_page| by_page.entries_for(slot));
        let listed = listed.iter().filter(move |&&(_, lanes)| slot.is_in(lanes));
        let visited = by_page.is_none().then(scopes).into_iter().flatten();
        let visited = visited.filter(move |(_, scope)| scope.contains(slot));
        listed.map(|&(connection, _)| connection).chain(visited.map(|(connection, _)| connection))
    }
}

impl ByPage {
    fn new<'a, Scopes>(pages: usize, scopes: impl Fn() -> Scopes) -> Self
    where
        Scopes: Iterator<Item = (ConnectionIndex, &'a Scope)>,
    {
        // This is a counting sort. Each page's count is first kept two places on, so that placing
        // the entries moves every start to where it belongs.
        let mut starts = vec![0; pages + 2];
        for page in scopes().flat_map(|(_, scope)| scope.pages()) {
            starts[page.get() + 2] += 1;
        }
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut entries = vec![Default::default(); starts[pages + 1]];
        for (connection, scope) in scopes() {
            for (page, row) in scope.rows() {
                entries[starts[page.get() + 1]] = (connection, row.scope());
                starts[page.get() + 1] += 1;
            }
        }
        Self { starts, entries }
    }

    /// A page that was opened after the index was built has none.
    #[inline]
    fn entries_for(&self, slot: Slot) -> &[(ConnectionIndex, u32)] {
        match self.starts.get(slot.page().get()..) {
            Some(&[start, end, ..]) => &self.entries[start..end],
            _ => &[],
        }
    }
}
