//! One connection's scope: the union of its own sight and, for a spectator, its player's.

use relevancy::{ConnectionId, ObjectId};

use super::facts::{Fact, Facts};
use super::household::Household;
use super::sight::{Scene, Sight};
use crate::Set;

#[derive(Default)]
pub(crate) struct Scope {
    /// Each with the connection whose sight it is.
    sights: Vec<(ConnectionId, Sight)>,
    selected: Set<ObjectId>,
    lingering: Set<ObjectId>,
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
        self.lingering.iter().copied()
    }

    pub(crate) fn displaced(&self) -> &Set<ObjectId> {
        &self.displaced
    }

    /// The tier at which an object is sent. It is `None` if that is quiet, or not in scope.
    pub(crate) fn tier(&self, object: ObjectId) -> Option<u8> {
        let sending = self.sights.iter().filter(|(_, sight)| !sight.quiet.contains(&object));
        sending.filter_map(|(_, sight)| sight.tiers.get(&object).copied()).min()
    }

    /// The scope on a tick that follows this one's.
    pub(super) fn next(
        &self,
        facts: &Facts<'_>,
        homes: &[Household<'_>],
        tick: u64,
        emitted: Option<ObjectId>,
    ) -> Self {
        let nothing = Sight::default();
        let scenes = Vec::from_iter(homes.iter().map(|home| {
            let before = self.sights.iter().find(|(head, _)| *head == home.head());
            Scene {
                facts,
                home,
                before: before.map_or(&nothing, |(_, sight)| sight),
                tick,
                emitted,
            }
        }));
        let mut sights = Vec::from_iter(scenes.iter().map(|&scene| Sight::select(scene)));
        apply_cap(&scenes, &mut sights);

        let mut next = Self::default();
        for (scene, mut sight) in scenes.into_iter().zip(sights) {
            sight.gather(scene);
            next.selected.extend(&sight.selected);
            next.lingering.extend(sight.lingering.keys());
            next.displaced.extend(&sight.displaced);
            next.objects.extend(sight.tiers.keys());
            next.sights.push((scene.home.head(), sight));
        }
        next.lingering.retain(|object| !next.selected.contains(object));
        next
    }
}

fn apply_cap(scenes: &[Scene<'_>], sights: &mut [Sight]) {
    let Some(cap) = scenes[0].home.cap() else { return };
    let pairs = || scenes.iter().copied().zip(&*sights);
    let by_sight =
        Vec::from_iter(pairs().map(|(scene, sight)| Vec::from_iter(sight.contenders(scene))));

    // One that was in scope counts as 10% nearer, which makes its squared distance 81%.
    let weighted_distance = |fact: &Fact<'_>| {
        let distances = scenes.iter().filter_map(|scene| scene.home.nearest_view(fact));
        let was_in_scope = scenes.iter().any(|scene| scene.before.tiers.contains_key(&fact.id));
        let factor =
            if was_in_scope { 8100.0 } else { 10_000.0 } / f64::from(fact.class.cap_weight).powi(2);
        f64::from(distances.fold(f32::INFINITY, f32::min)) * factor
    };
    let counted = by_sight
        .iter()
        .flatten()
        .filter(|fact| !pairs().any(|(scene, sight)| sight.has_uncapped(scene, fact)));
    let mut contenders = Vec::from_iter(counted.map(|&fact| (weighted_distance(fact), fact)));
    contenders.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.key.cmp(&b.1.key)));
    contenders.dedup_by_key(|(_, fact)| fact.id);

    let displaced = Set::from_iter(contenders.iter().skip(cap as usize).map(|(_, fact)| fact.id));
    for (sight, own) in sights.iter_mut().zip(by_sight) {
        sight.displaced =
            own.iter().map(|fact| fact.id).filter(|id| displaced.contains(id)).collect();
    }
}
