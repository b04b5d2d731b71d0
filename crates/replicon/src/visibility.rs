//! Tells replicon what each client sees.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_replicon::prelude::{PriorityMap, ScopeLifetime};
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;

use crate::plugin::Settings;

/// This plugin's bits among replicon's filters. With its own, a game's filters work beside them.
#[derive(Resource)]
pub(crate) struct Bits {
    /// Despawns the entity on the client.
    hidden: FilterBit,
    /// Leaves the client's copy as it is. replicon has only 32 bits, so it is taken only if needed.
    frozen: Option<FilterBit>,
}

impl Bits {
    pub(crate) fn register(world: &mut World, can_freeze: bool) -> Self {
        let hidden = register_bit(world, ScopeLifetime::WhileVisible);
        let frozen = can_freeze.then(|| register_bit(world, ScopeLifetime::AfterFirstVisibility));
        Self { hidden, frozen }
    }

    fn show(&self, visibility: &mut ClientVisibility, entity: Entity, is_frozen: bool) {
        match self.frozen {
            Some(frozen) => {
                visibility.set(entity, frozen, !is_frozen);
                visibility.set(entity, self.hidden, true);
            }
            None => visibility.set(entity, self.hidden, !is_frozen),
        }
    }
}

fn register_bit(world: &mut World, lifetime: ScopeLifetime) -> FilterBit {
    world.init_resource::<FilterRegistry>();
    world.init_resource::<ReplicationRegistry>();
    world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
        world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
            filters.register_scope::<Entity>(world, &mut registry, lifetime)
        })
    })
}

type ClientMaps = (&'static mut ClientVisibility, Option<&'static mut PriorityMap>);

#[derive(SystemParam)]
pub(crate) struct Visibilities<'w, 's> {
    clients: Query<'w, 's, ClientMaps, Allow<Disabled>>,
    bits: Res<'w, Bits>,
    settings: Res<'w, Settings>,
}

impl Visibilities<'_, '_> {
    /// Lets a client hold entities. Each comes with whether its copy is frozen.
    pub(crate) fn show(&mut self, client: Entity, all: impl Iterator<Item = (Entity, bool)>) {
        if let Ok((mut visibility, _)) = self.clients.get_mut(client) {
            for (entity, is_frozen) in all {
                self.bits.show(&mut visibility, entity, is_frozen);
            }
        }
    }

    pub(crate) fn hide(&mut self, client: Entity, all: impl Iterator<Item = Entity>) {
        if let Ok((mut visibility, _)) = self.clients.get_mut(client) {
            for entity in all {
                visibility.set(entity, self.bits.hidden, false);
            }
        }
    }

    pub(crate) fn hide_from_all(&mut self, entity: Entity) {
        for (mut visibility, _) in &mut self.clients {
            visibility.set(entity, self.bits.hidden, false);
        }
    }

    /// Undoes all that we set. That matters on a despawn too: replicon sends none for a hidden
    /// entity, even to a client that has yet to hear that it is hidden.
    pub(crate) fn forget(&mut self, entity: Entity) {
        for (mut visibility, priorities) in &mut self.clients {
            self.bits.show(&mut visibility, entity, false);
            if let Some(mut priorities) = priorities.filter(|_| self.settings.far_period.is_some())
            {
                priorities.remove(&entity);
            }
        }
    }
}
