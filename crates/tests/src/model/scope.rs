//! One connection's scope, worked out stage by stage from the facts and the last tick's.

use relevancy::ObjectId;

use super::facts::{Fact, Facts};
use super::household::Household;
use crate::{Map, Set};

#[derive(Default)]
pub(crate) struct Scope {
    /// The allowed root objects that the driver wants.
    selected: Set<ObjectId>,
    /// Those that it no longer wants, each with the last tick on which it lingers.
    lingering: Map<ObjectId, u64>,
    /// Those of both that the cap has no room for.
    displaced: Set<ObjectId>,
    objects: Set<ObjectId>,
}

impl Scope {
    /// The objects in scope.
    pub(crate) fn objects(&self) -> &Set<ObjectId> {
        &self.objects
    }

    pub(crate) fn contains(&self, object: ObjectId) -> bool {
        self.objects.contains(&object)
    }

    pub(crate) fn selected(&self) -> &Set<ObjectId> {
        &self.selected
    }

    pub(crate) fn lingering(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.lingering.keys().copied()
    }

    pub(crate) fn displaced(&self) -> &Set<ObjectId> {
        &self.displaced
    }

    /// The scope on the tick after this one's.
    pub(super) fn next(&self, facts: &Facts<'_>, home: &Household<'_>) -> Self {
        let mut next = Self::default();
        next.select(self, facts, home);
        next.linger(self, facts, home);
        next.apply_cap(self, facts, home);
        next.gather(facts, home);
        next
    }

    fn select(&mut self, before: &Self, facts: &Facts<'_>, home: &Household<'_>) {
        for fact in facts.iter().filter(|fact| fact.carrier.is_none()) {
            let margin = fact.class.leave_margin;
            let has_margin = margin > 0.0 && before.selected.contains(&fact.id);
            if home.selects(fact, if has_margin { margin } else { 0.0 }) && home.is_allowed(fact) {
                self.selected.insert(fact.id);
            }
        }
    }

    fn linger(&mut self, before: &Self, facts: &Facts<'_>, home: &Household<'_>) {
        let now = home.world.tick();
        for object in before.selected_or_lingering() {
            if self.selected.contains(&object) {
                continue;
            }
            let Some(fact) = facts.find(object) else { continue };
            let starting_now = now - 1 + u64::from(fact.linger);
            let last_tick = before.lingering.get(&object).copied().unwrap_or(starting_now);
            let is_forgotten = fact.carrier.is_some()
                || !home.is_allowed(fact)
                || fact.is_ranged() && home.nearest_view(fact).is_none();
            if now <= last_tick && !is_forgotten {
                self.lingering.insert(object, last_tick);
            }
        }
    }

    fn apply_cap(&mut self, before: &Self, facts: &Facts<'_>, home: &Household<'_>) {
        let Some(cap) = home.head.cap() else { return };
        let is_wanted_by_range_alone = |fact: &&Fact<'_>| {
            fact.is_ranged() && !home.selects_at_any_distance(fact) && !home.is_pinned(fact)
        };
        // One that was in scope counts as 10% nearer, which makes its squared distance 81%.
        let weight = |fact: &Fact<'_>| {
            let squared = home.nearest_view(fact).expect("it is wanted by range");
            f64::from(squared) * if before.contains(fact.id) { 81.0 } else { 100.0 }
        };
        let wanted = self.selected_or_lingering().map(|object| facts.get(object));
        let mut contenders: Vec<_> =
            wanted.filter(is_wanted_by_range_alone).map(|fact| (weight(fact), fact)).collect();
        contenders.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.key.cmp(&b.1.key)));
        self.displaced = contenders.iter().skip(cap as usize).map(|(_, fact)| fact.id).collect();
    }

    /// Takes the root objects that are wanted for their own sake, and all that follows them.
    fn gather(&mut self, facts: &Facts<'_>, home: &Household<'_>) {
        let by_driver = self.selected_or_lingering().filter(|it| !self.displaced.contains(it));
        let pinned = facts
            .iter()
            .filter(|fact| fact.carrier.is_none() && home.is_pinned(fact) && home.is_allowed(fact));
        let mut arrivals = Vec::from_iter(by_driver.chain(pinned.map(|fact| fact.id)));
        while let Some(object) = arrivals.pop() {
            if self.objects.insert(object) {
                let followers = facts.followers(object).filter(|fact| home.is_allowed(fact));
                arrivals.extend(followers.map(|fact| fact.id));
            }
        }
    }

    fn selected_or_lingering(&self) -> impl Iterator<Item = ObjectId> {
        self.selected.iter().copied().chain(self.lingering())
    }
}
