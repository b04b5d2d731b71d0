//! `cargo bench -p relevancy-benches --bench cliffs`.

use clap::Parser;
use relevancy_benches::Cliffs;

fn main() -> anyhow::Result<()> {
    // `cargo test --all-targets` runs this too, without the flag and without optimization.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    Cliffs::parse_from(std::env::args().filter(|word| word != "--bench"))
        .run(&mut std::io::stdout())
}
