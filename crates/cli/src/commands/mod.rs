//! One file for each subcommand.

mod check;
mod compare;
mod demo;
mod explain;
mod import_ini;
mod inspect;
mod run;

use clap::Subcommand;

use crate::stop::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play a built-in battle royale under each driver, and compare them
    Demo(demo::Demo),
    /// Play a log or a trace, check its `expect` lines, and print a summary
    Run(run::Run),
    /// Say why an object is in a connection's scope or not, and why it was sent or waits
    Explain(explain::Explain),
    /// Play a log or a trace under each driver, or each of several configs, side by side
    Compare(compare::Compare),
    /// Write a page with a map, a timeline and the reason for each object's state
    Inspect(inspect::Inspect),
    /// Validate a config, and print each class as resolved
    Check(check::Check),
    /// Turn Unreal's Iris and ReplicationGraph settings into a config
    ImportIni(import_ini::ImportIni),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Demo(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::ImportIni(command) => command.run(),
        }
    }
}
