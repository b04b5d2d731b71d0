//! Keeps the nearest objects of a connection that has a cap.

use relevancy_index::{Page, PageTable, RowIndex, Slot};

use super::{Scope, ScopeRow, Scratch, Visit, sort_and_dedup};
use crate::driver::{Batch, Viewer};

/// An object that was in scope counts as 10% nearer, so that two objects at much the same distance
/// do not swap on every tick. The factors are on squared distances, and exact in an `f64`.
const IN_SCOPE_FACTOR: f64 = 90.0 * 90.0;
const NEW_FACTOR: f64 = 100.0 * 100.0;

/// An object that is wanted by distance alone.
pub(super) struct Contender {
    weighted_distance: f64,
    /// Which of a spectator's sights has it, and in which row.
    sight: usize,
    row: RowIndex,
    slot: Slot,
}

impl Scope {
    /// Displaces all but the nearest objects of a connection's sights, and adds a visit for each row
    /// that this may change.
    #[inline]
    pub(in crate::client) fn apply_cap<const N: usize>(
        viewer: Viewer<'_>,
        sights: [(&mut Self, &mut Scratch); N],
    ) {
        let cap = viewer.world.index.connections()[viewer.connection].cap();
        if cap.is_some() || sights.iter().any(|(scope, _)| scope.any_displaced) {
            apply(viewer, cap.map_or(usize::MAX, |cap| cap as usize), sights);
        }
    }
}

fn apply<const N: usize>(
    viewer: Viewer<'_>,
    cap: usize,
    mut sights: [(&mut Scope, &mut Scratch); N],
) {
    let mut contenders = std::mem::take(&mut sights[0].1.contenders);
    contenders.clear();
    for sight in 0..N {
        let other = (N > 1).then(|| &sights[N - 1 - sight].0.rows);
        find_contenders(viewer, sight, &sights[sight].0.rows, other, &mut contenders);
    }
    for (scope, scratch) in &mut sights {
        scope.any_displaced = false;
        for row in scope.rows.indices() {
            if scope.rows[row].displaced() != 0 {
                scope.rows[row].set_displaced(!0, false);
                scratch.visits.push(Visit { page: scope.rows.page(row), row });
            }
        }
    }

    if contenders.len() > cap {
        // Ties do not go by handle: when an index is free again depends on the driver.
        let index = &viewer.world.index;
        let serial = |contender: &Contender| index.serial(index.store().object(contender.slot));
        contenders.select_nth_unstable_by(cap, |a, b| {
            let by_distance = a.weighted_distance.total_cmp(&b.weighted_distance);
            by_distance.then_with(|| serial(a).cmp(&serial(b)))
        });
        for &Contender { sight, row, slot, .. } in &contenders[cap..] {
            for (number, (scope, scratch)) in sights.iter_mut().enumerate() {
                let is_counted = |&row: &RowIndex| {
                    slot.is_in(counted(&scope.rows[row], &index.store()[slot.page()]))
                };
                let row = if number == sight {
                    Some(row)
                } else {
                    scope.rows.find(slot.page()).filter(is_counted)
                };
                if let Some(row) = row {
                    displace(scope, scratch, row, slot);
                }
            }
        }
    }
    for (_, scratch) in &mut sights {
        sort_and_dedup(&mut scratch.visits);
    }
    sights[0].1.contenders = contenders;
}

/// The lanes of a row that count against a cap, if its route goes by distance.
fn counted(row: &ScopeRow, page: &Page) -> u32 {
    let quiet = if page.traits().linger_updates { 0 } else { row.lingering() };
    row.capped() & !quiet & !page.ending()
}

fn find_contenders(
    viewer: Viewer<'_>,
    sight: usize,
    rows: &PageTable<ScopeRow>,
    other_sight: Option<&PageTable<ScopeRow>>,
    contenders: &mut Vec<Contender>,
) {
    let world = viewer.world;
    for row in rows.indices().filter(|&row| rows[row].capped() != 0) {
        let id = rows.page(row);
        let page = &world.index.store()[id];
        let weight = f64::from(page.traits().cap_weight);
        let mut lanes = counted(&rows[row], page);
        let mut were_in_scope = rows[row].reported();
        if let Some(other) = other_sight.and_then(|rows| rows.get(id)) {
            // What both sights have counts once, and not at all if either has it at any distance.
            let uncapped =
                (other.selected() | other.lingering() | other.pinned()) & !other.capped();
            lanes &= !uncapped & if sight > 0 { !counted(other, page) } else { !0 };
            were_in_scope |= other.reported();
        }
        if lanes == 0 || weight.is_infinite() || !world.plan.route(page.route()).is_ranged() {
            continue;
        }

        let distances = viewer.distances_squared(Batch::new(world, id, lanes));
        let factors = [NEW_FACTOR, IN_SCOPE_FACTOR].map(|factor| factor / (weight * weight));
        contenders.extend(Slot::each(id, lanes).map(|slot| {
            let factor = factors[usize::from(slot.is_in(were_in_scope))];
            Contender {
                weighted_distance: f64::from(distances[slot.lane()]) * factor,
                sight,
                row,
                slot,
            }
        }));
    }
}

#[inline]
fn displace(scope: &mut Scope, scratch: &mut Scratch, at: RowIndex, slot: Slot) {
    let row = &mut scope.rows[at];
    if row.displaced() == 0 {
        scratch.visits.push(Visit { page: slot.page(), row: at });
    }
    row.set_displaced(slot.bit(), true);
    scope.any_displaced = true;
}
