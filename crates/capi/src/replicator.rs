//! Making and freeing a replicator, and the wrappers that every call on one goes through.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{ClassId, Replicator};

use crate::config::RlvConfig;
use crate::memory::{required, text, write_out};
use crate::status::{Failure, RLV_ERROR_NOT_FOUND, RLV_ERROR_PANIC, Result, RlvStatus, guard};

/// A world of objects, connections and groups.
pub struct RlvReplicator {
    inner: Replicator,
    /// Set while a call changes the world, so it stays set if that call panics half-way.
    broken: bool,
}

impl RlvReplicator {
    fn check(&self) -> Result {
        let message = "an earlier call failed half-way, so this replicator can only be freed";
        if self.broken { Err(Failure::new(RLV_ERROR_PANIC, message)) } else { Ok(()) }
    }
}

#[inline]
pub(crate) fn read(
    net: Option<&RlvReplicator>,
    call: impl FnOnce(&Replicator) -> Result,
) -> RlvStatus {
    guard(|| {
        let net = required(net, "net")?;
        net.check()?;
        call(&net.inner)
    })
}

#[inline]
pub(crate) fn change(
    net: Option<&mut RlvReplicator>,
    call: impl FnOnce(&mut Replicator) -> Result,
) -> RlvStatus {
    guard(|| {
        let net = required(net, "net")?;
        net.check()?;
        net.broken = true;
        let outcome = call(&mut net.inner);
        net.broken = false;
        outcome
    })
}

pub(crate) fn class_at(net: &Replicator, index: u32) -> Result<ClassId> {
    let missing = || Failure::new(RLV_ERROR_NOT_FOUND, format!("no class has the index {index}"));
    Ok(net.world().classes().nth(index as usize).ok_or_else(missing)?.0)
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
            let inner = Replicator::new(&required(config, "config")?.0)?;
            Ok(Box::new(RlvReplicator { inner, broken: false }))
        })
    })
}

/// Frees a replicator, which may be null.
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

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::status::{RLV_OK, rlv_last_error};

    fn last_error() -> String {
        // SAFETY: The message is valid until the next call fails.
        unsafe { CStr::from_ptr(rlv_last_error()) }.to_string_lossy().into_owned()
    }

    #[test]
    fn a_panic_becomes_a_code_and_retires_a_half_changed_replicator() {
        let inner = Replicator::new(&Default::default()).unwrap();
        let mut net = RlvReplicator { inner, broken: false };

        assert_eq!(read(Some(&net), |net| panic!("{}\0", net.driver_name())), RLV_ERROR_PANIC);
        assert_eq!(last_error(), "a bug in Relevancy: Iris\\0");
        assert_eq!(rlv_tick(Some(&mut net)), RLV_OK);

        assert_eq!(change(Some(&mut net), |_| panic!("torn")), RLV_ERROR_PANIC);
        assert_eq!(last_error(), "a bug in Relevancy: torn");
        assert_eq!(rlv_tick(Some(&mut net)), RLV_ERROR_PANIC);
        assert_eq!(rlv_last_tick(Some(&net), Some(&mut MaybeUninit::uninit())), RLV_ERROR_PANIC);
        assert!(last_error().contains("can only be freed"));
    }
}
