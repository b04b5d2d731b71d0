//! The built-in filters. They use nothing that a game's own cannot.

mod cells;
mod connection;
mod grid;

use relevancy_core::driver::{Registry, Selection};

pub(crate) use connection::{ConnectionFilter, STATUS_CALL};
pub(crate) use grid::Grid;
pub use grid::{GridMode, GridSettings};

use crate::Filter;

pub(crate) fn built_in() -> Registry<dyn Filter> {
    let mut registry = Registry::<dyn Filter>::new("filter kind");
    registry.add("Grid", |settings| Ok(Box::new(Grid::new(settings)?)));
    registry.add("Connection", |settings| {
        settings.expect_none()?;
        Ok(Box::new(ConnectionFilter::default()))
    });
    for (kind, admits) in [("Nop", true), ("FilterOut", false)] {
        registry.add(kind, move |settings| {
            settings.expect_none()?;
            Ok(Box::new(Constant(admits)))
        });
    }
    registry
}

/// Admits everything, or nothing.
struct Constant(bool);

impl Filter for Constant {
    fn filter(&self, selection: &mut Selection<'_>) {
        selection.retain(|_| self.0);
    }

    fn constant(&self) -> Option<bool> {
        Some(self.0)
    }
}
