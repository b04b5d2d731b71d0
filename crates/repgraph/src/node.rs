//! The trait of nodes.

use std::any::Any;

use relevancy_core::driver::{Batch, Call, CellLayout, Preparation, Selection};
use relevancy_core::{Class, ConnectionId, Error, ObjectRef, World};

use crate::Pacing;

/// Decides which of its objects each connection gathers, and on which ticks their updates go.
///
/// An object is gathered if every node gathers it on some path from the top of the graph to where
/// its route ends. Its update goes once every node on such a path has given it a turn. So any node
/// works alone or inside any other, and pace never affects scope. Whatever a node gathers, nothing
/// that the owner, audience and group rules forbid gets through.
///
/// ```
/// use repgraph::{Config, Node, RepGraph, Replicator, Selection};
///
/// /// Gathers only what is above water.
/// struct AboveWater;
///
/// impl Node for AboveWater {
///     fn gather(&self, selection: &mut Selection<'_>) {
///         selection.retain(|object| object.position().is_some_and(|[_, _, z]| z >= 0.0));
///     }
/// }
///
/// let config = Config::from_ron(
///     r#"(
///         classes: {"Pawn": ()},
///         repgraph: (nodes: {
///             "grid": (kind: "GridSpatialization2D", children: {"dry": (kind: "AboveWater")}),
///         }),
///     )"#,
/// )?;
/// let net = Replicator::with_driver(&config, RepGraph::new().node("AboveWater", |_| Ok(AboveWater)))?;
/// # Ok::<(), repgraph::ConfigError>(())
/// ```
pub trait Node: Any + Send + Sync {
    /// Brings one connection's selection up to date. Connections may be gathered in parallel.
    fn gather(&self, _selection: &mut Selection<'_>) {}

    /// Whether everyone gathers all the objects that come in by an entry, so that
    /// [`gather`](Self::gather) is not needed for them. A node that only paces returns true.
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        false
    }

    /// Declares the node spatial: its objects are laid out in these cells, so that it can search
    /// by range, and they count against a connection's cap.
    fn cells(&self) -> Option<CellLayout> {
        None
    }

    /// Whether [`gather`](Self::gather) may be skipped for a connection while neither the world
    /// nor its views change, and [`prepare`](Self::prepare) does not wake it. That makes a quiet
    /// tick free.
    fn only_reports_changes(&self) -> bool {
        false
    }

    /// Whether a node that only reports changes may also be skipped while the world changes far from
    /// the connection. It may if all that it does is [`Selection::select_in_range`], or set objects
    /// for the connections that it wakes. Idle players then cost nothing in a busy world.
    ///
    /// One that relies on [`Selection::unsettled`] must not say so, since a new route wakes only the
    /// object's owner.
    fn ignores_distant_changes(&self) -> bool {
        false
    }

    /// Whether to call [`pace`](Self::pace). The answer should never change.
    fn paces(&self) -> bool {
        false
    }

    /// Holds back those of one connection's updates whose turn it is not.
    fn pace(&self, _pacing: &mut Pacing<'_>) {}

    /// Whether it gathers just what a class's relevance asks for. A class without a route goes to
    /// the first node that does.
    fn is_meant_for(&self, _class: &Class) -> bool {
        false
    }

    /// Accepts or refuses a route that brings a class's objects here. An entry is what follows the
    /// slash in `"node/entry"`; by default there may be none.
    fn check_route(&self, _class: &Class, entry: Option<&str>) -> Result<(), String> {
        match entry {
            Some(entry) => Err(format!("it has no entry {entry:?}")),
            None => Ok(()),
        }
    }

    /// Whether an object goes on to the child with this index. It is asked again when the object's
    /// dormancy changes. By default, objects go on to every child.
    fn hands_to(&self, _child: usize, _arrival: Arrival<'_>) -> bool {
        true
    }

    /// Whether [`hands_to`](Self::hands_to) only sorts objects for pacing, and is not meant to let
    /// any past a rule. If such a node has one child, and that child or any node below it gathers
    /// less than everything, every object goes on to it.
    fn only_sorts(&self) -> bool {
        false
    }

    /// Accepts a root object, or refuses it with a reason for the caller. It is called once for
    /// each entry that the object comes by.
    fn add_object(&mut self, _arrival: Arrival<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Called when an object leaves, once for each entry that it came by.
    fn remove_object(&mut self, _arrival: Arrival<'_>) {}

    /// Whether to call [`objects_changed`](Self::objects_changed).
    fn wants_changes(&self) -> bool {
        false
    }

    /// Called for each batch of its objects that were spawned, moved or changed since the last tick.
    fn objects_changed(&mut self, _batch: Batch<'_>) {}

    /// Called when a connection is added. It may be a split-screen child.
    fn add_connection(&mut self, _connection: ConnectionId) {}

    /// Called when a connection is removed.
    fn remove_connection(&mut self, _connection: ConnectionId) {}

    /// Called at the start of a tick, before any connection is gathered for.
    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {}

    /// Called at the end of a tick, after every connection is gathered for.
    fn finish(&mut self, _world: &World) {}

    /// The calls that would rebuild the state that [`call`](Self::call) has set, for a recording
    /// that begins mid-game. The driver fills in their target.
    fn restate(&self, _world: &World) -> Vec<Call> {
        Vec::new()
    }

    /// Handles a call whose target is this node. Unlike a change made through
    /// [`node_mut`](crate::RepGraphControl::node_mut), a call is recorded.
    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        Err(call.refusal())
    }
}

/// An object that a route brings to a node.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Arrival<'a> {
    /// The object.
    pub object: ObjectRef<'a>,
    /// What follows the slash in the route, such as a level or a team.
    pub entry: Option<&'a str>,
}

/// A node that has one instance for each connection. [`PerConnection`] makes a [`Node`] of it.
pub trait ConnectionNode: Any + Send + Sync {
    /// Brings its connection's selection up to date, on every tick.
    fn gather(&mut self, selection: &mut Selection<'_>);
}

/// Makes a [`ConnectionNode`] for each connection, and drops it with the connection.
pub struct PerConnection<N>(Box<dyn Fn(ConnectionId) -> N + Send + Sync>);

impl<N: ConnectionNode> PerConnection<N> {
    /// A node that calls `make` on the first tick on which a connection needs its own.
    pub fn new(make: impl Fn(ConnectionId) -> N + Send + Sync + 'static) -> Self {
        Self(Box::new(make))
    }
}

impl<N: ConnectionNode> Node for PerConnection<N> {
    fn gather(&self, selection: &mut Selection<'_>) {
        let connection = selection.viewer().connection().id();
        selection.with_state(|own: &mut Option<N>, selection| {
            own.get_or_insert_with(|| self.0(connection)).gather(selection);
        });
    }
}
