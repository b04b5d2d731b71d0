//! Chores of the workspace.

mod api;
mod bindings;
mod workspace;

use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;

/// Chores of the Relevancy workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Times Relevancy against its peers, and checks the targets.
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Plays seeded random games under every driver, and checks every promise on every tick.
    #[command(disable_help_flag = true)]
    Soak {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Builds, lints and tests the C++ and C# packages.
    Bindings(bindings::Bindings),
    /// Checks the public API against the release, and lists what is new in xtask/api/added/.
    Api {
        /// Move the additions to xtask/api/released/, after which they may not change.
        #[arg(long)]
        release: bool,
    },
}

/// Runs one of the workspace's programs, which says for itself why it failed.
fn run(package: &str, profile: &str, arguments: &[String]) -> Result<ExitCode> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--package", package, "--profile", profile, "--manifest-path"]);
    let status =
        cargo.arg(workspace::root().join("Cargo.toml")).arg("--").args(arguments).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Bench { arguments } => run("relevancy-benches", "release", &arguments),
        Chore::Soak { arguments } => run("relevancy-tests", "soak", &arguments),
        Chore::Bindings(bindings) => bindings.run().map(|()| ExitCode::SUCCESS),
        Chore::Api { release } => api::update(release).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
