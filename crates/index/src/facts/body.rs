//! The one definition of range: for one object, and for the lanes of a page.
//!
//! Both forms do the same operations in the same order, so they agree to the bit. For a point with
//! the usual traits they also agree with the grid's quicker test.

use super::{Index, Outline, Place, View};
use crate::lanes::{LANES, Lanes, distance_squared, mask_of, max};
use crate::{ObjectIndex, Page, Traits};

/// An object, as a view measures it.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// Its centre.
    pub place: Place,
    /// Its size.
    pub radius: f32,
    /// Those of its class.
    pub traits: &'a Traits,
}

impl Body<'_> {
    /// The squared distance from a point to its centre.
    #[inline]
    pub fn distance_squared(self, eye: [f32; 3]) -> f32 {
        let mut position = self.place.position;
        if let Some(axis) = self.traits.ignored_axis {
            position[axis] = eye[axis];
        }
        distance_squared(position, eye)
    }

    /// The distance from a point to its surface, which is 0 inside it.
    #[inline]
    pub fn distance(self, eye: [f32; 3]) -> f32 {
        max(self.distance_squared(eye).sqrt() - self.radius, 0.0)
    }

    /// Whether it is in a view's space, and its surface is within a distance of the view.
    #[inline]
    pub fn is_within(self, view: &View, distance: f32) -> bool {
        let range = distance + self.radius;
        view.space == self.place.space && self.distance_squared(view.position) <= range * range
    }

    /// Whether it touches a view's shape, or the view has none.
    #[inline]
    pub fn touches_shape(self, view: &View) -> bool {
        let offset = || std::array::from_fn(|axis| self.place.position[axis] - view.position[axis]);
        Outline::of(view).is_none_or(|outline| outline.touches(offset(), self.radius))
    }

    /// Whether a view has it in range, with a cull distance.
    #[inline]
    pub fn is_in_range(self, view: &View, cull_distance: f32) -> bool {
        self.is_within(view, cull_distance * self.traits.scale(view.scale))
            && self.touches_shape(view)
    }
}

impl Index {
    /// An object's body, if it has a position.
    pub fn body(&self, object: ObjectIndex) -> Option<Body<'_>> {
        Some(self.body_at(object, self.place(self.root(object))?))
    }

    /// The body that an object would have at a place.
    pub fn body_at(&self, object: ObjectIndex, place: Place) -> Body<'_> {
        Body {
            place,
            radius: self.radius(object),
            traits: self.store.traits(self.traits_of(object)),
        }
    }
}

/// What [`Body`] answers, for every lane. Mark callers `#[inline(always)]` to get vector code.
impl Page {
    /// The squared distance from a point to each centre.
    #[inline(always)]
    pub fn distances_squared(&self, eye: [f32; 3]) -> Lanes {
        let level = self.traits().ignored_axis.map(|axis| (axis, [eye[axis]; LANES]));
        let mut axes = self.positions().each_ref();
        if let Some((axis, level)) = &level {
            axes[*axis] = level;
        }
        let [x, y, z] = axes;
        let mut squares = [0.0; LANES];
        for lane in 0..LANES {
            squares[lane] = distance_squared([x[lane], y[lane], z[lane]], eye);
        }
        squares
    }

    /// The distance to each surface, from the squared distances to the centres.
    #[inline(always)]
    pub fn surface_distances(&self, squares: &Lanes) -> Lanes {
        let radii = self.radii();
        let mut distances = [0.0; LANES];
        for lane in 0..LANES {
            distances[lane] = max(squares[lane].sqrt() - radii[lane], 0.0);
        }
        distances
    }

    /// The squared distance within which each centre is in range of a view with a scale.
    #[inline(always)]
    pub fn ranges_squared(&self, cull_distances: &Lanes, margin: f32, scale: f32) -> Lanes {
        let (radii, scale) = (self.radii(), self.traits().scale(scale));
        let mut squares = [0.0; LANES];
        for lane in 0..LANES {
            let range = (cull_distances[lane] + margin) * scale + radii[lane];
            squares[lane] = range * range;
        }
        squares
    }

    /// The lanes that touch the shape of a view at `eye`.
    #[inline(always)]
    pub fn touching(&self, outline: Option<Outline>, eye: [f32; 3]) -> u32 {
        let ([x, y, z], radii) = (self.positions(), self.radii());
        let offset = |lane: usize| [x[lane] - eye[0], y[lane] - eye[1], z[lane] - eye[2]];
        // The arms are alike, so that each loop is compiled for one shape.
        match outline {
            None => !0,
            Some(shape @ Outline::Box { .. }) => mask_of(|i| shape.touches(offset(i), radii[i])),
            Some(shape @ Outline::Cone { .. }) => mask_of(|i| shape.touches(offset(i), radii[i])),
        }
    }
}
