//! Events that are emitted just before a tick, so that the model can say exactly who gets them.

use relevancy::{ConnectionId, Delivery, ItemKind, ObjectId, SendStatus};

use super::Game;
use crate::Condition;
use crate::choose::Choose;
use crate::server::Clients;

pub(super) struct Event {
    object: ObjectId,
    audience: Vec<ConnectionId>,
}

impl Game {
    /// Emits the object that a call has chosen, or tears it off if that comes to the same.
    pub(super) fn emit_before_the_tick(&mut self) -> Option<Event> {
        let server = &mut self.server;
        let id = server.clients.next_tick.take_event()?;
        let world = server.net.world();
        let object = world.object(id).ok().filter(|it| it.parent().is_none())?;
        // Ending it detaches these, which the model does not foresee.
        if world.objects().any(|other| other.attached_to() == Some(id))
            || world.config().delivery == Delivery::Off
            || !server.can_model_the_end_of(id)
        {
            return None;
        }

        let audience = self.model.audience_of_event(world, &server.clients.rules, id);
        if !object.class().linger_updates && server.rng.one_in(3) {
            server.net.tear_off(id).unwrap();
            server.clients.on_tear_off(id, None);
        } else {
            server.emit(id).unwrap();
        }
        Some(Event { object: id, audience })
    }

    /// Call it just after the tick.
    pub(super) fn check_audience(&mut self, Event { object, audience }: Event) {
        let net = &self.server.net;
        let network = &mut self.server.clients;
        // A client that is backed up is spared the events of objects that it lacks.
        let can_back_up = net.world().config().limits.unacked_despawns < 100;
        for (&connection, peer) in &network.peers {
            let why = net.explain(connection, object).ok();
            let gets_it = why.as_ref().and_then(|why| why.delivery).is_some_and(is_tear_off);
            let should = audience.contains(&connection);
            let holds = peer.account.was_spawned(object);
            // It may still wait for a tear-off that was for it alone.
            let had_its_own =
                network.state.personal_tear_offs().any(|it| it == (object, connection));
            assert!(
                gets_it == should || had_its_own || should && can_back_up && !holds,
                "tick {}, {connection}: the event {object} should go = {should}, and is {why:?}",
                net.world().tick()
            );
            network.tally.coverage.note_if(gets_it && !holds, Condition::EventForStranger);
        }
    }
}

fn is_tear_off(status: SendStatus) -> bool {
    matches!(status, SendStatus::Queued { kind: ItemKind::TearOff, .. })
}
