//! Tells replicon on which ticks to update what each client sees.
//!
//! replicon multiplies a priority by the ticks since the last *acked* update, so a fraction slows
//! nothing once acks take longer than the period. The plugin counts the ticks itself, and writes 1
//! when an update is due and 0 when none is.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_replicon::prelude::{PriorityMap, ReplicatePriority};
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FiltersMask;
use relevancy::{ConnectionId, ObjectRef, Relevance, View};

use crate::Relevancy;
use crate::changes::Change;
use crate::plugin::Settings;

/// When one copy may be updated. A *turn* is a tick on which replicon may send what is unacked.
#[derive(Debug, Default)]
pub(crate) struct Pace {
    /// The tick of the last turn. Turns go on without changes, since an update may have been lost.
    last_turn: u64,
    /// The tick of the last turn that had a change. The next change waits from then, so that one
    /// after a rest goes at once.
    last_change_sent: u64,
    has_change: bool,
    is_forced: bool,
    /// What replicon's filters hid on the last tick. There is none for a new copy.
    filters: Option<FiltersMask>,
}

impl Pace {
    /// Makes the coming tick a turn. When replicon sends an insertion or a removal, it takes the
    /// whole entity to be up to date, so a mutation that was held back then would never go.
    pub(crate) fn force(&mut self) {
        self.is_forced = true;
    }

    fn note(&mut self, change: Option<Change>, filters: FiltersMask) {
        self.has_change |= change.is_some();
        // A component that a filter stops hiding goes as an insertion.
        if self.filters.replace(filters) != Some(filters) || change == Some(Change::Insertion) {
            self.force();
        }
    }

    /// Whether this tick is a turn. `is_due` judges a wait, in ticks.
    fn take_turn(&mut self, now: u64, is_due: impl FnOnce(u64) -> bool) -> bool {
        let since = if self.has_change { self.last_change_sent } else { self.last_turn };
        if !self.is_forced && !is_due(now - since) {
            return false;
        }
        self.last_turn = now;
        if self.has_change || self.is_forced {
            self.last_change_sent = now;
        }
        self.has_change = false;
        self.is_forced = false;
        true
    }
}

pub(crate) fn pace(
    In(changes): In<EntityHashMap<Change>>,
    mut relevancy: ResMut<Relevancy>,
    settings: Res<Settings>,
    mut maps: Query<(Entity, &ClientVisibility, &mut PriorityMap), Allow<Disabled>>,
    own_priorities: Query<&ReplicatePriority, Allow<Disabled>>,
) {
    let Some(far_period) = settings.far_period else { return };
    let Relevancy { net, clients, .. } = &mut *relevancy;
    let world = net.world();
    for (client, visibility, mut priorities) in &mut maps {
        let Some(client) = clients.get_mut(&client) else { continue };
        let connection = client.connection;
        let view = world.connection(connection).ok().and_then(|it| Some(it.views().next()?.1));
        for (&entity, copy) in &mut client.copies {
            copy.pace.note(changes.get(&entity).copied(), visibility.get(entity));
            if copy.is_frozen {
                continue;
            }
            let Ok(object) = world.object(copy.object) else { continue };
            let share = view.and_then(|view| distance_share(object, connection, &view));
            let slowdown = (share.unwrap_or(0.0) * far_period as f32).max(1.0);
            let period = object.period() as f32 * slowdown;
            let own = own_priorities.get(entity).map_or(1.0, |priority| priority.0);
            let priority = own * object.class().priority;
            let tier = net.tier(connection, copy.object).ok().flatten().unwrap_or(0);

            let is_turn = copy.pace.take_turn(world.tick(), |waited| {
                waited as f32 * priority >= period && waited >= tier_period(object, tier)
            });
            priorities.insert(entity, if is_turn { 1.0 } else { 0.0 });
        }
    }
}

/// The least ticks between updates in a tier. A class lists its tiers from 1 on.
fn tier_period(object: ObjectRef<'_>, tier: u8) -> u64 {
    let listed = usize::from(tier).checked_sub(1).and_then(|at| object.class().tiers.get(at));
    listed.map_or(1, |tier| tier.period.into())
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
    let scale = if object.class().ignore_view_scale { 1.0 } else { view.scale };
    Some((object.distance_from(view.position)? / (object.cull_distance() * scale)).min(1.0))
}
