//! The convex sets between which a proof has to block every line.

use std::borrow::Cow;
use std::cell::{RefCell, RefMut};

use glam::DVec3;

use super::cells::Cells;
use crate::blockers::Blockers;
use crate::geometry::{Plane, Prism};

/// All that an end can get to, and more.
pub(crate) struct Reach {
    pub(crate) prism: Prism,
    /// Where the end is, if it can get only to what is on that side of the walls.
    pub(super) source: Option<DVec3>,
    cells: RefCell<Option<Box<Cells>>>,
}

impl Reach {
    pub(crate) fn new(prism: Prism, source: Option<DVec3>) -> Self {
        Self { prism, source, cells: RefCell::default() }
    }

    /// Whether the flat faces around the end keep it from every point of a prism.
    pub(super) fn is_walled_off_from(&self, blockers: &Blockers<'_>, prism: &Prism) -> bool {
        self.cells(blockers).is_some_and(|mut cells| !cells.may_reach(prism))
    }

    /// If those faces keep the end from a point, the first of their planes that passes a test.
    pub(super) fn plane_walling_off(
        &self,
        blockers: &Blockers<'_>,
        point: DVec3,
        test: impl Fn(Plane) -> bool,
    ) -> Option<Plane> {
        let mut cells = self.cells(blockers)?;
        if cells.may_reach(&Prism::at(point)) { None } else { cells.planes().find(|&it| test(it)) }
    }

    fn cells(&self, blockers: &Blockers<'_>) -> Option<RefMut<'_, Cells>> {
        let source = self.source?;
        let new = || Box::new(Cells::new(blockers, &self.prism, source));
        Some(RefMut::map(self.cells.borrow_mut(), |cells| &mut **cells.get_or_insert_with(new)))
    }
}

/// What a part is a part of.
#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    /// The whole of a reach. Its point is the source.
    Whole(&'a Reach),
    /// Some of a reach that has a source.
    Piece(&'a Reach, DVec3),
    /// Some or all of a reach, of which every point counts.
    Loose,
    /// An opening in a plane, which lines pass through on their way. Every point counts.
    Opening(Plane),
}

#[derive(Clone)]
pub(super) struct Part<'a> {
    pub(super) prism: Cow<'a, Prism>,
    /// A point in the prism.
    pub(super) point: DVec3,
    pub(super) kind: Kind<'a>,
}

impl<'a> Part<'a> {
    pub(super) fn whole(reach: &'a Reach) -> Self {
        match reach.source {
            Some(point) => {
                Self { prism: Cow::Borrowed(&reach.prism), point, kind: Kind::Whole(reach) }
            }
            None => Self::new(reach.prism.clone(), Kind::Loose),
        }
    }

    pub(super) fn new(prism: Prism, kind: Kind<'a>) -> Self {
        Self { point: prism.inner_point(), prism: Cow::Owned(prism), kind }
    }

    /// Its reach and that one's source, if only what can be reached from there counts.
    pub(super) fn home(&self) -> Option<(&'a Reach, DVec3)> {
        match self.kind {
            Kind::Whole(reach) => Some((reach, self.point)),
            Kind::Piece(reach, source) => Some((reach, source)),
            Kind::Loose | Kind::Opening(_) => None,
        }
    }

    pub(super) fn is_opening(&self) -> bool {
        matches!(self.kind, Kind::Opening(_))
    }

    /// The part of it that is a smaller prism.
    pub(super) fn piece(&self, prism: Prism) -> Self {
        let kind = self.home().map_or(self.kind, |(reach, source)| Kind::Piece(reach, source));
        Self::new(prism, kind)
    }

    /// Whether it is on the high side of a plane, if it is all on one side and clear of it.
    pub(super) fn side_of(&self, plane: Plane, gap: f64) -> Option<bool> {
        let [least, greatest] = self.prism.distances(plane);
        (least > gap / 2.0 || greatest < -gap / 2.0).then_some(least > 0.0)
    }

    /// Whether leaving out what is within the gap of a plane loses only a hair of it. That would be
    /// most of an opening that lies along the plane.
    pub(super) fn can_be_cut_by(&self, plane: Plane) -> bool {
        match self.kind {
            Kind::Opening(own) => own.normal().dot(plane.normal()).abs() < 0.999,
            Kind::Whole(_) | Kind::Piece(..) | Kind::Loose => true,
        }
    }
}
