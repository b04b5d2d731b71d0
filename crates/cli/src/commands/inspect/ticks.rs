//! The value of `--ticks`.

use std::str::FromStr;

/// A range of ticks that includes both ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ticks {
    pub(super) first: u64,
    pub(super) last: Option<u64>,
}

impl FromStr for Ticks {
    type Err = &'static str;

    /// A lone number is the last tick, as it is for the other commands.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or(("", text));
        let [first, last] = [first, last].map(|end| match end.trim() {
            "" => Ok(None),
            end => end.parse().map(Some).map_err(|_| "write it as 100..400, 100.. or ..400"),
        });
        match (first?.unwrap_or(0), last?) {
            (_, Some(0)) => Err("ticks count from 1"),
            (first, Some(last)) if last < first => Err("it ends before it starts"),
            (first, last) => Ok(Self { first, last }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_end_may_be_left_out() {
        let parse = |text: &str| text.parse().ok().map(|Ticks { first, last }| (first, last));
        let good = [(3, Some(9)), (3, Some(3)), (3, None), (0, Some(9)), (0, Some(9))];
        assert_eq!(["3..9", "3..3", "3..", "..9", "9"].map(parse), good.map(Some));
        assert_eq!(["9..3", "0", "-1..2", "1..2..3", "3-9"].map(parse), [None; 5]);
    }
}
