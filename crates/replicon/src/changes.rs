//! Notices what happens to replicated components, which replicon does not tell.

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use bevy_replicon::shared::replication::rules::ReplicationRules;

use crate::Relevancy;
use crate::copies::entity_of;

/// Every component that a rule of replicon's names, in order.
#[derive(Resource, Default)]
pub(crate) struct ReplicatedComponents(Vec<ComponentId>);

/// What has happened to a component since the last send. The greater counts for its entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Mutation,
    Insertion,
}

/// Starts to watch the replicated components. Call it once the game has added its rules.
pub(crate) fn watch(world: &mut World) {
    let Some(rules) = world.get_resource::<ReplicationRules>() else { return };
    let mut ids: Vec<_> = rules.iter().flat_map(|rule| &rule.components).map(|it| it.id).collect();
    ids.sort_unstable();
    ids.dedup();
    // An observer that names no component would see every removal.
    if !ids.is_empty() {
        world
            .spawn(ids.iter().copied().fold(Observer::new(note_removal), Observer::with_component));
    }
    world.insert_resource(ReplicatedComponents(ids));
}

fn note_removal(remove: On<Remove>, mut relevancy: ResMut<Relevancy>) {
    for client in relevancy.clients.values_mut() {
        if let Some(copy) = client.copies.get_mut(&remove.entity) {
            copy.has_removal = true;
        }
    }
}

/// The entities in anyone's scope that have changed since the last send.
pub(crate) fn find(
    world: &World,
    relevancy: Res<Relevancy>,
    replicated: Res<ReplicatedComponents>,
    now: SystemChangeTick,
) -> EntityHashMap<Change> {
    let change_of_component = |entity: EntityRef, id| {
        let ticks = entity.get_change_ticks_by_id(id)?;
        if ticks.is_added(now.last_run(), now.this_run()) {
            Some(Change::Insertion)
        } else {
            ticks.is_changed(now.last_run(), now.this_run()).then_some(Change::Mutation)
        }
    };
    let change_of_object = |object| {
        let entity = world.get_entity(entity_of(&relevancy.net, object)?).ok()?;
        let ids = entity.archetype().components().iter();
        let ids = ids.filter(|id| replicated.0.binary_search(id).is_ok());
        Some((entity.id(), ids.filter_map(|&id| change_of_component(entity, id)).max()?))
    };
    relevancy.net.relevant().into_iter().filter_map(change_of_object).collect()
}
