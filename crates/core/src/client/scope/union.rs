//! A spectator's scope, which is made anew from its two sights on each of its ticks.

use relevancy_index::Features;

use super::{Scope, Scratch, Visit, sort_and_dedup};
use crate::World;

impl Scope {
    /// A union that has reported what this scope has. Call it before the tick changes that.
    pub(in crate::client) fn start_union(&self) -> Self {
        Self {
            rows: self.rows.clone(),
            details: self.details.clone(),
            has_run: true,
            ..Self::default()
        }
    }

    /// Makes this the union of two resolved scopes, and has every row visited.
    pub(in crate::client) fn unite(
        &mut self,
        world: &World,
        parts: [&Self; 2],
        scratch: &mut Scratch,
    ) {
        let store = world.index.store();
        for (_, row) in self.rows.iter_mut() {
            *row = row.as_reported();
        }
        let mut touched = self.rows.rows_in(store.touched());
        while let Some(row) = touched.next_in(&self.rows) {
            for relocation in store.relocations(self.rows.page(row), self.rows[row].reported()) {
                self.relocate(row, relocation);
            }
        }

        for (page, part) in parts.iter().flat_map(|part| part.rows()) {
            let row = self.rows.find_or_add(page);
            self.rows[row].unite(part);
        }
        self.targets.clear();
        self.targets.extend(parts.iter().flat_map(|part| &part.targets));
        sort_and_dedup(&mut self.targets);

        scratch.clear();
        scratch
            .visits
            .extend(self.rows.indices().map(|row| Visit { page: self.rows.page(row), row }));
        scratch.visits.sort_unstable();
        if world.index.features().intersects(Features::DETAIL) {
            self.unite_details(&world.index, parts, &mut scratch.outcome.details);
        }
    }
}
