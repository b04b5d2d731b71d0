//! What gateways cost on the `mmo` scene, against one process that does the whole job.
//!
//! One server publishes to four gateways, each with the clients of one quarter of the ground. All
//! but the server run in a second process, so that the server's time includes Zenoh's threads and no more.

use std::hint::black_box;
use std::net::TcpListener;
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use clap::Parser;
use cpu_time::{ProcessTime, ThreadTime};
use relevancy::{Config, Replicator, View};
use relevancy_gateway::{
    Gateway, GlobalId, Network, NetworkOptions, Object, PlayerId, Server, ServerId, Settings,
};
use relevancy_sim::scene::{Scene, World};

const CONFIG: &str = r#"(threads: 1, classes: {"Prop": (cull_distance: 15000)})"#;
const SIDE: f32 = 1_000_000.0;

/// The six parts take turns, so that none competes for a core and noise hits all alike.
const TURN: Duration = Duration::from_millis(50);
const TURNS: u32 = 6;
const WARM_UP: u32 = 40;
const MEASURED: u32 = 60;

/// An object's state: its position, and 20 bytes of other fields.
type State = [u8; 32];

#[derive(Parser)]
struct Arguments {
    /// Give each player a moving object of their own on the server, and so a stream.
    #[arg(long)]
    pawns: bool,
    #[arg(long, hide = true)]
    gateways: Option<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(endpoint) = arguments.gateways {
        return all_but_the_server(&endpoint);
    }
    let endpoint = format!("tcp/{}", TcpListener::bind("127.0.0.1:0")?.local_addr()?);
    let network = Network::open(&NetworkOptions::new("costs").listen(&endpoint))?;
    let mut child =
        Command::new(std::env::current_exe()?).args(["--gateways", &endpoint]).spawn()?;
    let outcome = server(network, arguments.pawns);
    ensure!(child.wait()?.success(), "the gateways failed");
    outcome
}

fn scene() -> World {
    Scene::named("mmo").expect("it is built in").start()
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.region_size = Some(SIDE / 32.0);
    settings
}

fn state(position: [f32; 3]) -> State {
    let mut state = [0; 32];
    state[..12].copy_from_slice(position.map(f32::to_le_bytes).as_flattened());
    state
}

/// Runs some frames, each in a turn with this number, and returns the mean of the times that they report.
fn pace(turn: u32, ticks: u32, mut frame: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    let round = (TURNS * TURN).as_micros();
    let mut total = Duration::ZERO;
    for _ in 0..ticks {
        let into_round = (SystemTime::UNIX_EPOCH.elapsed()? - turn * TURN).as_micros() % round;
        std::thread::sleep(Duration::from_micros((round - into_round) as u64));
        total += frame()?;
    }
    Ok(total / ticks)
}

fn alone() -> Result<()> {
    let mut world = scene();
    let mut net = Replicator::new(&Config::from_ron(CONFIG)?)?;
    let class = net.class("Prop")?;
    let mut states: Vec<_> = world.objects().map(|object| state(object.position)).collect();
    let spawn = |object: relevancy_sim::scene::Object| {
        net.spawn(relevancy::Object::new(class).at(object.position).key(object.id.into()))
    };
    let objects = world.objects().map(spawn).collect::<Result<Vec<_>, _>>()?;
    let clients = world.views().iter().map(|_| net.connect()).collect::<Result<Vec<_>, _>>()?;

    let mut packet = Vec::new();
    let mut frame = || {
        world.step();
        let start = ThreadTime::now();
        for moved in world.moves() {
            states[moved.id as usize] = state(moved.position);
            net.set_position(objects[moved.id as usize], moved.position)?;
        }
        for view in world.views() {
            net.set_view(clients[view.id as usize], View::at(view.position))?;
        }
        net.tick();
        for mut outbox in net.outboxes() {
            packet.clear();
            outbox.drain(|item| append(&mut packet, &states[item.key as usize]));
        }
        Ok(start.elapsed())
    };
    pace(5, WARM_UP, &mut frame)?;
    println!("One process: {:.1?} a tick, without sockets.", pace(5, MEASURED, &mut frame)?);
    Ok(())
}

fn append(packet: &mut Vec<u8>, state: &[u8]) -> usize {
    packet.extend_from_slice(state);
    black_box(packet);
    state.len()
}

fn server(network: Network, has_pawns: bool) -> Result<()> {
    let mut world = scene();
    let mut server = Server::new(ServerId(0), &Config::from_ron(CONFIG)?, &settings(), network)?;
    for object in world.objects() {
        let state = state(object.position);
        server.spawn(
            GlobalId(object.id.into()),
            Object::new("Prop").at(object.position).state(&state),
        )?;
    }
    let pawn = |player: u32| GlobalId(u64::MAX - u64::from(player));
    for view in world.views().iter().filter(|_| has_pawns) {
        server.spawn(pawn(view.id), Object::new("Prop").owner(PlayerId(view.id.into())))?;
    }
    let mut frame = |server: &mut Server| {
        world.step();
        let start = ThreadTime::now();
        for moved in world.moves() {
            server.set_position(GlobalId(moved.id.into()), moved.position)?;
            server.set_state(GlobalId(moved.id.into()), &state(moved.position))?;
        }
        for view in world.views().iter().filter(|_| has_pawns) {
            server.set_position(pawn(view.id), view.position)?;
            server.set_state(pawn(view.id), &state(view.position))?;
        }
        server.tick();
        Ok(start.elapsed())
    };
    pace(0, WARM_UP, || frame(&mut server))?;
    let (before, process, thread) = (server.stats(), ProcessTime::now(), ThreadTime::now());
    let own = pace(0, MEASURED, || frame(&mut server))?;
    let zenoh = process.elapsed().saturating_sub(thread.elapsed()) / MEASURED;
    let kilobytes = (server.stats().bytes_sent - before.bytes_sent) / u64::from(MEASURED) / 1000;
    println!(
        "Server: {own:.1?} a tick, and {zenoh:.1?} on Zenoh's threads. It publishes {kilobytes} kB."
    );
    // The gateways started later, and are still measuring.
    pace(0, 10, || frame(&mut server))?;
    Ok(())
}

fn all_but_the_server(endpoint: &str) -> Result<()> {
    let quarter = |quarter| move || gateway(endpoint, quarter);
    std::thread::scope(|scope| {
        let threads = [0, 1, 2, 3].map(|number| scope.spawn(quarter(number)));
        alone()?;
        threads.into_iter().try_for_each(|thread| thread.join().expect("a gateway does not panic"))
    })
}

fn gateway(endpoint: &str, quarter: u32) -> Result<()> {
    let mut world = scene();
    let network = Network::open(&NetworkOptions::new("costs").connect(endpoint))?;
    let mut gateway =
        Gateway::new(Replicator::new(&Config::from_ron(CONFIG)?)?, &settings(), network)?;
    let quarter_of =
        |[x, y, _]: [f32; 3]| u32::from(x >= SIDE / 2.0) + 2 * u32::from(y >= SIDE / 2.0);
    let mut clients = Vec::new();
    for view in world.views().iter().filter(|view| quarter_of(view.position) == quarter) {
        clients.push((view.id as usize, gateway.connect(PlayerId(view.id.into()))?));
    }
    let objects = world.id_bound();

    let mut packet = Vec::new();
    let mut frame = |gateway: &mut Gateway| {
        world.step();
        let start = ThreadTime::now();
        for &(view, connection) in &clients {
            gateway
                .replicator_mut()
                .set_view(connection, View::at(world.views()[view].position))?;
        }
        gateway.tick();
        for mut outbox in gateway.outboxes() {
            packet.clear();
            outbox.drain(|item| append(&mut packet, item.state));
        }
        Ok(start.elapsed())
    };
    pace(1 + quarter, WARM_UP, || frame(&mut gateway))?;
    let before = gateway.stats();
    let own = pace(1 + quarter, MEASURED, || frame(&mut gateway))?;
    let after = gateway.stats();
    ensure!(after.objects > 0, "gateway {quarter} heard nothing");
    println!(
        "Gateway {quarter}: {} clients, {own:.1?} a tick, {:.1}% of the objects, {} kB a tick, {} snapshots.",
        clients.len(),
        100.0 * after.objects as f64 / objects as f64,
        (after.bytes_received - before.bytes_received) / u64::from(MEASURED) / 1000,
        after.snapshots - before.snapshots,
    );
    Ok(())
}
