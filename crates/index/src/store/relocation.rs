//! What must happen when an object changes page.
//!
//! Everything that is kept by lane has to follow the object, in the store and in each connection.
//! Two habits turn a forgotten field into a compile error:
//!
//! - Masks are declared with [`lane_masks!`](crate::lane_masks), which moves every one of them.
//! - Any other struct with data by lane destructures itself, without `..`, where it follows.

use relevancy_bitset::transfer;

use crate::Slot;

/// One object's change of page on this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// The slot that it has vacated.
    pub from: Slot,
    /// Its slot now, which is in another page.
    pub to: Slot,
}

impl Relocation {
    /// Moves the object's bit from a mask of its old page to the same mask of its new one.
    #[inline]
    pub fn move_bit(self, old: &mut u32, new: &mut u32) {
        transfer(old, self.from.bit(), new, self.to.bit());
    }
}

/// Defines a struct of masks with one bit for each lane of a page.
///
/// The fields are private, and each gets a getter of the same name. `relocate` moves an object's bit
/// in all of them, so a new mask follows its object without more work.
#[macro_export]
macro_rules! lane_masks {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($(#[$doc:meta])* $mask:ident,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[$doc])* $mask: u32,)*
        }

        #[allow(dead_code, reason = "some masks are read only by their own module")]
        impl $name {
            const EMPTY: Self = Self { $($mask: 0,)* };

            $(
                $(#[$doc])*
                #[inline(always)]
                $visibility fn $mask(&self) -> u32 {
                    self.$mask
                }
            )*

            /// The lanes that are in any of the masks.
            $visibility fn any(&self) -> u32 {
                0 $(| self.$mask)*
            }

            /// Moves an object's bits from these masks to those of its new page.
            #[inline]
            $visibility fn relocate(&mut self, new: &mut Self, relocation: $crate::Relocation) {
                $(relocation.move_bit(&mut self.$mask, &mut new.$mask);)*
            }
        }
    };
}
