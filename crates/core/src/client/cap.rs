//! Keeps the nearest objects of a connection that has a cap.

use relevancy_bitset::ones;
use relevancy_index::Slot;

use super::scope::sort;
use super::{Client, Scratch};
use crate::driver::{Batch, Viewer};

/// An object that is wanted by distance alone.
pub(super) struct Contender {
    /// Its squared distance, times 90² if it was in scope and 100² if not. Both are exact.
    weight: f64,
    row: usize,
    slot: Slot,
}

impl Client {
    pub(super) fn apply_cap(
        &mut self,
        viewer: Viewer<'_>,
        cap: Option<u32>,
        scratch: &mut Scratch,
    ) {
        let (world, contenders) = (viewer.world, &mut scratch.contenders);
        contenders.clear();
        for (row, (page, masks)) in self.rows.iter_mut().enumerate() {
            if std::mem::take(&mut masks.displaced) != 0 {
                scratch.visits.push((page, row));
            }
            if world.plan.route(world.index.store[page].route).ranged && masks.by_range() != 0 {
                let distances = viewer.distances_squared(Batch::new(world, page, masks.by_range()));
                contenders.extend(ones(masks.by_range()).map(|lane| {
                    let factor = if masks.reported >> lane & 1 != 0 { 8100.0 } else { 10000.0 };
                    Contender {
                        weight: f64::from(distances[lane]) * factor,
                        row,
                        slot: Slot::new(page, lane),
                    }
                }));
            }
        }
        let cap = cap.map_or(usize::MAX, |cap| cap as usize);
        self.any_displaced = contenders.len() > cap;
        if self.any_displaced {
            // Not by handle: when an index is free again depends on delivery, and so on the driver.
            let serial = |slot: Slot| {
                world.index.filing(world.index.store[slot.page()].object(slot.lane())).serial
            };
            contenders.select_nth_unstable_by(cap, |a, b| {
                a.weight.total_cmp(&b.weight).then_with(|| serial(a.slot).cmp(&serial(b.slot)))
            });
            for &Contender { row, slot, .. } in &contenders[cap..] {
                if self.rows[row].displaced == 0 {
                    scratch.visits.push((slot.page(), row));
                }
                self.rows[row].displaced |= slot.bit();
            }
        }
        sort(&mut scratch.visits);
    }
}
