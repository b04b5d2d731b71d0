//! The baseline: every object against every connection, on every tick.
//!
//! It has no spatial index and no hand-written SIMD, and is short enough to check by eye.

use glam::Vec3;
use relevancy_core::driver::{
    Driver, Plan, Preparation, Reach, Route, Routing, Scoring, Selection, Selector, Setup, Source,
    Tuning,
};
use relevancy_core::internal::{SelectionInternals, ViewerInternals};
use relevancy_core::{ConfigError, Error, ObjectId, ObjectRef, Relevance, View};

#[derive(Default)]
pub(crate) struct Legacy {
    layout: Option<Layout>,
    spatial: Vec<Considered>,
    owner_only: Vec<ObjectId>,
    /// Within this an object is near, and beyond `far` it is far.
    near: f32,
    far: f32,
}

#[derive(Clone, Copy)]
struct Layout {
    by_range: Source,
    by_owner: Source,
    /// For `Spatial`, `OwnerOnly` and `Always` roots, and for everything else.
    routes: [Route; 4],
}

/// What the range test needs of an object, packed so that the loop over all of them is fast.
struct Considered {
    object: ObjectId,
    position: [f32; 3],
    space: u32,
    cull_distance: f32,
    leave_margin: f32,
}

impl Considered {
    fn is_wanted(&self, view: &View, cull_distance: f32, selection: &Selection<'_>) -> bool {
        let distance = view.distance_squared(self.position);
        let within = |range: f32| distance <= (range * view.scale) * (range * view.scale);
        within(cull_distance + self.leave_margin)
            && view.space == self.space
            && (within(cull_distance) || selection.was_selected(self.object))
    }
}

impl Legacy {
    fn select_by_range(&self, selection: &mut Selection<'_>, wanted: &mut Vec<ObjectId>) {
        let viewer = selection.viewer();
        for view in viewer.views() {
            let in_range = self
                .spatial
                .iter()
                .filter(|object| object.is_wanted(view, object.cull_distance, selection));
            wanted.extend(in_range.map(|object| object.object));
        }
        selection.replace(wanted.drain(..));
        for object in viewer.exceptions() {
            if let Some(considered) = consider(object) {
                let mut distances = viewer.cull_distances(object);
                selection.set(
                    object.id(),
                    distances
                        .any(|(view, distance)| considered.is_wanted(view, distance, selection)),
                );
            }
        }
    }

    fn view_factor(&self, view: &View, position: [f32; 3]) -> f32 {
        let offset = Vec3::from(position) - Vec3::from(view.position);
        let ahead = view.direction.is_none_or(|direction| offset.dot(direction.into()) >= 0.0);
        match (ahead, offset.length()) {
            (true, distance) if distance <= self.near => 2.0,
            (true, _) => 1.0,
            (false, distance) if distance <= self.near => 1.0,
            (false, distance) if distance <= self.far => 0.4,
            (false, _) => 0.2,
        }
    }
}

fn consider(object: ObjectRef<'_>) -> Option<Considered> {
    let (class, position) = (object.class(), object.position()?);
    (class.relevance == Relevance::Spatial).then(|| Considered {
        object: object.id(),
        position,
        space: object.space(),
        cull_distance: object.cull_distance(),
        leave_margin: class.leave_margin,
    })
}

impl Driver for Legacy {
    fn name(&self) -> &'static str {
        "Legacy"
    }

    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        (self.near, self.far) = (setup.meters(20.0), setup.meters(80.0));
        Ok(Tuning::default())
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        let layout = match self.layout {
            Some(layout) => layout,
            None => {
                let by_range = plan.add_source("range", None, Reach::Ranged);
                let by_owner = plan.add_source("ownership", None, Reach::Listed);
                let mut add = |paths: &[_]| plan.add_route(paths);
                let routes =
                    [add(&[Some(by_range)])?, add(&[Some(by_owner)])?, add(&[None])?, add(&[])?];
                *self.layout.insert(Layout { by_range, by_owner, routes })
            }
        };
        let [spatial, owner_only, always, unwanted] = layout.routes;
        Ok(Routing::from(match object.class().relevance {
            _ if object.parent().is_some() => unwanted,
            Relevance::Spatial => spatial,
            Relevance::OwnerOnly => owner_only,
            Relevance::Always => always,
            _ => unwanted,
        }))
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        preparation.wake_all();
        self.spatial.clear();
        self.owner_only.clear();
        for object in preparation.world().objects() {
            self.spatial.extend(consider(object));
            self.owner_only
                .extend((object.class().relevance == Relevance::OwnerOnly).then(|| object.id()));
        }
    }

    fn select(&self, selector: &mut Selector<'_>) {
        let Some(Layout { by_range, by_owner, .. }) = self.layout else { return };
        selector.run(by_range, |selection| {
            selection.with_state(|wanted, selection| self.select_by_range(selection, wanted))
        });
        selector.run(by_owner, |selection| {
            let viewer = selection.viewer();
            let owned =
                |&id: &ObjectId| viewer.world().object(id).is_ok_and(|object| viewer.owns(object));
            selection.replace(self.owner_only.iter().copied().filter(owned));
        });
    }

    fn score(&self, scoring: Scoring<'_>) {
        let viewer = scoring.viewer();
        scoring.each(|pending, scores| {
            let (batch, waits) = (pending.batch(), pending.waits());
            for object in batch.iter() {
                let factors = viewer
                    .views_of(batch)
                    .filter_map(|view| Some(self.view_factor(view, object.position()?)));
                scores[object.lane()] = object.priority()
                    * waits[object.lane()]
                    * factors.reduce(f32::max).unwrap_or(1.0);
            }
        });
    }
}
