//! Counts heap use on all threads.
//!
//! Linking this crate installs the counting allocator. It counts only while a [`Meter`] exists,
//! because shared counters would slow whoever allocates most. So measure time and heap in
//! separate passes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};

static METERS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicIsize = AtomicIsize::new(0);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

/// Measures what the whole process does to the heap from its start on. Meters may overlap.
#[derive(Debug)]
pub struct Meter {
    bytes: isize,
    allocations: usize,
}

impl Meter {
    /// Starts counting from zero.
    pub fn start() -> Self {
        METERS.fetch_add(1, Relaxed);
        Self { bytes: BYTES.load(Relaxed), allocations: ALLOCATIONS.load(Relaxed) }
    }

    /// Bytes allocated less bytes freed. To weigh a value, meter dropping it and negate this.
    pub fn live_bytes(&self) -> isize {
        BYTES.load(Relaxed).wrapping_sub(self.bytes)
    }

    /// How many blocks were allocated or resized.
    pub fn allocations(&self) -> usize {
        ALLOCATIONS.load(Relaxed).wrapping_sub(self.allocations)
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        METERS.fetch_sub(1, Relaxed);
    }
}

#[inline]
fn record(allocated: usize, freed: usize) {
    if METERS.load(Relaxed) > 0 {
        BYTES.fetch_add(allocated as isize - freed as isize, Relaxed);
        ALLOCATIONS.fetch_add(usize::from(allocated > 0), Relaxed);
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes unchanged to the system allocator, and counting never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size(), 0);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(layout.size(), 0);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(0, layout.size());
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(size, layout.size());
        // SAFETY: the block came from `System`, and the caller vouches for the new size.
        unsafe { System.realloc(block, layout, size) }
    }
}
