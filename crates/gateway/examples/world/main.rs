//! Two servers and three gateways, as processes on loopback, with bots that cross the borders.
//!
//! ```sh
//! cargo run --release -p relevancy-gateway --example world -- --fault restart-server
//! ```
//!
//! `server.rs` and `gateway.rs` are what a game would write. `script.rs` is the game itself, and the
//! truth that each bot's copy is compared with.

mod bots;
mod cluster;
mod gateway;
mod script;
mod server;

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand, ValueEnum};

use crate::bots::Bots;
use crate::cluster::{Cluster, Setup};

/// The ticks for which a healthy gateway may go without news of a healthy server.
const LONGEST_WAIT: u32 = 10;

#[derive(Parser)]
struct Arguments {
    /// What to break in mid-run.
    #[arg(long)]
    fault: Option<Fault>,
    #[command(subcommand)]
    role: Option<Role>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Fault {
    /// Kill a gateway. Its bots reconnect to the others.
    KillGateway,
    /// Stop a gateway's process for three seconds.
    FreezeGateway,
    /// Kill a server, and start its successor a second later.
    RestartServer,
}

#[derive(Subcommand)]
enum Role {
    #[command(hide = true)]
    Server(Setup),
    #[command(hide = true)]
    Gateway(Setup),
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match arguments.role {
        Some(Role::Server(setup)) => server::run(&setup),
        Some(Role::Gateway(setup)) => gateway::run(&setup),
        None => play(arguments.fault),
    }
}

fn play(fault: Option<Fault>) -> Result<()> {
    let mut cluster = Cluster::start()?;
    let mut bots = Bots::join(&mut cluster)?;
    bots.play_until(90, &cluster);
    match fault {
        None => {}
        Some(Fault::KillGateway) => {
            println!("Killing gateway 0.");
            cluster.kill_gateway(0)?;
            bots.flee(0, &mut cluster)?;
        }
        Some(Fault::FreezeGateway) => {
            println!("Freezing gateway 0.");
            bots.excuse_gateway(0);
            cluster.signal_gateway(0, "STOP")?;
            bots.play_until(180, &cluster);
            cluster.signal_gateway(0, "CONT")?;
        }
        Some(Fault::RestartServer) => {
            println!("Restarting server 0.");
            bots.excuse_server(0);
            cluster.kill_server(0)?;
            bots.play_until(120, &cluster);
            cluster.start_server(0)?;
        }
    }
    // The world stands still after its last step, and the copies get three seconds to settle.
    bots.play_until(script::LAST_STEP + 90, &cluster);
    drop(cluster);

    let report = bots.report();
    println!("{report}");
    ensure!(report.faults.is_empty(), "the copies are wrong:\n{}", report.faults.join("\n"));
    ensure!(report.longest_wait <= LONGEST_WAIT, "a healthy gateway waited too long");
    ensure!(
        report.longest_tick <= LONGEST_WAIT * script::TICK,
        "a healthy gateway's tick took too long"
    );
    ensure!(report.longest_tick > Duration::ZERO && report.crossings > 0, "nothing happened");
    println!("Every copy is right, and nothing leaked.");
    Ok(())
}
