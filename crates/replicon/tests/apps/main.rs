//! Real server and client apps, joined by replicon's test helpers.

/// The release's example, which must go on compiling. It is a benchmark, so it is not run.
#[rustfmt::skip]
#[allow(dead_code, clippy::all)]
#[path = "../../../tests/released/frozen/savings.rs"]
mod released_savings;

mod classless;
mod keeping;
mod lifecycle;
mod link;
mod priority;
mod quiet;
mod random;
mod range;
mod refusals;
mod rules;
mod schedule;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use relevancy_replicon::relevancy::{Config, DriverKind};
use relevancy_replicon::{NetClass, Relevancy, RelevancyPlugin};
use serde::{Deserialize, Serialize};

use link::Link;

const CONFIG: &str = r#"(up_axis: Y, units_per_meter: 1, limits: (groups: 3), classes: {
    "Pawn": (cull_distance: 100, linger: 0),
    "Tower": (cull_distance: 1000, linger: 2),
    "Slow": (cull_distance: 100, period: 3),
    "Score": (relevance: Always),
    "Inventory": (relevance: OwnerOnly),
})"#;

#[derive(Component, Serialize, Deserialize)]
struct Tag(char);

#[derive(Component, Serialize, Deserialize)]
struct Counter(u32);

#[derive(Component, Serialize, Deserialize)]
struct Burning;

#[derive(Component, Serialize, Deserialize)]
struct Target(#[entities] Entity);

/// The tag of each entity that has ever arrived at a client, in order.
#[derive(Resource, Default)]
struct Arrivals(String);

struct Match {
    server: App,
    clients: Vec<App>,
}

fn config(driver: DriverKind) -> Config {
    let mut config = Config::from_ron(CONFIG).unwrap();
    config.driver = Some(driver);
    config
}

fn under_each_driver(test: impl Fn(Match)) {
    for driver in [DriverKind::Iris, DriverKind::RepGraph] {
        println!("under {driver:?}");
        test(Match::new(RelevancyPlugin::new(&config(driver)).unwrap()));
    }
}

/// Runs a test under each driver, with a config that has these classes.
fn with_classes(classes: &str, test: impl Fn(Match)) {
    for driver in ["Iris", "RepGraph"] {
        println!("under {driver}");
        let text =
            format!("(driver: {driver}, up_axis: Y, units_per_meter: 1, classes: {{{classes}}})");
        test(Match::new(RelevancyPlugin::new(&Config::from_ron(&text).unwrap()).unwrap()));
    }
}

/// An app with one replicon tick on each frame.
fn replicon_app() -> App {
    app_with(ServerPlugin::new(PostUpdate))
}

fn app_with(server: ServerPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins.set(server)));
    app.replicate::<Tag>().replicate::<Counter>().replicate::<Burning>();
    app.replicate::<Target>().replicate::<ChildOf>();
    app
}

fn thing(tag: char, class: &'static str, x: f32) -> impl Bundle {
    (Tag(tag), NetClass::new(class), Transform::from_xyz(x, 0.0, 0.0))
}

impl Match {
    fn new(plugin: RelevancyPlugin) -> Self {
        let mut server = replicon_app();
        server.add_plugins(plugin).finish();
        Self { server, clients: Vec::new() }
    }

    /// Connects a client, which has a tick without its components first.
    fn join(&mut self, components: impl Bundle) -> Entity {
        let mut client = replicon_app();
        client.init_resource::<Link>().init_resource::<Arrivals>().add_observer(
            |add: On<Add, Tag>, tags: Query<&Tag>, mut arrivals: ResMut<Arrivals>| {
                arrivals.0.push(tags.get(add.entity).unwrap().0);
            },
        );
        client.finish();
        self.server.connect_client(&mut client);
        let entity = **client.world().resource::<TestClientEntity>();
        self.clients.push(client);
        self.edit(entity).insert(components).id()
    }

    fn spawn(&mut self, components: impl Bundle) -> Entity {
        self.server.world_mut().spawn(components).id()
    }

    fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.server.world_mut().entity_mut(entity)
    }

    fn move_to(&mut self, entity: Entity, x: f32) {
        self.edit(entity).get_mut::<Transform>().unwrap().translation.x = x;
    }

    fn relevancy(&self) -> &Relevancy {
        self.server.world().resource()
    }

    fn arrivals(&self, client: usize) -> &str {
        &self.clients[client].world().resource::<Arrivals>().0
    }

    /// A client's copy of the entity with a tag.
    fn copy(&mut self, client: usize, tag: char) -> EntityRef<'_> {
        let world = self.clients[client].world_mut();
        let mut tags = world.query::<(Entity, &Tag)>();
        let (entity, _) = tags.iter(world).find(|(_, other)| other.0 == tag).unwrap();
        world.entity(entity)
    }

    fn counter(&mut self, client: usize, tag: char) -> u32 {
        self.copy(client, tag).get::<Counter>().unwrap().0
    }

    /// Runs several frames, and returns the tags that each client holds after the last.
    fn ticks(&mut self, count: usize) -> Vec<String> {
        (0..count).fold(Vec::new(), |_, _| self.tick())
    }

    /// Runs one frame, and returns the tags that each client then holds.
    fn tick(&mut self) -> Vec<String> {
        self.server.update();
        let mut server = self.server.world_mut().resource_mut::<ServerMessages>();
        let sent: Vec<_> = server.drain_sent().collect();
        let held = self.clients.iter_mut().map(|client| {
            let entity = **client.world().resource::<TestClientEntity>();
            let own = sent.iter().filter(|(to, ..)| *to == entity);
            let own = own.map(|(_, channel, message)| (*channel, message.clone())).collect();
            let world = client.world_mut();
            for (channel, message) in world.resource_mut::<Link>().carry_to_client(own) {
                world.resource_mut::<ClientMessages>().insert_received(channel, message);
            }
            client.update();

            let world = client.world_mut();
            let replies = world.resource_mut::<ClientMessages>().drain_sent().collect();
            for (channel, message) in world.resource_mut::<Link>().carry_to_server(replies) {
                server.insert_received(entity, channel, message);
            }
            let mut tags: Vec<_> = world.query::<&Tag>().iter(world).map(|tag| tag.0).collect();
            tags.sort_unstable();
            tags.into_iter().collect()
        });
        held.collect()
    }

    /// Changes an entity on each frame, and counts the first client's updates in the last 48.
    fn updates_in_48_frames(&mut self, entity: Entity) -> usize {
        let mut before = 0;
        for frame in 0..72 {
            if frame == 24 {
                before = self.clients[0].world().resource::<Link>().mutations;
            }
            self.edit(entity).insert(Counter(frame));
            self.tick();
        }
        self.clients[0].world().resource::<Link>().mutations - before
    }
}
