//! Logs, traces, scenes and a simulated client.

pub mod harness;
mod placement;
pub mod play;
pub mod scene;
pub mod text;
pub mod trace;

pub use placement::Placement;
