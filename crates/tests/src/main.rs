//! `cargo xtask soak`.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use relevancy::{DriverKind, InstructionSet};
use relevancy_tests::{Failure, Outcome, Run};

/// Plays seeded random games under every driver, and checks every promise on every tick.
#[derive(Parser)]
#[command(name = "cargo xtask soak")]
struct Options {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after the game that passes this many calls
    #[arg(long, default_value_t = 1_000_000)]
    calls: u64,
    /// The ticks of each game
    #[arg(long, default_value_t = 120)]
    ticks: u32,
    /// Stop after this many failures
    #[arg(long, default_value_t = 1)]
    failures: u32,
}

/// Plays one seed under each driver, on paths that vary with the seed.
fn play_all(seed: u64, ticks: u32) -> Result<Vec<Outcome>, Failure> {
    let available = InstructionSet::available();
    let instructions = available[(seed % available.len() as u64) as usize];
    let threads = if seed.is_multiple_of(7) { 2 } else { 1 };
    let drivers = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];
    drivers
        .into_iter()
        .map(|driver| Run { seed, ticks, driver, threads, instructions }.play())
        .collect()
}

/// Plays a game again, into a log.
fn record(run: Run) -> io::Result<PathBuf> {
    let path = std::env::temp_dir().join(format!("relevancy-soak-{}.jsonl", run.seed));
    let (log, mut started) = (File::create(&path)?, Ok(()));
    let _ = run.play_with(|net| started = net.record(log));
    started.map(|()| path)
}

fn main() -> ExitCode {
    let options = Options::parse();
    let (mut seed, mut calls, mut items, mut failures) = (options.seed, 0, 0, 0);
    while calls < options.calls && failures < options.failures {
        match play_all(seed, options.ticks.max(10)) {
            Ok(outcomes) => {
                calls += outcomes.iter().map(|outcome| outcome.calls).sum::<u64>();
                items += outcomes.iter().map(|outcome| outcome.items).sum::<u64>();
            }
            Err(failure) => {
                failures += 1;
                eprintln!("{failure}");
                match record(failure.run) {
                    Ok(log) => eprintln!(
                        "its calls are in {0}: try `relevancy inspect {0} -o page.html`",
                        log.display()
                    ),
                    Err(error) => eprintln!("its log could not be written: {error}"),
                }
            }
        }
        seed = seed.wrapping_add(1);
    }
    let seeds = seed.wrapping_sub(options.seed);
    println!("{seeds} seeds under 3 drivers: {calls} calls, {items} items, {failures} failures");
    ExitCode::from(u8::from(failures > 0))
}
