//! Tells replicon what each client sees.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_replicon::prelude::{PriorityMap, ScopeLifetime};
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use relevancy::ScopeEvent;

use crate::Relevancy;
use crate::plugin::Settings;

/// This plugin's bit among replicon's filters. With one of its own, a game's filters work beside it.
#[derive(Resource)]
pub(crate) struct ScopeBit(FilterBit);

impl FromWorld for ScopeBit {
    fn from_world(world: &mut World) -> Self {
        world.init_resource::<FilterRegistry>();
        world.init_resource::<ReplicationRegistry>();
        world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
            world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                let lifetime = ScopeLifetime::WhileVisible;
                Self(filters.register_scope::<Entity>(world, &mut registry, lifetime))
            })
        })
    }
}

type ClientMaps = (&'static mut ClientVisibility, Option<&'static mut PriorityMap>);

#[derive(SystemParam)]
pub(crate) struct Visibilities<'w, 's> {
    clients: Query<'w, 's, ClientMaps, Allow<Disabled>>,
    bit: Res<'w, ScopeBit>,
    settings: Res<'w, Settings>,
}

impl Visibilities<'_, '_> {
    pub(crate) fn set(&mut self, client: Entity, all: impl Iterator<Item = Entity>, visible: bool) {
        if let Ok((mut visibility, _)) = self.clients.get_mut(client) {
            for entity in all {
                visibility.set(entity, self.bit.0, visible);
            }
        }
    }

    pub(crate) fn hide_from_all(&mut self, entity: Entity) {
        for (mut visibility, _) in &mut self.clients {
            visibility.set(entity, self.bit.0, false);
        }
    }

    /// Undoes all that we set. That matters on a despawn too: replicon sends none for a hidden
    /// entity, even to a client that has yet to hear that it is hidden.
    pub(crate) fn forget(&mut self, entity: Entity) {
        for (mut visibility, priorities) in &mut self.clients {
            visibility.set(entity, self.bit.0, true);
            if let Some(mut priorities) = priorities.filter(|_| self.settings.far_period.is_some())
            {
                priorities.remove(&entity);
            }
        }
    }
}

pub(crate) fn tick(mut relevancy: ResMut<Relevancy>, mut visibilities: Visibilities) {
    relevancy.net.tick();
    let tracked = |event: &ScopeEvent| {
        Entity::try_from_bits(event.key).filter(|entity| relevancy.entities.contains_key(entity))
    };
    for (&entity, client) in &relevancy.clients {
        // An entity whose class has changed is in both lists. `entered` goes last, so that it stays.
        let left = relevancy.net.left(client.connection);
        let entered = relevancy.net.entered(client.connection);
        visibilities.set(entity, left.unwrap_or_default().iter().filter_map(tracked), false);
        visibilities.set(entity, entered.unwrap_or_default().iter().filter_map(tracked), true);
    }
}
