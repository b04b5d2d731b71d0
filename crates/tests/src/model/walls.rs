//! What walls hide. Each wall of the soak runs along a ground axis, far beyond every town, so a
//! body is hidden from exactly the views on its other side.

use relevancy::{Geometry, UpAxis, View, World};

struct Wall {
    space: u32,
    /// The axis that it is across, and where it stands on that.
    axis: usize,
    at: f32,
}

pub(super) struct Walls(Vec<Wall>);

impl Walls {
    pub(super) fn read(world: &World) -> Self {
        let second_axis = if world.config().up_axis == UpAxis::Y { 2 } else { 1 };
        let walls = world.occluders().filter(|it| it.is_enabled()).map(|occluder| {
            let Geometry::Walls(walls) = occluder.geometry() else {
                panic!("the model has no rule for {occluder:?}");
            };
            let [x1, y1, x2, _] = walls[0];
            let (axis, at) = if x1 == x2 { (0, x1) } else { (second_axis, y1) };
            Wall { space: occluder.space(), axis, at }
        });
        Self(walls.collect())
    }

    /// Whether there are bodies, and each of them is hidden from a view.
    pub(super) fn hide(&self, view: &View, bodies: &[[f32; 3]]) -> bool {
        let is_hidden = |body: &[f32; 3]| {
            self.0.iter().any(|&Wall { space, axis, at }| {
                space == view.space && (view.position[axis] < at) != (body[axis] < at)
            })
        };
        !bodies.is_empty() && bodies.iter().all(is_hidden)
    }
}
