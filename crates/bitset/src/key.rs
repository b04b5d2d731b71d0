//! The typed indices that sets hold.

/// An index that fits in 32 bits.
pub trait Key: Copy + Ord {
    /// The key with this number.
    fn from_u32(number: u32) -> Self;

    /// The key's number.
    fn to_u32(self) -> u32;
}

impl Key for u32 {
    #[inline]
    fn from_u32(number: u32) -> Self {
        number
    }

    #[inline]
    fn to_u32(self) -> u32 {
        self
    }
}

/// Defines an index type, so that an index into one table cannot be used on another.
#[macro_export]
macro_rules! index_type {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        $visibility struct $name(u32);

        impl $name {
            /// The index with this number.
            #[inline(always)]
            $visibility const fn new(number: usize) -> Self {
                debug_assert!(number <= u32::MAX as usize);
                Self(number as u32)
            }

            /// Its number.
            #[inline(always)]
            $visibility const fn get(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::Key for $name {
            #[inline(always)]
            fn from_u32(number: u32) -> Self {
                Self(number)
            }

            #[inline(always)]
            fn to_u32(self) -> u32 {
                self.0
            }
        }
    };
}
