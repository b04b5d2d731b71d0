//! Servers and gateways over real Zenoh sessions, on loopback.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use relevancy::{Config, Replicator};
use relevancy_gateway::{
    Gateway, GlobalId, Network, NetworkOptions, Object, PlayerId, Server, ServerId, Settings,
};

const TICK: Duration = Duration::from_millis(20);
const CLOCK: GlobalId = GlobalId(0);

fn config() -> Config {
    Config::from_ron(r#"(threads: 1, classes: {"Score": (relevance: Always)})"#).unwrap()
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn endpoint(port: u16) -> String {
    format!("tcp/127.0.0.1:{port}")
}

fn server(options: &NetworkOptions) -> Server {
    let network = Network::open(options).unwrap();
    let mut server = Server::new(ServerId(0), &config(), &Settings::default(), network).unwrap();
    server.spawn(CLOCK, Object::new("Score").state(&[0])).unwrap();
    server
}

fn gateway(options: &NetworkOptions) -> Gateway {
    let network = Network::open(options).unwrap();
    let mut gateway =
        Gateway::new(Replicator::new(&config()).unwrap(), &Settings::default(), network).unwrap();
    gateway.connect(PlayerId(0)).unwrap();
    gateway
}

/// Ticks, and says whether its client was sent anything.
fn is_sending(gateway: &mut Gateway) -> bool {
    gateway.tick();
    let mut is_sending = false;
    for mut outbox in gateway.outboxes() {
        outbox.drain(|item| {
            is_sending = true;
            item.state.len()
        });
    }
    is_sending
}

fn hears_within(ticks: u32, server: &mut Server, gateway: &mut Gateway) -> bool {
    (0..ticks).any(|tick| {
        server.set_state(CLOCK, &tick.to_le_bytes()).unwrap();
        server.tick();
        std::thread::sleep(TICK);
        is_sending(gateway)
    })
}

/// Forwards connections to a port. While frozen it reads nothing from the server, and still passes
/// on the gateway's keep-alives and requests, so the link stays open with full buffers.
fn proxy(to: u16, is_frozen: Arc<AtomicBool>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let forward = move |near: TcpStream| -> io::Result<()> {
        let mut far = TcpStream::connect(("127.0.0.1", to))?;
        let (mut from_near, mut to_far) = (near.try_clone()?, far.try_clone()?);
        std::thread::spawn(move || io::copy(&mut from_near, &mut to_far));
        let is_frozen = is_frozen.clone();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = far.read(&mut buffer) {
                while is_frozen.load(Ordering::Relaxed) {
                    std::thread::sleep(TICK);
                }
                (&near).write_all(&buffer[..length])?;
            }
            near.shutdown(std::net::Shutdown::Both)
        });
        Ok(())
    };
    std::thread::spawn(move || listener.incoming().flatten().for_each(|near| drop(forward(near))));
    port
}

#[test]
fn a_gateway_that_stops_reading_holds_up_nobody_and_later_catches_up() {
    let port = free_port();
    let options = || NetworkOptions::new("frozen");
    let mut server = server(&options().listen(endpoint(port)));
    let is_frozen = Arc::new(AtomicBool::new(false));
    let mut healthy = gateway(&options().connect(endpoint(port)));
    let mut frozen = gateway(&options().connect(endpoint(proxy(port, is_frozen.clone()))));
    assert!(hears_within(500, &mut server, &mut healthy));
    assert!(hears_within(500, &mut server, &mut frozen));

    // That is 20 MB in all, which no socket's buffer holds.
    is_frozen.store(true, Ordering::Relaxed);
    let (mut wait, mut longest_wait, mut longest_tick) = (0, 0, Duration::ZERO);
    for tick in 0..200 {
        server.set_state(CLOCK, &vec![tick; 100_000]).unwrap();
        // The server goes on answering the frozen one, which asks for each new player's stream.
        let player = PlayerId(1 + u64::from(tick));
        server.spawn(GlobalId(player.0), Object::new("Score").owner(player)).unwrap();
        frozen.connect(player).unwrap();
        let start = Instant::now();
        server.tick();
        longest_tick = longest_tick.max(start.elapsed());
        std::thread::sleep(TICK);
        frozen.tick();
        wait = if is_sending(&mut healthy) { 0 } else { wait + 1 };
        longest_wait = longest_wait.max(wait);
        assert!(server.stats().queued_bytes < 4 << 20);
    }
    assert!(frozen.stats().bytes_received < 1 << 20);
    assert!(longest_wait <= 15 && longest_tick < 10 * TICK, "{longest_wait}, {longest_tick:?}");

    is_frozen.store(false, Ordering::Relaxed);
    assert!(
        (0..500)
            .any(|_| hears_within(1, &mut server, &mut frozen) && frozen.stats().objects == 201)
    );
}

#[test]
fn the_same_code_runs_through_a_zenoh_router() {
    let port = free_port();
    let with_mode =
        |mode| NetworkOptions::new("routed").zenoh_config(&format!("{{mode: '{mode}'}}")).unwrap();
    let _router = Network::open(&with_mode("router").listen(endpoint(port))).unwrap();
    let client = with_mode("client").connect(endpoint(port));
    assert!(hears_within(500, &mut server(&client), &mut gateway(&client)));
}

#[test]
fn a_gateway_may_start_first_and_hears_only_its_own_world() {
    let port = free_port();
    let [mut ours, mut other] =
        ["ours", "other"].map(|world| gateway(&NetworkOptions::new(world).connect(endpoint(port))));
    let mut server = server(&NetworkOptions::new("ours").listen(endpoint(port)));
    assert!(hears_within(500, &mut server, &mut ours));
    assert!(!hears_within(40, &mut server, &mut other));
}

#[test]
fn a_users_access_control_is_obeyed() {
    let port = free_port();
    let deny = "{access_control: {
        enabled: true,
        default_permission: 'allow',
        rules: [{id: 'r', permission: 'deny', messages: ['put'], key_exprs: ['relevancy/guarded/stream/everywhere']}],
        subjects: [{id: 'all'}],
        policies: [{rules: ['r'], subjects: ['all']}],
    }}";
    let options = || NetworkOptions::new("guarded");
    let mut server = server(&options().listen(endpoint(port)).zenoh_config(deny).unwrap());
    let mut gateway = gateway(&options().connect(endpoint(port)));
    assert!(!hears_within(80, &mut server, &mut gateway));
    // It does hear the directory.
    assert!(gateway.stats().snapshots > 1 && gateway.stats().late_streams > 0);
}

#[test]
fn bad_options_are_errors_that_name_the_cause() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let options = || NetworkOptions::new("world");
    for (options, expected) in [
        (Ok(NetworkOptions::new("a/*")), "a world's name must have"),
        (Ok(options().listen("127.0.0.1:1")), "127.0.0.1:1"),
        (Ok(options().listen(endpoint(taken.local_addr().unwrap().port()))), "in use"),
        (options().zenoh_config("{mode: "), "the Zenoh config is not valid"),
        (options().zenoh_config("[]"), "it must be an object"),
        (options().zenoh_config("{mood: 'peer'}"), "mood"),
        (options().zenoh_config_file("no-such-file.json5"), "cannot read no-such-file.json5"),
    ] {
        let error = options.and_then(|options| Network::open(&options)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

/// It has passed once it compiles.
#[test]
fn servers_gateways_and_outboxes_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<(Server, Gateway, Network, NetworkOptions, Settings)>();
    crosses::<(relevancy_gateway::Outbox<'_>, relevancy_gateway::Error)>();
}
