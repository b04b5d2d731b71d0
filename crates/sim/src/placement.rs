//! What scenes and traces both report.

/// Where one object or view is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The number of the object or connection. Numbers are dense, so they can index a table.
    pub id: u32,
    /// Its position.
    pub position: [f32; 3],
}
