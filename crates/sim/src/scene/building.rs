//! A building of two floors, with rooms, doorways, windows, pillars, crates and ramps.
//!
//! It is laid out in cells, and its mesh is the faces between the solid ones and the air, as a level
//! editor would export it. The ramps are not welded to that.

use glam::Vec3;
use relevancy::Geometry;

use super::random::Random;

const ROOMS: [usize; 2] = [6, 5];
/// Along each axis a room has one cell of wall, and then the others of air.
const CELLS_A_ROOM: usize = 8;
const WALL: f32 = 30.0;
const CELL: f32 = 110.0;
/// A floor has one layer of slab, and then the others of air.
const LAYERS_A_FLOOR: usize = 4;
const STOREY: f32 = WALL + CELL * (LAYERS_A_FLOOR - 1) as f32;
const FLOORS: usize = 2;
const SIZE: [usize; 3] =
    [ROOMS[0] * CELLS_A_ROOM + 1, ROOMS[1] * CELLS_A_ROOM + 1, FLOORS * LAYERS_A_FLOOR + 1];

const RAMP_ROOMS: [[usize; 2]; 3] = [[0, 1], [3, 4], [4, 1]];
/// The cells of its room that a ramp covers. It rises along the first axis.
const RAMP: [std::ops::Range<usize>; 2] = [2..7, 1..3];

/// A place to stand: two numbers of a cell, and a floor.
pub(super) type Spot = [usize; 3];

#[derive(Clone, Debug)]
pub(super) struct Building {
    is_solid: Vec<bool>,
    /// The low and the high corner of a door for each narrow doorway.
    doors: Vec<[Vec3; 2]>,
}

/// Where the cell or the layer with a number starts.
fn border(axis: usize, index: usize) -> f32 {
    let (period, start) = if axis == 2 { (LAYERS_A_FLOOR, -WALL) } else { (CELLS_A_ROOM, 0.0) };
    let walls = index.div_ceil(period);
    start + WALL * walls as f32 + CELL * (index - walls) as f32
}

fn corner(cell: [usize; 3]) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| border(axis, cell[axis])))
}

fn every([width, depth, height]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..width * depth * height).map(move |at| [at % width, at / width % depth, at / width / depth])
}

/// How far up its ramp a cell is, if it is on one.
fn ramp_step([x, y]: [usize; 2]) -> Option<usize> {
    let is_on_ramp = RAMP_ROOMS.contains(&[x / CELLS_A_ROOM, y / CELLS_A_ROOM])
        && RAMP[0].contains(&(x % CELLS_A_ROOM))
        && RAMP[1].contains(&(y % CELLS_A_ROOM));
    is_on_ramp.then(|| x % CELLS_A_ROOM - RAMP[0].start)
}

impl Building {
    pub(super) fn new(random: &mut Random) -> Self {
        let is_solid = every(SIZE).map(|[x, y, layer]| {
            let is_stairwell = layer == LAYERS_A_FLOOR && ramp_step([x, y]).is_some();
            x % CELLS_A_ROOM == 0
                || y % CELLS_A_ROOM == 0
                || layer % LAYERS_A_FLOOR == 0 && !is_stairwell
        });
        let mut building = Self { is_solid: is_solid.collect(), doors: Vec::new() };
        for [x, y, floor] in every([ROOMS[0], ROOMS[1], FLOORS]) {
            let origin = [x * CELLS_A_ROOM, y * CELLS_A_ROOM, floor * LAYERS_A_FLOOR];
            for axis in (0..2).filter(|&axis| origin[axis] > 0) {
                building.open_wall(origin, axis, random);
            }
            if !RAMP_ROOMS.contains(&[x, y]) {
                building.furnish(origin, random);
            }
        }
        building
    }

    fn number([x, y, layer]: [usize; 3]) -> usize {
        (layer * SIZE[1] + y) * SIZE[0] + x
    }

    fn fill(&mut self, low: [usize; 3], size: [usize; 3], is_solid: bool) {
        for offset in every(size) {
            self.is_solid[Self::number([0, 1, 2].map(|axis| low[axis] + offset[axis]))] = is_solid;
        }
    }

    /// Makes a doorway or a window in the wall of a room that lies across an axis, or takes it out.
    fn open_wall(&mut self, origin: [usize; 3], axis: usize, random: &mut Random) {
        let (width, layers) = match random.below(20) {
            0..8 => (1, 1..3),
            8..14 => (2, 1..3),
            14..17 => (2, 2..3),
            17..19 => (CELLS_A_ROOM - 1, 1..4),
            _ => return,
        };
        let (mut low, mut size) = (origin, [1, 1, layers.len()]);
        low[1 - axis] += 1 + random.below(CELLS_A_ROOM - width);
        low[2] += layers.start;
        size[1 - axis] = width;
        self.fill(low, size, false);
        if width == 1 {
            let recess = Vec3::AXES[axis] * 12.0;
            let high = [0, 1, 2].map(|axis| low[axis] + size[axis]);
            self.doors.push([corner(low) + recess, corner(high) - recess]);
        }
    }

    /// Adds pillars and crates, away from the walls so that no doorway is blocked.
    fn furnish(&mut self, origin: [usize; 3], random: &mut Random) {
        for _ in 0..random.below(4) {
            let [x, y] = [0, 1].map(|axis| origin[axis] + 2 + random.below(CELLS_A_ROOM - 3));
            self.fill([x, y, origin[2] + 1], [1, 1, 1 + random.below(3)], true);
        }
    }

    pub(super) fn doors(&self) -> &[[Vec3; 2]] {
        &self.doors
    }

    pub(super) fn mesh(&self) -> Geometry {
        let mut quads = Vec::new();
        for cell in every(SIZE).filter(|&cell| !self.is_solid[Self::number(cell)]) {
            for (axis, is_high) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
                let mut next = cell;
                next[axis] = if is_high { cell[axis] + 1 } else { cell[axis] - 1 };
                if self.is_solid[Self::number(next)] {
                    quads.push([[0, 0], [1, 0], [1, 1], [0, 1]].map(|[first, second]| {
                        let mut at = cell;
                        at[axis] += usize::from(is_high);
                        at[(axis + 1) % 3] += first;
                        at[(axis + 2) % 3] += second;
                        corner(at)
                    }));
                }
            }
        }
        for room in RAMP_ROOMS {
            let [low, high] = [[RAMP[0].start, RAMP[1].start], [RAMP[0].end, RAMP[1].end]]
                .map(|[x, y]| corner([room[0] * CELLS_A_ROOM + x, room[1] * CELLS_A_ROOM + y, 1]));
            let [foot, under, top] = [(low.x, 0.0), (high.x, 0.0), (high.x, STOREY)]
                .map(|(x, z)| [low.y, high.y].map(|y| Vec3::new(x, y, z)));
            quads.push([foot[0], top[0], top[1], foot[1]]);
            quads.push([under[0], under[1], top[1], top[0]]);
            quads.extend([0, 1].map(|side| [foot[side], under[side], top[side], top[side]]));
        }
        let halves = |first: u32| [[first, first + 1, first + 2], [first, first + 2, first + 3]];
        Geometry::Mesh {
            vertices: quads.as_flattened().iter().map(|corner| corner.to_array()).collect(),
            triangles: (0..quads.len() as u32).flat_map(|quad| halves(4 * quad)).collect(),
        }
    }

    /// Where the feet of one who stands on a spot are.
    pub(super) fn position([x, y, floor]: Spot) -> Vec3 {
        let middle = corner([x, y, 0]).midpoint(corner([x + 1, y + 1, 0]));
        let floors = ramp_step([x, y])
            .map_or(floor as f32, |step| (step as f32 + 0.5) / RAMP[0].len() as f32);
        middle.with_z(floors * STOREY)
    }

    /// A ramp counts as on the ground floor.
    fn is_free(&self, [x, y, floor]: Spot) -> bool {
        let is_air = |layer| !self.is_solid[Self::number([x, y, floor * LAYERS_A_FLOOR + layer])];
        is_air(1) && is_air(2) && (floor == 0 || ramp_step([x, y]).is_none())
    }

    /// The spots that one can walk straight to from another.
    fn neighbours(&self, from: Spot) -> impl Iterator<Item = Spot> {
        let is_level = |spot: Spot| self.is_free(spot) && ramp_step([spot[0], spot[1]]).is_none();
        let near = every([3, 3, FLOORS])
            .map(move |[x, y, floor]| [from[0] + x - 1, from[1] + y - 1, floor]);
        near.filter(move |&to| {
            if [from, to].iter().all(|&[x, y, _]| ramp_step([x, y]).is_none()) {
                let corners = [to, [from[0], to[1], to[2]], [to[0], from[1], to[2]]];
                return to[2] == from[2] && corners.into_iter().all(is_level);
            }
            let rise = Self::position(to).z - Self::position(from).z;
            to[1] == from[1] && self.is_free(to) && rise.abs() < CELL
        })
    }

    /// A shortest way from a spot to one of all that can be walked to, with its first step last.
    pub(super) fn random_way(&self, from: Spot, random: &mut Random) -> Vec<Spot> {
        let mut is_found = vec![false; SIZE[0] * SIZE[1] * FLOORS];
        is_found[Self::number(from)] = true;
        // Each spot is listed with the place in this list of the one that it was found from.
        let mut found = vec![(from, 0)];
        let mut next = 0;
        while let Some(&(spot, _)) = found.get(next) {
            for neighbour in self.neighbours(spot) {
                if !std::mem::replace(&mut is_found[Self::number(neighbour)], true) {
                    found.push((neighbour, next));
                }
            }
            next += 1;
        }
        let back = std::iter::successors(Some(random.below(found.len())), |&at| Some(found[at].1));
        back.take_while(|&at| at > 0).map(|at| found[at].0).collect()
    }
}
