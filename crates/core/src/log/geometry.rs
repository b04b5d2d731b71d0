//! An occluder as lines of a log, and back.

use relevancy_index::{Geometry, Occluder};
use serde::{Deserialize, Serialize};

use super::Op;

/// These keep a line far below the longest that can be read. A larger occluder goes on in further lines.
const MAX_ENTRIES_A_LINE: usize = 50_000;
const MAX_TILES_A_LINE: usize = 1 << 20;

const BLOCKED: char = '#';
const OPEN: char = '.';

/// The field `tiles`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileFields {
    #[serde(default)]
    origin: [f32; 2],
    size: f32,
    rows: Vec<String>,
}

/// The field `mesh`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeshFields {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

/// The fields of the op `occluder` that give its form. A line has exactly one of them.
#[derive(Default)]
pub struct GeometryFields {
    pub walls: Option<Vec<[f32; 4]>>,
    pub tiles: Option<Box<TileFields>>,
    pub r#box: Option<[f32; 6]>,
    pub mesh: Option<Box<MeshFields>>,
}

/// The ops that add an occluder with a name.
pub fn occluder_ops(occluder: &Occluder) -> impl Iterator<Item = Op> {
    let lines = line_count(&occluder.geometry);
    (0..lines).map(move |line| {
        let GeometryFields { walls, tiles, r#box, mesh } =
            GeometryFields::of(&occluder.geometry, line);
        Op::Occluder {
            name: occluder.name.as_deref().unwrap_or_default().into(),
            space: Some(occluder.space).filter(|&space| space != 0),
            soft: occluder.soft.then_some(true),
            walls,
            tiles,
            r#box,
            mesh,
            more: (line + 1 < lines).then_some(true),
        }
    })
}

fn line_count(geometry: &Geometry) -> usize {
    let count = match geometry {
        Geometry::Walls(walls) => walls.len().div_ceil(MAX_ENTRIES_A_LINE),
        Geometry::Tiles { width, blocked, .. } => blocked.len().div_ceil(tiles_a_line(*width)),
        Geometry::Mesh { vertices, triangles } => {
            vertices.len().max(triangles.len()).div_ceil(MAX_ENTRIES_A_LINE)
        }
        Geometry::Box { .. } | _ => 1,
    };
    count.max(1)
}

/// They are whole rows.
fn tiles_a_line(width: u32) -> usize {
    MAX_TILES_A_LINE.next_multiple_of(width as usize)
}

fn chunk<T>(list: &[T], size: usize, number: usize) -> &[T] {
    list.chunks(size).nth(number).unwrap_or_default()
}

impl GeometryFields {
    /// The part of a geometry that goes in one of its lines.
    fn of(geometry: &Geometry, line: usize) -> Self {
        let mut fields = Self::default();
        match *geometry {
            Geometry::Walls(ref walls) => {
                fields.walls = Some(chunk(walls, MAX_ENTRIES_A_LINE, line).to_vec());
            }
            Geometry::Tiles { origin, size, width, ref blocked } => {
                let spell =
                    |row: &[bool]| row.iter().map(|&it| if it { BLOCKED } else { OPEN }).collect();
                let rows = chunk(blocked, tiles_a_line(width), line).chunks(width as usize);
                fields.tiles =
                    Some(Box::new(TileFields { origin, size, rows: rows.map(spell).collect() }));
            }
            Geometry::Box { min: [x1, y1, z1], max: [x2, y2, z2] } => {
                fields.r#box = Some([x1, y1, z1, x2, y2, z2]);
            }
            Geometry::Mesh { ref vertices, ref triangles } => {
                fields.mesh = Some(Box::new(MeshFields {
                    vertices: chunk(vertices, MAX_ENTRIES_A_LINE, line).to_vec(),
                    triangles: chunk(triangles, MAX_ENTRIES_A_LINE, line).to_vec(),
                }));
            }
            // A log that cannot say what an occluder is must hide nothing by it.
            _ => fields.walls = Some(Vec::new()),
        }
        fields
    }

    /// The geometry of a line, after that of the lines which it continues.
    pub fn read(self, before: Option<Geometry>) -> Result<Geometry, String> {
        let own = match self {
            Self { walls: Some(walls), tiles: None, r#box: None, mesh: None } => {
                Geometry::Walls(walls)
            }
            Self { walls: None, tiles: Some(tiles), r#box: None, mesh: None } => tiles.read()?,
            Self {
                walls: None,
                tiles: None,
                r#box: Some([x1, y1, z1, x2, y2, z2]),
                mesh: None,
            } => Geometry::Box { min: [x1, y1, z1], max: [x2, y2, z2] },
            Self { walls: None, tiles: None, r#box: None, mesh: Some(mesh) } => {
                Geometry::Mesh { vertices: mesh.vertices, triangles: mesh.triangles }
            }
            _ => return Err("give exactly one of `walls`, `tiles`, `box` and `mesh`".to_owned()),
        };
        let Some(mut all) = before else { return Ok(own) };
        match (&mut all, own) {
            (Geometry::Walls(all), Geometry::Walls(own)) => all.extend(own),
            (
                Geometry::Tiles { width, blocked, .. },
                Geometry::Tiles { width: same, blocked: own, .. },
            ) if *width == same => {
                blocked.extend(own);
            }
            (
                Geometry::Mesh { vertices, triangles },
                Geometry::Mesh { vertices: more, triangles: own },
            ) => {
                vertices.extend(more);
                triangles.extend(own);
            }
            _ => {
                return Err(
                    "after `more` must come further walls, rows as wide, or mesh".to_owned()
                );
            }
        }
        Ok(all)
    }
}

impl TileFields {
    fn read(&self) -> Result<Geometry, String> {
        let width = self.rows.first().map_or(1, String::len);
        let mut blocked = Vec::new();
        for (number, row) in self.rows.iter().enumerate() {
            if let Some(other) = row.chars().find(|it| ![BLOCKED, OPEN].contains(it)) {
                return Err(format!(
                    "`tiles`: row {number} has {other:?}; write `#` for blocked and `.` for open"
                ));
            }
            if row.len() != width {
                return Err(format!(
                    "`tiles`: row {number} has {} squares, and row 0 has {width}",
                    row.len()
                ));
            }
            blocked.extend(row.chars().map(|square| square == BLOCKED));
        }
        Ok(Geometry::Tiles { origin: self.origin, size: self.size, width: width as u32, blocked })
    }
}
