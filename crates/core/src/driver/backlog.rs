//! How a driver paces and scores what waits for one connection.

use relevancy_delivery as delivery;
use relevancy_index::lanes::Lanes;

use super::{Batch, Source, Viewer};
use crate::client::Sights;

/// Every spawn and update that waits for one connection.
pub struct Backlog<'a> {
    pub(crate) viewer: Viewer<'a>,
    pub(crate) sights: &'a Sights,
    pub(crate) inner: delivery::Backlog<'a>,
}

impl<'a> Backlog<'a> {
    /// The connection and its views.
    #[inline]
    pub fn viewer(&self) -> Viewer<'a> {
        self.viewer
    }

    /// What waits, batch by batch.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = Pending<'_>> {
        let Self { viewer, sights, .. } = *self;
        self.inner.iter_mut().map(move |waiting| Pending::new(viewer, sights, waiting))
    }
}

/// The due items of one connection, to be scored.
pub struct Scoring<'a> {
    pub(crate) backlog: Backlog<'a>,
    pub(crate) scores: &'a mut [Lanes],
}

impl<'a> Scoring<'a> {
    /// The connection and its views.
    #[inline]
    pub fn viewer(&self) -> Viewer<'a> {
        self.backlog.viewer
    }

    /// Has `score` fill in the lanes of each batch. If it is `#[inline(always)]`, it becomes vector code.
    #[inline(always)]
    pub fn each(self, score: impl Fn(&Pending<'_>, &mut Lanes)) {
        let Backlog { viewer, sights, mut inner } = self.backlog;
        viewer.world.instructions.vectorize(
            #[inline(always)]
            || {
                for (waiting, scores) in inner.to_score(self.scores) {
                    score(&Pending::new(viewer, sights, waiting), scores);
                }
            },
        );
    }
}

/// The spawns and updates that wait in one batch.
pub struct Pending<'a> {
    batch: Batch<'a>,
    sights: &'a Sights,
    inner: delivery::Waiting<'a>,
}

impl<'a> Pending<'a> {
    #[inline]
    fn new(viewer: Viewer<'a>, sights: &'a Sights, inner: delivery::Waiting<'a>) -> Self {
        Self { batch: Batch::new(viewer.world, inner.page(), inner.scored()), sights, inner }
    }

    /// The objects that wait.
    #[inline]
    pub fn batch(&self) -> Batch<'a> {
        self.batch
    }

    /// Those that need an update, and not a spawn.
    #[inline]
    pub fn updates(&self) -> Batch<'a> {
        self.batch.masked(self.inner.updates())
    }

    /// Those that go unless they are held. Spawns, view targets and forced items cannot be held.
    #[inline]
    pub fn holdable(&self) -> Batch<'a> {
        self.batch.masked(self.inner.holdable())
    }

    /// Those of some objects that a source and its parents have selected for the connection.
    pub fn selected_by<'b>(&self, source: Source, batch: Batch<'b>) -> Batch<'b> {
        batch.masked(self.sights.selected_by(batch.world, source, batch.id))
    }

    /// The connection's whole scope, whether it waits or not.
    pub fn scope(&self) -> impl Iterator<Item = Batch<'a>> {
        let world = self.batch.world;
        self.inner.scope().map(move |(page, lanes)| Batch::new(world, page, lanes))
    }

    /// The sum of each lane's priorities since it was last sent, for a driver whose
    /// [`credit`](super::Tuning::credit) is `Priority`.
    #[inline(always)]
    pub fn priority_sums(&self) -> Lanes {
        self.inner.priority_sums()
    }

    /// Replaces those sums. Lanes that do not wait may be given any value.
    #[inline(always)]
    pub fn set_priority_sums(&mut self, sums: &Lanes) {
        self.inner.set_priority_sums(sums);
    }

    /// For each lane, a bit for each turn that it has had and not yet used, for a driver whose
    /// [`credit`](super::Tuning::credit) is `Turns`.
    #[inline]
    pub fn turns_mut(&mut self) -> &mut [u32; super::LANES] {
        self.inner.turns_mut()
    }

    /// The ticks for which a lane has waited, this one included.
    #[inline(always)]
    pub fn waited(&self, lane: usize) -> u32 {
        self.inner.waited(lane % super::LANES)
    }

    /// The same for every lane.
    #[inline(always)]
    pub fn waits(&self) -> Lanes {
        let mut waits = [0.0; super::LANES];
        for (lane, wait) in waits.iter_mut().enumerate() {
            // A wait is below 2³¹, and only the signed conversion is one instruction everywhere.
            *wait = self.inner.waited(lane) as i32 as f32;
        }
        waits
    }

    /// The ticks since a lane was last sent.
    #[inline(always)]
    pub fn since_sent(&self, lane: usize) -> u32 {
        self.inner.since_sent(lane % super::LANES)
    }

    /// Holds the updates in some lanes back for this tick.
    #[inline]
    pub fn hold(&mut self, lanes: u32) {
        self.inner.hold(lanes);
    }

    /// Lets some lanes take the fast shared path, if they are not due and have changed.
    pub fn share(&mut self, lanes: u32) {
        self.inner.share(lanes);
    }
}
