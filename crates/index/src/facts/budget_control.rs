use serde::{Deserialize, Serialize};

use crate::Error;

/// The bounds within which a connection's budget follows its link, in bytes a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BudgetControl {
    /// The least budget, however bad the link. It is at least 1. Required.
    pub min: u32,
    /// The budget that a connection starts with, and has on a good link. Required.
    pub max: u32,
}

impl BudgetControl {
    /// A budget from `min` to `max`.
    pub fn new(min: u32, max: u32) -> Self {
        Self { min, max }
    }
}

/// Accepts bounds that let something be sent, since only acks can raise a budget again.
pub fn check_budget_control(BudgetControl { min, max }: BudgetControl) -> Result<(), Error> {
    Error::unless(min >= 1, "budget's `min`", "at least 1", min)?;
    Error::unless(max >= min, "budget's `max`", "at least its `min`", max)
}
