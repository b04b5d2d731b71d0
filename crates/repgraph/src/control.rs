//! Calls that only the RepGraph driver has.

use std::any::Any;

use relevancy_core::driver::{Call, Driver};
use relevancy_core::internal::ReplicatorInternals;
use relevancy_core::{ConnectionId, Error, ObjectId, Replicator};

use crate::nodes::{ForConnection, LIST_CALL, Team, join_call, tear_off_call};
use crate::send_settings::{
    BIAS_CALL, DISTANCE_SCALE_CALL, STARVATION_SCALE_CALL, fast_shared_call, term_call,
};
use crate::{GraphView, Node, RepGraph, RepGraphClass};

/// Saved logs hold this name, so it cannot change.
pub(crate) const ROUTE_CALL: &str = "route";

pub(crate) fn route_call(object: ObjectId, names: Vec<String>) -> Call {
    let mut call = Call::new(ROUTE_CALL, "");
    call.object = Some(object);
    call.names = names;
    call
}

/// The calls of a replicator whose driver is RepGraph. Under another driver they fail, or find
/// nothing.
pub trait RepGraphControl: sealed::Sealed {
    /// Routes a root object by hand, instead of by its class's route. Each name is `"node"` or
    /// `"node/entry"`, such as `"teams/red"`.
    fn set_route(&mut self, object: ObjectId, nodes: &[&str]) -> Result<(), Error>;

    /// Puts one of an `AlwaysRelevantForConnection` node's objects on a connection's list, or takes
    /// it off.
    fn set_listed(
        &mut self,
        node: &str,
        object: ObjectId,
        connection: ConnectionId,
        listed: bool,
    ) -> Result<(), Error>;

    /// Puts a connection in one of a `Team` node's teams, or takes it out.
    fn set_team(
        &mut self,
        node: &str,
        team: &str,
        connection: ConnectionId,
        member: bool,
    ) -> Result<(), Error>;

    /// Makes a `TearOffForConnection` node send the final state of one of its objects to a
    /// connection, on the next tick.
    fn tear_off_through(
        &mut self,
        node: &str,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Result<(), Error>;

    /// Replaces the `bias` of an object's class, or with `None` goes back to that.
    fn set_bias(&mut self, object: ObjectId, bias: Option<f32>) -> Result<(), Error>;

    /// Replaces the `distance_scale` of an object's class, or with `None` goes back to that.
    fn set_distance_scale(&mut self, object: ObjectId, scale: Option<f32>) -> Result<(), Error>;

    /// Replaces the `starvation_scale` of an object's class, or with `None` goes back to that.
    fn set_starvation_scale(&mut self, object: ObjectId, scale: Option<f32>) -> Result<(), Error>;

    /// Says whether an object may take the fast shared path, whatever its class says.
    fn set_fast_shared(&mut self, object: ObjectId, on: bool) -> Result<(), Error>;

    /// An object's settings, with every field filled in.
    fn graph_settings_of(&self, object: ObjectId) -> Option<RepGraphClass>;

    /// An object's route, in the form that [`set_route`](Self::set_route) takes.
    fn route_of(&self, object: ObjectId) -> Option<Vec<String>>;

    /// Whether an `AlwaysRelevantForConnection` node has an object on a connection's list.
    fn is_listed(&self, node: &str, object: ObjectId, connection: ConnectionId) -> Option<bool>;

    /// The teams of a `Team` node that a connection is in.
    fn teams_of(&self, node: &str, connection: ConnectionId) -> Option<Vec<&str>>;

    /// The graph, to print.
    fn graph(&self) -> Option<GraphView<'_>>;

    /// Mutable access to one of the game's own nodes, by name.
    fn node_mut<N: Node>(&mut self, name: &str) -> Option<&mut N>;
}

mod sealed {
    pub trait Sealed {}
    impl<D> Sealed for relevancy_core::Replicator<D> {}
}

/// The node with a name, if the driver is RepGraph and the node is an `N`.
fn node<'a, N: Node, D: Driver>(net: &'a Replicator<D>, name: &str) -> Option<&'a N> {
    let tree = net.driver_as::<RepGraph>()?.tree();
    let node: &dyn Any = tree.get(tree.find(name).ok()?);
    node.downcast_ref()
}

impl<D: Driver> RepGraphControl for Replicator<D> {
    fn set_route(&mut self, object: ObjectId, nodes: &[&str]) -> Result<(), Error> {
        let names = nodes.iter().map(|&name| name.to_owned()).collect();
        self.call_driver(&route_call(object, names))
    }

    fn set_listed(
        &mut self,
        node: &str,
        object: ObjectId,
        connection: ConnectionId,
        listed: bool,
    ) -> Result<(), Error> {
        let mut call = Call::new(LIST_CALL, node);
        call.object = Some(object);
        call.connection = Some(connection);
        call.value = listed;
        self.call_driver(&call)
    }

    fn set_team(
        &mut self,
        node: &str,
        team: &str,
        connection: ConnectionId,
        member: bool,
    ) -> Result<(), Error> {
        self.call_driver(&join_call(node, team, connection, member))
    }

    fn tear_off_through(
        &mut self,
        node: &str,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Result<(), Error> {
        self.call_driver(&tear_off_call(node, object, connection))
    }

    fn set_bias(&mut self, object: ObjectId, bias: Option<f32>) -> Result<(), Error> {
        self.call_driver(&term_call(BIAS_CALL, object, bias))
    }

    fn set_distance_scale(&mut self, object: ObjectId, scale: Option<f32>) -> Result<(), Error> {
        self.call_driver(&term_call(DISTANCE_SCALE_CALL, object, scale))
    }

    fn set_starvation_scale(&mut self, object: ObjectId, scale: Option<f32>) -> Result<(), Error> {
        self.call_driver(&term_call(STARVATION_SCALE_CALL, object, scale))
    }

    fn set_fast_shared(&mut self, object: ObjectId, on: bool) -> Result<(), Error> {
        self.call_driver(&fast_shared_call(object, on))
    }

    fn graph_settings_of(&self, object: ObjectId) -> Option<RepGraphClass> {
        Some(self.driver_as::<RepGraph>()?.settings_of(self.world().object(object).ok()?))
    }

    fn route_of(&self, object: ObjectId) -> Option<Vec<String>> {
        Some(self.driver_as::<RepGraph>()?.route_names(self.world().object(object).ok()?))
    }

    fn is_listed(&self, name: &str, object: ObjectId, connection: ConnectionId) -> Option<bool> {
        Some(node::<ForConnection, D>(self, name)?.is_listed(object, connection))
    }

    fn teams_of(&self, name: &str, connection: ConnectionId) -> Option<Vec<&str>> {
        Some(node::<Team, D>(self, name)?.teams_of(connection).collect())
    }

    fn graph(&self) -> Option<GraphView<'_>> {
        self.driver_as().map(GraphView)
    }

    fn node_mut<N: Node>(&mut self, name: &str) -> Option<&mut N> {
        let node: &mut dyn Any = self.driver_as_mut::<RepGraph>()?.node_mut(name)?;
        node.downcast_mut()
    }
}
