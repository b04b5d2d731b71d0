//! Keeps the nearest objects of a connection that has a cap.

use relevancy_index::{PageTable, RowIndex, Slot};

use super::{ScopeRow, Scratch, Visit, sort_and_dedup};
use crate::driver::{Batch, Viewer};

/// An object that was in scope counts as 10% nearer, so that two objects at much the same distance
/// do not swap on every tick. The factors are on squared distances, and exact in an `f64`.
const IN_SCOPE_FACTOR: f64 = 90.0 * 90.0;
const NEW_FACTOR: f64 = 100.0 * 100.0;

/// An object that is wanted by distance alone.
pub(super) struct Contender {
    weighted_distance: f64,
    row: RowIndex,
    slot: Slot,
}

/// Displaces all but the nearest `cap` objects, and adds a visit for each row that this may change.
/// Returns whether any is displaced.
pub(super) fn apply(
    rows: &mut PageTable<ScopeRow>,
    viewer: Viewer<'_>,
    cap: Option<u32>,
    Scratch { contenders, visits, .. }: &mut Scratch,
) -> bool {
    let world = viewer.world;
    let store = world.index.store();
    contenders.clear();
    for row in rows.indices() {
        let page = rows.page(row);
        if rows[row].displaced() != 0 {
            rows[row].set_displaced(!0, false);
            visits.push(Visit { page, row });
        }
        let lanes = rows[row].capped();
        if lanes == 0 || !world.plan.route(store[page].route()).is_ranged() {
            continue;
        }
        let distances = viewer.distances_squared(Batch::new(world, page, lanes));
        let was_in_scope = rows[row].reported();
        contenders.extend(Slot::each(page, lanes).map(|slot| {
            let factor = if slot.is_in(was_in_scope) { IN_SCOPE_FACTOR } else { NEW_FACTOR };
            Contender { weighted_distance: f64::from(distances[slot.lane()]) * factor, row, slot }
        }));
    }

    let cap = cap.map_or(usize::MAX, |cap| cap as usize);
    let any_displaced = contenders.len() > cap;
    if any_displaced {
        // Ties do not go by handle: when an index is free again depends on the driver.
        let serial = |contender: &Contender| world.index.serial(store.object(contender.slot));
        contenders.select_nth_unstable_by(cap, |a, b| {
            let by_distance = a.weighted_distance.total_cmp(&b.weighted_distance);
            by_distance.then_with(|| serial(a).cmp(&serial(b)))
        });
        for &Contender { row, slot, .. } in &contenders[cap..] {
            if rows[row].displaced() == 0 {
                visits.push(Visit { page: slot.page(), row });
            }
            rows[row].set_displaced(slot.bit(), true);
        }
    }
    sort_and_dedup(visits);
    any_displaced
}
