//! One eye and one body in a level.

use relevancy_index::{Geometry, Occluder, OccluderId};
use relevancy_occlusion::{End, Level, Sightline, Track};

use crate::rays::Actor;

/// The size of an end, and the most that it moves in a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Build {
    pub(crate) radius: f32,
    pub(crate) heights: [f32; 2],
    pub(crate) top_step: [f64; 2],
}

pub(crate) const EYE: Build = Build { radius: 0.0, heights: [0.0; 2], top_step: [20.0, 10.0] };
pub(crate) const PAWN: Build = Build { radius: 40.0, heights: [0.0, 180.0], ..EYE };

pub(crate) struct Stage {
    pub(crate) level: Level,
    pub(crate) ids: Vec<OccluderId>,
    pub(crate) builds: [Build; 2],
    pub(crate) look_ahead: u32,
    /// That of both ends.
    pub(crate) space: u32,
    tracks: Option<[Track; 2]>,
    sightline: Sightline,
}

impl Stage {
    pub(crate) fn new(occluders: impl IntoIterator<Item = Occluder>) -> Self {
        let mut level = Level::new([0, 1], 2, 0);
        let ids = occluders.into_iter().map(|occluder| level.add(occluder).unwrap()).collect();
        let sightline = Sightline::default();
        Self { level, ids, builds: [EYE, PAWN], look_ahead: 4, space: 0, tracks: None, sightline }
    }

    /// Runs a tick, with the eye and the body where it says.
    pub(crate) fn hides(&mut self, eye: [f32; 3], body: [f32; 3]) -> bool {
        let Self { level, builds, tracks, space, .. } = self;
        level.begin_tick();
        let positions = [eye, body];
        let new = |at: usize| Track::new(level, builds[at].heights, *space, positions[at]);
        let tracks = tracks.get_or_insert_with(|| [0, 1].map(new));
        for (track, position) in tracks.iter_mut().zip(positions) {
            track.update(level, *space, position);
        }
        let ends = [0, 1].map(|at| {
            let Build { radius, heights, top_step } = builds[at];
            End { track: &tracks[at], radius, heights, top_step }
        });
        self.sightline.update(level, ends, self.look_ahead).is_some()
    }

    /// The two as the oracle takes them.
    pub(crate) fn actors(&self, positions: [[f32; 3]; 2]) -> [Actor; 2] {
        [0, 1].map(|at| {
            let Build { radius, heights, top_step } = self.builds[at];
            let travel = top_step.map(|step| step * f64::from(self.look_ahead));
            Actor { position: positions[at], radius, heights, travel }
        })
    }
}

pub(crate) fn walls(walls: &[[f32; 4]]) -> Occluder {
    Occluder::new(Geometry::Walls(walls.to_vec()))
}

pub(crate) fn cuboid(min: [f32; 3], max: [f32; 3]) -> Occluder {
    Occluder::new(Geometry::Box { min, max })
}

/// Each triangle has vertices of its own.
pub(crate) fn soup(triangles: impl IntoIterator<Item = [[f32; 3]; 3]>) -> Occluder {
    let vertices: Vec<_> = triangles.into_iter().flatten().collect();
    let triangles = (0..vertices.len() as u32 / 3).map(|at| [0, 1, 2].map(|it| 3 * at + it));
    Occluder::new(Geometry::Mesh { triangles: triangles.collect(), vertices })
}

/// Rows of `#` and `.`, with squares of 100 from the origin.
pub(crate) fn tiles(rows: &[&str]) -> Occluder {
    let blocked = rows.iter().flat_map(|row| row.chars()).map(|square| square == '#').collect();
    Occluder::new(Geometry::Tiles {
        origin: [0.0; 2],
        size: 100.0,
        width: rows[0].len() as u32,
        blocked,
    })
}

/// An upright rectangle over a segment, as two triangles.
pub(crate) fn panel([x1, y1, x2, y2]: [f32; 4], [low, high]: [f32; 2]) -> [[[f32; 3]; 3]; 2] {
    [
        [[x1, y1, low], [x2, y2, low], [x2, y2, high]],
        [[x1, y1, low], [x2, y2, high], [x1, y1, high]],
    ]
}
