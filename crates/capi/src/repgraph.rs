//! RepGraph's own calls. Any other driver refuses them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::RepGraphControl;

use crate::access::{change, read};
use crate::memory::{List, text, texts, write_out};
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_NOT_FOUND, RLV_ERROR_REFUSED, RlvStatus};
use crate::structs::{Growable, write_struct_out};
use crate::types::{RlvBool, RlvConnection, RlvObject, connection_id, object_id};

/// An object's settings under RepGraph. Each is its own, or else its class's.
#[derive(Default)]
#[repr(C)]
pub struct RlvGraphSettings {
    /// sizeof(RlvGraphSettings), which the caller sets.
    pub size: u32,
    /// Its bias.
    pub bias: f32,
    /// Its distance scale.
    pub distance_scale: f32,
    /// Its starvation scale.
    pub starvation_scale: f32,
    /// Whether it may take the fast shared path.
    pub fast_shared: RlvBool,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvGraphSettings {
    const FIRST_SIZE: usize = 20;
}

fn not_repgraph() -> Failure {
    Failure::new(RLV_ERROR_REFUSED, "the driver is not RepGraph")
}

/// Under RepGraph, routes a root object by hand. Each name is "node" or "node/entry", as "teams/red" is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_route(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    nodes: *const *const c_char,
    count: usize,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid array of valid strings.
        Ok(net.set_route(object_id(object), &unsafe { texts(nodes, count, "nodes") }?)?)
    })
}

/// Puts one of an `AlwaysRelevantForConnection` node's objects on a connection's list, or takes it off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_listed(
    net: Option<&mut RlvReplicator>,
    node: *const c_char,
    object: RlvObject,
    connection: RlvConnection,
    listed: RlvBool,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid string.
        let node = unsafe { text(node, "node") }?;
        Ok(net.set_listed(node, object_id(object), connection_id(connection), listed != 0)?)
    })
}

/// Puts a connection in one of a `Team` node's teams, or takes it out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_team(
    net: Option<&mut RlvReplicator>,
    node: *const c_char,
    team: *const c_char,
    connection: RlvConnection,
    member: RlvBool,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for valid strings.
        let (node, team) = unsafe { (text(node, "node")?, text(team, "team")?) };
        Ok(net.set_team(node, team, connection_id(connection), member != 0)?)
    })
}

/// Makes a `TearOffForConnection` node tear one of its objects off for a connection, on the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_tear_off_through(
    net: Option<&mut RlvReplicator>,
    node: *const c_char,
    object: RlvObject,
    connection: RlvConnection,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid string.
        let node = unsafe { text(node, "node") }?;
        Ok(net.tear_off_through(node, object_id(object), connection_id(connection))?)
    })
}

/// Under RepGraph, replaces the `bias` of an object's class, or with null goes back to that.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_bias(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    bias: Option<&f32>,
) -> RlvStatus {
    change(net, |net| Ok(net.set_bias(object_id(object), bias.copied())?))
}

/// As rlv_set_bias(), for `distance_scale`.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_distance_scale(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    scale: Option<&f32>,
) -> RlvStatus {
    change(net, |net| Ok(net.set_distance_scale(object_id(object), scale.copied())?))
}

/// As rlv_set_bias(), for `starvation_scale`.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_starvation_scale(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    scale: Option<&f32>,
) -> RlvStatus {
    change(net, |net| Ok(net.set_starvation_scale(object_id(object), scale.copied())?))
}

/// Under RepGraph, says whether an object may take the fast shared path, whatever its class says.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_fast_shared(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    on: RlvBool,
) -> RlvStatus {
    change(net, |net| Ok(net.set_fast_shared(object_id(object), on != 0)?))
}

/// Under RepGraph, reads an object's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_graph_settings_of(
    net: Option<&RlvReplicator>,
    object: RlvObject,
    out: *mut RlvGraphSettings,
) -> RlvStatus {
    read(net, |net| {
        let object = net.world().object(object_id(object))?.id();
        let own = net.graph_settings_of(object).ok_or_else(not_repgraph)?;
        let settings = RlvGraphSettings {
            size: 0,
            bias: own.bias.unwrap_or_default(),
            distance_scale: own.distance_scale.unwrap_or_default(),
            starvation_scale: own.starvation_scale.unwrap_or_default(),
            fast_shared: own.fast_shared.unwrap_or_default().into(),
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &settings) }
    })
}

/// Under RepGraph, an object's route, as a list of texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_route_of(
    net: Option<&RlvReplicator>,
    object: RlvObject,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        let object = net.world().object(object_id(object))?.id();
        list.fill_texts(&net.route_of(object).ok_or_else(not_repgraph)?)
    })
}

/// Whether an `AlwaysRelevantForConnection` node has an object on a connection's list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_is_listed(
    net: Option<&RlvReplicator>,
    node: *const c_char,
    object: RlvObject,
    connection: RlvConnection,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid string.
        let node = unsafe { text(node, "node") }?;
        let object = net.world().object(object_id(object))?.id();
        let connection = net.world().connection(connection_id(connection))?.id();
        let missing = || Failure::no_such_part("AlwaysRelevantForConnection", "node", node);
        write_out(out, || Ok(net.is_listed(node, object, connection).ok_or_else(missing)?.into()))
    })
}

/// The teams of a `Team` node that a connection is in, as a list of texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_teams_of(
    net: Option<&RlvReplicator>,
    node: *const c_char,
    connection: RlvConnection,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid string and a valid array.
        let (node, list) = unsafe { (text(node, "node")?, List::new(out, capacity, count)?) };
        let connection = net.world().connection(connection_id(connection))?.id();
        let missing = || Failure::no_such_part("Team", "node", node);
        list.fill_texts(&net.teams_of(node, connection).ok_or_else(missing)?)
    })
}

/// Under RepGraph, the number of objects in a node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_objects_in_node(
    net: Option<&RlvReplicator>,
    node: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid string.
        let node = unsafe { text(node, "node") }?;
        let missing = || Failure::new(RLV_ERROR_NOT_FOUND, format!("unknown node {node:?}"));
        write_out(out, || {
            net.graph().ok_or_else(not_repgraph)?.objects_in(node).ok_or_else(missing)
        })
    })
}

/// Under RepGraph, the graph as text: an outline for people, or else in Graphviz's DOT language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_print_graph(
    net: Option<&RlvReplicator>,
    as_graphviz: RlvBool,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        let graph = net.graph().ok_or_else(not_repgraph)?;
        list.fill_text(&if as_graphviz != 0 { graph.to_graphviz() } else { graph.to_string() })
    })
}
