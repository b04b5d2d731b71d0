//! Where one client's kept copies stand, and when it must and must not be told to remove them.

use relevancy::{
    ConnectionId, GroupKind, ObjectId, ObjectRef, OnLeave, Replicator, SendStatus, View, World,
};

use super::Account;
use crate::model::{self, Body, DriverRules, Model};
use crate::{Condition, Coverage, Map};

#[derive(Clone, Copy, PartialEq)]
struct Place {
    space: u32,
    position: [f32; 3],
}

impl Place {
    fn of(object: ObjectRef<'_>) -> Option<Self> {
        Some(Self { position: object.position()?, space: object.space() })
    }

    fn body(self, world: &World, object: ObjectRef<'_>) -> Body {
        Body::new(world, object.class(), object.radius(), self.space, self.position)
    }

    fn is_within(self, range: f32, view: &View) -> bool {
        view.space == self.space && view.distance_squared(self.position) <= range * range
    }
}

struct KeptCopy {
    /// Where its object was on its last tick in scope.
    place: Option<Place>,
    /// Whether the last tick found it out of scope, with no despawn on its way.
    is_kept: bool,
    /// Whether it has been forbidden while it was kept.
    was_forbidden: bool,
}

/// The copies of the root objects whose class has `on_leave: Keep` and no `keep_for`. Other copies
/// have further reasons to go.
#[derive(Default)]
pub(crate) struct KeptCopies(Map<ObjectId, KeptCopy>);

impl KeptCopies {
    /// Checks what a tick has made of each copy.
    pub(crate) fn check_tick(
        &mut self,
        net: &Replicator,
        model: &Model,
        rules: &DriverRules,
        account: &Account,
        coverage: &mut Coverage,
    ) {
        let connection = account.connection();
        let scope = model.scope(connection);
        self.0.retain(|&object, copy| {
            if scope.contains(object) {
                return true;
            }
            // What was never sent, or has been removed, is no copy.
            if !account.was_spawned(object) {
                return false;
            }
            let why = net.explain(connection, object).unwrap();
            let is_kept = why.delivery == Some(SendStatus::Kept);
            let fault = match net.world().object(object) {
                Ok(live) => copy.fault_if_alive(net, rules, connection, live, is_kept, coverage),
                Err(_) => copy.fault_if_destroyed(net, rules, connection, is_kept, coverage),
            };
            if let Some(fault) = fault {
                panic!("tick {}, {connection}: {object} {fault}, and is {why}", net.world().tick());
            }
            copy.is_kept = is_kept;
            copy.was_forbidden |= why.reason.is_forbidden();
            is_kept
        });
        for &id in scope.objects() {
            let object = net.world().object(id).unwrap();
            let class = object.class();
            if class.on_leave == OnLeave::Keep
                && class.keep_for.is_none()
                && object.parent().is_none()
                && !object.is_preplaced()
            {
                // A quiet copy stays where it was last sent.
                let frozen =
                    self.0.get(&id).filter(|_| scope.tier(id).is_none()).map(|copy| copy.place);
                if frozen.is_some() || scope.tier(id).is_some() {
                    let place = frozen.unwrap_or(Place::of(object));
                    self.0.insert(id, KeptCopy { place, is_kept: false, was_forbidden: false });
                }
            }
        }
    }
}

impl KeptCopy {
    fn fault_if_alive(
        &self,
        net: &Replicator,
        rules: &DriverRules,
        connection: ConnectionId,
        object: ObjectRef<'_>,
        is_kept: bool,
        coverage: &mut Coverage,
    ) -> Option<&'static str> {
        let world = net.world();
        let views = model::cull_distances(world, rules, connection, object);
        let body = self.place.map(|place| place.body(world, object));
        let is_seen =
            body.is_some_and(|body| views.iter().any(|(view, cull)| body.is_in_range(view, *cull)));
        let is_phantom = self.place != Place::of(object) && is_seen;
        coverage.note_if(is_phantom && self.is_kept, Condition::Phantom);

        let is_forbidden = net.explain(connection, object.id()).unwrap().reason.is_forbidden();
        let is_excluded = object
            .groups()
            .flat_map(|group| world.group(group))
            .any(|group| group.kind() == Some(GroupKind::Exclusion) && !group.allows(connection));
        let range = destruction_distance(world);
        let is_close = range.is_infinite()
            || body.is_none_or(|body| {
                views.iter().any(|(view, cull)| body.is_within(view, range.max(*cull)))
            });
        let may_wait =
            self.is_kept && object.class().keep_when_forbidden && !is_excluded && !is_close;
        let must_go = is_phantom || (is_forbidden || self.was_forbidden) && !may_wait;
        coverage.note_if(is_kept && is_forbidden, Condition::ForbiddenCopyKept);
        if is_kept {
            must_go.then_some("is left as a phantom, or though it is forbidden")
        } else {
            (!must_go && !object.is_torn_off_for(connection))
                .then_some("is despawned though it should be kept")
        }
    }

    /// Its cull distance is no longer known, so only `destruction_distance` is checked.
    fn fault_if_destroyed(
        &self,
        net: &Replicator,
        rules: &DriverRules,
        connection: ConnectionId,
        is_kept: bool,
        coverage: &mut Coverage,
    ) -> Option<&'static str> {
        let range = destruction_distance(net.world());
        let views = model::views(net.world(), rules, connection);
        let is_close =
            self.place.is_none_or(|place| views.iter().any(|view| place.is_within(range, view)));
        coverage.note_if(is_close && self.is_kept, Condition::CloseToDestroyedCopy);
        (is_kept && is_close).then_some("is still kept though a view is close to its copy")
    }
}

fn destruction_distance(world: &World) -> f32 {
    world.config().destruction_distance.unwrap_or(300.0 * world.config().units_per_meter)
}
