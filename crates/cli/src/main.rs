//! The `relevancy` command.

mod commands;
mod contest;
mod input;
mod session;
mod stop;
mod summary;
mod table;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;

const EXAMPLES: &str = "\
Examples:
  relevancy demo
  relevancy run match.csv --scale 100
  relevancy explain game.jsonl --tick 120 --conn ann --obj door
  relevancy compare game.jsonl
  relevancy inspect game.jsonl -o game.html
  relevancy check game.ron

Exit status: 0; 1 if an `expect` line failed; 2 for bad input or usage.
Set RUST_LOG=debug to trace each stage of each tick.";

/// Shows what each client of a game server knows about and is sent, and why.
#[derive(Parser)]
#[command(name = "relevancy", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    terminal::start_tracing();
    arguments.command.run().unwrap_or_else(stop::Stop::report)
}
