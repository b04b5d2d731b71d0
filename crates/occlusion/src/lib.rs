//! Proves that a body cannot be seen from an eye, whatever both do within the look-ahead.
//!
//! Each of the two *ends* can get anywhere in its *reach*, an upright prism about it, but not
//! through a hard occluder. The pair is hidden if every line between the points that they can get to
//! meets an occluder. Rays could only sample those lines. So a ray here only suggests where to look,
//! or shows that there is no proof, and any doubt shows the body.
//!
//! | Part | Does |
//! |---|---|
//! | [`Level`] | Holds the occluders, and what has changed among them |
//! | `surface` | Turns one occluder into faces that know their neighbours |
//! | [`Track`] | Follows one end from tick to tick, and notices when it passes through a face |
//! | [`Sightline`] | Keeps one pair's verdict for as long as it holds |
//! | `proof` | Looks for a proof, in a bounded number of steps |
//! | `geometry` | Convex shapes, and the tolerances of their arithmetic |
//!
//! Inside, a point is three `f64` with the height last. Nothing calls the platform's maths library
//! or reads a clock, so every machine gives the same verdicts.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

mod blockers;
mod geometry;
mod level;
mod proof;
mod sightline;
mod surface;
mod track;
mod tree;

pub use level::Level;
pub use sightline::{End, Sightline};
pub use track::Track;
