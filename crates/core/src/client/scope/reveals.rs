//! The carriers that are wanted because of what is attached to them.
//!
//! They are found anew on each of a connection's ticks, from its riders' own reasons and never from
//! the scope. A rider is in scope through its mount, so going by the scope would keep both for ever.

use relevancy_bitset::{SparseSet, ones};
use relevancy_index::{Flag, ObjectIndex, OrderedMap, PageId, TierMasks};

use super::tiers::{self, Reasons};
use super::{Scope, sort_and_dedup};
use crate::client::{Sources, Want};
use crate::driver::Viewer;
use crate::tick::Tick;

/// The best of the reasons for which a carrier is revealed.
#[derive(Clone, Copy, PartialEq)]
struct Reveal {
    tier: u8,
    /// Whether a rider is wanted by something other than distance, so that no cap applies.
    is_listed: bool,
    /// Whether a rider is wanted for a reason that allows for walls.
    passes_walls: bool,
    /// What is attached to it, and revealed it first.
    by: ObjectIndex,
}

#[derive(Default)]
pub(super) struct Reveals {
    by_carrier: OrderedMap<ObjectIndex, Reveal>,
    /// The lanes of those carriers.
    all: SparseSet<PageId>,
    listed: SparseSet<PageId>,
    /// Those that were selected on the last tick, and so have their leave margin.
    were_selected: SparseSet<PageId>,
    spare: SparseSet<PageId>,
    rider_pages: Vec<PageId>,
}

impl Reveals {
    /// What is wanted of a page, given what the driver wants.
    #[inline]
    pub(super) fn add_to(&self, want: Want, page: PageId) -> Want {
        want.and(self.all.word(page), self.listed.word(page))
    }

    /// The lanes of a page that are revealed.
    pub(super) fn lanes(&self, page: PageId) -> u32 {
        self.all.word(page)
    }

    /// Those lanes of a page that the driver wants too, for their own sake.
    pub(super) fn also_wanted(&self, want: Want, page: PageId) -> u32 {
        want.lanes(self.were_selected.word(page))
    }

    /// The tier at which a carrier is revealed, and by what.
    pub(super) fn get(&self, carrier: ObjectIndex) -> Option<(u8, ObjectIndex)> {
        self.by_carrier.get(&carrier).map(|reveal| (reveal.tier, reveal.by))
    }

    /// Reveals a rider's carrier, and so on for as long as each of them reveals its own.
    fn climb(&mut self, viewer: Viewer<'_>, mut rider: ObjectIndex, tier: u8, is_listed: bool) {
        let index = &viewer.world.index;
        // A footstep that is in range must not give away the pawn behind the wall.
        let passes_walls = is_listed || index.class_of(rider).occluded.is_some();
        while let Some(carrier) = index.data(rider).carrier() {
            if !passes_walls && index.class_of(carrier).occluded.is_some() {
                return;
            }
            let new = Reveal { tier, is_listed, passes_walls, by: rider };
            let before = self.by_carrier.get(&carrier).copied();
            let best = before.map_or(new, |old| Reveal {
                tier: tier.min(old.tier),
                is_listed: is_listed | old.is_listed,
                passes_walls: passes_walls | old.passes_walls,
                ..old
            });
            // An earlier rider has gone the rest of the way, so a long train is walked only once.
            if before == Some(best) {
                return;
            }
            self.by_carrier.insert(carrier, best);
            if !index.class_of(carrier).reveals_carrier || !viewer.admits(carrier) {
                return;
            }
            rider = carrier;
        }
    }
}

impl Scope {
    /// Finds the revealed carriers, and adds the pages in which they have changed to the dirty ones.
    pub(super) fn find_reveals(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        sources: &Sources,
        dirty_pages: &mut Vec<PageId>,
    ) {
        let index = &viewer.world.index;
        let mut reveals = self.reveals.take().unwrap_or_default();
        reveals.by_carrier.clear();

        // A rider that is new to the connection has no row yet, and its page is dirty.
        let mut pages = std::mem::take(&mut reveals.rider_pages);
        pages.clear();
        let known = self.rows.pages().iter().chain(&*dirty_pages);
        pages.extend(known.filter(|&&page| tick.summary.may_have_riders(page)));
        sort_and_dedup(&mut pages);
        for &page in &pages {
            self.reveal_from(viewer, sources, page, &mut reveals);
        }
        reveals.rider_pages = pages;

        let Reveals { by_carrier, all, listed, were_selected, spare, .. } = &mut *reveals;
        let slots = by_carrier.keys().map(|&carrier| index.slot(carrier));
        let selected = slots.filter(|&slot| self.test(slot, |row| row.selected()));
        were_selected.refill(selected.map(|slot| (slot.page(), slot.bit())));
        for (set, only_listed) in [(all, false), (listed, true)] {
            let carriers = by_carrier.iter().filter(|(_, reveal)| reveal.is_listed || !only_listed);
            let slots = carriers.map(|(&carrier, _)| index.slot(carrier));
            spare.refill(slots.map(|slot| (slot.page(), slot.bit())));
            set.copy_from(spare, |page| dirty_pages.push(page));
        }
        self.reveals = Some(reveals);
    }

    fn reveal_from(
        &mut self,
        viewer: Viewer<'_>,
        sources: &Sources,
        id: PageId,
        reveals: &mut Reveals,
    ) {
        let page = &viewer.world.index.store()[id];
        let want = sources.want(viewer.world, id);
        let at = self.rows.find(id);
        // Without a row nothing is pinned, and the rules need not be remembered.
        let mut new_row = Default::default();
        let row = match at {
            Some(at) => &mut self.rows[at],
            None => &mut new_row,
        };
        row.update_pins(viewer, page, &self.targets);
        let attached = page.flagged(Flag::Carried) & !page.ending();
        let riders = row.allowed(viewer, page, (want.lanes(0) | row.pinned()) & attached);
        if riders == 0 {
            return;
        }

        let reasons = Reasons {
            listed: riders & want.listed,
            ranged: riders & want.lanes(0),
            pinned: riders & row.pinned(),
            were_in_scope: row.reported(),
            last: at.map_or(TierMasks::FINEST, |at| self.tiers_in(at)),
            hidden: sources.hidden(),
        };
        let tiers = tiers::of(viewer, id, reasons, &self.targets);
        for lane in ones(riders) {
            let is_listed = (reasons.listed | reasons.pinned) >> lane & 1 != 0;
            let rider = page.object(lane);
            // Owning an object gives tier 0 even where it does not pin it.
            let is_owned = viewer.world.index.is_owned_by(rider, viewer.connection);
            reveals.climb(viewer, rider, if is_owned { 0 } else { tiers.get(lane) }, is_listed);
        }
    }
}
