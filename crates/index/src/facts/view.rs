use glam::DVec3;
use smallvec::SmallVec;

use super::{Dirty, Shape};
use crate::error::check_finite;
use crate::{ConnectionIndex, Error, GroupIndex, ObjectId};

/// A point from which a connection looks at the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where it is.
    pub position: [f32; 3],
    /// Where it looks, at any length but 0. It affects priorities, and scope only through a
    /// cone. Default none.
    pub direction: Option<[f32; 3]>,
    /// The whole angle of its cone in degrees, above 0 and at most 360. By default the
    /// prioritizer's holds.
    pub fov: Option<f32>,
    /// The factor on every cull distance, finite and above 0. Default 1.
    pub scale: f32,
    /// An object that is wanted at any distance, and sent ahead of others. Default none.
    pub target: Option<ObjectId>,
    /// The space that it is in. Default 0.
    pub space: u32,
    /// The part of its range that it is limited to. By default it sees all round.
    pub shape: Option<Shape>,
}

impl View {
    /// A view at a position.
    #[inline]
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        let position = position.into();
        Self {
            position,
            direction: None,
            fov: None,
            scale: 1.0,
            target: None,
            space: 0,
            shape: None,
        }
    }

    /// Sets the direction.
    #[must_use]
    pub fn facing(self, direction: impl Into<[f32; 3]>) -> Self {
        Self { direction: Some(direction.into()), ..self }
    }

    /// Sets the field of view, in degrees.
    #[must_use]
    pub fn fov(self, degrees: f32) -> Self {
        Self { fov: Some(degrees), ..self }
    }

    /// Sets the factor on cull distances.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the target.
    #[must_use]
    pub fn target(self, object: ObjectId) -> Self {
        Self { target: Some(object), ..self }
    }

    /// Sets the space.
    #[must_use]
    pub fn space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// Sets the shape.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// The direction at length 1.
    pub fn forward(&self) -> Option<[f32; 3]> {
        let direction = DVec3::from(self.direction?.map(f64::from));
        Some(direction.try_normalize()?.as_vec3().to_array())
    }

    /// The squared distance to a point, in the same arithmetic that decides range.
    #[inline]
    pub fn distance_squared(&self, point: [f32; 3]) -> f32 {
        crate::lanes::distance_squared(point, self.position)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_finite("view's position", self.position)?;
        let scale = self.scale;
        Error::unless(scale > 0.0 && scale.is_finite(), "scale", "finite and above 0", scale)?;
        if let Some(direction) = self.direction {
            check_finite("view's direction", direction)?;
            Error::unless(direction != [0.0; 3], "direction's length", "above 0", 0.0)?;
        }
        if let Some(shape) = self.shape {
            shape.check(self.direction.is_some())?;
        }
        let fov = self.fov.unwrap_or(360.0);
        Error::unless(fov > 0.0 && fov <= 360.0, "field of view", "above 0 and at most 360", fov)
    }
}

/// A view, with the connection and the slot that it was set on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The view.
    pub view: View,
    /// The connection whose view it is.
    pub holder: ConnectionIndex,
    /// The group that it was set on, if it is shared.
    pub group: Option<GroupIndex>,
    /// Its slot there.
    pub slot: u32,
}

/// Sets or removes the view in a slot of a list that is sorted by slot. Returns what that changes.
#[inline]
pub fn set_in_slot(
    viewpoints: &mut SmallVec<[Viewpoint; 1]>,
    holder: ConnectionIndex,
    group: Option<GroupIndex>,
    slot: u32,
    view: Option<View>,
) -> Dirty {
    match (viewpoints.binary_search_by_key(&slot, |viewpoint| viewpoint.slot), view) {
        (Ok(at), Some(view)) => {
            let before = &mut viewpoints[at].view;
            if *before == view {
                return Dirty::empty();
            }
            let only_moves = before.target == view.target && before.space == view.space;
            *before = view;
            if only_moves {
                return Dirty::WAKE;
            }
        }
        (Ok(at), None) => drop(viewpoints.remove(at)),
        (Err(at), Some(view)) => viewpoints.insert(at, Viewpoint { view, holder, group, slot }),
        (Err(_), None) => return Dirty::empty(),
    }
    Dirty::VIEWS
}
