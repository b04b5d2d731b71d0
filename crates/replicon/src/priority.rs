//! Tells replicon how often to update what each client sees.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_replicon::prelude::{PriorityMap, ReplicatePriority};
use relevancy::{ConnectionId, ObjectRef, Relevance, View};

use crate::Relevancy;
use crate::plugin::Settings;

/// Distances change slowly, so each client's priorities are renewed once in this many ticks.
const RENEWAL_PERIOD: u64 = 4;

pub(crate) fn renew(
    relevancy: Res<Relevancy>,
    settings: Res<Settings>,
    mut clients: Query<(Entity, &mut PriorityMap)>,
    own_priorities: Query<&ReplicatePriority, Allow<Disabled>>,
) {
    let Some(far_period) = settings.far_period else { return };
    let net = &relevancy.net;
    let world = net.world();
    // Adding the index spreads the clients over the ticks of a period.
    let is_due =
        |id: &ConnectionId| (world.tick() + id.index() as u64).is_multiple_of(RENEWAL_PERIOD);
    for (client, mut priorities) in &mut clients {
        let Some(connection) = relevancy.connection(client).filter(is_due) else { continue };
        let view = world.connection(connection).ok().and_then(|it| Some(it.views().next()?.1));
        let scope = net.scope(connection).into_iter().flatten();
        for object in scope.filter_map(|id| world.object(id).ok()) {
            let Some(entity) = Entity::try_from_bits(object.key()) else { continue };
            let share = view.and_then(|view| distance_share(object, connection, &view));
            let slowdown = (share.unwrap_or(0.0) * far_period as f32).max(1.0);
            let own = own_priorities.get(entity).map_or(1.0, |priority| priority.0);
            priorities
                .insert(entity, own * object.priority() / (object.period() as f32 * slowdown));
        }
    }
}

/// 0 at the view, and 1 from the cull distance on. There is none where distance does not matter.
fn distance_share(object: ObjectRef<'_>, connection: ConnectionId, view: &View) -> Option<f32> {
    let is_own = object.owner() == Some(connection) || view.target == Some(object.id());
    if is_own || object.class().relevance != Relevance::Spatial {
        return None;
    }
    if object.space() != view.space {
        return Some(1.0);
    }
    let distance = view.distance_squared(object.position()?).sqrt();
    Some((distance / (object.cull_distance() * view.scale)).min(1.0))
}
