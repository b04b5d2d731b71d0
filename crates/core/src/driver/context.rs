//! What a driver is given and gives back, but for selections and backlogs.

use relevancy_index::lanes::{LANES, Lanes, min};
use relevancy_index::{Class, ConnectionId, Error, Eye, Flag, ObjectId, View};

use super::{Batch, Route};
use crate::internal::{Locate, ViewerInternals};
use crate::{ClassConfig, Config, ConfigError, ConnectionRef, DriverKind, ObjectRef, World};

/// What a driver starts from.
#[non_exhaustive]
pub struct Setup<'a> {
    /// The config.
    pub config: &'a Config,
    /// Its classes, resolved, by id.
    pub classes: &'a [Class],
    /// The driver that the config asks for.
    pub driver: Option<DriverKind>,
}

impl Setup<'_> {
    /// Refuses a config that asks for another driver.
    pub fn expect_driver(&self, own: DriverKind) -> Result<(), ConfigError> {
        let Some(other) = self.driver.filter(|&asked| asked != own) else { return Ok(()) };
        let message = format!(
            "{other:?} is asked for, and this crate has only {own:?}: depend on `relevancy` to choose in the config"
        );
        Err(ConfigError::new(message).within("driver"))
    }

    /// A distance in the game's units.
    pub fn meters(&self, meters: f32) -> f32 {
        self.config.meters(meters)
    }

    /// For each class, its settings in a driver's section merged into those of its ancestors.
    pub fn inherit<W: Default, T: Clone + Default>(
        &self,
        written: &crate::Named<W>,
        merge: impl Fn(&mut T, Heir<'_, W>),
    ) -> Result<Vec<T>, ConfigError> {
        let all = &self.config.classes;
        if let Some(name) = written.names().find(|name| all.get(name).is_none()) {
            return Err(
                ConfigError::from(super::unknown_name("class", name, all.names())).near("classes")
            );
        }
        let parent = |class: usize| all.position(self.classes[class].extends.as_deref()?);
        let (unwritten, no_fields) = (W::default(), ClassConfig::default());
        let mut merged: Vec<Option<T>> = vec![None; self.classes.len()];
        for start in 0..merged.len() {
            let ancestors = std::iter::successors(Some(start), |&class| parent(class));
            let chain: Vec<_> = ancestors.take_while(|&class| merged[class].is_none()).collect();
            for class in chain.into_iter().rev() {
                let mut settings =
                    parent(class).and_then(|parent| merged[parent].clone()).unwrap_or_default();
                let Class { name, relevance, .. } = &self.classes[class];
                let heir = Heir {
                    own: written.get(name).unwrap_or(&unwritten),
                    fields: all.get(name).unwrap_or(&no_fields),
                    changes_relevance: parent(class)
                        .is_some_and(|parent| self.classes[parent].relevance != *relevance),
                };
                merge(&mut settings, heir);
                merged[class] = Some(settings);
            }
        }
        Ok(merged.into_iter().flatten().collect())
    }
}

/// What one class says for itself, for [`Setup::inherit`].
pub struct Heir<'a, W> {
    /// Its settings in the driver's section.
    pub own: &'a W,
    /// Its common fields.
    pub fields: &'a ClassConfig,
    /// Whether its relevance is not its parent's. It must then inherit nothing that decides scope.
    pub changes_relevance: bool,
}

/// A driver's settings for the parts that all drivers share.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tuning {
    /// The credit that a new spawn starts from.
    pub spawn_credit: f32,
    /// The bytes a tick of the fast shared path.
    pub fast_budget: u32,
    /// A connection's lingering objects expire only every so many ticks.
    pub linger_throttle: u32,
    /// Whether to check every tick against a full recomputation.
    pub validate: bool,
}

/// Where a driver puts an object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Routing {
    /// Its route.
    pub route: Route,
    /// Replaces its class's cull distance.
    pub cull_distance: Option<f32>,
    /// Replaces its class's linger.
    pub linger: Option<u32>,
}

impl From<Route> for Routing {
    fn from(route: Route) -> Self {
        Self { route, cull_distance: None, linger: None }
    }
}

/// A call that only one driver, or one of its filters or nodes, understands.
///
/// It is plain data so that a log can hold it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// What to do.
    pub name: String,
    /// The filter or node to do it, or empty for the driver itself.
    pub target: String,
    /// The object that it is about.
    pub object: Option<ObjectId>,
    /// The connection that it is about.
    pub connection: Option<ConnectionId>,
    /// Names, such as those of filters or of a team.
    pub names: Vec<String>,
    /// On or off.
    pub value: bool,
}

impl Call {
    /// A call with nothing but its name and its target.
    pub fn new(name: &str, target: &str) -> Self {
        Self { name: name.to_owned(), target: target.to_owned(), ..Self::default() }
    }

    /// The same call, for another target.
    #[must_use]
    pub fn to(self, target: &str) -> Self {
        Self { target: target.to_owned(), ..self }
    }

    /// The error for a call that its target does not know, or that lacks an argument.
    pub fn refusal(&self) -> Error {
        let target =
            if self.target.is_empty() { "the driver".into() } else { format!("{:?}", self.target) };
        Error::Refused(format!("{target} has no call {:?} with these arguments", self.name))
    }
}

/// The start of a tick, before any connection.
pub struct Preparation<'a> {
    pub(crate) world: &'a World,
    pub(crate) requests: &'a mut Requests,
}

#[derive(Default)]
pub(crate) struct Requests {
    pub(crate) wake_all: bool,
    pub(crate) wake: Vec<ConnectionId>,
    pub(crate) tear_off: Vec<(ObjectId, ConnectionId)>,
}

impl<'a> Preparation<'a> {
    /// The world. Its tick is the one that is starting.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The objects that were spawned, moved or changed since the last tick, and are alive.
    pub fn changed(&self) -> impl Iterator<Item = Batch<'a>> + 'a {
        let (world, store) = (self.world, &self.world.index.store);
        let lanes = |page| {
            let changes = &store[page].changes;
            (changes.changed | changes.born) & store[page].alive()
        };
        let batches = store
            .changed()
            .as_slice()
            .iter()
            .map(move |&page| Batch::new(world, page, lanes(page)));
        batches.filter(|batch| !batch.is_empty())
    }

    /// Asks to be called for a connection on this tick, even if nothing else has changed for it.
    pub fn wake(&mut self, connection: ConnectionId) {
        self.requests.wake.push(connection);
    }

    /// Asks to be called for every connection on this tick.
    pub fn wake_all(&mut self) {
        self.requests.wake_all = true;
    }

    /// Tears a root object off for one connection, on this tick. A bad handle is ignored.
    pub fn tear_off(&mut self, object: ObjectId, connection: ConnectionId) {
        self.requests.tear_off.push((object, connection));
    }
}

/// A connection that gets output, with all the views that serve it.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub(crate) world: &'a World,
    pub(crate) connection: u32,
    pub(crate) eyes: &'a [Eye],
}

impl<'a> Viewer<'a> {
    /// The world.
    #[inline]
    pub fn world(self) -> &'a World {
        self.world
    }

    /// The connection.
    #[inline]
    pub fn connection(self) -> ConnectionRef<'a> {
        ConnectionRef { world: self.world, index: self.connection }
    }

    /// The connection and its split-screen children.
    pub fn family(self) -> impl Iterator<Item = ConnectionId> + Clone + 'a {
        let all = &self.world.index.connections;
        all.family(self.connection).map(|member| all.id(member))
    }

    /// Its views, its children's, and for a replay connection everyone's.
    #[inline]
    pub fn views(self) -> impl Iterator<Item = &'a View> + Clone {
        self.eyes.iter().map(|eye| &eye.view)
    }

    /// Those of its views that are in a batch's space.
    #[inline]
    pub fn views_of(self, batch: Batch<'_>) -> impl Iterator<Item = &'a View> + use<'a> {
        let space = batch.space();
        self.views().filter(move |view| Some(view.space) == space)
    }

    /// The squared distance from each lane to the nearest view in its space, or infinity.
    #[inline(always)]
    pub fn distances_squared(self, batch: Batch<'_>) -> Lanes {
        let mut nearest = [f32::INFINITY; LANES];
        for view in self.views_of(batch) {
            let distances = batch.distances_squared(view.position);
            for lane in 0..LANES {
                nearest[lane] = min(distances[lane], nearest[lane]);
            }
        }
        nearest
    }

    /// Each view, with an object's cull distance for it before the view's scale.
    pub fn cull_distances(
        self,
        object: ObjectRef<'_>,
    ) -> impl Iterator<Item = (&'a View, f32)> + use<'a> {
        let (index, object) = (&self.world.index, self.own(object));
        object.into_iter().flat_map(move |object| {
            let distance =
                move |eye: &Eye| index.cull_distance_for(object, self.connection, eye.holder);
            self.eyes.iter().map(move |eye| (&eye.view, distance(eye)))
        })
    }

    /// Whether it, or one of its children, owns an object.
    pub fn owns(self, object: ObjectRef<'_>) -> bool {
        self.own(object).is_some_and(|object| self.world.index.is_owned_by(object, self.connection))
    }

    /// The objects of a batch that it, or one of its children, owns.
    #[inline]
    pub fn owned<'b>(self, batch: Batch<'b>) -> Batch<'b> {
        batch.flagged(Flag::Owned).filter(|object| self.owns(object))
    }

    /// Whether an object's own owner, audience and groups allow it.
    pub fn is_allowed(self, object: ObjectRef<'_>) -> bool {
        self.own(object).is_some_and(|object| self.world.admits(object, self.connection))
    }

    /// An object's index, unless it was read from another replicator.
    #[inline]
    fn own(self, object: ObjectRef<'_>) -> Option<u32> {
        std::ptr::eq(object.world, self.world).then(|| object.index())
    }
}

#[doc(hidden)]
impl<'a> ViewerInternals<'a> for Viewer<'a> {
    fn exceptions(self) -> impl Iterator<Item = ObjectRef<'a>> {
        let all = &self.world.index.connections;
        let objects = all.family(self.connection).flat_map(|member| all[member].personal.iter());
        objects.map(|&object| self.world.object_at(object))
    }
}
