//! Which differences from the release can break a program.
//!
//! A line is `item: fact`, and is one of two kinds.
//!
//! - Most are promises, which may come and must not go. That a type is closed is one too, as in
//!   `Acks: is built as Self { earlier, latest }`, so whatever adds to it makes that line go.
//! - `item: requires ..` is a demand on the user. It may go, and must not come to a released item.

use std::collections::BTreeSet;
use std::fmt::Display;

const DEMAND: &str = ": requires ";

/// A fact that is a demand.
pub(super) fn requires(what: impl Display) -> String {
    format!("requires {what}")
}

pub(super) fn breaks(released: &BTreeSet<String>, actual: &BTreeSet<String>) -> Vec<String> {
    let gone = released.difference(actual).filter(|line| !line.contains(DEMAND));

    let is_released = |item: &str| {
        let prefix = format!("{item}: ");
        released.iter().any(|line| line.starts_with(&prefix))
    };
    let demanded = actual
        .difference(released)
        .filter(|line| line.split_once(DEMAND).is_some_and(|(item, _)| is_released(item)));

    let gone = gone.map(|line| format!("no longer true: {line}"));
    gone.chain(demanded.map(|line| format!("newly demanded: {line}"))).collect()
}

#[cfg(test)]
mod tests;
