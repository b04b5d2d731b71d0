//! Reading and writing a caller's strings and arrays.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;

use crate::status::{
    Failure, RLV_ERROR_BUFFER_TOO_SMALL, RLV_ERROR_INVALID_ARGUMENT, RLV_ERROR_NULL,
    RLV_ERROR_UTF8, Result,
};

pub(crate) fn null(name: &str) -> Failure {
    Failure::new(RLV_ERROR_NULL, format!("`{name}` is null"))
}

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// Stores what `make` returns, and calls it only if there is somewhere to store that.
pub(crate) fn write_out<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Result<T>,
) -> Result {
    required(out, "out")?.write(make()?);
    Ok(())
}

/// # Safety
/// `pointer` is null, or a string that ends with a zero byte and lives for `'a`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: It is not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|error| Failure::new(RLV_ERROR_UTF8, format!("`{name}` is not UTF-8: {error}")))
}

/// # Safety
/// As for [`text`].
pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    // SAFETY: The caller vouches for it.
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()
}

/// # Safety
/// As for [`array`], and each of its values as for [`text`].
pub(crate) unsafe fn texts<'a>(
    start: *const *const c_char,
    count: usize,
    name: &str,
) -> Result<Vec<&'a str>> {
    // SAFETY: The caller vouches for them.
    unsafe { array(start, count, name)?.iter().map(|&pointer| text(pointer, name)).collect() }
}

/// A zero byte would end it early, so it is spelt out.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// The pointer that a game wants passed to its callback.
#[derive(Clone, Copy)]
pub(crate) struct UserData(pub(crate) *mut c_void);

// SAFETY: The library only hands it back, and the header says on which threads.
unsafe impl Send for UserData {}
// SAFETY: As above.
unsafe impl Sync for UserData {}

impl UserData {
    /// A closure that named the field would capture the bare pointer, which is not `Sync`.
    pub(crate) fn get(self) -> *mut c_void {
        self.0
    }
}

/// Refuses an array that is null and not empty, or longer than memory, as a negative count is.
pub(crate) fn check_array<T>(start: *const T, count: usize, stride: usize, name: &str) -> Result {
    if start.is_null() && count > 0 {
        return Err(null(name));
    }
    if count.checked_mul(stride).is_none_or(|bytes| isize::try_from(bytes).is_err()) {
        let message = format!("`{name}` cannot hold {count} entries of {stride} bytes");
        return Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, message));
    }
    Ok(())
}

/// # Safety
/// `start` is null, or `count` values that live for `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    check_array(start, count, size_of::<T>(), name)?;
    // SAFETY: It is not null unless it is empty, and the caller vouches for the rest.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } })
}

/// A caller's array to fill, and where to write the length of the whole list.
pub(crate) struct List<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T> List<'a, T> {
    /// # Safety
    /// `out` is null, or room for `capacity` values that nothing else uses during `'a`.
    pub(crate) unsafe fn new(
        out: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        check_array(out, capacity, size_of::<T>(), "out")?;
        let room = match capacity {
            0 => &mut [],
            // SAFETY: It is not null, and the caller vouches for the rest.
            _ => unsafe { std::slice::from_raw_parts_mut(out.cast(), capacity) },
        };
        Ok(Self { room, count: required(count, "count")? })
    }

    pub(crate) fn fill(self, values: impl IntoIterator<Item = T>) -> Result {
        let mut count = 0;
        for value in values {
            if let Some(slot) = self.room.get_mut(count) {
                slot.write(value);
            }
            count += 1;
        }
        self.finish(count)
    }

    fn finish(self, count: usize) -> Result {
        report_count(self.count, count, self.room.len())
    }
}

pub(crate) fn report_count(out: &mut MaybeUninit<usize>, count: usize, capacity: usize) -> Result {
    out.write(count);
    if count > capacity {
        let message = format!("`out` has room for {capacity}, and needs room for {count}");
        return Err(Failure::new(RLV_ERROR_BUFFER_TOO_SMALL, message));
    }
    Ok(())
}

impl List<'_, c_char> {
    /// Leaves a valid string, even one that had to be cut short.
    pub(crate) fn fill_text(self, text: &str) -> Result {
        let kept = &text[..text.floor_char_boundary(self.room.len().saturating_sub(1))];
        for (slot, byte) in self.room.iter_mut().zip(kept.bytes().chain([0])) {
            slot.write(byte as c_char);
        }
        self.finish(text.len() + 1)
    }

    /// Each ends with a zero byte.
    pub(crate) fn fill_texts(self, texts: &[impl AsRef<str>]) -> Result {
        let bytes = texts.iter().flat_map(|text| text.as_ref().bytes().chain([0]));
        self.fill(bytes.map(|byte| byte as c_char))
    }
}
