//! The calls that only rich games make.

use relevancy::{BudgetControl, Error, Object, ObjectId, Shape, View};

use crate::Condition;
use crate::choose::Choose;
use crate::server::{Call, Clients, Server};
use crate::wide::network::Network;

/// Each call, with its weight.
pub(super) const CALLS: &[(u32, Call<Network>)] = &[
    (3, Server::set_radius),
    (4, Server::set_shape),
    (8, Server::set_group_view),
    (2, Server::set_group_tier),
    (3, Server::spectate),
    (4, Server::mount),
    (2, Server::emit_now),
    (6, Server::emit_on_the_tick),
    (1, Server::set_budget_control),
    (1, Server::charge),
];

impl Server<Network> {
    pub(crate) fn emit(&mut self, object: ObjectId) -> Result<(), Error> {
        let ttl = self.rng.pick(&[1, 2, 5, 40]);
        self.net.emit(object, ttl)?;
        assert!(self.net.world().object(object).is_err(), "{object} has outlived its end");
        self.clients.on_tear_off(object, None);
        self.clients.state.expire_after(object, ttl);
        Ok(())
    }

    /// Other calls may follow before the tick.
    fn emit_now(&mut self) -> Result<(), Error> {
        let object = self.new_or_old_object()?;
        if self.can_model_the_end_of(object) { self.emit(object) } else { Ok(()) }
    }

    fn emit_on_the_tick(&mut self) -> Result<(), Error> {
        self.clients.next_tick.event = Some(self.new_or_old_object()?);
        Ok(())
    }

    fn new_or_old_object(&mut self) -> Result<ObjectId, Error> {
        if self.rng.bool() {
            return Ok(self.any_object());
        }
        let new = Object::new(self.any_class()).at(self.terrain.anywhere(&mut self.rng));
        self.add_object(new)
    }

    fn set_radius(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let meters =
            self.rng.pick(&[None, Some(0.0), Some(10.0), Some(400.0), Some(-1.0), Some(1e30)]);
        let radius = meters.map(|meters| meters * self.net.world().config().units_per_meter);
        self.net.set_radius(object, radius)?;
        assert_eq!(self.read(object).radius(), radius.unwrap_or(self.read(object).class().radius));
        Ok(())
    }

    /// Gives a view a shape or takes it away. The shape may be invalid.
    fn reshape(&mut self, view: &mut View) {
        let meter = self.net.world().config().units_per_meter;
        view.shape = match self.rng.u8(..4) {
            0 => None,
            1 => Some(Shape::Cone { degrees: self.rng.pick(&[17.0, 73.0, 251.0, 0.0]) }),
            _ => Some(Shape::Box {
                half_extents: [(); 3].map(|()| self.rng.pick(&[40.0, 80.0, 500.0]) * meter),
            }),
        };
        if !self.rng.one_in(8) {
            view.direction = Some(self.terrain.anywhere(&mut self.rng));
        }
    }

    fn set_shape(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let slot = self.rng.pick(&[0, 1]);
        let Some(mut view) = self.view_in(connection, slot)?.or(self.view_in(connection, 0)?)
        else {
            return self.set_view();
        };
        self.reshape(&mut view);
        self.net.set_view_slot(connection, slot, Some(view))?;
        assert_eq!(self.view_in(connection, slot), Ok(Some(view)));
        self.clients.tally.coverage.note_if(view.shape.is_some(), Condition::ShapedView);
        Ok(())
    }

    fn set_group_view(&mut self) -> Result<(), Error> {
        let group = self.any_group();
        let slot = self.rng.pick(&[0, 0, 0, 1, 3]);
        let read = |server: &Self| -> Result<_, Error> {
            let mut views = server.net.world().group(group)?.views();
            Ok(views.find(|&(own, _)| own == slot).map(|(_, view)| view))
        };
        let before = read(self)?;
        let mut view = before.unwrap_or(View::at([0.0; 3]));
        view.position = self.terrain.position(before.map(|view| view.position), &mut self.rng);
        match self.rng.u8(..12) {
            0 => view.space ^= 1,
            1 => view.scale = self.rng.pick(&[0.5, 1.0, 2.0]),
            2 => view.target = Some(self.any_object()),
            3 => self.reshape(&mut view),
            _ => {}
        }
        let view = (!self.rng.one_in(5)).then_some(view);
        self.net.set_group_view(group, slot, view)?;
        assert_eq!(read(self), Ok(view));
        self.clients.tally.coverage.note_if(view.is_some(), Condition::SharedView);
        Ok(())
    }

    fn set_group_tier(&mut self) -> Result<(), Error> {
        let (group, tier) = (self.any_group(), self.rng.u8(..5));
        self.net.set_group_tier(group, tier)?;
        assert_eq!(self.net.world().group(group).unwrap().tier(), tier);
        Ok(())
    }

    fn spectate(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let player = (!self.rng.one_in(5)).then(|| self.any_connection());
        let before = self.net.world().connection(connection)?.spectating();
        self.net.spectate(connection, player)?;
        assert_eq!(self.net.world().connection(connection).unwrap().spectating(), player);
        self.clients
            .tally
            .coverage
            .note_if(player.is_some() && player != before, Condition::Spectator);
        Ok(())
    }

    /// Attaches an object that reveals its carrier, which `link` seldom hits on.
    fn mount(&mut self) -> Result<(), Error> {
        let rider = self.any_object_that(|net, object| {
            net.world()
                .object(object)
                .is_ok_and(|it| it.class().reveals_carrier && it.parent().is_none())
        });
        let mount = self.any_object();
        self.net.attach(rider, mount)
    }

    fn set_budget_control(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let bounds = self.rng.pick(&[None, Some((40, 400)), Some((100, 5000)), Some((9, 8))]);
        let control = bounds.map(|(min, max)| BudgetControl::new(min, max));
        self.net.set_budget_control(connection, control)?;
        assert_eq!(self.net.world().connection(connection).unwrap().budget_control(), control);
        Ok(())
    }

    fn charge(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let bytes = self.rng.pick(&[0, 30, 300]);
        self.net.outbox(connection)?.charge(bytes);
        self.clients.peer_mut(connection).charge(bytes);
        Ok(())
    }
}
