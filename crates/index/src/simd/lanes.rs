//! Arithmetic on the 32 lanes of a page.

pub use super::instructions::InstructionSet;
pub use super::kernel::{Across, Kernel, run};

/// The number of objects in a page.
pub const LANES: usize = 32;

/// One number for each lane of a page.
pub type Lanes = [f32; LANES];

/// Each lane's bit. Testing a mask against a table vectorizes where a variable shift does not.
pub const BIT: [u32; LANES] = {
    let mut bits = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// The one definition of distance. Rust never fuses it, so every path agrees to the bit.
#[inline(always)]
pub fn distance_squared(a: [f32; 3], b: [f32; 3]) -> f32 {
    let (dx, dy, dz) = (a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    (dx * dx + dy * dy) + dz * dz
}

/// The mask of the lanes that pass a test.
#[inline(always)]
pub fn mask_of(test: impl Fn(usize) -> bool) -> u32 {
    let mut mask = 0;
    for (lane, bit) in BIT.iter().enumerate() {
        mask |= if test(lane) { *bit } else { 0 };
    }
    mask
}

/// The greater number, or `b` if either is NaN. Unlike `f32::max`, it is one instruction.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The lesser number, or `b` if either is NaN.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
