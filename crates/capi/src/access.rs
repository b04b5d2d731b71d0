//! The wrappers that every call on a replicator goes through.
//!
//! C has no borrow checker, so a replicator notes when it is in use. A call from one of its own
//! callbacks, or while its senders are lent, then gets an error. That catches mistakes on one thread.
//! It is no lock: keeping other threads out is the caller's part.

use std::cell::UnsafeCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use relevancy::{Outbox, Replicator};

use crate::memory::required;
use crate::replicator::RlvReplicator;
use crate::senders::RlvSender;
use crate::status::{Failure, RLV_ERROR_BUSY, RLV_ERROR_PANIC, Result, RlvStatus, guard};

const IDLE: u8 = 0;
const IN_A_CALL: u8 = 1;
const LENT: u8 = 2;

/// It is behind a pointer, so that the `&mut RlvReplicator` of a refused call claims none of it.
pub(crate) struct Shared {
    state: AtomicU8,
    /// Set once a call has panicked half-way through a change.
    is_broken: AtomicBool,
    /// They borrow from `net` while the state is `LENT`, so they are dropped first.
    senders: UnsafeCell<Vec<RlvSender<'static>>>,
    net: UnsafeCell<Replicator>,
}

// SAFETY: The header forbids calls that overlap with a change, and `Replicator` is `Sync`.
unsafe impl Sync for Shared {}

impl Shared {
    pub(crate) fn new(net: Replicator) -> Arc<Self> {
        Arc::new(Self {
            state: AtomicU8::new(IDLE),
            is_broken: AtomicBool::new(false),
            senders: UnsafeCell::default(),
            net: UnsafeCell::new(net),
        })
    }

    #[inline]
    fn check(&self) -> Result {
        if self.state.load(Relaxed) == IDLE && !self.is_broken.load(Relaxed) {
            return Ok(());
        }
        Err(self.refusal())
    }

    #[cold]
    fn refusal(&self) -> Failure {
        if self.is_broken.load(Relaxed) {
            return broken();
        }
        let message = match self.state.load(Relaxed) {
            LENT => "its senders are lent: call rlv_return_senders() first",
            _ => "a callback cannot call the replicator that called it: read its RlvWorld instead",
        };
        Failure::new(RLV_ERROR_BUSY, message)
    }
}

fn broken() -> Failure {
    let message = "an earlier call failed half-way, so this replicator can only be freed";
    Failure::new(RLV_ERROR_PANIC, message)
}

/// Runs a change to a replicator or to a part of one. If it panics, that sets the replicator's flag.
#[inline]
pub(crate) fn change_or_break(is_broken: &AtomicBool, call: impl FnOnce() -> Result) -> Result {
    struct Breaker<'a>(&'a AtomicBool);

    impl Drop for Breaker<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }

    if is_broken.load(Relaxed) {
        return Err(broken());
    }
    let breaker = Breaker(is_broken);
    let outcome = call();
    std::mem::forget(breaker);
    outcome
}

#[inline]
pub(crate) fn read<'a>(
    net: Option<&'a RlvReplicator>,
    call: impl FnOnce(&'a Replicator) -> Result,
) -> RlvStatus {
    guard(|| {
        let shared = &required(net, "net")?.0;
        shared.check()?;
        // SAFETY: It is idle, and the header forbids a change on another thread.
        call(unsafe { &*shared.net.get() })
    })
}

#[inline]
pub(crate) fn change(
    net: Option<&mut RlvReplicator>,
    call: impl FnOnce(&mut Replicator) -> Result,
) -> RlvStatus {
    change_with_flag(net, |net, _| call(net))
}

/// As [`change`], with the flag that senders must set if they panic.
#[inline]
pub(crate) fn change_with_flag(
    net: Option<&mut RlvReplicator>,
    call: impl FnOnce(&mut Replicator, &AtomicBool) -> Result,
) -> RlvStatus {
    guard(|| {
        let shared = &*required(net, "net")?.0;
        shared.check()?;
        shared.state.store(IN_A_CALL, Relaxed);
        // SAFETY: It was idle, the state now keeps this thread out, and the header keeps the others.
        let net = unsafe { &mut *shared.net.get() };
        let outcome = change_or_break(&shared.is_broken, || call(net, &shared.is_broken));
        shared.state.store(IDLE, Relaxed);
        outcome
    })
}

/// Lends a sender for each outbox that has items, unless `accept` refuses them.
pub(crate) fn lend_senders(
    net: Option<&mut RlvReplicator>,
    accept: impl FnOnce(&mut [RlvSender<'static>]) -> Result,
) -> RlvStatus {
    guard(|| {
        // SAFETY: Only the senders keep this reference, and they are a part of what it refers to.
        let shared: &'static Shared = unsafe { &*Arc::as_ptr(&required(net, "net")?.0) };
        shared.check()?;
        // SAFETY: It is idle. Until the senders are dropped, `LENT` keeps every other call out.
        let (net, senders) = unsafe { (&mut *shared.net.get(), &mut *shared.senders.get()) };
        let is_broken = &shared.is_broken;
        let outcome = change_or_break(is_broken, || {
            let sender = |outbox: Outbox<'static>| RlvSender::new(outbox, is_broken);
            senders.extend(net.outboxes().map(sender));
            accept(senders)
        });
        match outcome {
            Ok(()) => shared.state.store(LENT, Relaxed),
            Err(_) => senders.clear(),
        }
        outcome
    })
}

pub(crate) fn return_senders(net: Option<&mut RlvReplicator>) -> RlvStatus {
    guard(|| {
        let shared = &*required(net, "net")?.0;
        if shared.state.load(Relaxed) == LENT {
            // SAFETY: The header asks that no sender is used from now on.
            unsafe { &mut *shared.senders.get() }.clear();
            shared.state.store(IDLE, Relaxed);
        }
        shared.check()
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::mem::MaybeUninit;

    use super::*;
    use crate::replicator::{rlv_last_tick, rlv_tick};
    use crate::status::{RLV_OK, rlv_last_error};

    fn last_error() -> String {
        // SAFETY: The message is valid until the next call fails.
        unsafe { CStr::from_ptr(rlv_last_error()) }.to_string_lossy().into_owned()
    }

    #[test]
    fn a_panic_becomes_a_code_and_retires_a_half_changed_replicator() {
        let mut net = RlvReplicator(Shared::new(Replicator::new(&Default::default()).unwrap()));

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
