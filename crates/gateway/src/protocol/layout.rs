//! How the world is cut into streams.

use std::hash::Hasher;
use std::ops::RangeInclusive;

use relevancy::{UpAxis, View};
use serde::{Deserialize, Serialize};

use crate::{PlayerId, ServerId};

/// A reason for which a gateway may need an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Topic {
    /// It is always wanted, or can be seen from farther than regions reach.
    Everywhere,
    /// It is in a square of the ground.
    Region { space: u32, cell: [i32; 2] },
    /// A player owns it.
    Player(PlayerId),
    /// It is in a group, named by a hash. Two groups with one hash merely share a stream.
    Group(u64),
}

impl Topic {
    pub(crate) fn group(name: &str) -> Self {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(name.as_bytes());
        Self::Group(hasher.finish())
    }
}

/// Where a message is published.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    /// Every server's directory.
    Directory,
    /// Every server's stream for one topic.
    Objects(Topic),
    /// The mail for one server.
    Server(ServerId),
}

/// The grid of regions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    region_size: f32,
    up_axis: UpAxis,
}

/// A rectangle of regions.
pub(crate) struct Area {
    space: u32,
    cells: [RangeInclusive<i32>; 2],
}

impl Layout {
    pub(crate) fn new(region_size: f32, up_axis: UpAxis) -> Self {
        Self { region_size, up_axis }
    }

    /// The longest range of an object that is published by region.
    pub(crate) fn reach(self) -> f32 {
        self.region_size / 2.0
    }

    pub(crate) fn region(self, space: u32, position: [f32; 3]) -> Topic {
        Topic::Region { space, cell: self.ground(position).map(|at| self.cell(at)) }
    }

    /// The regions whose objects a view may have in range, now or before a snapshot can arrive.
    pub(crate) fn around(self, view: &View) -> Area {
        // A scale below 1 does not shrink a radius, nor the range of a class that ignores it.
        let range = f64::from(self.reach()) * f64::from(view.scale.max(1.0));
        let range = range + f64::from(self.region_size) / 8.0;
        let span = |at: f64| self.cell(at - range)..=self.cell(at + range);
        Area { space: view.space, cells: self.ground(view.position).map(span) }
    }

    fn ground(self, [x, y, z]: [f32; 3]) -> [f64; 2] {
        [x, if self.up_axis == UpAxis::Y { z } else { y }].map(f64::from)
    }

    /// The cast saturates, so the outermost regions have no far edge.
    fn cell(self, coordinate: f64) -> i32 {
        (coordinate / f64::from(self.region_size)).floor() as i32
    }
}

impl Area {
    /// The number of regions along its longer side.
    pub(crate) fn side(&self) -> u32 {
        let [x, y] = self.cells.each_ref().map(|span| span.end().abs_diff(*span.start()));
        x.max(y).saturating_add(1)
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = Topic> {
        let row = |y| self.cells[0].clone().map(move |x| [x, y]);
        self.cells[1].clone().flat_map(row).map(|cell| Topic::Region { space: self.space, cell })
    }

    pub(crate) fn contains(&self, topic: Topic) -> bool {
        let Topic::Region { space, cell: [x, y] } = topic else { return false };
        space == self.space && self.cells[0].contains(&x) && self.cells[1].contains(&y)
    }
}
