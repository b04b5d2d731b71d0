//! What a game says about walls: its occluders, and how fast views and bodies can move.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The settings of occlusion that hold for every view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Occlusion {
    /// The ticks before it could be seen at which an object is revealed, for each connection that
    /// has no look-ahead of its own. Default 4. Raising it prevents pop-in, and hides less.
    #[serde(default = "default_look_ahead")]
    pub look_ahead: u32,
    /// The most that a connection's own look-ahead can be. Default 8. Raising it serves slower links,
    /// and shows more to a client that fakes lag.
    #[serde(default = "default_max_look_ahead")]
    pub max_look_ahead: u32,
    /// A view's top speed over the ground, in units a second. Required: too low a one hides wrongly.
    pub view_speed: f32,
    /// Its top speed along the up axis. Required.
    pub view_climb: f32,
    /// How far the camera can be from the view's position, as in third person. Default 0.
    #[serde(default)]
    pub view_radius: f32,
}

fn default_look_ahead() -> u32 {
    4
}

fn default_max_look_ahead() -> u32 {
    8
}

impl Occlusion {
    /// The settings for views with these top speeds, and otherwise the defaults.
    pub fn new(view_speed: f32, view_climb: f32) -> Self {
        Self {
            look_ahead: default_look_ahead(),
            max_look_ahead: default_max_look_ahead(),
            view_speed,
            view_climb,
            view_radius: 0.0,
        }
    }
}

/// The body of an object that walls can hide: an upright cylinder about its position.
///
/// No field has a default, since too low a value hides an object that can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Occluded {
    /// Its radius, with all that it holds.
    pub radius: f32,
    /// How far it reaches below the position.
    pub below: f32,
    /// How far it reaches above the position.
    pub above: f32,
    /// Its top speed over the ground, in units a second.
    pub speed: f32,
    /// Its top speed along the up axis, up or down.
    pub climb: f32,
}

impl Occluded {
    /// A body with these fields.
    pub fn new(radius: f32, below: f32, above: f32, speed: f32, climb: f32) -> Self {
        Self { radius, below, above, speed, climb }
    }
}

/// The form of an occluder. What is on the ground has the two axes that are not up, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// Walls of unbounded height, each as `[x1, y1, x2, y2]` on the ground.
    Walls(Vec<[f32; 4]>),
    /// A grid of squares on the ground, of which the blocked ones have unbounded height.
    Tiles {
        /// The low corner of the first square.
        origin: [f32; 2],
        /// The side of a square.
        size: f32,
        /// The squares in a row.
        width: u32,
        /// Row by row, each along the first axis.
        blocked: Vec<bool>,
    },
    /// A solid box along the world's axes.
    Box {
        /// Its low corner.
        min: [f32; 3],
        /// Its high corner.
        max: [f32; 3],
    },
    /// Triangles that block from both sides. They need be neither closed nor wound alike.
    Mesh {
        /// The corners. Those at the very same point count as one.
        vertices: Vec<[f32; 3]>,
        /// Three indices into those for each triangle.
        triangles: Vec<[u32; 3]>,
    },
}

/// A description of something that blocks sight.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Occluder {
    /// Its form.
    pub geometry: Geometry,
    /// Its unique name, for explanations and recordings. Without one, it is given one.
    pub name: Option<String>,
    /// The space that it is in. Default 0.
    pub space: u32,
    /// Whether views and bodies can pass through it, as through smoke. Default false.
    pub soft: bool,
}

impl Occluder {
    /// An occluder with a form.
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry, name: None, space: 0, soft: false }
    }

    /// Sets the name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the space.
    pub fn space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// Says whether it is soft.
    pub fn soft(self, soft: bool) -> Self {
        Self { soft, ..self }
    }
}

/// The area of a box with such coordinates still fits an `f32`, which building a tree needs.
const MAX_COORDINATE: f32 = 1e12;
/// With two sides to a face and four edges to a tile, every index still fits a `u32`.
const MAX_PARTS: usize = 1 << 26;

/// Accepts a geometry whose numbers are finite and fit each other.
pub fn check_geometry(geometry: &Geometry) -> Result<(), Error> {
    match geometry {
        Geometry::Walls(walls) => {
            check_count("number of walls", walls.len())?;
            check_points("wall", walls)
        }
        &Geometry::Tiles { origin, size, width, ref blocked } => {
            check_count("number of tiles", blocked.len())?;
            Error::unless(size > 0.0, "size of a tile", "above 0", size)?;
            Error::unless(width > 0, "width of the tiles", "at least 1", width)?;
            let is_whole = blocked.len().is_multiple_of(width as usize);
            Error::unless(is_whole, "number of tiles", "a multiple of the width", blocked.len())?;
            let counts = [width as usize, blocked.len() / width as usize];
            let end = [0, 1].map(|axis| origin[axis] + size * counts[axis] as f32);
            check_points("corner of the tiles", &[origin, end])
        }
        &Geometry::Box { min, max } => {
            check_points("corner of the box", &[min, max])?;
            let least = (0..3).map(|axis| max[axis] - min[axis]).fold(f32::INFINITY, f32::min);
            Error::unless(least >= 0.0, "size of a box", "at least 0 on each axis", least)
        }
        Geometry::Mesh { vertices, triangles } => {
            check_count("number of vertices", vertices.len())?;
            check_count("number of triangles", triangles.len())?;
            check_points("vertex", vertices)?;
            let is_missing = |&index: &u32| index as usize >= vertices.len();
            match triangles.as_flattened().iter().position(is_missing) {
                Some(at) => Err(Error::Refused(format!(
                    "triangle {} has the vertex {}, and there are {}, counted from 0",
                    at / 3,
                    triangles.as_flattened()[at],
                    vertices.len()
                ))),
                None => Ok(()),
            }
        }
    }
}

fn check_count(what: &'static str, count: usize) -> Result<(), Error> {
    Error::unless(count <= MAX_PARTS, what, "at most 67108864", count)
}

fn check_points<const N: usize>(noun: &str, points: &[[f32; N]]) -> Result<(), Error> {
    let is_wrong = |coordinate: &f32| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(coordinate);
    match points.as_flattened().iter().position(is_wrong) {
        Some(at) => Err(Error::Refused(format!(
            "{noun} {} has the coordinate {:e}, and an occluder's must be from -1e12 to 1e12",
            at / N,
            points.as_flattened()[at]
        ))),
        None => Ok(()),
    }
}
