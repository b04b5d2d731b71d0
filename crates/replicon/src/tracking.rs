//! Decides which entities the plugin manages: those with a class, a carrier or groups.

use bevy::ecs::component::Components;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_replicon::prelude::Replicated;

use crate::state::Tracked;
use crate::visibility::Visibilities;
use crate::{AttachedTo, InGroups, NetClass, NetSpace, OwnedBy, Relevancy};

/// Each of these can hide an entity by itself.
type Hiding = (NetClass, AttachedTo, InGroups);
/// An owner and a space count only through a class.
type NeedsClass = (
    With<Replicated>,
    Without<NetClass>,
    Without<AttachedTo>,
    Without<InGroups>,
    Or<(With<OwnedBy>, With<NetSpace>)>,
    Or<(Added<OwnedBy>, Added<NetSpace>, Added<Replicated>)>,
);

pub(crate) fn add_observers(app: &mut App) {
    app.add_observer(on_insert).add_observer(on_remove);

    // The observers have missed whatever an earlier plugin spawned.
    insert_again::<NetClass>(app.world_mut());
    insert_again::<AttachedTo>(app.world_mut());
    insert_again::<InGroups>(app.world_mut());
}

fn insert_again<C: Component + Clone>(world: &mut World) {
    let mut all = world.query_filtered::<(Entity, &C), Allow<Disabled>>();
    let all: Vec<_> = all.iter(world).map(|(entity, value)| (entity, value.clone())).collect();
    world.insert_batch(all);
}

fn on_insert(
    insert: On<Insert, Hiding>,
    classes: Query<Option<&NetClass>, Allow<Disabled>>,
    mut relevancy: ResMut<Relevancy>,
    mut visibilities: Visibilities,
) {
    // Only a game's own disabling component makes this fail. An unknown class is safer than the old.
    let class = classes.get(insert.entity).map_or(Some(NetClass::new("")), |it| it.cloned());
    track(insert.entity, class, &mut relevancy, &mut visibilities);
}

fn on_remove(
    remove: On<Remove, Hiding>,
    components: &Components,
    mut relevancy: ResMut<Relevancy>,
    mut visibilities: Visibilities,
) {
    let entity = remove.entity;
    // The entity still has what is being removed. A despawned one has no new archetype.
    let remains = |id: Option<_>| {
        remove.trigger().new_archetype.zip(id).is_some_and(|(archetype, id)| archetype.contains(id))
    };
    if remains(components.component_id::<NetClass>()) {
        return;
    }
    if remains(components.component_id::<AttachedTo>())
        || remains(components.component_id::<InGroups>())
    {
        track(entity, None, &mut relevancy, &mut visibilities);
        return;
    }
    relevancy.drop_object(entity);
    relevancy.entities.remove(&entity);
    relevancy.outdated.remove(&entity);
    visibilities.forget(entity);
}

/// Hides a new entity at once, so that no order of systems can send it before its first tick.
fn track(
    entity: Entity,
    class: Option<NetClass>,
    relevancy: &mut Relevancy,
    visibilities: &mut Visibilities,
) {
    if relevancy.entities.get(&entity).is_some_and(|tracked| tracked.class == class) {
        return;
    }
    relevancy.drop_object(entity);
    let tracked = Tracked { class, object: None, owner: None, groups: Vec::new(), refusal: None };
    relevancy.entities.insert(entity, tracked);
    relevancy.outdated.insert(entity);
    visibilities.hide_from_all(entity);
}

pub(crate) fn warn_of_missing_classes(entities: Query<Entity, NeedsClass>) {
    for entity in &entities {
        tracing::warn!(
            "{entity} has no `NetClass`, so every client sees it, whatever its `OwnedBy` or `NetSpace`"
        );
    }
}
