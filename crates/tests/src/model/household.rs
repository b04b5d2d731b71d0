//! The rules for one connection and one object, as far as they need no memory of earlier ticks.

use relevancy::{
    Audience, ConnectionId, ConnectionRef, GroupKind, GroupRef, ObjectId, Relevance, View, World,
};

use super::driver_rules::Gate;
use super::facts::{Fact, carrier_of};
use super::walls::Walls;
use super::{Body, DriverRules};

/// A connection that gets output, with its split-screen children.
pub(super) struct Household<'a> {
    pub(super) world: &'a World,
    head: ConnectionRef<'a>,
    /// Who gets the output: the head, or a connection that spectates it.
    recipient: ConnectionRef<'a>,
    rules: &'a DriverRules,
    members: Vec<ConnectionId>,
    /// Each view that serves it, with the member whose cull distances apply there.
    views: Vec<(View, ConnectionId)>,
    /// Each view's target, and the object that carries it in the end.
    targets: Vec<ObjectId>,
    walls: Walls,
}

impl<'a> Household<'a> {
    /// A connection's own, and then that of the player whom it spectates.
    pub(super) fn all(
        world: &'a World,
        rules: &'a DriverRules,
        connection: ConnectionId,
    ) -> Vec<Self> {
        let recipient = world.connection(connection).unwrap();
        let heads = std::iter::once(connection).chain(recipient.spectating());
        heads
            .map(|head| Self::new(world, rules, world.connection(head).unwrap(), recipient))
            .collect()
    }

    fn new(
        world: &'a World,
        rules: &'a DriverRules,
        head: ConnectionRef<'a>,
        recipient: ConnectionRef<'a>,
    ) -> Self {
        let members = family(head);
        let mut views = Vec::new();
        for viewer in world.connections() {
            if members.contains(&viewer.id()) {
                views.extend(viewer.views().map(|(_, view)| (view, viewer.id())));
            } else if head.is_replay() {
                views.extend(viewer.views().map(|(_, view)| (view, head.id())));
            }
        }
        for group in world.groups().filter(|group| group.views().next().is_some()) {
            let mut heads = world.connections().filter(|it| it.parent().is_none());
            if allows(group, head) || head.is_replay() && heads.any(|other| allows(group, other)) {
                views.extend(group.views().map(|(_, view)| (view, head.id())));
            }
        }

        let carrier = |&object: &ObjectId| carrier_of(world.object(object).unwrap());
        let last_carriers =
            views.iter().filter_map(|(view, _)| std::iter::successors(view.target, carrier).last());
        let targets =
            views.iter().filter_map(|(view, _)| view.target).chain(last_carriers).collect();
        Self { world, head, recipient, rules, members, views, targets, walls: Walls::read(world) }
    }

    /// Stops pinning a carrier for the sake of targets that end with the root object `emitted`.
    pub(super) fn end_targets(&mut self, emitted: ObjectId) {
        let chain = |target| {
            std::iter::successors(Some(target), |&object| {
                carrier_of(self.world.object(object).unwrap())
            })
        };
        let targets = self.views.iter().filter_map(|(view, _)| view.target);
        let carriers = targets.clone().filter_map(|target| {
            let last = chain(target).last()?;
            (last == emitted || chain(target).all(|link| link != emitted)).then_some(last)
        });
        self.targets = targets.chain(carriers).collect();
    }

    pub(super) fn head(&self) -> ConnectionId {
        self.head.id()
    }

    pub(super) fn cap(&self) -> Option<u32> {
        self.recipient.cap()
    }

    /// Whether the object's own rules allow it. Those of its parents are not looked at.
    pub(super) fn is_allowed(&self, fact: &Fact<'_>) -> bool {
        self.allows_before_a_tear_off(fact) && !fact.object.is_torn_off_for(self.recipient.id())
    }

    pub(super) fn allows_before_a_tear_off(&self, fact: &Fact<'_>) -> bool {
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
            && !self.shuts_out_the_recipient(fact)
    }

    /// The rules that hold for a spectator even where it looks through its player.
    fn shuts_out_the_recipient(&self, fact: &Fact<'_>) -> bool {
        let is_excepted = match fact.object.audience() {
            Audience::Except(set) => {
                family(self.recipient).iter().any(|member| set.contains(member))
            }
            _ => false,
        };
        let mut levels =
            fact.groups.iter().filter(|group| group.kind() == Some(GroupKind::Exclusion));
        is_excepted || levels.any(|&level| !allows(level, self.recipient))
    }

    /// The finest tier that anything but the driver and its leaders gives an object.
    pub(super) fn pinned_tier(&self, fact: &Fact<'_>) -> Option<u8> {
        if self.owns(fact) || self.targets.contains(&fact.id) {
            return Some(0);
        }
        let teams = fact.groups.iter().filter(|group| group.kind() == Some(GroupKind::Inclusion));
        teams.filter(|&&team| self.verdict(team)).map(|team| team.tier()).min()
    }

    /// The tier that distance gives an object which had the tier `before`.
    pub(super) fn tier_by_distance(&self, fact: &Fact<'_>, before: Option<u8>) -> u8 {
        let body = fact.body(self.world);
        let distances = self.open_views(fact).filter_map(|(view, cull_distance)| {
            let body = body
                .filter(|body| body.is_in_range(&view, cull_distance + fact.class.leave_margin))?;
            body.scaled_distance(&view)
        });
        let distance = distances.fold(f32::INFINITY, f32::min);
        let passed = (0..).zip(&fact.class.tiers).filter(|&(finer, tier)| {
            let was_finer = before.is_some_and(|before| before <= finer);
            distance > if was_finer { tier.beyond * 1.1 } else { tier.beyond }
        });
        passed.count() as u8
    }

    /// Whether a subobject or an attached object is near enough, measured at its last carrier.
    pub(super) fn has_in_own_range(
        &self,
        fact: &Fact<'_>,
        carrier: &Fact<'_>,
        was_in_scope: bool,
    ) -> bool {
        if !fact.class.own_range || fact.carrier.is_none() || !self.world.config().cull {
            return true;
        }
        let Some(position) = carrier.position else { return false };
        let body = Body::new(self.world, fact.class, fact.radius, carrier.space, position);
        let margin = if was_in_scope { fact.class.leave_margin } else { 0.0 };
        self.cull_distances(fact).any(|(view, own)| {
            let cull_distance =
                if fact.object.parent().is_some() { fact.class.cull_distance } else { own };
            body.is_in_range(&view, cull_distance + margin)
        })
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
        let body = fact.body(self.world)?;
        self.views.iter().filter_map(|(view, _)| body.squared_distance(view)).reduce(f32::min)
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
        let Some(body) = fact.body(self.world) else { return false };
        self.open_views(fact).any(|(view, distance)| body.is_in_range(&view, distance + margin))
    }

    /// The views from which no wall hides an object, each with its cull distance.
    fn open_views(&self, fact: &Fact<'_>) -> impl Iterator<Item = (View, f32)> {
        self.cull_distances(fact).filter(|(view, _)| !self.walls.hide(view, &fact.occluded_bodies))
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
        allows(group, self.head)
    }
}

fn family(head: ConnectionRef<'_>) -> Vec<ConnectionId> {
    std::iter::once(head.id()).chain(head.children()).collect()
}

fn allows(group: GroupRef<'_>, head: ConnectionRef<'_>) -> bool {
    group.status(head.id()).unwrap_or(group.allows_by_default())
        || head.children().any(|child| group.status(child) == Some(true))
}
