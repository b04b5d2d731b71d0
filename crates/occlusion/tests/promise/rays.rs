//! The oracle: dense rays between places that an eye and a body can really get to. Z is up.
//!
//! It shares no code with the prover. It can only miss a line of sight, never invent one: a ray that
//! grazes a face counts as blocked.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use relevancy_index::{Geometry, Occluder};

/// The share of a face or of a ray within which the two count as touching.
const GRAZE: f64 = 1e-9;

#[derive(Clone, Copy)]
enum Form {
    Triangle([DVec3; 3]),
    Wall([DVec2; 2]),
}

#[derive(Clone, Copy)]
struct Obstacle {
    form: Form,
    is_soft: bool,
    ground: [DVec2; 2],
}

/// An eye or a body, and how far it can go within the look-ahead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Actor {
    pub(crate) position: [f32; 3],
    pub(crate) radius: f32,
    pub(crate) heights: [f32; 2],
    /// Over the ground, and along the up axis.
    pub(crate) travel: [f64; 2],
}

pub(crate) struct Oracle(Vec<Obstacle>);

impl Oracle {
    pub(crate) fn new<'a>(occluders: impl IntoIterator<Item = &'a Occluder>) -> Self {
        let obstacles = occluders.into_iter().flat_map(|occluder| {
            forms(&occluder.geometry).into_iter().map(|form| {
                let points = form.corners(0.0).map(DVec3::truncate);
                let ground =
                    [DVec2::min, DVec2::max].map(|of| points.into_iter().fold(points[0], of));
                Obstacle { form, is_soft: occluder.soft, ground }
            })
        });
        Self(obstacles.collect())
    }

    /// A line of sight among so many rays between random points, and so many aimed past an edge.
    pub(crate) fn find_line(
        &self,
        [eye, body]: [Actor; 2],
        [random, aimed]: [usize; 2],
        rng: &mut Rng,
    ) -> Option<[DVec3; 2]> {
        let mut between = self.near(eye, body);
        let around = [eye, body].map(|actor| between.near(actor, actor));
        let [eyes, bodies] = [(eye, &around[0]), (body, &around[1])].map(|(actor, around)| {
            (0..random.isqrt() * 4).map(|_| around.wander(actor, rng)).collect::<Vec<_>>()
        });
        for _ in 0..random {
            let ray = [eyes[rng.usize(..eyes.len())], bodies[rng.usize(..bodies.len())]];
            if between.is_clear(ray) {
                return Some(ray);
            }
        }
        for _ in 0..aimed {
            let from = eyes[rng.usize(..eyes.len())];
            let goal = bodies[rng.usize(..bodies.len())];
            let direction = (between.beside_an_edge(goal.z, rng)? - from).normalize_or_zero();
            let to = from + direction * direction.dot(goal - from);
            if around[1].can_step_to(body, to) && between.is_clear([from, to]) {
                return Some([from, to]);
            }
        }
        None
    }

    /// Whether a move passes through nothing hard.
    pub(crate) fn can_pass(&self, path: [DVec3; 2]) -> bool {
        self.free_share(path) == 1.0
    }

    /// The obstacles that may be between two actors.
    fn near(&self, a: Actor, b: Actor) -> Self {
        let [from, to] = [a, b].map(|actor| actor.middle().truncate());
        let width = a.span().max(b.span()) * 1.01;
        let (low, high) = (from.min(to) - width, from.max(to) + width);
        let across = (to - from).perp().normalize_or_zero();
        let is_near = |obstacle: &&Obstacle| {
            let [min, max] = obstacle.ground;
            min.cmple(high).all()
                && max.cmpge(low).all()
                && across.dot(min.midpoint(max) - from).abs() <= width + min.distance(max) / 2.0
        };
        Self(self.0.iter().filter(is_near).copied().collect())
    }

    fn is_clear(&mut self, ray: [DVec3; 2]) -> bool {
        let blocking = self.0.iter().position(|obstacle| obstacle.form.hit(ray).is_some());
        // The next ray is likely to hit the same face.
        blocking.inspect(|&at| self.0[..=at].rotate_right(1)).is_none()
    }

    fn free_share(&self, path: [DVec3; 2]) -> f64 {
        let hard = self.0.iter().filter(|obstacle| !obstacle.is_soft);
        hard.filter_map(|obstacle| obstacle.form.hit(path)).fold(1.0, f64::min)
    }

    /// Where a move ends, which is just short of anything hard.
    fn go(&self, from: DVec3, by: DVec3) -> DVec3 {
        // A share of the way would not do: after a few moves, what is left of it rounds to nothing.
        let short = by.normalize_or_zero() * 1e-3;
        let free = (by + short) * self.free_share([from, from + by + short]);
        if free.length() > 1e-3 { from + free - short } else { from }
    }

    /// A point of an actor after it has made up to three moves. Most are at the limit of what it can do.
    fn wander(&self, actor: Actor, rng: &mut Rng) -> DVec3 {
        let share = |rng: &mut Rng| if rng.bool() { 1.0 } else { rng.f64() };
        let [below, above] = actor.heights.map(f64::from);
        let half_height = (below + above) / 2.0;
        // A face that cuts through a body has it on both sides.
        let start = if rng.u8(..4) == 0 { (rng.f64() - 0.5) * 1.38 * half_height } else { 0.0 };
        let mut at = actor.middle() + DVec3::Z * start;

        let legs = rng.usize(1..=3);
        let mut heading = rng.f64() * TAU;
        let climb = actor.travel[1] * share(rng) * if rng.bool() { 1.0 } else { -1.0 };
        for _ in 0..legs {
            let ground = DVec2::from_angle(heading) * actor.travel[0] * share(rng);
            at = self.go(at, ground.extend(climb) / legs as f64);
            heading += (rng.f64() - 0.5) * 3.0;
        }
        let ground = DVec2::from_angle(heading) * f64::from(actor.radius) * share(rng);
        let height = half_height * share(rng) * if rng.u8(..3) == 0 { -1.0 } else { 1.0 };
        self.go(at, ground.extend(height - start))
    }

    fn can_step_to(&self, actor: Actor, point: DVec3) -> bool {
        let offset = point - actor.middle();
        let [below, above] = actor.heights.map(f64::from);
        offset.truncate().length() <= actor.span()
            && offset.z.abs() <= (below + above) / 2.0 + actor.travel[1]
            && self.can_pass([actor.middle(), point + offset * 0.001])
    }

    /// A point that is anything from a hair to a hand away from a corner or an edge.
    fn beside_an_edge(&self, height: f64, rng: &mut Rng) -> Option<DVec3> {
        let corners = rng.choice(&self.0)?.form.corners(height);
        let along = if rng.bool() { 0.0 } else { rng.f64() };
        let point = corners[rng.usize(..3)].lerp(corners[rng.usize(..3)], along);
        let offset = DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5;
        Some(point + offset * 10_f64.powf(1.0 - 6.0 * rng.f64()))
    }
}

impl Actor {
    pub(crate) fn middle(self) -> DVec3 {
        let [below, above] = self.heights.map(f64::from);
        DVec3::from(self.position.map(f64::from)) + DVec3::Z * (above - below) / 2.0
    }

    fn span(self) -> f64 {
        f64::from(self.radius) + self.travel[0]
    }
}

impl Form {
    fn corners(self, height: f64) -> [DVec3; 3] {
        match self {
            Self::Triangle(corners) => corners,
            Self::Wall([a, b]) => [a, b, b].map(|end| end.extend(height)),
        }
    }

    /// The share of a segment after which it meets this. Its very ends do not count, so one who is on
    /// a face is on both sides of it.
    fn hit(self, [from, to]: [DVec3; 2]) -> Option<f64> {
        let ray = to - from;
        let (share, [u, v]) = match self {
            Self::Triangle([a, b, c]) => {
                let (ab, ac, start) = (b - a, c - a, from - a);
                let (across, turned) = (ray.cross(ac), start.cross(ab));
                let scale = 1.0 / ab.dot(across);
                (ac.dot(turned) * scale, [start.dot(across) * scale, ray.dot(turned) * scale])
            }
            Self::Wall([a, b]) => {
                let (ray, wall, start) = (ray.truncate(), b - a, a - from.truncate());
                let scale = 1.0 / ray.perp_dot(wall);
                (start.perp_dot(wall) * scale, [start.perp_dot(ray) * scale, 0.0])
            }
        };
        let is_inside = u >= -GRAZE && v >= -GRAZE && u + v <= 1.0 + GRAZE;
        (is_inside && 0.0 < share && share < 1.0).then_some(share)
    }
}

fn forms(geometry: &Geometry) -> Vec<Form> {
    let wall = |[x1, y1, x2, y2]: [f32; 4]| {
        Form::Wall([[x1, y1], [x2, y2]].map(|end| DVec2::from(end.map(f64::from))))
    };
    let triangle =
        |corners: [[f32; 3]; 3]| Form::Triangle(corners.map(|it| it.map(f64::from).into()));
    match geometry {
        Geometry::Walls(walls) => walls.iter().copied().map(wall).collect(),
        Geometry::Tiles { origin, size, width, blocked } => {
            let squares = (0..).zip(blocked).filter(|(_, is_blocked)| **is_blocked);
            let sides = squares.flat_map(|(at, _): (u32, _)| {
                let border = |axis: usize, index: u32| {
                    (f64::from(origin[axis]) + f64::from(*size) * f64::from(index)) as f32
                };
                let [x1, x2] = [0, 1].map(|end| border(0, at % width + end));
                let [y1, y2] = [0, 1].map(|end| border(1, at / width + end));
                [[x1, y1, x2, y1], [x2, y1, x2, y2], [x2, y2, x1, y2], [x1, y2, x1, y1]]
            });
            sides.map(wall).collect()
        }
        Geometry::Box { min, max } => box_triangles(*min, *max).into_iter().map(triangle).collect(),
        Geometry::Mesh { vertices, triangles } => triangles
            .iter()
            .map(|corners| triangle(corners.map(|at| vertices[at as usize])))
            .collect(),
        other => panic!("the oracle does not know {other:?}"),
    }
}

pub(crate) fn box_triangles(min: [f32; 3], max: [f32; 3]) -> Vec<[[f32; 3]; 3]> {
    let mut triangles = Vec::new();
    for axis in 0..3 {
        for side in [min, max] {
            let corner = |first: [f32; 3], second: [f32; 3]| {
                let mut point = side;
                point[(axis + 1) % 3] = first[(axis + 1) % 3];
                point[(axis + 2) % 3] = second[(axis + 2) % 3];
                point
            };
            triangles.push([corner(min, min), corner(max, min), corner(max, max)]);
            triangles.push([corner(min, min), corner(max, max), corner(min, max)]);
        }
    }
    triangles
}
