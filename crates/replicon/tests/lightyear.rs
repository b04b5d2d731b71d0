//! The plugin in a lightyear server, with a real client at the other end of an in-process channel.

use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use lightyear::crossbeam::CrossbeamIo;
use lightyear::prelude::client::{ClientPlugins, RawClient};
use lightyear::prelude::server::{RawServer, ServerPlugins};
use lightyear::prelude::*;
use relevancy_replicon::relevancy::Config;
use relevancy_replicon::{InGroups, NetClass, NetGroup, NetViewer, RelevancyPlugin};
use serde::{Deserialize, Serialize};

const TICK: Duration = Duration::from_millis(20);
const CONFIG: &str = r#"(up_axis: Y, units_per_meter: 1, classes: {
    "Pawn": (cull_distance: 100, linger: 0),
    "Door": (cull_distance: 100, linger: 0, on_leave: Keep),
})"#;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tag(char);

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Counter(u32);

struct Match {
    server: App,
    client: App,
    /// The server's entity for the client.
    link: Entity,
}

fn app(lightyear: impl PluginGroup) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin)).add_plugins(lightyear);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    app.component::<Tag>().replicate();
    app.component::<Counter>().replicate();
    app
}

impl Match {
    fn new() -> Self {
        let mut server = app(ServerPlugins { tick_duration: TICK });
        server.add_plugins(RelevancyPlugin::new(&Config::from_ron(CONFIG).unwrap()).unwrap());
        server.insert_resource(ReplicationMetadata::new(TICK));
        let mut client = app(ClientPlugins { tick_duration: TICK });
        for app in [&mut server, &mut client] {
            app.finish();
            app.cleanup();
        }

        let (client_io, server_io) = CrossbeamIo::new_pair();
        let world = server.world_mut();
        let listener = world.spawn(RawServer).insert(Linked).id();
        let link = world.spawn((LinkOf { server: listener }, server_io, ReplicationSender)).id();
        world.trigger(LinkStart { entity: link });
        let world = client.world_mut();
        let entity = world.spawn((Client, RawClient, client_io, ReplicationReceiver)).id();
        world.trigger(Connect { entity });

        let mut game = Self { server, client, link };
        game.look_from(0.0);
        game.play(10);
        game
    }

    fn spawn(&mut self, tag: char, class: &'static str, x: f32) -> Entity {
        let to_all = Replicate::to_clients(NetworkTarget::All);
        let place = (NetClass::new(class), Transform::from_xyz(x, 0.0, 0.0));
        self.server.world_mut().spawn((Tag(tag), Counter(0), to_all, place)).id()
    }

    fn insert(&mut self, entity: Entity, components: impl Bundle) {
        self.server.world_mut().entity_mut(entity).insert(components);
    }

    fn look_from(&mut self, x: f32) {
        self.insert(self.link, NetViewer::at(Vec3::X * x));
    }

    /// Runs some frames, and returns the tag and the counter of each entity that the client holds.
    fn play(&mut self, frames: usize) -> Vec<(char, u32)> {
        for _ in 0..frames {
            self.server.update();
            self.client.update();
        }
        let world = self.client.world_mut();
        let mut copies = world.query::<(&Tag, &Counter)>();
        let mut held: Vec<_> = copies.iter(world).map(|(tag, count)| (tag.0, count.0)).collect();
        held.sort_unstable();
        held
    }
}

#[test]
fn range_groups_and_keeping_decide_what_a_client_holds() {
    let mut game = Match::new();
    game.spawn('a', "Pawn", 0.0);
    game.spawn('b', "Pawn", 500.0);
    let door = game.spawn('d', "Door", 0.0);
    assert_eq!(game.play(5), [('a', 0), ('d', 0)]);

    game.look_from(500.0);
    game.insert(door, Counter(1));
    assert_eq!(game.play(5), [('b', 0), ('d', 0)]);
    game.look_from(0.0);
    assert_eq!(game.play(5), [('a', 0), ('d', 1)]);

    game.insert(door, InGroups(vec![NetGroup::room("Vault")]));
    assert_eq!(game.play(5), [('a', 0)]);
}

#[test]
fn a_far_entity_is_updated_less_often() {
    let updates = [0.0, 100.0].map(|x| {
        let mut game = Match::new();
        let pawn = game.spawn('a', "Pawn", x);
        let heard = (0..56).map(|count| {
            game.insert(pawn, Counter(count));
            game.play(1)
        });
        let heard: Vec<_> = heard.collect();
        heard[7..].windows(2).filter(|pair| pair[0] != pair[1]).count()
    });
    assert_eq!(updates, [48, 12]);
}
