//! Writing a game's calls to a log.

use std::ffi::{c_char, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;

use crate::access::{change, read};
use crate::memory::{UserData, required, text, write_out};
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_IO, RlvStatus};
use crate::types::RlvBool;

/// Stores the next bytes of a log, and returns whether it could.
pub type RlvWriteCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const u8, count: usize) -> RlvBool>;

struct Writer {
    write: unsafe extern "C" fn(*mut c_void, *const u8, usize) -> RlvBool,
    user: UserData,
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: The header asks for a callback that is valid until the recording ends.
        match unsafe { (self.write)(self.user.get(), bytes.as_ptr(), bytes.len()) } {
            0 => Err(io::Error::other("its callback could not write")),
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn failure(error: io::Error) -> Failure {
    Failure::new(RLV_ERROR_IO, format!("the recording failed: {error}"))
}

/// Writes every call from now on to a new file, as a log for the `relevancy` command. Each tick
/// flushes it. If that fails, the recording stops with a warning, and the game goes on. An earlier
/// recording is ended first, even if this one cannot start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_record_file(
    net: Option<&mut RlvReplicator>,
    path: *const c_char,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid string.
        let path = unsafe { text(path, "path") }?;
        // The earlier recording may be to the same file. As in `record`, its error is dropped.
        let _ = net.stop_recording();
        let file = File::create(path);
        let file = file.map_err(|error| Failure::new(RLV_ERROR_IO, format!("{path}: {error}")))?;
        net.record(file).map_err(failure)
    })
}

/// As rlv_record_file(), to a callback. That is kept until the recording is stopped or replaced, or
/// the replicator is freed, and any call that takes a non-const replicator may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_record(
    net: Option<&mut RlvReplicator>,
    write: RlvWriteCallback,
    user: *mut c_void,
) -> RlvStatus {
    change(net, |net| {
        let writer = Writer { write: required(write, "write")?, user: UserData(user) };
        net.record(writer).map_err(failure)
    })
}

/// Ends the recording, if there is one. It gives RLV_ERROR_IO if the log is not complete, also when the
/// recording has stopped by itself.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_stop_recording(net: Option<&mut RlvReplicator>) -> RlvStatus {
    change(net, |net| net.stop_recording().map_err(failure))
}

/// Whether calls are being recorded.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_is_recording(
    net: Option<&RlvReplicator>,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    read(net, |net| write_out(out, || Ok(net.is_recording().into())))
}
