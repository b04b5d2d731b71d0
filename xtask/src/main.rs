//! Chores of the workspace.

mod api;
mod workspace;

use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use clap::Parser;

/// Chores of the Relevancy workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Times Relevancy against its peers, and checks the targets.
    Bench(relevancy_benches::Bench),
    /// Plays seeded random games under every driver, and checks every promise on every tick.
    #[command(disable_help_flag = true)]
    Soak {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Rewrites the lists of public items in api/.
    Api {
        /// Also drop the lines of items that have changed or gone.
        #[arg(long)]
        allow_breaking: bool,
    },
}

/// The soak is built apart, with overflow checks on and without the benchmark's allocator.
fn soak(arguments: &[String]) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--package", "relevancy-soak", "--"]).args(arguments);
    ensure!(cargo.current_dir(workspace::root()).status()?.success(), "the soak failed");
    Ok(())
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Bench(bench) => bench.run(&mut std::io::stdout()),
        Chore::Soak { arguments } => soak(&arguments),
        Chore::Api { allow_breaking } => api::update(allow_breaking),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
