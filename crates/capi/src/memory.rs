//! Reading and writing a caller's strings, arrays and structs.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{
    Failure, RLV_ERROR_BUFFER_TOO_SMALL, RLV_ERROR_INVALID_ARGUMENT, RLV_ERROR_NULL,
    RLV_ERROR_UTF8, Result,
};

/// No struct will grow past this, so a larger `size` is uninitialized memory.
const MAX_STRUCT_SIZE: usize = 1024;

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
        let capacity = self.room.len();
        self.count.write(count);
        if count > capacity {
            let message = format!("`out` has room for {capacity}, and needs room for {count}");
            return Err(Failure::new(RLV_ERROR_BUFFER_TOO_SMALL, message));
        }
        Ok(())
    }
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
}

/// A struct that may gain fields, so that the caller's version can be shorter or longer than ours.
///
/// # Safety
/// It starts with its size as a `u32`, has no padding, and is valid whatever its bytes are.
pub(crate) unsafe trait Growable: Default {
    /// Its size in the first release that had it.
    const FIRST_SIZE: usize;
}

/// # Safety
/// `pointer` is null, or a struct that is as long as its first field says.
pub(crate) unsafe fn size_of_struct<T: Growable>(pointer: *const T, name: &str) -> Result<usize> {
    // SAFETY: The caller vouches for the struct, which starts with a `u32`.
    let size = *required(unsafe { pointer.cast::<u32>().as_ref() }, name)? as usize;
    if !(T::FIRST_SIZE..=MAX_STRUCT_SIZE).contains(&size) {
        let message = format!("`{name}->size` is {size}: set it to the struct's sizeof");
        return Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, message));
    }
    Ok(size)
}

/// Reads fields that the caller lacks as 0, and refuses those that we lack unless they are 0.
///
/// # Safety
/// As for [`size_of_struct`].
pub(crate) unsafe fn read_struct<T: Growable>(pointer: *const T, name: &str) -> Result<T> {
    // SAFETY: The caller vouches for that many bytes.
    let bytes = unsafe { array(pointer.cast::<u8>(), size_of_struct(pointer, name)?, name) }?;
    let (known, unknown) = bytes.split_at(bytes.len().min(size_of::<T>()));
    if unknown.iter().any(|&byte| byte != 0) {
        let message = format!("`{name}` sets a field that needs a newer version of this library");
        return Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, message));
    }
    let mut value = T::default();
    // SAFETY: `known` is no longer than `value`, for which any bytes are valid.
    unsafe { (&raw mut value).cast::<u8>().copy_from(known.as_ptr(), known.len()) };
    Ok(value)
}

/// Writes the fields that the caller has, except `size`. Those that we lack become 0.
///
/// # Safety
/// `size` is what [`size_of_struct`] gave for `pointer`, which is writable.
pub(crate) unsafe fn write_struct<T: Growable>(pointer: *mut T, size: usize, value: &T) {
    const SIZE_FIELD: usize = size_of::<u32>();
    debug_assert!(size >= T::FIRST_SIZE, "`size_of_struct` refuses anything shorter");
    let known = size.min(size_of::<T>());
    let to = pointer.cast::<u8>();
    let from = std::ptr::from_ref(value).cast::<u8>();
    // SAFETY: Both writes stay within `size` bytes, and the read within `value`.
    unsafe {
        to.add(SIZE_FIELD).copy_from(from.add(SIZE_FIELD), known - SIZE_FIELD);
        to.add(known).write_bytes(0, size - known);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct that has gained its last field since it was released.
    #[derive(Debug, Default, PartialEq)]
    #[repr(C)]
    struct Grown([u32; 3]);

    // SAFETY: It is three integers.
    unsafe impl Growable for Grown {
        const FIRST_SIZE: usize = 8;
    }

    #[test]
    fn an_older_caller_is_neither_read_nor_written_past_its_size() {
        let mut memory = [8u32, 1, 77];
        let pointer = memory.as_mut_ptr().cast::<Grown>();
        // SAFETY: `memory` is longer than the 8 bytes that it claims.
        unsafe {
            assert_eq!(read_struct(pointer, "it").ok(), Some(Grown([8, 1, 0])));
            write_struct(pointer, 8, &Grown([12, 2, 3]));
        }
        assert_eq!(memory, [8, 2, 77]);
    }
}
