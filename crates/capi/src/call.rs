//! A call to a filter, a prioritizer or a node, in both directions.

use std::ffi::{CString, c_char};

use relevancy::{Call, ConnectionId, ObjectId};

use crate::access::change;
use crate::memory::{array, c_string, text, texts};
use crate::replicator::RlvReplicator;
use crate::status::RlvStatus;
use crate::structs::{Growable, read_struct};
use crate::types::{
    RLV_NONE, RlvBool, RlvConnection, RlvObject, connection_id, none_if, object_id,
};

/// Something for a filter, a prioritizer or a node to do. A recording holds it.
#[derive(Default)]
#[repr(C)]
pub struct RlvCall {
    /// sizeof(RlvCall).
    pub size: u32,
    /// On or off.
    pub value: RlvBool,
    /// The object that it is about, or RLV_NONE.
    pub object: RlvObject,
    /// The connection that it is about, or RLV_NONE.
    pub connection: RlvConnection,
    /// What to do.
    pub name: *const c_char,
    /// The name that the config gives to the part that is to do it.
    pub target: *const c_char,
    /// Any names.
    pub names: *const *const c_char,
    /// Their number.
    pub name_count: usize,
    /// Any finite numbers.
    pub numbers: *const f64,
    /// Their number.
    pub number_count: usize,
}

// SAFETY: It starts with its size, and holds only numbers and raw pointers, without padding.
unsafe impl Growable for RlvCall {
    const FIRST_SIZE: usize = 24 + size_of::<[usize; 6]>();
}

impl RlvCall {
    /// Lends a call to `take`, in C's form.
    pub(crate) fn lend<T>(call: &Call, take: impl FnOnce(&Self) -> T) -> T {
        let (name, target) = (c_string(&call.name), c_string(&call.target));
        let names: Vec<CString> = call.names.iter().map(|name| c_string(name)).collect();
        let pointers: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        take(&Self {
            size: size_of::<Self>() as u32,
            value: call.value.into(),
            object: call.object.map_or(RLV_NONE, ObjectId::to_bits),
            connection: call.connection.map_or(RLV_NONE, ConnectionId::to_bits),
            name: name.as_ptr(),
            target: target.as_ptr(),
            names: pointers.as_ptr(),
            name_count: pointers.len(),
            numbers: call.numbers.as_ptr(),
            number_count: call.numbers.len(),
        })
    }
}

/// Sends a call to the part that it names as its target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_call_driver(
    net: Option<&mut RlvReplicator>,
    call: *const RlvCall,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid struct, whose pointers are valid too.
        let call = unsafe {
            let own = read_struct(call, "call")?;
            let mut call = Call::new(text(own.name, "name")?, text(own.target, "target")?);
            let names = texts(own.names, own.name_count, "names")?;
            call.names = names.into_iter().map(str::to_owned).collect();
            call.numbers = array(own.numbers, own.number_count, "numbers")?.to_vec();
            call.value = own.value != 0;
            call.object = none_if(RLV_NONE, own.object).map(object_id);
            call.connection = none_if(RLV_NONE, own.connection).map(connection_id);
            call
        };
        Ok(net.call_driver(&call)?)
    })
}
