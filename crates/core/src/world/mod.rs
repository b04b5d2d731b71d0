//! The facts, for reading.

mod all_views;
mod connection;
mod group;
mod object;
mod occluder;
mod shared_views;

use relevancy_grid::{Grid, Query};
use relevancy_groups::Groups;
use relevancy_index::lanes::InstructionSet;
use relevancy_index::{
    Class, ClassId, ConnectionId, Error, Features, GroupId, Index, ObjectId, ObjectIndex,
    OccluderId, RouteIndex, Viewpoint,
};

use all_views::AllViews;
pub use connection::ConnectionRef;
use fixedbitset::FixedBitSet;
pub use group::GroupRef;
pub use object::ObjectRef;
pub use occluder::OccluderRef;
use shared_views::SharedViews;

use crate::config::unknown_name;
use crate::driver::Plan;
use crate::occlusion::Occluders;
use crate::{ClassConfig, Config};

/// Everything that the game has told a replicator, as it stands now.
pub struct World {
    pub(crate) index: Index,
    pub(crate) groups: Groups,
    pub(crate) grid: Grid,
    pub(crate) plan: Plan,
    pub(crate) all_views: AllViews,
    pub(crate) shared_views: SharedViews,
    pub(crate) occluders: Occluders,
    pub(crate) config: Config,
    pub(crate) instructions: InstructionSet,
    /// Whether a cull distance has ever been set for one connection. Most games never look for any.
    pub(crate) any_cull_override: bool,
    /// By class: whether an object of it has been carried, which is warned of at most once.
    carried_classes: FixedBitSet,
}

impl World {
    pub(crate) fn new(config: &Config, classes: Vec<Class>, plan: Plan) -> Self {
        let index = Index::new(classes, config.limits, config.up_axis.index());
        Self {
            groups: Groups::new(&index),
            grid: Grid::new(config.up_axis.ground_axes()),
            all_views: AllViews::default(),
            shared_views: SharedViews::default(),
            occluders: Occluders::new(config, &index),
            config: config.clone(),
            instructions: InstructionSet::detect(),
            any_cull_override: false,
            carried_classes: FixedBitSet::new(),
            index,
            plan,
        }
    }

    pub(crate) fn add_class(&mut self, class: Class, written: ClassConfig) -> ClassId {
        self.config.classes.insert(&class.name, written);
        self.index.add_class(class)
    }

    /// Warns if an object that has just become a subobject, or been attached, has a class whose
    /// cull distance then does nothing.
    pub(crate) fn note_carried(&mut self, object: ObjectIndex) {
        let number = self.object_at(object).class_id().index();
        let class = &self.index.classes()[number];
        let reveals = class.reveals_carrier && self.index.data(object).carrier().is_some();
        if class.own_range || reveals || self.carried_classes.contains(number) {
            return;
        }
        self.carried_classes.grow_and_insert(number);
        if self.config.sets_cull_distance(&class.name) {
            tracing::warn!(
                "the class {:?} sets a cull distance, which a subobject or an attached object ignores unless the class has `own_range: true`",
                class.name
            );
        }
    }

    /// Brings all that follows from the views up to date, once the grid has the tick's changes.
    pub(crate) fn update_views(&mut self) {
        if self.index.features().contains(Features::SHARED_VIEWS) {
            // Its probes read the world while they change.
            let mut shared_views = std::mem::take(&mut self.shared_views);
            shared_views.update(self);
            self.shared_views = shared_views;
        }
        self.all_views.update(&self.index, self.shared_views.for_replays(), self.grid.axes());
        self.occluders.begin_tick(&self.index, &self.groups, &self.config);
        self.index.connections_mut().notify_spectators();
    }

    /// The number of the last tick that [`Replicator::tick`](crate::Replicator::tick) ran. The first
    /// is 1.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.index.tick()
    }

    /// The config that the replicator was made from, with the classes that were added since, and
    /// with `cull` as it is now.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The vector instructions in use.
    #[inline]
    pub fn instruction_set(&self) -> InstructionSet {
        self.instructions
    }

    /// A position without its height.
    #[inline]
    pub fn ground(&self, position: [f32; 3]) -> [f32; 2] {
        self.grid.ground(position)
    }

    /// The handle of the class with a name.
    pub fn class_id(&self, name: &str) -> Result<ClassId, Error> {
        match self.config.classes.position(name) {
            Some(class) => Ok(self.index.class_id(class as u16)),
            None => Err(unknown_name("class", name, self.config.classes.names())),
        }
    }

    /// A class.
    pub fn class(&self, id: ClassId) -> Result<&Class, Error> {
        self.index.resolve_class(id)
    }

    /// Every class, in the order of their ids.
    pub fn classes(&self) -> impl Iterator<Item = (ClassId, &Class)> {
        (0..=u16::MAX).map(|class| self.index.class_id(class)).zip(self.index.classes())
    }

    /// A live object.
    #[inline]
    pub fn object(&self, id: ObjectId) -> Result<ObjectRef<'_>, Error> {
        self.index.locate(id).map(|slot| ObjectRef::new(self, slot))
    }

    /// Every live object.
    pub fn objects(&self) -> impl Iterator<Item = ObjectRef<'_>> {
        self.index.object_ids().map(|id| self.object_at(ObjectIndex::of(id)))
    }

    /// A connection.
    pub fn connection(&self, id: ConnectionId) -> Result<ConnectionRef<'_>, Error> {
        self.index.connections().resolve(id).map(|index| ConnectionRef { world: self, index })
    }

    /// Every connection, children included.
    pub fn connections(&self) -> impl Iterator<Item = ConnectionRef<'_>> {
        self.index.connections().iter().map(|(index, _)| ConnectionRef { world: self, index })
    }

    /// A group.
    pub fn group(&self, id: GroupId) -> Result<GroupRef<'_>, Error> {
        self.groups.resolve(id).map(|index| GroupRef { world: self, index })
    }

    /// The group with a name.
    pub fn find_group(&self, name: &str) -> Option<GroupRef<'_>> {
        self.groups.find(name).map(|index| GroupRef { world: self, index })
    }

    /// Every group.
    pub fn groups(&self) -> impl Iterator<Item = GroupRef<'_>> {
        self.groups.iter().map(|(index, _)| GroupRef { world: self, index })
    }

    /// An occluder.
    pub fn occluder(&self, id: OccluderId) -> Result<OccluderRef<'_>, Error> {
        let (described, is_enabled) = self.occluders.get(id)?;
        Ok(OccluderRef { id, described, is_enabled })
    }

    /// The occluder with a name.
    pub fn find_occluder(&self, name: &str) -> Option<OccluderRef<'_>> {
        self.occluder(self.occluders.find(name)?).ok()
    }

    /// Every occluder.
    pub fn occluders(&self) -> impl Iterator<Item = OccluderRef<'_>> {
        self.occluders.ids().flat_map(|id| self.occluder(id))
    }

    #[inline]
    pub(crate) fn object_at(&self, object: ObjectIndex) -> ObjectRef<'_> {
        ObjectRef::new(self, self.index.slot(object))
    }

    /// The handles of those of some objects that are not tombstones.
    pub(crate) fn live_ids(
        &self,
        objects: impl Iterator<Item = ObjectIndex>,
    ) -> impl Iterator<Item = ObjectId> {
        objects.map(|object| self.index.id(object)).filter(|&id| self.index.locate(id).is_ok())
    }

    /// Whether every connection wants every object of a route.
    #[inline]
    pub(crate) fn is_open(&self, route: RouteIndex) -> bool {
        self.plan.route(route).is_open() || !self.config.cull
    }

    /// What a probe needs to catch up with some views.
    #[inline]
    pub(crate) fn query<'a>(&'a self, viewpoints: &'a [Viewpoint], scaled: bool) -> Query<'a> {
        Query {
            grid: &self.grid,
            store: self.index.store(),
            pools: self.index.pools(),
            instructions: self.instructions,
            viewpoints,
            scaled,
        }
    }

    pub(crate) fn destruction_distance(&self) -> f32 {
        self.config.destruction_distance.unwrap_or(self.config.meters(300.0))
    }
}
