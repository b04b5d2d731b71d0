//! The `relevancy` command.

#![warn(clippy::wildcard_enum_match_arm)]

mod by_class;
mod commands;
mod comparison;
mod compression;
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

#[cfg(test)]
mod tests {
    use clap::{Arg, CommandFactory};

    use super::*;

    fn describe(flag: &Arg) -> String {
        let name = flag
            .get_long()
            .map_or_else(|| format!("<{}>", flag.get_id()), |long| format!("--{long}"));
        let short = flag.get_short().map(|short| format!("-{short}"));
        let required = flag.is_required_set().then(|| "required".to_owned());
        let defaults =
            flag.get_default_values().iter().map(|it| format!("default={}", it.display()));
        let values = flag.get_possible_values().into_iter().map(|it| it.get_name().to_owned());
        let parts = [name, format!("{:?}", flag.get_action())].into_iter().chain(short);
        parts.chain(required).chain(defaults).chain(values).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_flags_are_the_ones_on_record() {
        let mut actual = String::new();
        for command in Arguments::command().get_subcommands() {
            for flag in command.get_arguments() {
                actual += &format!("{}: {}\n", command.get_name(), describe(flag));
            }
        }
        let recorded = concat!(env!("CARGO_MANIFEST_DIR"), "/../../xtask/api/cli.txt");
        let recorded = std::fs::read_to_string(recorded).unwrap();
        assert!(
            recorded.lines().eq(actual.lines()),
            "xtask/api/cli.txt may only grow, and the flags are:\n{actual}"
        );
    }
}
