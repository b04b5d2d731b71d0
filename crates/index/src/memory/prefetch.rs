//! Hints that memory is about to be read.
//!
//! A tick visits a few lines of many small tables, so it is mostly waiting for memory. Prefetching
//! the lines of the next piece of work early lets those waits overlap.

const LINE: usize = 64;

/// Prefetches the cache line that a value starts in.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    prefetch_address(std::ptr::from_ref(value).cast());
}

/// Prefetches the first `lines` cache lines of a slice. The hardware prefetcher takes it from there.
#[inline(always)]
pub fn prefetch_lines<T>(values: &[T], lines: usize) {
    let start = values.as_ptr().cast::<i8>();
    for line in 0..size_of_val(values).div_ceil(LINE).min(lines) {
        prefetch_address(start.wrapping_add(line * LINE));
    }
}

#[inline(always)]
#[allow(unsafe_code, unused_unsafe)]
fn prefetch_address(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
