//! The positions that scenes, traces and logs share.

use relevancy::UpAxis;

/// The position at height 0 of a point on the ground.
pub(crate) fn on_ground([a, b]: [f32; 2], up_axis: UpAxis) -> Result<[f32; 3], String> {
    match up_axis {
        UpAxis::Z => Ok([a, b, 0.0]),
        UpAxis::Y => Ok([a, 0.0, b]),
        unknown => Err(format!("with the up axis {unknown:?}, a position needs three coordinates")),
    }
}

/// Where one object or view is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The number of the object or connection. Numbers are dense, so they can index a table.
    pub id: u32,
    /// Its position.
    pub position: [f32; 3],
}
