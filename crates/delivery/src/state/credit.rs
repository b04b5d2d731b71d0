//! What a driver keeps for each item while it waits.

/// What a driver's credit means. Delivery needs that to start a credit, and to merge two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CreditKind {
    /// A sum of priorities, as an `f32`.
    Priority {
        /// The sum that a spawn starts from.
        spawn: f32,
    },
    /// One bit for each pacing node at which the item has had its turn.
    Turns,
}

impl Default for CreditKind {
    fn default() -> Self {
        Self::Priority { spawn: 0.0 }
    }
}

/// The bits of one item's credit. 0 is no credit of either kind.
pub(crate) type Credit = u32;

impl CreditKind {
    #[inline]
    pub(crate) fn of_new_spawn(self) -> Credit {
        match self {
            Self::Priority { spawn } => spawn.to_bits(),
            Self::Turns => 0,
        }
    }

    /// The credit of an item that stands for both a lost one and a later change.
    pub(crate) fn merge(self, a: Credit, b: Credit) -> Credit {
        match self {
            Self::Priority { .. } => f32::from_bits(a).max(f32::from_bits(b)).to_bits(),
            Self::Turns => a.max(b),
        }
    }
}
