//! The spans within one connection's turn, where even a disabled one would show in a small world.

use tracing::span::EnteredSpan;
use tracing::{Level, Span, level_filters::LevelFilter};

/// Enters a span of the level `TRACE`, if a subscriber may want one.
///
/// It is boxed so that dropping none is one test, and no call.
#[inline(always)]
pub fn enter_if_traced(span: impl FnOnce() -> Span) -> Option<Box<EnteredSpan>> {
    if Level::TRACE <= LevelFilter::current() { Some(enter(span)) } else { None }
}

#[cold]
#[inline(never)]
fn enter(span: impl FnOnce() -> Span) -> Box<EnteredSpan> {
    Box::new(span().entered())
}
