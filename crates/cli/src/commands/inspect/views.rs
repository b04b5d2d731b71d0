//! The views that serve a connection. `inspector/src/views.js` draws them.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;
use relevancy::{ConnectionRef, Shape, View, World};
use serde::Serialize;

use super::objects::NOWHERE;
use super::series::Series;

const ALL_ROUND: u32 = 0;
const BOX: u32 = 1;
const CONE: u32 = 2;

/// Without a field of view, a narrow wedge shows the direction alone.
const NARROW_FOV: f32 = PI / 20.0;

/// A view that serves a connection.
pub(super) struct UsedView {
    pub(super) view: View,
    /// Whether it is a group's or another player's.
    borrowed: bool,
}

/// Both series are by view, in the order of [`used_by`].
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Views {
    /// x, y, z, space and heading.
    views: Series<5>,
    /// What seldom changes: field of view, scale, whether it is borrowed, shape, and two sizes.
    /// Those are a box's half extents on the ground, or a cone's half angle and 0.
    view_settings: Series<6>,
}

impl Views {
    pub(super) fn new() -> Self {
        Self {
            views: Series::new([NOWHERE, NOWHERE, NOWHERE, 0, NOWHERE]),
            view_settings: Series::new([0; 6]),
        }
    }

    pub(super) fn record(&mut self, used: &[UsedView], world: &World, frame: u32) {
        for (number, UsedView { view, borrowed }) in used.iter().enumerate() {
            let [x, y, z] = view.position.map(f32::to_bits);
            let facing = view.forward().map(|forward| Vec2::from(world.ground(forward)));
            let heading = facing.map_or(NOWHERE, |facing| facing.to_angle().to_bits());
            self.views.set(number, frame, [x, y, z, view.space, heading]);

            let (shape, sizes) = match view.shape {
                Some(Shape::Box { half_extents }) => (BOX, world.ground(half_extents)),
                Some(Shape::Cone { degrees }) => {
                    let level = facing.map_or(1.0, Vec2::length);
                    (CONE, [half_angle_from_above(degrees, level), 0.0])
                }
                _ => (ALL_ROUND, [0.0; 2]),
            };
            let [first, second] = sizes.map(f32::to_bits);
            let fov = view.fov.map_or(NARROW_FOV, f32::to_radians).to_bits();
            let settings = [fov, view.scale.to_bits(), u32::from(*borrowed), shape, first, second];
            self.view_settings.set(number, frame, settings);
        }
        self.views.clear_from(used.len(), frame);
    }

    pub(super) fn size(&self) -> usize {
        self.views.size() + self.view_settings.size()
    }
}

/// Its own and its children's come first. Then come those of the player that it spectates or, for a
/// replay, of everyone, and last those of the groups that allow any of these.
pub(super) fn used_by(own: ConnectionRef, world: &World) -> Vec<UsedView> {
    let others: Vec<_> = if own.is_replay() {
        let heads = world.connections().filter(|other| other.parent().is_none());
        heads.filter(|other| other.id() != own.id()).collect()
    } else {
        own.spectating().into_iter().flat_map(|player| world.connection(player)).collect()
    };
    let heads: Vec<_> = [own].into_iter().chain(others).collect();

    let mut used = Vec::new();
    for &head in &heads {
        let borrowed = head.id() != own.id();
        let children = head.children().flat_map(|child| world.connection(child));
        let views = [head].into_iter().chain(children).flat_map(ConnectionRef::views);
        used.extend(views.map(|(_, view)| UsedView { view, borrowed }));
    }
    for group in world.groups().filter(|group| group.views().next().is_some()) {
        if heads.iter().any(|head| group.allows(head.id())) {
            used.extend(group.views().map(|(_, view)| UsedView { view, borrowed: true }));
        }
    }
    used
}

/// Half the angle that a cone covers on the map, in radians. `level` is the cosine of its pitch.
///
/// That is its shadow on the ground. A cone of 180 degrees or more would shade all of it even when
/// level, so it is cut at the height of the view instead.
fn half_angle_from_above(degrees: f32, level: f32) -> f32 {
    let half = degrees.to_radians() / 2.0;
    if half >= FRAC_PI_2 {
        (half.cos() / level).max(-1.0).acos()
    } else if half.sin() < level {
        (half.sin() / level).asin()
    } else {
        PI
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cone_looks_wider_from_above_the_steeper_it_points() {
        let seen = |(degrees, pitch): (f32, f32)| {
            (2.0 * half_angle_from_above(degrees, pitch.to_radians().cos()).to_degrees()).round()
        };
        let cones = [(60.0, 0.0), (60.0, 45.0), (60.0, 61.0), (180.0, 0.0), (270.0, 0.0)];
        assert_eq!(cones.map(seen), [60.0, 90.0, 360.0, 180.0, 270.0]);
        assert_eq!(half_angle_from_above(270.0, 0.0), PI);
    }
}
