//! Making and freeing a replicator, and the calls about all of it.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use relevancy::{ClassConfig, ClassId, Replicator, Section, World};

use crate::access::{Shared, change, read};
use crate::config::{RLV_DRIVER_IRIS, RLV_DRIVER_LEGACY, RLV_DRIVER_REPGRAPH, RlvConfig};
use crate::memory::{List, required, text, write_out};
use crate::status::{Failure, RLV_ERROR_NOT_FOUND, Result, RlvStatus, guard};
use crate::types::RlvBool;

/// A world of objects, connections and groups.
pub struct RlvReplicator(pub(crate) Arc<Shared>);

pub(crate) fn class_at(world: &World, index: u32) -> Result<ClassId> {
    let missing = || Failure::new(RLV_ERROR_NOT_FOUND, format!("no class has the index {index}"));
    Ok(world.classes().nth(index as usize).ok_or_else(missing)?.0)
}

/// The library's version, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes an empty world. Free it with rlv_replicator_free().
#[unsafe(no_mangle)]
pub extern "C" fn rlv_replicator_new(
    config: Option<&RlvConfig>,
    out: Option<&mut MaybeUninit<Box<RlvReplicator>>>,
) -> RlvStatus {
    guard(|| {
        write_out(out, || {
            let RlvConfig { settings, parts } = required(config, "config")?;
            let net = Replicator::with_driver(settings, parts.drivers())?;
            Ok(Box::new(RlvReplicator(Shared::new(net))))
        })
    })
}

/// Frees a replicator, which may be null. That ends its recording.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_replicator_free(net: Option<Box<RlvReplicator>>) {
    guard(|| {
        drop(net);
        Ok(())
    });
}

/// Finds a class's index. Classes are counted from 0, in the order of the config.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_find_class(
    net: Option<&RlvReplicator>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    read(net, |net| {
        write_out(out, || {
            // SAFETY: The header asks for a valid string.
            let name = unsafe { text(name, "name") }?;
            Ok(net.class(name)?.index() as u32)
        })
    })
}

/// Adds a class while the game runs, and gives its index. `ron` is its fields as in a config, such as
/// `(extends: "Door", cull_distance: 50000)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_add_class(
    net: Option<&mut RlvReplicator>,
    name: *const c_char,
    ron: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for valid strings.
        let (name, ron) = unsafe { (text(name, "name")?, text(ron, "ron")?) };
        let settings: ClassConfig = Section::from_ron(ron).parse()?;
        write_out(out, || Ok(net.add_class(name, settings)?.index() as u32))
    })
}

/// Works out every connection's scope, and what to send it. Other calls only record facts.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_tick(net: Option<&mut RlvReplicator>) -> RlvStatus {
    change(net, |net| {
        net.tick();
        Ok(())
    })
}

/// The number of the last tick. The first is 1, and a change made now belongs to the next.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_last_tick(
    net: Option<&RlvReplicator>,
    out: Option<&mut MaybeUninit<u64>>,
) -> RlvStatus {
    read(net, |net| write_out(out, || Ok(net.world().tick())))
}

/// The driver at work, as an RLV_DRIVER constant.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_driver(
    net: Option<&RlvReplicator>,
    out: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    read(net, |net| {
        write_out(out, || match net.driver_name() {
            "Iris" => Ok(RLV_DRIVER_IRIS),
            "RepGraph" => Ok(RLV_DRIVER_REPGRAPH),
            _ => Ok(RLV_DRIVER_LEGACY),
        })
    })
}

/// The number of threads that a busy tick uses.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_threads(
    net: Option<&RlvReplicator>,
    out: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    read(net, |net| write_out(out, || Ok(net.threads() as u32)))
}

/// Switches culling on or off from the next tick. While it is off, all that is allowed is in scope.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_cull(net: Option<&mut RlvReplicator>, on: RlvBool) -> RlvStatus {
    change(net, |net| {
        net.set_cull(on != 0);
        Ok(())
    })
}

/// Switches the library's check of itself on or off. It visits every pair on every tick.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_validate(net: Option<&mut RlvReplicator>, on: RlvBool) -> RlvStatus {
    change(net, |net| {
        net.set_validate(on != 0);
        Ok(())
    })
}

/// The first fault that validation has found, as text, or "". It is a bug in this library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_inconsistency(
    net: Option<&RlvReplicator>,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill_text(net.inconsistency().unwrap_or_default())
    })
}
