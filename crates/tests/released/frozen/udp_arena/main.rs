//! A game server and its bot clients, over real UDP on loopback, with packet loss.
//!
//! ```text
//! cargo run --release --example udp_arena -- --driver iris --clients 32 --loss 0.2 --seconds 5
//! ```
//!
//! Read `server.rs` and `bot.rs` for the networking, and `game.rs` for what a game tells Relevancy.

mod bot;
mod check;
mod game;
mod server;
#[cfg(test)]
mod tests;
mod wire;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, value_parser};
use relevancy::{Config, DriverKind};

use bot::Bot;
use game::Game;
use server::Server;

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const PROTOCOL: u64 = 1;
const TICK_RATE: u32 = 30;
const TICK: Duration = Duration::from_micros(1_000_000 / TICK_RATE as u64);
/// The most ticks to wait for the bots to join, or for the world to settle.
const PATIENCE: u32 = 30 * TICK_RATE;

/// Runs a server and bots on loopback, then checks each bot's copy of the world.
#[derive(Parser)]
struct Options {
    /// iris, repgraph or legacy
    #[arg(long, default_value = "iris", value_parser = parse_driver)]
    driver: DriverKind,
    /// The number of bots
    #[arg(long, default_value_t = 32, value_parser = value_parser!(u16).range(1..=128))]
    clients: u16,
    /// The share of packets to lose in each direction, from 0 to 1
    #[arg(long, default_value_t = 0.2, value_parser = parse_share)]
    loss: f64,
    /// How long to play
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    seconds: u16,
}

fn parse_driver(name: &str) -> Result<DriverKind, &'static str> {
    match name.to_lowercase().as_str() {
        "iris" => Ok(DriverKind::Iris),
        "repgraph" => Ok(DriverKind::RepGraph),
        "legacy" => Ok(DriverKind::Legacy),
        _ => Err("expected iris, repgraph or legacy"),
    }
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a number from 0 to 1")
}

struct Arena {
    game: Game,
    server: Server,
    bots: Vec<Bot>,
}

impl Arena {
    /// Starts the server, and waits for the bots to join.
    fn start(options: &Options) -> Result<Self> {
        let mut config = Config::from_ron(include_str!("arena.ron"))?;
        config.driver = Some(options.driver);
        let server = Server::bind(options.clients.into())?;
        let bots = (0..options.clients).map(|id| Bot::connect(server.address, id, options.loss));
        let mut arena =
            Self { game: Game::new(&config)?, bots: bots.collect::<Result<_>>()?, server };
        for _ in 0..PATIENCE {
            arena.tick(|_| Ok(()))?;
            if arena.game.players.len() == arena.bots.len() {
                return Ok(arena);
            }
        }
        Err("the bots could not connect".into())
    }

    fn tick(&mut self, play: impl FnOnce(&mut Game) -> Result<()>) -> Result<()> {
        let start = Instant::now();
        self.server.receive(&mut self.game)?;
        play(&mut self.game)?;
        self.server.send(&mut self.game)?;
        self.bots.iter_mut().try_for_each(Bot::update)?;
        std::thread::sleep(TICK.saturating_sub(start.elapsed()));
        Ok(())
    }

    /// Stops the game, and runs until the server has been silent for longer than an ack can take.
    fn settle(&mut self) -> Result<()> {
        let mut silence = 0;
        for _ in 0..PATIENCE {
            let before = self.server.bytes_sent;
            self.tick(|_| Ok(()))?;
            silence = if self.server.bytes_sent == before { silence + 1 } else { 0 };
            if silence > self.game.net.world().config().ack_timeout + 1 {
                break;
            }
        }
        Ok(())
    }

    fn faults(&self) -> Vec<String> {
        let of = |bot: &Bot| {
            let (player, faults) = (bot.player, check::faults(&self.game, bot));
            faults.into_iter().map(move |fault| format!("client {player} {fault}"))
        };
        self.bots.iter().flat_map(of).collect()
    }
}

fn run(options: &Options) -> Result<()> {
    let mut arena = Arena::start(options)?;
    let (objects, clients) = (arena.game.things.len(), arena.bots.len());
    let (driver, address) = (arena.game.net.driver_name(), arena.server.address);
    let loss = options.loss * 100.0;
    println!("{driver} on {address}: {objects} objects, {clients} clients, {loss:.0}% loss");

    let before = arena.server.bytes_sent;
    for _ in 0..u32::from(options.seconds) * TICK_RATE {
        arena.tick(Game::step)?;
    }
    let sent = (arena.server.bytes_sent - before) / clients / usize::from(options.seconds);
    let everything = objects * wire::PUT_LEN * TICK_RATE as usize;
    println!("sent to each client  {sent:>8} bytes a second");
    println!("sending everything   {everything:>8} bytes a second");
    println!("largest packet       {:>8} bytes", arena.server.largest_packet);

    arena.settle()?;
    let faults = arena.faults();
    faults.iter().take(10).for_each(|fault| eprintln!("{fault}"));
    if !faults.is_empty() {
        return Err(format!("{} differences or leaks", faults.len()).into());
    }
    let copies: usize = arena.bots.iter().map(|bot| bot.things.len()).sum();
    println!("all {copies} copies match the server, and nothing leaked");
    Ok(())
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
