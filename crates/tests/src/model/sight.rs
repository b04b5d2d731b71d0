//! What one household sees, worked out stage by stage from the facts and the last tick's.

use relevancy::{ObjectId, Relevance};

use super::facts::{Fact, Facts};
use super::household::Household;
use crate::{Map, Set};

const COARSEST: u8 = 3;

/// What the rules of one tick are applied to.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) facts: &'a Facts<'a>,
    pub(super) home: &'a Household<'a>,
    pub(super) before: &'a Sight,
    pub(super) tick: u64,
    /// The object that is being emitted, which takes no room under a cap and reveals nothing.
    pub(super) emitted: Option<ObjectId>,
}

#[derive(Clone, Copy)]
struct Reveal {
    tier: u8,
    at_any_distance: bool,
}

#[derive(Clone, Default)]
pub(super) struct Sight {
    /// The allowed root objects that the driver wants, or that are revealed.
    pub(super) selected: Set<ObjectId>,
    /// Those that it no longer wants, each with the last tick on which it lingers.
    pub(super) lingering: Map<ObjectId, u64>,
    /// Those of both that the cap has no room for.
    pub(super) displaced: Set<ObjectId>,
    /// The objects in scope, each with its tier.
    pub(super) tiers: Map<ObjectId, u8>,
    /// Those of them that are in scope only through one that lingers without updates.
    pub(super) quiet: Set<ObjectId>,
    revealed: Map<ObjectId, Reveal>,
}

impl Sight {
    /// The stages before the cap.
    pub(super) fn select(scene: Scene<'_>) -> Self {
        let mut sight = Self::default();
        sight.reveal(scene);
        for fact in scene.facts.iter().filter(|fact| fact.carrier.is_none()) {
            let is_wanted = scene.driver_wants(fact) || sight.revealed.contains_key(&fact.id);
            if is_wanted && scene.home.is_allowed(fact) {
                sight.selected.insert(fact.id);
            }
        }
        sight.linger(scene);
        sight
    }

    fn reveal(&mut self, scene: Scene<'_>) {
        let Scene { facts, home, .. } = scene;
        let reveals = |fact: &&Fact<'_>| fact.class.reveals_carrier && home.is_allowed(fact);
        let riders = facts.iter().filter(reveals).filter(|fact| Some(fact.id) != scene.emitted);
        for rider in riders.filter(|fact| fact.object.attached_to().is_some()) {
            if !scene.driver_wants(rider) && !home.is_pinned(rider) {
                continue;
            }
            let pinned = home.pinned_tier(rider);
            let tier = finest_for(
                rider,
                scene.driver_tier(rider).into_iter().chain(pinned).min().unwrap(),
            );
            let at_any_distance = home.is_pinned(rider) || home.selects_at_any_distance(rider);

            let mut next = Some(rider);
            while let Some(carrier) = next.and_then(|fact| fact.object.attached_to()) {
                let passes_walls = at_any_distance || rider.class.occluded.is_some();
                if !passes_walls && facts.get(carrier).class.occluded.is_some() {
                    break;
                }
                let best = self.revealed.entry(carrier).or_insert(Reveal { tier, at_any_distance });
                best.tier = best.tier.min(tier);
                best.at_any_distance |= at_any_distance;
                next = Some(facts.get(carrier)).filter(reveals);
            }
        }
    }

    fn linger(&mut self, Scene { facts, home, before, tick, .. }: Scene<'_>) {
        for object in before.selected_or_lingering() {
            if self.selected.contains(&object) {
                continue;
            }
            let Some(fact) = facts.find(object) else { continue };
            let starting_now = tick - 1 + u64::from(fact.linger);
            let last_tick = before.lingering.get(&object).copied().unwrap_or(starting_now);
            let is_forgotten = fact.carrier.is_some()
                || !home.is_allowed(fact)
                || fact.is_ranged() && home.nearest_view(fact).is_none()
                || !fact.class.linger_updates && before.displaced.contains(&object);
            if tick <= last_tick && !is_forgotten {
                self.lingering.insert(object, last_tick);
            }
        }
    }

    /// Whether it has a root object for its own sake, whatever the cap.
    pub(super) fn has_uncapped(&self, scene: Scene<'_>, fact: &Fact<'_>) -> bool {
        let is_listed = scene.home.selects_at_any_distance(fact)
            || self.revealed.get(&fact.id).is_some_and(|reveal| reveal.at_any_distance);
        scene.home.is_pinned(fact) || is_listed && self.selected.contains(&fact.id)
    }

    /// The objects that count against a cap.
    pub(super) fn contenders<'a>(&self, scene: Scene<'a>) -> impl Iterator<Item = &'a Fact<'a>> {
        let wanted = self.selected_or_lingering().map(move |object| scene.facts.get(object));
        wanted.filter(move |fact| {
            fact.is_ranged()
                && !self.has_uncapped(scene, fact)
                && fact.class.cap_weight.is_finite()
                && (fact.class.linger_updates || self.selected.contains(&fact.id))
                && Some(fact.id) != scene.emitted
        })
    }

    /// Takes the root objects that are wanted for their own sake, and all that follows them.
    pub(super) fn gather(&mut self, scene: Scene<'_>) {
        let Scene { facts, home, before, .. } = scene;
        let mut arrivals = Vec::new();
        for fact in facts.iter().filter(|fact| fact.carrier.is_none()) {
            let by_driver = !self.displaced.contains(&fact.id);
            let is_selected = by_driver && self.selected.contains(&fact.id);
            let lingers = by_driver && self.lingering.contains_key(&fact.id);
            if is_selected
                || lingers && fact.class.linger_updates
                || home.is_pinned(fact) && home.is_allowed(fact)
            {
                arrivals.push((fact, Some(COARSEST)));
            } else if lingers {
                arrivals.push((fact, None));
            }
        }

        // Each object's best tier so far, or `None` while it is quiet.
        let mut best = Map::<ObjectId, Option<u8>>::default();
        while let Some((fact, brought_at)) = arrivals.pop() {
            let tier = brought_at
                .map(|tier| finest_for(fact, self.own_tiers(scene, fact).fold(tier, u8::min)));
            let is_better = best
                .get(&fact.id)
                .is_none_or(|old| tier.is_some_and(|new| old.is_none_or(|old| new < old)));
            if !is_better {
                continue;
            }
            best.insert(fact.id, tier);
            let followers = facts.followers(fact.id).filter(|follower| {
                let was_in_scope = before.tiers.contains_key(&follower.id);
                home.is_allowed(follower)
                    && home.has_in_own_range(follower, facts.last_carrier(follower), was_in_scope)
            });
            arrivals.extend(followers.map(|follower| (follower, tier)));
        }

        for (object, tier) in best {
            self.tiers
                .insert(object, tier.or(before.tiers.get(&object).copied()).unwrap_or(COARSEST));
            if tier.is_none() {
                self.quiet.insert(object);
            }
        }
    }

    /// The tier of each reason that an object has of its own.
    fn own_tiers(&self, scene: Scene<'_>, fact: &Fact<'_>) -> impl Iterator<Item = u8> {
        let mut tiers = vec![scene.home.pinned_tier(fact)];
        if !self.displaced.contains(&fact.id) {
            tiers.push(self.revealed.get(&fact.id).map(|reveal| reveal.tier));
            if self.selected.contains(&fact.id) {
                tiers.push(scene.driver_tier(fact));
            } else if self.lingering.contains_key(&fact.id) && fact.class.linger_updates {
                let kept = scene.before.tiers.get(&fact.id).copied();
                tiers.push(kept.or_else(|| Some(scene.home.tier_by_distance(fact, None))));
            }
        }
        tiers.into_iter().flatten()
    }

    pub(super) fn selected_or_lingering(&self) -> impl Iterator<Item = ObjectId> {
        self.selected.iter().chain(self.lingering.keys()).copied()
    }
}

impl Scene<'_> {
    fn driver_wants(self, fact: &Fact<'_>) -> bool {
        let has_margin = fact.carrier.is_none() && self.before.selected.contains(&fact.id);
        self.home.selects(fact, if has_margin { fact.class.leave_margin } else { 0.0 })
    }

    /// The tier at which the driver wants an object, if it does.
    fn driver_tier(self, fact: &Fact<'_>) -> Option<u8> {
        if self.home.selects_at_any_distance(fact) {
            return Some(0);
        }
        let before = self.before.tiers.get(&fact.id).copied();
        self.driver_wants(fact).then(|| self.home.tier_by_distance(fact, before))
    }
}

fn finest_for(fact: &Fact<'_>, tier: u8) -> u8 {
    if matches!(fact.class.relevance, Relevance::Always | Relevance::OwnerOnly) { 0 } else { tier }
}
