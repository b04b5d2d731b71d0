//! The baseline: every object against every connection, on every tick.
//!
//! It has no spatial index and no hand-written SIMD, and is short enough to check by eye.

use glam::Vec3;
use relevancy_core::driver::{
    Driver, Plan, Preparation, Reach, Route, Routing, Scoring, Selection, Selector, Setup, Source,
    Tuning,
};
use relevancy_core::internal::{ObjectInternals, SelectionInternals, ViewerInternals};
use relevancy_core::{ConfigError, Error, ObjectId, ObjectRef, Relevance, View};

#[derive(Default)]
pub(crate) struct Legacy {
    /// Made when the first object is routed, since only then is the plan at hand.
    routes: Option<Routes>,
    // These lists are rebuilt on every tick.
    spatial: Vec<SpatialObject>,
    /// The spatial objects that are not measured as points in three dimensions at a view's scale.
    unusual: Vec<ObjectId>,
    owner_only: Vec<ObjectId>,
    /// For priorities: within this an object is near, and beyond `far` it is far.
    near: f32,
    far: f32,
}

#[derive(Clone, Copy)]
struct Routes {
    by_range: Source,
    by_owner: Source,
    spatial: Route,
    owner_only: Route,
    always: Route,
    /// For the objects that no connection selects.
    never: Route,
}

impl Routes {
    fn new(plan: &mut Plan) -> Result<Self, Error> {
        let by_range = plan.add_source("range", None, Reach::Ranged);
        let by_owner = plan.add_source("ownership", None, Reach::Listed);
        Ok(Self {
            by_range,
            by_owner,
            spatial: plan.add_route(&[Some(by_range)])?,
            owner_only: plan.add_route(&[Some(by_owner)])?,
            always: plan.add_route(&[None])?,
            never: plan.add_route(&[])?,
        })
    }
}

/// What the range test needs of an object, packed so that the loop over all of them is fast.
struct SpatialObject {
    object: ObjectId,
    position: [f32; 3],
    space: u32,
    cull_distance: f32,
    leave_margin: f32,
}

impl SpatialObject {
    /// `None` unless the object has a position.
    fn new(object: ObjectRef<'_>) -> Option<Self> {
        Some(Self {
            object: object.id(),
            position: object.position()?,
            space: object.space(),
            cull_distance: object.cull_distance(),
            leave_margin: leave_margin(object),
        })
    }

    fn is_wanted(&self, view: &View, selection: &Selection<'_>) -> bool {
        let squared = view.distance_squared(self.position);
        let within = |range: f32| squared <= (range * view.scale) * (range * view.scale);
        let touches_shape = || {
            selection.viewer().world().object(self.object).is_ok_and(|it| it.touches_shape(view))
        };
        // The leave margin only keeps an object that was selected already.
        within(self.cull_distance + self.leave_margin)
            && view.space == self.space
            && (within(self.cull_distance) || selection.was_selected(self.object))
            && (view.shape.is_none() || touches_shape())
    }
}

/// An object that has just been attached was selected on the last tick, but has no margin: it could
/// reveal its carrier by it.
fn leave_margin(object: ObjectRef<'_>) -> f32 {
    if object.attached_to().is_some() { 0.0 } else { object.class().leave_margin }
}

impl Legacy {
    fn select_by_range(&self, selection: &mut Selection<'_>, wanted: &mut Vec<ObjectId>) {
        let viewer = selection.viewer();
        for view in viewer.views() {
            let in_range = self.spatial.iter().filter(|object| object.is_wanted(view, selection));
            wanted.extend(in_range.map(|object| object.object));
        }
        selection.replace(wanted.drain(..));
        // The exceptions may have a cull distance of their own for this connection.
        let unusual = self.unusual.iter().flat_map(|&object| viewer.world().object(object));
        for object in viewer.exceptions().chain(unusual) {
            let margin =
                if selection.was_selected(object.id()) { leave_margin(object) } else { 0.0 };
            let mut distances = viewer.cull_distances(object);
            selection.set(
                object.id(),
                distances.any(|(view, cull)| object.is_in_range(view, cull + margin)),
            );
        }
    }

    /// The factor on an object's priority, by how near it is to a view and whether it is ahead.
    fn view_factor(&self, view: &View, object: ObjectRef<'_>) -> Option<f32> {
        let offset = Vec3::from(object.position()?) - Vec3::from(view.position);
        let ahead = view.direction.is_none_or(|direction| offset.dot(direction.into()) >= 0.0);
        let distance = object.distance_from(view.position)?;
        Some(if ahead {
            if distance <= self.near { 2.0 } else { 1.0 }
        } else if distance <= self.near {
            1.0
        } else if distance <= self.far {
            0.4
        } else {
            0.2
        })
    }
}

impl Driver for Legacy {
    fn name(&self) -> &'static str {
        "Legacy"
    }

    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        self.near = setup.meters(20.0);
        self.far = setup.meters(80.0);
        Ok(Tuning::default())
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        let routes = match self.routes {
            Some(routes) => routes,
            None => *self.routes.insert(Routes::new(plan)?),
        };
        // A subobject is in scope when its root is, so no source needs to select it.
        if object.parent().is_some() {
            return Ok(routes.never.into());
        }
        let route = match object.class().relevance {
            Relevance::Spatial => routes.spatial,
            Relevance::OwnerOnly => routes.owner_only,
            Relevance::Always => routes.always,
            Relevance::Manual => routes.never,
            // An object of an unknown relevance is hidden.
            _ => routes.never,
        };
        Ok(route.into())
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        preparation.wake_all();
        self.spatial.clear();
        self.unusual.clear();
        self.owner_only.clear();
        for object in preparation.world().objects() {
            let class = object.class();
            let is_unusual =
                object.radius() > 0.0 || class.ignore_height || class.ignore_view_scale;
            match class.relevance {
                Relevance::Spatial if is_unusual => self.unusual.push(object.id()),
                Relevance::Spatial => self.spatial.extend(SpatialObject::new(object)),
                Relevance::OwnerOnly => self.owner_only.push(object.id()),
                // Their routes alone decide, so `select` needs no list of them.
                Relevance::Always | Relevance::Manual => {}
                // An object of an unknown relevance is hidden.
                _ => {}
            }
        }
    }

    fn select(&self, selector: &mut Selector<'_>) {
        let Some(Routes { by_range, by_owner, .. }) = self.routes else { return };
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
            let batch = pending.batch();
            let waits = pending.waits();
            for object in batch.iter() {
                let factors =
                    viewer.views_of(batch).filter_map(|view| self.view_factor(view, object));
                scores[object.lane()] = object.priority()
                    * waits[object.lane()]
                    * factors.reduce(f32::max).unwrap_or(1.0);
            }
        });
    }
}
