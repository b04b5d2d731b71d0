//! Holds today's code to what the last release showed its users. The copies are in `frozen`.

/// The configs in the released manual, in their order.
pub fn configs_in_manual() -> impl Iterator<Item = &'static str> {
    include_str!("../frozen/manual.md").split("```").filter_map(|part| part.strip_prefix("ron"))
}

/// Runs the examples in the released manual.
#[cfg(doctest)]
#[doc = include_str!("../frozen/manual.md")]
struct Manual;
