//! Hands the library's traced warnings to a callback.

use std::ffi::{c_char, c_void};
use std::fmt::Debug;
use std::sync::{OnceLock, PoisonError, RwLock};

use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use crate::memory::{UserData, c_string};
use crate::status::{Failure, RLV_ERROR_REFUSED, RlvStatus, guard};

/// Takes a warning. The message is valid until it returns.
pub type RlvWarningCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, message: *const c_char)>;

static LISTENER: RwLock<(RlvWarningCallback, UserData)> =
    RwLock::new((None, UserData(std::ptr::null_mut())));

/// It enables no span, so a tick is no slower for it.
struct Warnings;

impl Subscriber for Warnings {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= Level::WARN
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::WARN)
    }

    fn event(&self, event: &Event<'_>) {
        // The lock is held during the call, so that none is under way once the callback is replaced.
        let listener = LISTENER.read().unwrap_or_else(PoisonError::into_inner);
        let (Some(warn), user) = *listener else { return };
        event.record(&mut |field: &Field, value: &dyn Debug| {
            if field.name() == "message" {
                // SAFETY: The header asks for a callback that any thread may call.
                unsafe { warn(user.get(), c_string(&format!("{value:?}")).as_ptr()) };
            }
        });
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}

/// Sets what gets the warnings of every replicator, such as that of a setting without effect. Null
/// drops them, as at the start. Any thread may call `warn`, and it may not call this library. Once
/// this returns, the earlier callback is no longer in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_warning_callback(
    warn: RlvWarningCallback,
    user: *mut c_void,
) -> RlvStatus {
    static IS_INSTALLED: OnceLock<bool> = OnceLock::new();
    guard(|| {
        if !IS_INSTALLED.get_or_init(|| tracing::subscriber::set_global_default(Warnings).is_ok()) {
            let message = "this program has a `tracing` subscriber, which gets the warnings";
            return Err(Failure::new(RLV_ERROR_REFUSED, message));
        }
        *LISTENER.write().unwrap_or_else(PoisonError::into_inner) = (warn, UserData(user));
        Ok(())
    })
}
