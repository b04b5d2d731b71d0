//! What groups say of a connection, and whom they tell when that changes.

use relevancy_groups::{GroupKind, Groups, Verdict};
use relevancy_index::{
    Blueprint, ConnectionIndex, ConnectionKind, Dirty, Error, GroupIndex, Index, Limits, Object,
    ObjectIndex, default_class,
};

/// One object and one connection, just after a tick.
struct World {
    index: Index,
    groups: Groups,
    object: ObjectIndex,
    player: ConnectionIndex,
}

impl World {
    fn new() -> Self {
        let mut index = Index::new(vec![default_class("Door", 100.0)], Limits::default(), 2);
        let player = ConnectionIndex::of(index.connect(ConnectionKind::Client).unwrap());
        let object = index.reserve(&Blueprint::of(Object::new(index.class_id(0)))).unwrap();
        let page = index.store_mut().open(0, None, 0.0);
        index.commit(object, page);
        index.end_tick();
        Self { groups: Groups::new(&index), index, object, player }
    }

    /// A group that holds the object, and allows nobody.
    fn group(&mut self, kind: GroupKind) -> GroupIndex {
        let group = self.groups.create(&mut self.index, None, Some(kind), false).unwrap();
        self.groups.add(&mut self.index, GroupIndex::of(group), self.object);
        GroupIndex::of(group)
    }

    fn allow(&mut self, group: GroupIndex, connection: ConnectionIndex) {
        self.groups.set_status(&mut self.index, group, connection, true);
    }

    fn verdict(&self) -> Verdict {
        self.groups.verdict(self.index.connections(), self.object, self.player)
    }

    fn is_touched(&self) -> bool {
        self.index.store().touched().contains(self.index.slot(self.object).page())
    }
}

#[test]
fn every_exclusion_group_must_allow() {
    let mut world = World::new();
    let [first, second] = [GroupKind::Exclusion; 2].map(|kind| world.group(kind));
    assert_eq!(world.verdict().excluded_by, Some(first));
    world.allow(first, world.player);
    assert_eq!(world.verdict().excluded_by, Some(second));
    world.allow(second, world.player);
    assert_eq!(world.verdict(), Verdict::default());
}

#[test]
fn one_room_is_enough() {
    let mut world = World::new();
    let [_, second] = [GroupKind::Room; 2].map(|kind| world.group(kind));
    assert!(world.verdict().locked_out);
    world.allow(second, world.player);
    assert!(!world.verdict().locked_out);
}

#[test]
fn an_inclusion_group_brings_its_members_to_the_parent_of_an_allowed_child() {
    let mut world = World::new();
    let team = world.group(GroupKind::Inclusion);
    let included = |world: &World| -> Vec<_> {
        world.groups.included(world.index.connections(), world.player).collect()
    };
    assert_eq!(included(&world), []);

    let child = world.index.connect(ConnectionKind::Child(world.player)).unwrap();
    world.allow(team, ConnectionIndex::of(child));
    assert_eq!(world.verdict().included_by, Some(team));
    assert_eq!(included(&world), [world.object]);
}

#[test]
fn a_change_of_status_reaches_its_connection() {
    let mut world = World::new();
    let level = world.group(GroupKind::Exclusion);
    world.index.end_tick();
    world.allow(level, world.player);
    assert!(world.index.connections().dirty(world.player, false).contains(Dirty::GROUPS));
    assert_eq!(world.index.connections()[world.player].rechecks(), [world.object]);
}

#[test]
fn every_other_change_touches_the_members() {
    let changes: [fn(&mut World, GroupIndex); 4] = [
        |world, group| world.groups.remove(&mut world.index, group, world.object),
        |world, group| world.groups.clear(&mut world.index, group),
        |world, group| world.groups.destroy(&mut world.index, group),
        |world, group| world.groups.redefine(&mut world.index, group, None, false),
    ];
    for change in changes {
        let mut world = World::new();
        let level = world.group(GroupKind::Exclusion);
        assert!(world.is_touched());
        assert_eq!(world.groups.check(&world.index), Ok(()));
        world.index.end_tick();

        change(&mut world, level);
        assert!(world.is_touched());
        assert_eq!(world.verdict(), Verdict::default());
    }
}

#[test]
fn a_reused_index_inherits_nothing() {
    let mut world = World::new();
    let level = world.group(GroupKind::Exclusion);
    world.allow(level, world.player);
    world.groups.forget_connection(world.player);
    assert_eq!(world.groups[level].status(world.player), None);
    world.groups.forget_object(world.object);
    assert!(
        world.groups.of(world.object).is_empty() && !world.groups[level].contains(world.object)
    );
}

#[test]
fn names_are_unique() {
    let World { mut index, mut groups, .. } = World::new();
    groups.create(&mut index, Some("group-1"), None, false).unwrap();
    let again = groups.create(&mut index, Some("group-1"), None, false);
    assert_eq!(again, Err(Error::DuplicateGroup("group-1".to_owned())));
    let unnamed = groups.create(&mut index, None, None, false).unwrap();
    assert_eq!(groups.find("group-2"), Some(GroupIndex::of(unnamed)));
}
