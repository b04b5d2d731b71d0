//! Chores of the workspace.

use std::process::ExitCode;

use clap::Parser;

/// Chores of the Relevancy workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Times Relevancy against its peers, and checks the targets.
    Bench(relevancy_benches::Bench),
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Bench(bench) => bench.run(&mut std::io::stdout()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
