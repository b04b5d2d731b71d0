//! How failures and panics become codes.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use relevancy::{ConfigError, Error};

use crate::memory::c_string;

/// RLV_OK, or an RLV_ERROR code. Later versions may add codes.
pub type RlvStatus = i32;

/// The call succeeded.
pub const RLV_OK: RlvStatus = 0;
/// A pointer that the call needs is null.
pub const RLV_ERROR_NULL: RlvStatus = 1;
/// A string is not UTF-8.
pub const RLV_ERROR_UTF8: RlvStatus = 2;
/// A number, constant, flag or struct size is not one that the call takes.
pub const RLV_ERROR_INVALID_ARGUMENT: RlvStatus = 3;
/// An array is too short. The call has set `count` to the length needed.
pub const RLV_ERROR_BUFFER_TOO_SMALL: RlvStatus = 4;
/// A config cannot be read, or is wrong.
pub const RLV_ERROR_CONFIG: RlvStatus = 5;
/// The object was destroyed, or belongs to another replicator.
pub const RLV_ERROR_STALE_OBJECT: RlvStatus = 6;
/// The connection was disconnected, or belongs to another replicator.
pub const RLV_ERROR_STALE_CONNECTION: RlvStatus = 7;
/// The group was destroyed, or belongs to another replicator.
pub const RLV_ERROR_STALE_GROUP: RlvStatus = 8;
/// Nothing has this name, index or slot.
pub const RLV_ERROR_NOT_FOUND: RlvStatus = 9;
/// A group or an occluder has this name already.
pub const RLV_ERROR_DUPLICATE: RlvStatus = 10;
/// The link would close a cycle of dependencies and attachments.
pub const RLV_ERROR_CYCLE: RlvStatus = 11;
/// One of the config's `limits` was reached.
pub const RLV_ERROR_LIMIT: RlvStatus = 12;
/// The call does not apply to this object or connection, as a position does not to a subobject.
pub const RLV_ERROR_REFUSED: RlvStatus = 13;
/// A bug in the library. If the call was changing a replicator, that can now only be freed.
pub const RLV_ERROR_PANIC: RlvStatus = 14;
/// The occluder was destroyed, or belongs to another replicator.
pub const RLV_ERROR_STALE_OCCLUDER: RlvStatus = 15;
/// A recording could not be written.
pub const RLV_ERROR_IO: RlvStatus = 16;
/// The replicator or the sender is in a call that has called back, or its senders are lent.
pub const RLV_ERROR_BUSY: RlvStatus = 17;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of this thread's last failed call, or "". It is valid until the next one fails.
/// Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_last_error() -> *const c_char {
    // The slot is gone if a C++ destructor calls this while the thread ends.
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

pub(crate) struct Failure {
    pub(crate) status: RlvStatus,
    pub(crate) message: String,
}

impl Failure {
    pub(crate) fn new(status: RlvStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn unknown_constant(family: &str, value: u32) -> Self {
        Self::new(RLV_ERROR_INVALID_ARGUMENT, format!("{value} is not an {family} constant"))
    }

    pub(crate) fn no_such_part(kind: &str, noun: &str, name: &str) -> Self {
        Self::new(RLV_ERROR_NOT_FOUND, format!("the driver has no {kind} {noun} named {name:?}"))
    }

    fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let text = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Self::new(RLV_ERROR_PANIC, format!("a bug in Relevancy: {text}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::StaleObject(_) => RLV_ERROR_STALE_OBJECT,
            Error::StaleConnection(_) => RLV_ERROR_STALE_CONNECTION,
            Error::StaleGroup(_) => RLV_ERROR_STALE_GROUP,
            Error::StaleOccluder(_) => RLV_ERROR_STALE_OCCLUDER,
            Error::UnknownName { .. } | Error::ForeignClass => RLV_ERROR_NOT_FOUND,
            Error::NotFinite(_) | Error::ZeroCullDistance | Error::OutOfRange { .. } => {
                RLV_ERROR_INVALID_ARGUMENT
            }
            Error::DuplicateGroup(_) | Error::DuplicateOccluder(_) => RLV_ERROR_DUPLICATE,
            Error::Cycle => RLV_ERROR_CYCLE,
            Error::Limit { .. } => RLV_ERROR_LIMIT,
            Error::Subobject(_)
            | Error::ChildConnection(_)
            | Error::ParentNotPreplaced
            | Error::RefusesDormancy(_)
            | Error::Refused(_) => RLV_ERROR_REFUSED,
            // An error without a code of its own is still a failure, and keeps its message.
            _ => RLV_ERROR_REFUSED,
        };
        Self::new(status, error)
    }
}

impl From<ConfigError> for Failure {
    fn from(error: ConfigError) -> Self {
        Self::new(RLV_ERROR_CONFIG, error)
    }
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn guard(call: impl FnOnce() -> Result) -> RlvStatus {
    let failure = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return RLV_OK,
        Ok(Err(failure)) => failure,
        Err(payload) => Failure::from_panic(&*payload),
    };
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&failure.message)));
    failure.status
}
