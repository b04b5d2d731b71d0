//! `cargo xtask bench`.

use std::process::ExitCode;

use clap::Parser;
use relevancy_benches::Bench;

fn main() -> ExitCode {
    match Bench::parse().run(&mut std::io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
