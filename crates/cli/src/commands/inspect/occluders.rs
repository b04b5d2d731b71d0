//! The occluders as the map draws them: the lines that their upright faces stand on.

use glam::{Vec2, Vec3};
use relevancy::{Geometry, OccluderId, OccluderRef, World};
use relevancy_index::OrderedSet;
use serde::Serialize;

use super::series::Series;

/// A page draws every line on every frame.
const MAX_LINES: usize = 100_000;

/// As `inspector/src/occluders.js` reads them.
const ABSENT: u32 = 0;
const ENABLED: u32 = 1;
const DISABLED: u32 = 2;

/// Its two ends on the ground, and then the heights between which it blocks.
type Line = [f32; 6];

#[derive(Serialize)]
struct Outline {
    space: u32,
    soft: bool,
    lines: Vec<Line>,
}

#[derive(Serialize)]
pub(super) struct Occluders {
    outlines: Vec<Outline>,
    /// By outline.
    states: Series<1>,
    #[serde(skip)]
    ids: OrderedSet<OccluderId>,
    #[serde(skip)]
    lines: usize,
}

impl Occluders {
    pub(super) fn new() -> Self {
        let states = Series::new([ABSENT]);
        Self { outlines: Vec::new(), states, ids: OrderedSet::default(), lines: 0 }
    }

    pub(super) fn record(&mut self, world: &World, frame: u32) {
        for occluder in world.occluders().filter(|it| self.ids.insert(it.id())) {
            let mut lines = lines_of(occluder, world);
            let room = MAX_LINES.saturating_sub(self.lines);
            self.lines += lines.len();
            lines.truncate(room);
            self.outlines.push(Outline {
                space: occluder.space(),
                soft: occluder.is_soft(),
                lines,
            });
        }
        for (number, &id) in self.ids.iter().enumerate() {
            let state = |it: OccluderRef<'_>| if it.is_enabled() { ENABLED } else { DISABLED };
            self.states.set(number, frame, [world.occluder(id).map_or(ABSENT, state)]);
        }
    }

    /// The number of an occluder's outline.
    pub(super) fn number(&self, id: OccluderId) -> Option<usize> {
        self.ids.get_index_of(&id)
    }

    /// What was left out, if anything was.
    pub(super) fn omission(&self) -> Option<String> {
        let left_out = self.lines.checked_sub(MAX_LINES).filter(|&it| it > 0)?;
        Some(format!("{left_out} of the {} lines of the occluders", self.lines))
    }

    /// The numbers that the page has to hold for them.
    pub(super) fn size(&self) -> usize {
        self.lines.min(MAX_LINES) * 6 + self.states.size()
    }
}

fn lines_of(occluder: OccluderRef<'_>, world: &World) -> Vec<Line> {
    let [first, second] = world.ground([0.0, 1.0, 2.0]).map(|axis| axis as usize);
    let up_last =
        |point: [f32; 3]| Vec3::new(point[first], point[second], point[3 - first - second]);
    let unbounded = |[x1, y1, x2, y2]: [f32; 4]| [x1, y1, x2, y2, f32::MIN, f32::MAX];
    match *occluder.geometry() {
        Geometry::Walls(ref walls) => walls.iter().copied().map(unbounded).collect(),
        Geometry::Tiles { origin, size, width, ref blocked } => {
            tile_borders(origin, size, width as usize, blocked).into_iter().map(unbounded).collect()
        }
        Geometry::Box { min, max } => {
            let [min, max] = [min, max].map(up_last);
            let corners = [[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]];
            let side = |[x1, y1]: [f32; 2], [x2, y2]: [f32; 2]| [x1, y1, x2, y2, min.z, max.z];
            (0..4).map(|at| side(corners[at], corners[(at + 1) % 4])).collect()
        }
        Geometry::Mesh { ref vertices, ref triangles } => {
            let corners = triangles.iter().map(|it| it.map(|at| up_last(vertices[at as usize])));
            stacked(corners.filter_map(line_under).collect())
        }
        _ => Vec::new(),
    }
}

/// The sides of the blocked squares that do not face another.
fn tile_borders(origin: [f32; 2], size: f32, width: usize, blocked: &[bool]) -> Vec<[f32; 4]> {
    let mut borders = Vec::new();
    for at in (0..blocked.len()).filter(|&at| blocked[at]) {
        let low = Vec2::from(origin) + Vec2::new((at % width) as f32, (at / width) as f32) * size;
        let high = low + size;
        let sides = [
            (at.checked_sub(1).filter(|_| at % width > 0), [low.x, low.y, low.x, high.y]),
            (Some(at + 1).filter(|next| next % width > 0), [high.x, low.y, high.x, high.y]),
            (at.checked_sub(width), [low.x, low.y, high.x, low.y]),
            (Some(at + width), [low.x, high.y, high.x, high.y]),
        ];
        let is_open = |beyond: Option<usize>| beyond.and_then(|it| blocked.get(it)) != Some(&true);
        borders.extend(sides.into_iter().filter(|side| is_open(side.0)).map(|side| side.1));
    }
    borders
}

/// The longest side of a triangle as seen from above, if it is steeper than 60 degrees.
fn line_under([a, b, c]: [Vec3; 3]) -> Option<Line> {
    let normal = (b - a).cross(c - a).try_normalize()?;
    if normal.z.abs() >= 0.5 {
        return None;
    }
    let sides = [[a, b], [b, c], [c, a]].map(|ends| ends.map(Vec3::truncate));
    let length = |[from, to]: &[Vec2; 2]| from.distance_squared(*to);
    let [from, to] = sides.into_iter().max_by(|a, b| length(a).total_cmp(&length(b)))?;
    let [from, to] = if from.to_array() < to.to_array() { [from, to] } else { [to, from] };
    Some([from.x, from.y, to.x, to.y, a.min(b).min(c).z, a.max(b).max(c).z])
}

/// Joins the lines of faces that stand on top of each other.
fn stacked(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    lines.dedup_by(|upper, lower| {
        let is_on_top = upper[..4] == lower[..4] && upper[4] <= lower[5];
        if is_on_top {
            lower[5] = lower[5].max(upper[5]);
        }
        is_on_top
    });
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_outside_of_tiles_is_drawn() {
        // The end of one row and the start of the next are no neighbours.
        let borders = tile_borders([0.0; 2], 1.0, 3, &[false, true, true, true, false, false]);
        assert_eq!(borders.len(), 6 + 4);
        assert!(!borders.contains(&[2.0, 0.0, 2.0, 1.0]));
    }

    #[test]
    fn a_wall_of_triangles_is_one_line_and_a_floor_is_none() {
        let point = |x: f32, z: f32| Vec3::new(x, 0.0, z);
        let panel = |z: f32| {
            let [a, b, c, d] =
                [point(0.0, z), point(5.0, z), point(5.0, z + 1.0), point(0.0, z + 1.0)];
            [[a, b, c], [a, c, d]]
        };
        let triangles = [panel(1.0), panel(0.0), panel(7.0), [[Vec3::ZERO, Vec3::X, Vec3::Y]; 2]];
        let lines = stacked(triangles.concat().into_iter().filter_map(line_under).collect());
        assert_eq!(lines, [[0.0, 0.0, 5.0, 0.0, 0.0, 2.0], [0.0, 0.0, 5.0, 0.0, 7.0, 8.0]]);
    }
}
