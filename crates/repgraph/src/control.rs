//! Calls that only the RepGraph driver has.

use std::any::Any;

use relevancy_core::driver::{Call, Driver};
use relevancy_core::internal::ReplicatorInternals;
use relevancy_core::{ConnectionId, Error, ObjectId, ObjectRef, Replicator, World};

use crate::nodes::{ForConnection, JOIN_CALL, LIST_CALL, TEAR_OFF_CALL, Team};
use crate::{GraphView, Node, RepGraph};

const ROUTE_CALL: &str = "route";

/// The calls of a replicator whose driver is RepGraph. Under another driver they fail, or find
/// nothing.
pub trait RepGraphControl: sealed::Sealed {
    /// Routes a root object by hand, in place of its class's route. Each name is `"node"` or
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

    /// Has a `TearOffForConnection` node carry the final state of one of its objects to a
    /// connection, on the next tick.
    fn tear_off_through(
        &mut self,
        node: &str,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Result<(), Error>;

    /// The names that an object is routed by.
    fn route_of(&self, object: ObjectId) -> Option<Vec<String>>;

    /// Whether an `AlwaysRelevantForConnection` node has an object on a connection's list.
    fn is_listed(&self, node: &str, object: ObjectId, connection: ConnectionId) -> Option<bool>;

    /// The teams of a `Team` node that a connection is in.
    fn teams_of(&self, node: &str, connection: ConnectionId) -> Option<Vec<&str>>;

    /// The graph, to print.
    fn graph(&self) -> Option<GraphView<'_>>;

    /// The game's own node with a name, to change.
    fn node_mut<N: Node>(&mut self, name: &str) -> Option<&mut N>;
}

mod sealed {
    pub trait Sealed {}
    impl<D> Sealed for relevancy_core::Replicator<D> {}
}

fn node<'a, N: Node, D: Driver>(net: &'a Replicator<D>, name: &str) -> Option<&'a N> {
    let graph = net.driver_as::<RepGraph>()?;
    (&*graph.nodes[graph.find_node(name).ok()?].node as &dyn Any).downcast_ref()
}

impl<D: Driver> RepGraphControl for Replicator<D> {
    fn set_route(&mut self, object: ObjectId, nodes: &[&str]) -> Result<(), Error> {
        let mut call = Call::new(ROUTE_CALL, "");
        (call.object, call.names) =
            (Some(object), nodes.iter().map(|&name| name.to_owned()).collect());
        self.call_driver(&call)
    }

    fn set_listed(
        &mut self,
        node: &str,
        object: ObjectId,
        connection: ConnectionId,
        listed: bool,
    ) -> Result<(), Error> {
        let mut call = Call::new(LIST_CALL, node);
        (call.object, call.connection, call.value) = (Some(object), Some(connection), listed);
        self.call_driver(&call)
    }

    fn set_team(
        &mut self,
        node: &str,
        team: &str,
        connection: ConnectionId,
        member: bool,
    ) -> Result<(), Error> {
        let mut call = Call::new(JOIN_CALL, node);
        (call.names, call.connection, call.value) =
            (vec![team.to_owned()], Some(connection), member);
        self.call_driver(&call)
    }

    fn tear_off_through(
        &mut self,
        node: &str,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Result<(), Error> {
        let mut call = Call::new(TEAR_OFF_CALL, node);
        (call.object, call.connection) = (Some(object), Some(connection));
        self.call_driver(&call)
    }

    fn route_of(&self, object: ObjectId) -> Option<Vec<String>> {
        Some(self.driver_as::<RepGraph>()?.route_names(self.world().object(object).ok()?))
    }

    fn is_listed(&self, name: &str, object: ObjectId, connection: ConnectionId) -> Option<bool> {
        Some(node::<ForConnection, D>(self, name)?.lists(object, connection))
    }

    fn teams_of(&self, name: &str, connection: ConnectionId) -> Option<Vec<&str>> {
        Some(node::<Team, D>(self, name)?.teams_of(connection).collect())
    }

    fn graph(&self) -> Option<GraphView<'_>> {
        self.driver_as().map(GraphView)
    }

    fn node_mut<N: Node>(&mut self, name: &str) -> Option<&mut N> {
        let graph = self.driver_as_mut::<RepGraph>()?;
        let at = graph.find_node(name).ok()?;
        (&mut *graph.nodes[at].node as &mut dyn Any).downcast_mut()
    }
}

impl RepGraph {
    fn route_names(&self, object: ObjectRef<'_>) -> Vec<String> {
        let names = self.targets_of(object).iter().map(|target| {
            let name = &self.nodes[target.node].name;
            target.entry.as_ref().map_or_else(|| name.clone(), |entry| format!("{name}/{entry}"))
        });
        names.collect()
    }

    pub(crate) fn calls_so_far(&self, world: &World) -> Vec<Call> {
        let by_hand = world.objects().filter(|object| self.by_object.contains_key(&object.id()));
        let routes = by_hand.map(|object| {
            let mut call = Call::new(ROUTE_CALL, "");
            (call.object, call.names) = (Some(object.id()), self.route_names(object));
            call
        });
        let to_nodes = self.nodes.iter().flat_map(|vertex| {
            vertex.node.restate(world).into_iter().map(|call| call.to(&vertex.name))
        });
        routes.chain(to_nodes).collect()
    }

    pub(crate) fn carry_out(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        let object = call.object.map(|object| world.object(object)).transpose()?;
        if !call.target.is_empty() {
            let at = self.find_node(&call.target)?;
            if let Some(object) = object
                .filter(|&object| self.memberships.stops(object).iter().all(|stop| stop.node != at))
            {
                return Err(Error::Refused(format!(
                    "{object:?} is not routed to the node {:?}",
                    call.target
                )));
            }
            return self.nodes[at].node.call(call, world);
        }
        let object = object.filter(|_| call.name == ROUTE_CALL).ok_or_else(|| call.refusal())?;
        if object.parent().is_some() {
            return Err(Error::Subobject("a route"));
        }
        let targets = call
            .names
            .iter()
            .map(|name| self.target(name, object.class()))
            .collect::<Result<_, _>>()?;
        let before = self.by_object.insert(object.id(), targets);
        self.settle(object).inspect_err(|_| {
            match before {
                Some(targets) => self.by_object.insert(object.id(), targets),
                None => self.by_object.remove(&object.id()),
            };
        })
    }
}
