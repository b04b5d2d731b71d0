//! The rules for one connection and one object, as far as they need no memory of earlier ticks.

use relevancy::{
    Audience, ConnectionId, ConnectionRef, GroupKind, GroupRef, ObjectId, Relevance, View, World,
};

use super::DriverRules;
use super::driver_rules::Gate;
use super::facts::{Fact, carrier_of};

/// A connection that gets output, with its split-screen children.
pub(super) struct Household<'a> {
    pub(super) world: &'a World,
    pub(super) head: ConnectionRef<'a>,
    rules: &'a DriverRules,
    members: Vec<ConnectionId>,
    /// Each view that serves it, with the member whose cull distances apply there.
    views: Vec<(View, ConnectionId)>,
    /// For each view's target, the object that carries it in the end.
    targets: Vec<ObjectId>,
}

impl<'a> Household<'a> {
    pub(super) fn new(world: &'a World, rules: &'a DriverRules, head: ConnectionRef<'a>) -> Self {
        let members = Vec::from_iter(std::iter::once(head.id()).chain(head.children()));
        let mut views = Vec::new();
        for viewer in world.connections() {
            if members.contains(&viewer.id()) {
                views.extend(viewer.views().map(|(_, view)| (view, viewer.id())));
            } else if head.is_replay() {
                views.extend(viewer.views().map(|(_, view)| (view, head.id())));
            }
        }
        let carrier = |&object: &ObjectId| carrier_of(world.object(object).unwrap());
        let targets = views
            .iter()
            .filter_map(|(view, _)| std::iter::successors(view.target, carrier).last())
            .collect();
        Self { world, head, rules, members, views, targets }
    }

    /// Whether the object's own rules allow it. Those of its parents are not looked at.
    pub(super) fn is_allowed(&self, fact: &Fact<'_>) -> bool {
        let in_set = |set: &[ConnectionId]| self.members.iter().any(|member| set.contains(member));
        let in_audience = match fact.object.audience() {
            Audience::Everyone => true,
            Audience::Only(set) => in_set(&set),
            Audience::Except(set) => !in_set(&set),
            Audience::Owner => self.owns(fact),
            other => panic!("the model has no rule for {other:?}"),
        };
        let is_in_a_room = self.verdicts(fact, GroupKind::Room).next().is_some();
        (fact.class.relevance != Relevance::OwnerOnly || self.owns(fact))
            && in_audience
            && self.verdicts(fact, GroupKind::Exclusion).all(|allows| allows)
            && (!is_in_a_room || self.verdicts(fact, GroupKind::Room).any(|allows| allows))
            && !fact.object.is_torn_off_for(self.head.id())
    }

    /// Whether it is wanted whatever the driver says: as owned, as a target or through a group.
    pub(super) fn is_pinned(&self, fact: &Fact<'_>) -> bool {
        self.owns(fact) && fact.class.owner_sees
            || self.targets.contains(&fact.id)
            || self.verdicts(fact, GroupKind::Inclusion).any(|allows| allows)
    }

    /// Whether the driver selects it, with `margin` added to its cull distance.
    pub(super) fn selects(&self, fact: &Fact<'_>, margin: f32) -> bool {
        !self.world.config().cull || fact.paths.iter().any(|path| self.passes(path, fact, margin))
    }

    /// Whether the driver selects it by something other than distance, so that no cap applies.
    pub(super) fn selects_at_any_distance(&self, fact: &Fact<'_>) -> bool {
        let mut paths = fact.paths.iter().filter(|path| !path.contains(&Gate::InRange));
        !self.world.config().cull || paths.any(|path| self.passes(path, fact, 0.0))
    }

    /// The squared distance to the nearest view in its space, if it has a position and there is one.
    pub(super) fn nearest_view(&self, fact: &Fact<'_>) -> Option<f32> {
        self.views.iter().filter_map(|(view, _)| squared_distance(fact, view)).reduce(f32::min)
    }

    fn passes(&self, path: &[Gate], fact: &Fact<'_>, margin: f32) -> bool {
        let is_listed =
            |list| self.members.iter().any(|&member| self.rules.is_listed(list, fact.id, member));
        path.iter().all(|&gate| match gate {
            Gate::InRange => self.is_in_range(fact, margin),
            Gate::Listed(filter) => is_listed(filter),
            Gate::OwnedOrListed(node) => self.owns(fact) || is_listed(node),
            Gate::InTeam { node, team } => {
                self.members.iter().any(|&member| self.rules.is_in_team(node, team, member))
            }
            Gate::Level(name) => self.world.find_group(name).is_none_or(|it| self.verdict(it)),
        })
    }

    fn is_in_range(&self, fact: &Fact<'_>, margin: f32) -> bool {
        self.views.iter().any(|(view, member)| {
            squared_distance(fact, view).is_some_and(|squared| {
                let range = (self.cull_distance(fact, *member) + margin) * view.scale;
                squared <= range * range
            })
        })
    }

    pub(super) fn views(&self) -> impl Iterator<Item = View> {
        self.views.iter().map(|&(view, _)| view)
    }

    /// Each view, with an object's cull distance for it.
    pub(super) fn cull_distances(&self, fact: &Fact<'_>) -> impl Iterator<Item = (View, f32)> {
        self.views.iter().map(|&(view, member)| (view, self.cull_distance(fact, member)))
    }

    fn cull_distance(&self, fact: &Fact<'_>, member: ConnectionId) -> f32 {
        let head = self.head.id();
        let for_child = if member == head { None } else { fact.object.cull_distance_for(member) };
        for_child.or_else(|| fact.object.cull_distance_for(head)).unwrap_or(fact.cull_distance)
    }

    fn owns(&self, fact: &Fact<'_>) -> bool {
        fact.owner.is_some_and(|owner| self.members.contains(&owner))
    }

    /// Whether each of an object's groups of one kind allows this household.
    fn verdicts(&self, fact: &Fact<'_>, kind: GroupKind) -> impl Iterator<Item = bool> {
        let groups = fact.groups.iter().filter(move |group| group.kind() == Some(kind));
        groups.map(|&group| self.verdict(group))
    }

    fn verdict(&self, group: GroupRef<'_>) -> bool {
        group.status(self.head.id()).unwrap_or(group.allows_by_default())
            || self.head.children().any(|child| group.status(child) == Some(true))
    }
}

/// The arithmetic is the one that the manual promises, so the result is exact.
fn squared_distance(fact: &Fact<'_>, view: &View) -> Option<f32> {
    let position = fact.position.filter(|_| fact.space == view.space)?;
    let dx = position[0] - view.position[0];
    let dy = position[1] - view.position[1];
    let dz = position[2] - view.position[2];
    Some((dx * dx + dy * dy) + dz * dz)
}
