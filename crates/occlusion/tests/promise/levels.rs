//! Random levels, about 1,000 across. Most coordinates are on a coarse grid, so that faces abut,
//! overlap and line up with each other and with the players.

use fastrand::Rng;
use relevancy_index::{Geometry, Occluder};

use crate::rays::box_triangles;
use crate::stage::{cuboid, panel, soup, walls};

type Triangle = [[f32; 3]; 3];

pub(crate) struct Maker {
    pub(crate) rng: Rng,
    /// Of the whole level from the origin.
    pub(crate) offset: f32,
}

impl Maker {
    /// Now and then it is off the grid by a hair, which makes a crack.
    pub(crate) fn coordinate(&mut self) -> f32 {
        let on_grid = self.offset + 100.0 * self.rng.i32(-5..=5) as f32;
        match self.rng.u8(..12) {
            0 => on_grid + 10_f32.powi(self.rng.i32(-3..=1)),
            1 => on_grid + 100.0 * self.rng.f32(),
            _ => on_grid,
        }
    }

    fn heights(&mut self) -> [f32; 2] {
        let low = *self.rng.choice(&[-500.0, -500.0, 0.0, 0.0, 0.0, 200.0]).unwrap();
        [low, low + *self.rng.choice(&[100.0, 300.0, 600.0, 1200.0]).unwrap()]
    }

    /// Most start where the last one ended, and many run along an axis.
    fn segments(&mut self, most: usize) -> Vec<[f32; 4]> {
        let mut last = [self.coordinate(), self.coordinate()];
        let segment = |_| {
            let from =
                if self.rng.u8(..3) == 0 { [self.coordinate(), self.coordinate()] } else { last };
            last = match self.rng.u8(..3) {
                0 => [from[0], self.coordinate()],
                1 => [self.coordinate(), from[1]],
                _ => [self.coordinate(), self.coordinate()],
            };
            [from[0], from[1], last[0], last[1]]
        };
        (0..most).map(segment).collect()
    }

    fn corners(&mut self) -> [[f32; 3]; 2] {
        let mut sizes = [self.rng.u8(1..8), self.rng.u8(..2)].map(|it| 100.0 * f32::from(it));
        sizes[1] = sizes[1].max(*self.rng.choice(&[0.0, 10.0]).unwrap());
        self.rng.shuffle(&mut sizes);
        let ([x, y], [low, high]) = ([self.coordinate(), self.coordinate()], self.heights());
        [[x, y, low], [x + sizes[0], y + sizes[1], high]]
    }

    fn tiles(&mut self) -> Occluder {
        let blocked = (0..100).map(|_| self.rng.u8(..10) < 3).collect();
        Occluder::new(Geometry::Tiles {
            origin: [self.offset - 500.0; 2],
            size: 100.0,
            width: 10,
            blocked,
        })
    }

    fn terrain(&mut self) -> Vec<Triangle> {
        let heights: Vec<_> = (0..81).map(|_| 450.0 * self.rng.f32().powi(3) - 50.0).collect();
        let point = |x: usize, y: usize| {
            let [across, along] = [x, y].map(|it| self.offset + 200.0 * it as f32 - 800.0);
            [across, along, heights[9 * y + x]]
        };
        let square = |at: usize| {
            let [a, b, c, d] =
                [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| point(at % 8 + x, at / 8 + y));
            [[a, b, c], [a, c, d]]
        };
        (0..64).flat_map(square).collect()
    }

    /// A flat wall of many panels, which loading joins. Some are left out, as windows and notches.
    fn panelled_wall(&mut self) -> Vec<Triangle> {
        let [x, y] = [self.coordinate(), self.offset - 400.0];
        let slant = *self.rng.choice(&[0.0, 0.0, 100.0, 33.3]).unwrap();
        let gaps = self.rng.u8(..12);
        let panels = (0..48_u8).filter(|_| self.rng.u8(..48) >= gaps).flat_map(|at| {
            let [from, to] = [at % 8, at % 8 + 1].map(f32::from);
            let low = 100.0 * f32::from(at / 8) - 100.0;
            let ends = [x + slant * from, y + 100.0 * from, x + slant * to, y + 100.0 * to];
            panel(ends, [low, low + 100.0])
        });
        panels.collect()
    }

    /// Drops, doubles, flips and splits some triangles, and may turn them all.
    fn mangle(&mut self, triangles: Vec<Triangle>) -> Occluder {
        let mut mangled = Vec::new();
        let rarity = *self.rng.choice(&[8, 30, 250]).unwrap();
        for [a, b, c] in triangles {
            let share = *self.rng.choice(&[0.5, 1e-5]).unwrap();
            let on_edge = [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share);
            match self.rng.u8(..rarity) {
                0 => {}
                1 => mangled.extend([[a, b, c], [c, b, a]]),
                2 => mangled.push([c, b, a]),
                3 => mangled.extend([[a, on_edge, c], [on_edge, b, c]]),
                4 => mangled.extend([[a, on_edge, c], [on_edge, b, c], [a, b, on_edge]]),
                _ => mangled.push([a, b, c]),
            }
        }
        if self.rng.u8(..3) == 0 {
            let (sin, cos) = (self.rng.f32() * 3.0).sin_cos();
            for point in mangled.as_flattened_mut() {
                let [x, y] = [point[0] - self.offset, point[1] - self.offset];
                *point =
                    [self.offset + x * cos - y * sin, self.offset + x * sin + y * cos, point[2]];
            }
        }
        soup(mangled)
    }

    pub(crate) fn occluder(&mut self) -> Occluder {
        let count = self.rng.usize(1..6);
        let occluder = match self.rng.u8(..14) {
            0..3 => walls(&self.segments(count)),
            3..7 => {
                let [min, max] = self.corners();
                cuboid(min, max)
            }
            7 => self.tiles(),
            8 => {
                let heights = self.heights();
                let panels = self.segments(count).into_iter().flat_map(|it| panel(it, heights));
                self.mangle(panels.collect())
            }
            9 | 10 => {
                let boxes = (0..count).map(|_| self.corners());
                let triangles = boxes.flat_map(|[min, max]| box_triangles(min, max)).collect();
                self.mangle(triangles)
            }
            11 | 12 => {
                let panels = self.panelled_wall();
                self.mangle(panels)
            }
            _ => {
                let terrain = self.terrain();
                self.mangle(terrain)
            }
        };
        occluder.soft(self.rng.u8(..8) == 0)
    }

    pub(crate) fn level(&mut self) -> Vec<Occluder> {
        let mut level: Vec<_> = (0..self.rng.usize(1..8)).map(|_| self.occluder()).collect();
        // A floor, and a storey above it, are slabs with a seam or a slot between them.
        for height in [0.0, 300.0] {
            if self.rng.bool() {
                let (low, high, seam) =
                    (self.offset - 900.0, self.offset + 900.0, self.coordinate());
                let slot = *self.rng.choice(&[0.0, 0.0, 0.01, 100.0]).unwrap();
                level.push(cuboid([low, low, height - 20.0], [seam, high, height]));
                level.push(cuboid([seam + slot, low, height - 20.0], [high, high, height]));
            }
        }
        level
    }
}
