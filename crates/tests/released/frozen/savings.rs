//! Measures what the plugin saves a replicon server, and what it cannot.
//!
//! ```text
//! cargo run --release -p relevancy-replicon --example savings
//! ```
//!
//! Five servers play the same game to real client apps, taking turns tick by tick. Only the CPU
//! time of each server's own update is counted.

use std::error::Error;
use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use cpu_time::ProcessTime;
use relevancy_replicon::relevancy::{ClassConfig, Config, Relevance};
use relevancy_replicon::{NetClass, NetViewer, RelevancyPlugin};
use serde::{Deserialize, Serialize};

const SIDE: usize = 100;
const SPACING: f32 = 10.0;
const CULL_DISTANCE: f32 = 100.0;
const CLIENTS: usize = 32;
const WARM_UP: usize = 10;
const TICKS: usize = 60;

#[derive(Component, Serialize, Deserialize)]
struct Position([f32; 2]);

#[derive(Component)]
struct Velocity(Vec3);

/// The entity that a client plays.
#[derive(Component)]
struct Pawn(Entity);

struct Contender {
    name: &'static str,
    server: App,
    clients: Vec<App>,
    cpu: Duration,
    bytes: usize,
}

impl Contender {
    fn new(name: &'static str, set_up: impl FnOnce(&mut App) -> &mut App) -> Self {
        let mut server = replicon_app();
        set_up(&mut server).add_systems(Update, walk).finish();
        let entities: Vec<_> =
            (0..SIDE * SIDE).map(|index| server.world_mut().spawn(walker(index)).id()).collect();
        let clients = entities.iter().step_by(entities.len().div_ceil(CLIENTS)).map(|&pawn| {
            let mut client = replicon_app();
            client.finish();
            server.connect_client(&mut client);
            let entity = **client.world().resource::<TestClientEntity>();
            server.world_mut().entity_mut(entity).insert((NetViewer::following(pawn), Pawn(pawn)));
            client
        });
        Self { name, clients: clients.collect(), server, cpu: Duration::ZERO, bytes: 0 }
    }

    fn tick(&mut self) {
        let start = ProcessTime::now();
        self.server.update();
        self.cpu += start.elapsed();

        let mut messages = self.server.world_mut().resource_mut::<ServerMessages>();
        let sent: Vec<_> = messages.drain_sent().collect();
        for (client, channel, message) in sent {
            self.bytes += message.len();
            messages.send(client, channel, message);
        }
        for client in &mut self.clients {
            self.server.exchange_with_client(client);
            client.update();
            self.server.exchange_with_client(client);
        }
    }
}

fn replicon_app() -> App {
    let mut app = App::new();
    let replicon = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
    app.add_plugins((MinimalPlugins, StatesPlugin, replicon)).replicate::<Position>();
    app
}

fn walker(index: usize) -> impl Bundle {
    let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) * SPACING;
    let velocity = Velocity(Vec2::from_angle(index as f32).extend(0.0) * 0.2);
    (NetClass::new("Walker"), Transform::from_xyz(at.x, at.y, 0.0), Position(at.into()), velocity)
}

fn walk(mut walkers: Query<(&mut Transform, &mut Position, &Velocity)>) {
    for (mut transform, mut position, velocity) in &mut walkers {
        transform.translation += velocity.0;
        position.0 = transform.translation.truncate().into();
    }
}

/// What a game would write by hand: test every pair, and tell replicon of those that changed.
fn add_distance_loop(app: &mut App) -> &mut App {
    let bit = app.world_mut().resource_scope(|world, mut filters: Mut<FilterRegistry>| {
        world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
            filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
        })
    });
    let cull = move |mut clients: Query<(&Pawn, &mut ClientVisibility)>,
                     walkers: Query<(Entity, &Transform)>,
                     mut was_hidden: Local<Vec<[bool; SIDE * SIDE]>>| {
        was_hidden.resize(CLIENTS, [false; SIDE * SIDE]);
        for ((pawn, mut visibility), was_hidden) in clients.iter_mut().zip(&mut *was_hidden) {
            let Ok((_, eye)) = walkers.get(pawn.0) else { continue };
            for ((entity, at), was_hidden) in walkers.iter().zip(was_hidden) {
                let hidden =
                    at.translation.distance_squared(eye.translation) > CULL_DISTANCE.powi(2);
                if std::mem::replace(was_hidden, hidden) != hidden {
                    visibility.set(entity, bit, !hidden);
                }
            }
        }
    };
    app.add_systems(PostUpdate, cull.before(ServerSystems::Send))
}

fn plugin(relevance: Relevance) -> Result<RelevancyPlugin, Box<dyn Error>> {
    let class = ClassConfig::default().relevance(relevance).cull_distance(CULL_DISTANCE).linger(0);
    let mut config = Config::default().with_class("Walker", class);
    (config.units_per_meter, config.threads) = (1.0, 1);
    Ok(RelevancyPlugin::new_2d(&config)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (scope_only, whole) =
        (plugin(Relevance::Spatial)?.without_priorities(), plugin(Relevance::Spatial)?);
    let blind = plugin(Relevance::Manual)?;
    let mut contenders = [
        Contender::new("replicon alone", |app| app),
        Contender::new("a distance loop", add_distance_loop),
        Contender::new("the plugin, without priorities", |app| app.add_plugins(scope_only)),
        Contender::new("the plugin", |app| app.add_plugins(whole)),
        Contender::new("the plugin, own pawn only", |app| app.add_plugins(blind)),
    ];
    for ticks in [WARM_UP, TICKS] {
        contenders.iter_mut().for_each(|it| (it.cpu, it.bytes) = (Duration::ZERO, 0));
        (0..ticks).for_each(|_| contenders.iter_mut().for_each(Contender::tick));
    }

    println!("{} moving entities, {CLIENTS} clients, {TICKS} ticks", SIDE * SIDE);
    println!("{:<32}{:>20}{:>14}{:>8}", "", "bytes/client/tick", "CPU ms/tick", "ratio");
    for Contender { name, cpu, bytes, .. } in &contenders {
        let (bytes, millis) = (bytes / CLIENTS / TICKS, cpu.as_secs_f64() * 1e3 / TICKS as f64);
        let ratio = cpu.div_duration_f64(contenders[0].cpu);
        println!("{name:<32}{bytes:>20}{millis:>14.1}{ratio:>8.2}");
    }
    Ok(())
}
