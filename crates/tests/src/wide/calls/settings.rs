//! The settings of objects, connections and groups that basic games leave alone.

use relevancy::{Audience, ClassConfig, ConnectionId, Error, Group, Object, OnLeave};

use crate::choose::Choose;
use crate::server::Server;
use crate::wide::network::Network;

impl Server<Network> {
    pub(super) fn spawn_with_cull_distance(&mut self) -> Result<(), Error> {
        let Some(distance) = self.terrain.distance(&mut self.rng) else { return self.spawn() };
        let position = self.terrain.anywhere(&mut self.rng);
        let new = Object::new(self.any_class()).at(position).cull_distance(distance);
        let object = self.add_object(new)?;
        assert_eq!(self.read(object).own_cull_distance(), Some(distance));
        Ok(())
    }

    pub(super) fn clear_override(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let connection = self.any_connection();
        match self.rng.u8(..3) {
            0 => {
                self.net.set_priority(object, None)?;
                assert_eq!(self.read(object).priority(), self.read(object).class().priority);
            }
            1 => {
                self.net.set_period(object, None)?;
                assert_eq!(self.read(object).period(), self.read(object).class().period);
            }
            _ => {
                self.net.set_period_for(object, connection, None)?;
                assert_eq!(self.read(object).period_for(connection), None);
            }
        }
        Ok(())
    }

    pub(super) fn set_large_audience(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let mut set = self.several_connections();
        let audience = self.rng.pick(&[Audience::Only, Audience::Except]);
        self.net.set_audience(object, audience(set.clone()))?;
        set.sort_unstable();
        set.dedup();
        assert_eq!(self.read(object).audience(), audience(set));
        Ok(())
    }

    pub(super) fn allow_several(&mut self) -> Result<(), Error> {
        let group = self.any_group();
        let connections = self.several_connections();
        let allow = !self.rng.one_in(3);
        let refused = self.net.allow_each(group, connections.iter().copied(), allow);
        let world = self.net.world();
        for connection in connections {
            let is_refused = refused.iter().any(|&(other, _)| other == connection);
            match (world.group(group), world.connection(connection)) {
                (Ok(group), Ok(_)) => {
                    assert_eq!((is_refused, group.status(connection)), (false, Some(allow)));
                }
                _ => assert!(is_refused, "`allow_each` took a stale handle"),
            }
        }
        Ok(())
    }

    /// Makes a group with the name of one of the levels that objects are routed to.
    pub(super) fn add_level(&mut self) -> Result<(), Error> {
        let name = self.rng.pick(&["cave", "tower"]);
        let new = Group::new(self.any_group_kind()).name(name).allow_by_default(self.rng.bool());
        let group = self.add_group(new)?;
        assert_eq!(self.net.world().find_group(name).map(|found| found.id()), Some(group));
        Ok(())
    }

    /// Sets a budget under which items flow, since `tend_connection` mostly chokes them.
    pub(super) fn set_budget(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let budget = self.rng.pick(&[None, Some(60), Some(250), Some(5000)]);
        self.net.set_budget(connection, budget)?;
        assert_eq!(self.net.world().connection(connection).unwrap().budget(), budget);
        Ok(())
    }

    pub(super) fn set_field_of_view(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let Some(view) = self.view_in(connection, 0)? else { return self.set_view() };
        let view = view.fov(self.rng.pick(&[20.0, 120.0, 360.0, 0.0]));
        self.net.set_view(connection, view)?;
        assert_eq!(self.view_in(connection, 0), Ok(Some(view)));
        Ok(())
    }

    pub(super) fn set_linger(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let ticks = self.rng.pick(&[None, Some(0), Some(2), Some(9)]);
        self.net.set_linger(object, ticks)?;
        assert!(ticks.is_none_or(|ticks| self.read(object).linger() == ticks));
        self.clients.rules.set_linger(object, ticks);
        Ok(())
    }

    pub(super) fn add_class_or_switch(&mut self) -> Result<(), Error> {
        // Without culling, a large world is too slow to check.
        if self.rng.one_in(3) && self.net.world().config().limits.objects < 1000 {
            let on = !self.rng.one_in(4);
            self.net.set_cull(on);
            assert_eq!(self.net.world().config().cull, on);
            return Ok(());
        }
        let name = format!("Late{}", self.rng.u8(..4));
        let parent = self.any_class();
        let parent = self.net.world().class(parent).unwrap().clone();
        let priority = self.rng.pick(&[0.5, 2.0, -1.0]);
        let settings = ClassConfig::new().extends(&parent.name).priority(priority);
        let is_valid = priority > 0.0 && self.net.class(&name).is_err();
        let added = self.net.add_class(&name, settings.on_leave(OnLeave::Keep));
        assert_eq!(added.is_ok(), is_valid, "adding {name} gave {added:?}");
        if let Ok(class) = added {
            let read = self.net.world().class(class).unwrap();
            assert_eq!((read.priority, read.relevance), (priority, parent.relevance));
            assert_eq!(self.net.class(&name), Ok(class));
        }
        Ok(())
    }

    /// Up to a few dozen, with repeats, and more of them in a larger world.
    fn several_connections(&mut self) -> Vec<ConnectionId> {
        let count = self.rng.usize(..4 + self.clients.peers.len() / 2);
        (0..count).map(|_| self.any_connection()).collect()
    }
}
