//! The rules of scope, one pair at a time, from the facts as the game can read them back.

use std::collections::{BTreeSet, HashMap};

use relevancy::{
    Audience, ConnectionId, ConnectionRef, GroupKind, ObjectId, ObjectRef, Relevance, View, World,
};

#[derive(Default)]
pub(crate) struct Model {
    /// The last tick on which each object was in range, as far as the connection remembers.
    last_in_range: HashMap<ObjectId, u64>,
    pub(crate) scope: BTreeSet<ObjectId>,
}

/// A connection with its children.
pub(crate) struct Household<'a> {
    world: &'a World,
    head: ConnectionRef<'a>,
    members: Vec<ConnectionId>,
    views: Vec<(ConnectionId, View)>,
}

impl<'a> Household<'a> {
    pub(crate) fn new(world: &'a World, head: ConnectionRef<'a>) -> Self {
        let members: Vec<_> = std::iter::once(head.id()).chain(head.children()).collect();
        let viewers =
            world.connections().filter(|other| head.is_replay() || members.contains(&other.id()));
        let views = viewers
            .flat_map(|viewer| viewer.views().map(move |(_, view)| (viewer.id(), view)))
            .collect();
        Self { world, head, members, views }
    }

    fn object(&self, id: ObjectId) -> ObjectRef<'a> {
        self.world.object(id).expect("facts name only live objects")
    }

    fn owns(&self, object: ObjectRef<'_>) -> bool {
        object.owner().is_some_and(|owner| self.members.contains(&owner))
    }

    /// What each of an object's groups of one kind says.
    fn verdicts(&self, object: ObjectRef<'_>, kind: GroupKind) -> Vec<bool> {
        let groups = object
            .groups()
            .map(|group| self.world.group(group).expect("facts name only live groups"));
        let verdict = |group: relevancy::GroupRef<'_>| {
            group.status(self.head.id()).unwrap_or(group.allows_by_default())
                || self.head.children().any(|child| group.status(child) == Some(true))
        };
        groups.filter(|group| group.kind() == Some(kind)).map(verdict).collect()
    }

    pub(crate) fn is_allowed(&self, object: ObjectRef<'_>) -> bool {
        let in_set = |set: &[ConnectionId]| self.members.iter().any(|member| set.contains(member));
        let in_audience = match object.audience() {
            Audience::Everyone => true,
            Audience::Only(set) => in_set(&set),
            Audience::Except(set) => !in_set(&set),
            _ => self.owns(object),
        };
        let rooms = self.verdicts(object, GroupKind::Room);
        (object.class().relevance != Relevance::OwnerOnly || self.owns(object))
            && in_audience
            && !self.verdicts(object, GroupKind::Exclusion).contains(&false)
            && (rooms.is_empty() || rooms.contains(&true))
            && !object.is_torn_off_for(self.head.id())
    }

    /// The squared distance to each view in the object's space, with that view and its holder.
    fn distances(&self, object: ObjectRef<'a>) -> impl Iterator<Item = (f32, ConnectionId, View)> {
        let views = self.views.iter().filter(move |(_, view)| view.space == object.space());
        views.filter_map(move |&(holder, view)| {
            let [dx, dy, dz] =
                [0, 1, 2].map(|axis| object.position().map(|at| at[axis] - view.position[axis]));
            Some(((dx? * dx? + dy? * dy?) + dz? * dz?, holder, view))
        })
    }

    fn is_within(&self, object: ObjectRef<'a>, margin: f32) -> bool {
        self.distances(object).any(|(squared, holder, view)| {
            let for_holder =
                object.cull_distance_for(holder).filter(|_| self.members.contains(&holder));
            let specific = for_holder
                .or(object.cull_distance_for(self.head.id()))
                .or(object.own_cull_distance());
            let range = (specific.unwrap_or(object.class().cull_distance) + margin) * view.scale;
            squared <= range * range
        })
    }

    fn is_wanted_at_any_distance(&self, object: ObjectRef<'a>) -> bool {
        let top =
            |target| std::iter::successors(Some(target), |&id| carrier(self.object(id))).last();
        !self.world.config().cull
            || matches!(object.class().relevance, Relevance::Always | Relevance::OwnerOnly)
            || self.owns(object) && object.class().owner_sees
            || self.views.iter().any(|(_, view)| view.target.and_then(top) == Some(object.id()))
            || self.verdicts(object, GroupKind::Inclusion).contains(&true)
    }
}

fn carrier(object: ObjectRef<'_>) -> Option<ObjectId> {
    object.parent().or(object.attached_to())
}

impl Model {
    /// Works out one connection's scope after a tick. Keys must rise in the order of spawning.
    pub(crate) fn tick(&mut self, home: &Household<'_>) {
        let allowed: Vec<_> =
            home.world.objects().filter(|&object| home.is_allowed(object)).collect();
        let standing = || allowed.iter().copied().filter(|&object| carrier(object).is_none());
        let (now, before) = (home.world.tick(), std::mem::take(&mut self.last_in_range));
        let mut by_range = Vec::new();
        for object in standing().filter(|&object| object.class().relevance == Relevance::Spatial) {
            let remembered = before
                .get(&object.id())
                .copied()
                .filter(|_| home.distances(object).next().is_some());
            let margin =
                if remembered == Some(now - 1) { object.class().leave_margin } else { 0.0 };
            let last = if home.is_within(object, margin) { Some(now) } else { remembered };
            if let Some(last) = last.filter(|last| now <= last + u64::from(object.class().linger)) {
                self.last_in_range.insert(object.id(), last);
                by_range.extend((!home.is_wanted_at_any_distance(object)).then_some(object));
            }
        }

        let nearness = |object: ObjectRef<'_>| {
            let nearest = home
                .distances(object)
                .map(|found| f64::from(found.0))
                .fold(f64::INFINITY, f64::min);
            nearest * if self.scope.contains(&object.id()) { 81.0 } else { 100.0 }
        };
        by_range.sort_by(|&a, &b| nearness(a).total_cmp(&nearness(b)).then(a.key().cmp(&b.key())));
        by_range.truncate(home.head.cap().map_or(usize::MAX, |cap| cap as usize));
        let always = standing().filter(|&object| home.is_wanted_at_any_distance(object));
        self.scope = by_range.into_iter().chain(always).map(ObjectRef::id).collect();

        while let Some(follower) = allowed
            .iter()
            .find(|&&object| !self.scope.contains(&object.id()) && self.leads_in(object))
        {
            self.scope.insert(follower.id());
        }
    }

    fn leads_in(&self, object: ObjectRef<'_>) -> bool {
        match carrier(object) {
            Some(carrier) => self.scope.contains(&carrier),
            None => object.dependencies().any(|(on, _)| self.scope.contains(&on)),
        }
    }
}
