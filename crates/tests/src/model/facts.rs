//! What is true of each object for all connections, read once a tick.

use relevancy::{Class, ConnectionId, GroupRef, ObjectId, ObjectRef, World};

use super::driver_rules::Gate;
use super::{Body, DriverRules};
use crate::Map;

pub(super) struct Fact<'a> {
    /// For the facts that are seldom needed.
    pub(super) object: ObjectRef<'a>,
    pub(super) id: ObjectId,
    pub(super) key: u64,
    pub(super) class: &'a Class,
    pub(super) position: Option<[f32; 3]>,
    pub(super) space: u32,
    pub(super) owner: Option<ConnectionId>,
    pub(super) groups: Vec<GroupRef<'a>>,
    /// Its parent, or what it is attached to.
    pub(super) carrier: Option<ObjectId>,
    /// Its own, or else its profile's, or else its class's.
    pub(super) cull_distance: f32,
    pub(super) radius: f32,
    pub(super) linger: u32,
    pub(super) paths: Vec<Vec<Gate>>,
    /// If its class is occluded: where it is, and each occluded object that it carries in its space.
    pub(super) occluded_bodies: Vec<[f32; 3]>,
}

impl<'a> Fact<'a> {
    pub(super) fn read(world: &'a World, object: ObjectRef<'a>, rules: &DriverRules) -> Self {
        let class = object.class();
        let (profile_meters, profile_linger) = rules.profile(object.id());
        let profile_distance = profile_meters.map(|it| it * world.config().units_per_meter);
        let cull_distance = object.own_cull_distance().or(profile_distance);
        Self {
            object,
            id: object.id(),
            key: object.key(),
            class,
            position: object.position(),
            space: object.space(),
            owner: object.owner(),
            groups: object.groups().map(|group| world.group(group).unwrap()).collect(),
            carrier: carrier_of(object),
            cull_distance: cull_distance.unwrap_or(class.cull_distance),
            linger: rules.own_linger(object.id()).or(profile_linger).unwrap_or(class.linger),
            radius: object.radius(),
            paths: rules.paths(object),
            occluded_bodies: Vec::new(),
        }
    }

    /// Its body, if it has a position.
    pub(super) fn body(&self, world: &World) -> Option<Body> {
        Some(Body::new(world, self.class, self.radius, self.space, self.position?))
    }

    /// Whether any path to it goes by distance. If so, caps and spaces bear on its lingering.
    pub(super) fn is_ranged(&self) -> bool {
        self.paths.iter().any(|path| path.contains(&Gate::InRange))
    }
}

/// What is carried follows its carrier alone, whatever it depends on.
fn leaders_of(fact: &Fact<'_>) -> Vec<ObjectId> {
    match fact.carrier {
        Some(carrier) => vec![carrier],
        None => fact.object.dependencies().map(|(on, _)| on).collect(),
    }
}

pub(super) fn carrier_of(object: ObjectRef<'_>) -> Option<ObjectId> {
    object.parent().or(object.attached_to())
}

pub(super) struct Facts<'a> {
    all: Vec<Fact<'a>>,
    numbers: Map<ObjectId, usize>,
    /// For each object, those that it brings into scope.
    followers: Map<ObjectId, Vec<ObjectId>>,
}

impl<'a> Facts<'a> {
    pub(super) fn read(world: &'a World, rules: &DriverRules) -> Self {
        let all = Vec::from_iter(world.objects().map(|object| Fact::read(world, object, rules)));
        let numbers = all.iter().enumerate().map(|(number, fact)| (fact.id, number)).collect();
        let mut followers = Map::<_, Vec<_>>::default();
        for fact in &all {
            for leader in leaders_of(fact) {
                followers.entry(leader).or_default().push(fact.id);
            }
        }
        let mut facts = Self { all, numbers, followers };
        facts.gather_occluded_bodies();
        facts
    }

    fn gather_occluded_bodies(&mut self) {
        let mut bodies = Vec::new();
        for fact in self.iter().filter(|fact| fact.class.occluded.is_some()) {
            let parent = |it: &&Fact<'_>| Some(self.get(it.object.parent()?));
            let root = std::iter::successors(Some(fact), parent).last().unwrap();
            let Some(position) = root.position else { continue };
            let chain = std::iter::successors(Some(fact), |it| Some(self.get(it.carrier?)));
            let carriers = chain.filter(|it| it.class.occluded.is_some() && it.space == root.space);
            bodies.extend(carriers.map(|carrier| (self.numbers[&carrier.id], position)));
        }
        for (number, position) in bodies {
            self.all[number].occluded_bodies.push(position);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Fact<'a>> {
        self.all.iter()
    }

    pub(super) fn find(&self, object: ObjectId) -> Option<&Fact<'a>> {
        self.numbers.get(&object).map(|&number| &self.all[number])
    }

    pub(super) fn get(&self, object: ObjectId) -> &Fact<'a> {
        self.find(object).expect("facts name only live objects")
    }

    /// The end of the chain of parents and carriers that starts with an object.
    pub(super) fn last_carrier<'b>(&'b self, fact: &'b Fact<'a>) -> &'b Fact<'a> {
        fact.carrier.map_or(fact, |carrier| self.last_carrier(self.get(carrier)))
    }

    pub(super) fn followers(&self, leader: ObjectId) -> impl Iterator<Item = &Fact<'a>> {
        self.followers.get(&leader).into_iter().flatten().map(|&follower| self.get(follower))
    }
}
