//! Reading and writing a caller's structs, which may be of an older or a newer version.

use std::mem::MaybeUninit;

use crate::memory::{array, check_array, report_count, required};
use crate::status::{Failure, RLV_ERROR_INVALID_ARGUMENT, Result};

/// No struct will grow past this, so a larger `size` is uninitialized memory.
const MAX_STRUCT_SIZE: usize = 1024;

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
    const { assert!(T::FIRST_SIZE <= size_of::<T>()) };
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
#[inline]
pub(crate) unsafe fn write_struct<T: Growable>(pointer: *mut T, size: usize, value: &T) {
    const SIZE_FIELD: usize = size_of::<u32>();
    debug_assert!(size >= T::FIRST_SIZE, "`size_of_struct` refuses anything shorter");
    let known = size.min(size_of::<T>());
    let to = pointer.cast::<u8>();
    let from = std::ptr::from_ref(value).cast::<u8>();
    // SAFETY: Both writes stay within `size` bytes, and the read within `value`.
    unsafe {
        // This is the usual case, and a copy of a constant length needs no call.
        if size == size_of::<T>() {
            return to.add(SIZE_FIELD).copy_from(from.add(SIZE_FIELD), size_of::<T>() - SIZE_FIELD);
        }
        to.add(SIZE_FIELD).copy_from(from.add(SIZE_FIELD), known - SIZE_FIELD);
        to.add(known).write_bytes(0, size - known);
    }
}

/// Writes the struct that a call gives.
///
/// # Safety
/// As for [`size_of_struct`], and the struct is writable.
pub(crate) unsafe fn write_struct_out<T: Growable>(out: *mut T, value: &T) -> Result {
    // SAFETY: The caller vouches for it.
    unsafe { write_struct(out, size_of_struct(out, "out")?, value) };
    Ok(())
}

/// A caller's array of structs to fill. The `size` of the first is that of them all.
pub(crate) struct StructList<'a, T> {
    start: *mut T,
    size: usize,
    capacity: usize,
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T: Growable> StructList<'a, T> {
    /// # Safety
    /// `out` is null, or room for `capacity` structs that nothing else uses during `'a`.
    pub(crate) unsafe fn new(
        out: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        // SAFETY: The caller vouches for the first struct.
        let size = if capacity == 0 { 0 } else { unsafe { size_of_struct(out, "out") }? };
        check_array(out, capacity, size, "out")?;
        Ok(Self { start: out, size, capacity, count: required(count, "count")? })
    }

    #[inline]
    pub(crate) fn fill(self, values: impl Iterator<Item = T>) -> Result {
        let mut count = 0;
        for value in values {
            if count < self.capacity {
                // SAFETY: It is within the array, whose structs have that size.
                unsafe {
                    let slot = self.start.byte_add(count * self.size);
                    slot.cast::<u32>().write_unaligned(self.size as u32);
                    write_struct(slot, self.size, &value);
                }
            }
            count += 1;
        }
        report_count(self.count, count, self.capacity)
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
