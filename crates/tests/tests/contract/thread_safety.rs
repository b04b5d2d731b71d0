//! The auto traits of the released types, such as `Send`. No signature shows them, and a private
//! field can take them away. This file has passed once it compiles.
//!
//! A test in xtask checks that every released type is named here, and every released function that
//! returns an `impl Trait`, which shows the auto traits of the type behind it.

use relevancy::iris::*;
use relevancy::{Replicator, iris, repgraph};
use relevancy_sim as sim;
use relevancy_sim::play::Name;

use bounds::{crosses, has_all, value_crosses, value_has_all};

mod bounds {
    use std::panic::{RefUnwindSafe, UnwindSafe};

    pub(super) fn has_all<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    pub(super) fn crosses<T: Send + Sync + Unpin>() {}

    pub(super) fn value_has_all<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(_: T) {}
    pub(super) fn value_crosses<T: Send + Sync + Unpin>(_: T) {}
}

#[test]
fn most_types_have_every_auto_trait() {
    has_all::<(Acks, Area, Audience, Batch<'_>, Call, CellLayout, Class, ClassConfig)>();
    has_all::<(ClassId, ClassStats, ComponentConfig, Config, ConfigError, ConnectionId)>();
    has_all::<(ConnectionRef<'_>, ConnectionStats, Delivery, DespawnReason, Dormancy)>();
    has_all::<(DriverKind, Error, Explanation, Group, GroupId, GroupKind, GroupRef<'_>)>();
    has_all::<(InstructionSet, Item, ItemKind, Limits, Mobility, Name, Named<u8>, Object)>();
    has_all::<(ObjectId, ObjectRef<'_>, OnLeave, Order, PacketId, PacketReceiver, Range)>();
    has_all::<(Reason, Relevance, Role, ScopeChanges<'_>, ScopeEvent, Section, SendStatus)>();
    has_all::<(Settings<'_>, Stage, Stats, UpAxis, View, Viewer<'_>, World)>();
    has_all::<(BudgetControl, Geometry, LinkStats, Occluded, Occluder, OccluderId, Occlusion)>();
    has_all::<(OccluderRef<'_>, Roster<u8>, Shape, Tier)>();
    has_all::<(iris::Admission<'_>, iris::Candidate, iris::CountLimiterSettings)>();
    has_all::<(iris::FieldOfViewSettings, iris::GridMode, iris::GridSettings)>();
    has_all::<(iris::HysteresisConfig, iris::IrisClass, iris::IrisConfig)>();
    has_all::<(iris::LimiterOrder, iris::Profile, iris::SphereSettings)>();
    has_all::<iris::StaticSettings>();
    has_all::<(repgraph::Arrival<'_>, repgraph::FastSharedConfig)>();
    has_all::<(repgraph::FrequencyBucketsSettings, repgraph::FrequencyLimiterSettings)>();
    has_all::<(repgraph::GridSettings, repgraph::NodeConfig, repgraph::RepGraphClass)>();
    has_all::<(repgraph::RepGraphConfig, repgraph::SpatialFrequencySettings)>();
    has_all::<(repgraph::BucketCount, repgraph::Zone)>();
    has_all::<(sim::Placement, sim::level::Level, sim::level::LevelError)>();
    has_all::<(sim::harness::Harness, sim::harness::Link, sim::harness::Violation)>();
    has_all::<(sim::play::ConnectionTick, sim::play::Failure, sim::play::InputKind)>();
    has_all::<(sim::play::NamedObject, sim::play::Names, sim::play::Options)>();
    has_all::<(sim::play::PlayError, sim::play::Sent, sim::play::Tick)>();
    has_all::<(sim::scene::LevelToggle, sim::scene::Object, sim::scene::Role)>();
    has_all::<(sim::scene::Scene, sim::scene::World)>();
    has_all::<sim::text::Line<'_>>();
    has_all::<(sim::trace::Columns, sim::trace::Decimal, sim::trace::Delimiter)>();
    has_all::<(sim::trace::Options, sim::trace::Playback<'_>, sim::trace::Step)>();
    has_all::<(sim::trace::TimeUnit, sim::trace::Trace, sim::trace::TraceError)>();
    has_all::<sim::trace::Track>();
}

/// These hold a trait object or a mutable reference, so they are not unwind safe.
#[test]
fn a_replicator_and_its_outboxes_cross_threads() {
    crosses::<(Outbox<'_>, Preparation<'_>, Replicator, Selection<'_>)>();
    crosses::<(iris::Iris, iris::Replicator)>();
    crosses::<(repgraph::GraphView<'_>, repgraph::Pacing<'_>, repgraph::PerConnection<()>)>();
    crosses::<(repgraph::RepGraph, repgraph::Replicator)>();
    crosses::<relevancy::Drivers>();
    crosses::<(sim::text::Lines<&[u8]>, sim::text::TextError, sim::text::TextErrorKind)>();
}

#[test]
fn the_odd_ones_keep_what_they_have() {
    fn is_ref_unwind_safe<T: std::panic::RefUnwindSafe>() {}
    fn is_unpin<T: Unpin>() {}
    is_ref_unwind_safe::<Preparation<'_>>();
    is_unpin::<sim::play::Player<'_>>();
}

#[expect(dead_code, reason = "it only has to compile")]
fn iterators_of_a_game(
    net: &mut Replicator,
    world: &World,
    connection: ConnectionRef<'_>,
    object: ObjectRef<'_>,
    group: GroupRef<'_>,
    named: &Named<u8>,
) {
    value_crosses(Replicator::changes(net));
    value_crosses(Replicator::outboxes(net));
    value_crosses(Replicator::scope(net, connection.id()));
    value_crosses(Replicator::watchers(net, object.id()));
    value_has_all(World::classes(world));
    value_has_all(World::connections(world));
    value_has_all(World::groups(world));
    value_has_all(World::objects(world));
    value_has_all(World::occluders(world));
    value_has_all(ConnectionRef::children(connection));
    value_has_all(ConnectionRef::owned(connection));
    value_has_all(ConnectionRef::views(connection));
    value_has_all(ObjectRef::dependencies(object));
    value_has_all(ObjectRef::dependents(object));
    value_has_all(ObjectRef::groups(object));
    value_has_all(ObjectRef::subobjects(object));
    value_has_all(GroupRef::members(group));
    value_has_all(GroupRef::views(group));
    value_has_all(Named::iter(named));
    value_has_all(Named::names(named));
}

#[expect(dead_code, reason = "it only has to compile")]
fn iterators_of_a_hook(
    preparation: &Preparation<'_>,
    selection: &Selection<'_>,
    viewer: Viewer<'_>,
    batch: Batch<'_>,
    object: ObjectRef<'_>,
    roster: &Roster<u8>,
) {
    value_has_all(Roster::lists_of(roster, viewer.connection().id()));
    value_has_all(Roster::members_of(roster, &0));
    value_has_all(Viewer::views_near(viewer, batch, 1.0));
    value_has_all(Preparation::changed(preparation));
    value_has_all(Selection::unsettled(selection));
    value_has_all(Viewer::cull_distances(viewer, object));
    value_has_all(Viewer::family(viewer));
    value_has_all(Viewer::views(viewer));
    value_has_all(Viewer::views_of(viewer, batch));
    value_has_all(Batch::iter(batch));
}

#[expect(dead_code, reason = "it only has to compile")]
fn iterators_of_sim(names: &sim::play::Names, scene: &sim::scene::World) {
    value_has_all(sim::play::Names::connections(names));
    value_has_all(sim::play::Names::objects(names));
    value_has_all(sim::scene::World::objects(scene));
    value_has_all(sim::scene::World::occluders(scene));
}
