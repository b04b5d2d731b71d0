//! The random calls of a wide game: those of a basic game, and more.

mod iris;
mod moves;
mod repgraph;
mod rich;
mod settings;
mod walls;

use relevancy::{ConnectionId, Error, ObjectId, Replicator};

use super::network::Network;
use crate::choose::Choose;
use crate::server::{Call, Server};
use crate::{Condition, Map};

/// Each call, with its weight.
const CALLS: &[(u32, Call<Network>)] = &[
    (14, Server::spawn),
    (6, Server::end_object),
    (16, Server::move_object),
    (12, Server::set_view),
    (2, Server::connect),
    (1, Server::tend_connection),
    (10, Server::set_rule),
    (6, Server::link),
    (3, Server::tend_group),
    (8, Server::use_group),
    (22, Server::change),
    (9, Server::tune_delivery),
    (2, Server::report),
    (3, Server::move_several),
    (3, Server::move_twice),
    (3, Server::teleport),
    (3, Server::move_on_the_tick),
    (2, Server::spawn_with_cull_distance),
    (2, Server::clear_override),
    (1, Server::set_large_audience),
    (1, Server::allow_several),
    (1, Server::add_level),
    (1, Server::set_budget),
    (1, Server::set_field_of_view),
    (2, Server::set_linger),
    (1, Server::add_class_or_switch),
    (12, Server::call_a_driver),
];

/// The calls that take effect only within the next tick.
#[derive(Default)]
pub(super) struct NextTick {
    /// The positions that `tick_with_positions` is to ask for.
    positions: Map<ObjectId, [f32; 3]>,
    /// What `tear_off_through` has queued.
    tear_offs: Vec<(ObjectId, ConnectionId)>,
    /// The object to emit at the last moment.
    event: Option<ObjectId>,
}

impl NextTick {
    /// There is none if a fact is to change within the tick, since the model could not foresee that.
    pub(super) fn take_event(&mut self) -> Option<ObjectId> {
        self.event.take().filter(|_| self.positions.is_empty() && self.tear_offs.is_empty())
    }
}

impl Server<Network> {
    pub(super) fn make_any_call(&mut self) {
        if self.net.world().config().occlusion.is_some() && self.rng.one_in(30) {
            return self.call_one_of(walls::CALLS);
        }
        let is_rich = self.clients.is_rich && self.rng.one_in(4);
        self.call_one_of(if is_rich { rich::CALLS } else { CALLS });
    }

    /// Ticks, and checks that the calls that waited for that have taken effect.
    pub(super) fn tick(&mut self) {
        let NextTick { positions, tear_offs, .. } = std::mem::take(&mut self.clients.next_tick);
        if positions.is_empty() {
            self.net.tick();
        } else {
            self.tick_with_positions(&positions);
        }
        let world = self.net.world();
        for (object, connection) in tear_offs {
            if let (Ok(object), Ok(_)) = (world.object(object), world.connection(connection)) {
                assert!(object.is_torn_off_for(connection), "{object:?} was not torn off");
            }
        }
    }

    /// An object that passes a test, if a few tries find one, and otherwise any.
    fn any_object_that(&mut self, test: impl Fn(&Replicator, ObjectId) -> bool) -> ObjectId {
        for _ in 0..30 {
            let object = self.any_object();
            if test(&self.net, object) {
                return object;
            }
        }
        self.any_object()
    }

    /// Makes a call of the driver at work, or now and then of another, which must be refused.
    fn call_a_driver(&mut self) -> Result<(), Error> {
        let at_work = self.net.driver_name();
        let called =
            if self.rng.one_in(20) { self.rng.pick(&["Iris", "RepGraph"]) } else { at_work };
        match called {
            "Iris" => self.call_iris()?,
            _ => self.call_repgraph()?,
        }
        assert!(called == at_work && at_work != "Legacy", "{at_work} took another driver's call");
        self.clients.tally.coverage.note(Condition::DriverCall);
        Ok(())
    }
}
