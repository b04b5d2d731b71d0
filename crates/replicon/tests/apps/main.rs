//! Real server and client apps, joined by replicon's test helpers.

mod lifecycle;
mod priority;
mod range;
mod refusals;
mod rules;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use relevancy_replicon::relevancy::{Config, DriverKind};
use relevancy_replicon::{NetClass, Relevancy, RelevancyPlugin};
use serde::{Deserialize, Serialize};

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

fn replicon_app() -> App {
    let mut app = App::new();
    let replicon = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
    app.add_plugins((MinimalPlugins, StatesPlugin, replicon));
    app.replicate::<Tag>().replicate::<Counter>();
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
        client.init_resource::<Arrivals>().add_observer(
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

    /// Runs one tick, and returns the tags that each client then holds.
    fn tick(&mut self) -> Vec<String> {
        self.server.update();
        let held = self.clients.iter_mut().map(|client| {
            self.server.exchange_with_client(client);
            client.update();
            self.server.exchange_with_client(client);
            let world = client.world_mut();
            let mut tags: Vec<_> = world.query::<&Tag>().iter(world).map(|tag| tag.0).collect();
            tags.sort_unstable();
            tags.into_iter().collect()
        });
        held.collect()
    }
}
