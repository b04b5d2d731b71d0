//! What a driver keeps for each item while it waits.

/// The first bit of a credit of turns that is for the fast shared path.
pub const FAST_TURNS: u32 = 16;

/// What a driver's credit means. Delivery needs that to start a credit, and to merge two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CreditKind {
    /// A sum of priorities, as an `f32`.
    Priority {
        /// The sum that a spawn starts from.
        spawn: f32,
    },
    /// The turns that the item has had at pacing nodes, and not yet used: a bit for each node in
    /// the low half, and likewise for the fast shared path from [`FAST_TURNS`] up.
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
            Self::Turns => a | b,
        }
    }

    /// What is left of a credit once a fast shared item has gone.
    pub(crate) fn after_fast_item(self, credit: Credit) -> Credit {
        match self {
            Self::Priority { .. } => credit,
            Self::Turns => credit & ((1 << FAST_TURNS) - 1),
        }
    }
}
