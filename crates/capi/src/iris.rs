//! Iris's own calls. Any other driver refuses them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::IrisControl;

use crate::access::{change, read};
use crate::memory::{List, optional_text, text, texts, write_out};
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_REFUSED, RlvStatus};
use crate::types::{RlvBool, RlvConnection, RlvObject, connection_id, object_id};

fn not_iris() -> Failure {
    Failure::new(RLV_ERROR_REFUSED, "the driver is not Iris")
}

/// Under Iris, gives a root object other filters than its class's, by their names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_filters(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    filters: *const *const c_char,
    count: usize,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid array of valid strings.
        Ok(net.set_filters(object_id(object), &unsafe { texts(filters, count, "filters") }?)?)
    })
}

/// Under Iris, gives a root object a profile, or with null none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_profile(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    profile: *const c_char,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid string.
        Ok(net.set_profile(object_id(object), unsafe { optional_text(profile, "profile") }?)?)
    })
}

/// Under Iris, gives an object another prioritizer than its class's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_prioritizer(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    prioritizer: *const c_char,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid string.
        Ok(net.set_prioritizer(object_id(object), unsafe { text(prioritizer, "prioritizer") }?)?)
    })
}

/// Says whether a `Connection` filter admits one of its objects for a connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_filter_status(
    net: Option<&mut RlvReplicator>,
    filter: *const c_char,
    object: RlvObject,
    connection: RlvConnection,
    admit: RlvBool,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid string.
        let filter = unsafe { text(filter, "filter") }?;
        Ok(net.set_filter_status(
            filter,
            object_id(object),
            connection_id(connection),
            admit != 0,
        )?)
    })
}

/// Whether a `Connection` filter admits an object for a connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_filter_status(
    net: Option<&RlvReplicator>,
    filter: *const c_char,
    object: RlvObject,
    connection: RlvConnection,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid string.
        let filter = unsafe { text(filter, "filter") }?;
        let object = net.world().object(object_id(object))?.id();
        let connection = net.world().connection(connection_id(connection))?.id();
        let missing = || Failure::no_such_part("Connection", "filter", filter);
        write_out(out, || {
            Ok(net.filter_status(filter, object, connection).ok_or_else(missing)?.into())
        })
    })
}

/// Under Iris, the names of an object's filters, as a list of texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_filters_of(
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
        list.fill_texts(&net.filters_of(object).ok_or_else(not_iris)?)
    })
}

/// Under Iris, the name of an object's profile as text, or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_profile_of(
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
        net.filters_of(object).ok_or_else(not_iris)?;
        list.fill_text(net.profile_of(object).unwrap_or_default())
    })
}

/// Under Iris, the name of an object's prioritizer, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_prioritizer_of(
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
        list.fill_text(net.prioritizer_of(object).ok_or_else(not_iris)?)
    })
}
