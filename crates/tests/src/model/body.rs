//! An object's range. The arithmetic is the one that the manual promises, so results are exact.

use relevancy::{Class, Shape, UpAxis, View, World};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Body {
    space: u32,
    position: [f32; 3],
    radius: f32,
    ignored_axis: Option<usize>,
    ignores_scale: bool,
}

fn squared([x, y, z]: [f32; 3]) -> f32 {
    (x * x + y * y) + z * z
}

impl Body {
    pub(crate) fn new(
        world: &World,
        class: &Class,
        radius: f32,
        space: u32,
        position: [f32; 3],
    ) -> Self {
        let up = if world.config().up_axis == UpAxis::Y { 1 } else { 2 };
        let ignored_axis = class.ignore_height.then_some(up);
        Self { space, position, radius, ignored_axis, ignores_scale: class.ignore_view_scale }
    }

    fn offset(self, view: &View) -> [f32; 3] {
        [0, 1, 2].map(|axis| self.position[axis] - view.position[axis])
    }

    fn squared_to_center(self, view: &View) -> Option<f32> {
        let mut offset = self.offset(view);
        if let Some(axis) = self.ignored_axis {
            offset[axis] = 0.0;
        }
        (view.space == self.space).then(|| squared(offset))
    }

    /// The squared distance to its surface, if the view is in its space.
    pub(super) fn squared_distance(self, view: &View) -> Option<f32> {
        let to_center = self.squared_to_center(view)?;
        let to_surface = (to_center.sqrt() - self.radius).max(0.0);
        Some(if self.radius > 0.0 { to_surface * to_surface } else { to_center })
    }

    /// The distance to its surface over the view's scale, likewise.
    pub(super) fn scaled_distance(self, view: &View) -> Option<f32> {
        Some((self.squared_to_center(view)?.sqrt() - self.radius).max(0.0) / self.scale(view))
    }

    fn scale(self, view: &View) -> f32 {
        if self.ignores_scale { 1.0 } else { view.scale }
    }

    pub(crate) fn is_within(self, view: &View, distance: f32) -> bool {
        let range = distance + self.radius;
        self.squared_to_center(view).is_some_and(|squared| squared <= range * range)
    }

    pub(crate) fn is_in_range(self, view: &View, cull_distance: f32) -> bool {
        self.is_within(view, cull_distance * self.scale(view)) && self.touches_shape(view)
    }

    fn touches_shape(self, view: &View) -> bool {
        let offset = self.offset(view);
        match view.shape {
            None => true,
            Some(Shape::Box { half_extents }) => {
                let gaps = [0, 1, 2].map(|axis| (offset[axis].abs() - half_extents[axis]).max(0.0));
                squared(gaps) <= self.radius * self.radius
            }
            Some(Shape::Cone { degrees }) => {
                self.touches_cone(offset, view.forward().unwrap(), degrees)
            }
            Some(other) => panic!("the model has no rule for {other:?}"),
        }
    }

    fn touches_cone(self, offset: [f32; 3], forward: [f32; 3], degrees: f32) -> bool {
        let (sine, cosine) = f64::from(degrees / 2.0).to_radians().sin_cos();
        let (sine, cosine) = (sine as f32, cosine as f32);
        let along = (offset[0] * forward[0] + offset[1] * forward[1]) + offset[2] * forward[2];
        let aside = squared([0, 1, 2].map(|axis| offset[axis] - forward[axis] * along)).sqrt();
        let beyond_the_side = aside * cosine - along * sine;
        let is_behind_the_apex = along * cosine + aside * sine < 0.0;
        beyond_the_side <= 0.0
            || !is_behind_the_apex && beyond_the_side <= self.radius
            || squared(offset) <= self.radius * self.radius
    }
}
