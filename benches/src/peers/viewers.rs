//! Turns an index into a contender.

use super::differ::Differ;
use super::geometry::{Cell, Range};
use super::index::{Index, Layers};
use crate::job::{Changes, Contender, Events, Placement, Setup};

/// Queries an index for each viewer, and diffs the result against the last one.
pub(super) struct Diffed<I> {
    layers: Layers<I>,
    /// Indexes into the views, sorted by cell so that consecutive queries touch the same memory.
    order: Vec<(Cell, u32)>,
    /// The views as they were when `order` was last sorted.
    last_views: Vec<Placement>,
    /// By viewer.
    seen: Vec<Vec<u32>>,
    differ: Differ,
}

impl<I: Index + 'static> Diffed<I> {
    pub(super) fn boxed(setup: &Setup) -> Box<dyn Contender> {
        Box::new(Self {
            layers: Layers::new(setup),
            order: Vec::new(),
            last_views: Vec::new(),
            seen: Vec::new(),
            differ: Differ::with_id_bound(setup.id_bound),
        })
    }
}

impl<I: Index> Contender for Diffed<I> {
    fn tick(&mut self, changes: &Changes, out: &mut Events) {
        let Changes { disconnected, destroyed, spawned, moves, views, .. } = *changes;
        for &viewer in disconnected {
            self.seen[viewer as usize] = Vec::new();
        }
        let is_still = destroyed.is_empty() && spawned.is_empty() && moves.is_empty();
        if is_still && views == self.last_views {
            return;
        }
        self.layers.apply(changes);
        sort_by_cell(&mut self.order, views, self.layers.typical_range());
        for &(_, index) in &self.order {
            let view = &views[index as usize];
            if is_still && self.last_views.get(index as usize) == Some(view) {
                continue;
            }
            let old = slot(&mut self.seen, view.id);
            let new = self.layers.query(view.position);
            if old != new {
                self.differ.diff(view.id, old, new, out);
                old.clear();
                old.extend_from_slice(new);
            }
        }
        views.clone_into(&mut self.last_views);
    }
}

fn sort_by_cell(order: &mut Vec<(Cell, u32)>, views: &[Placement], range: Range) {
    if order.len() > views.len() {
        order.retain(|&(_, index)| (index as usize) < views.len());
    }
    order.extend((order.len()..views.len()).map(|index| ((0, 0), index as u32)));
    for (cell, index) in order.iter_mut() {
        *cell = range.cell_of(views[*index as usize].position);
    }
    // The stable sort is the one that exploits nearly sorted input.
    order.sort();
}

/// A viewer's entry in a table that grows as viewers join.
#[inline]
pub(super) fn slot<T: Default>(table: &mut Vec<T>, viewer: u32) -> &mut T {
    if table.len() <= viewer as usize {
        table.resize_with(viewer as usize + 1, T::default);
    }
    &mut table[viewer as usize]
}
