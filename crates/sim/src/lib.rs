//! Logs, traces, scenes and a simulated client.

mod placement;
pub mod scene;
pub mod text;
pub mod trace;

pub use placement::Placement;
