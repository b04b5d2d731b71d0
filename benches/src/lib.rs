//! Benchmarks of Relevancy and its peers.

mod bindings;
mod case;
mod cliffs;
mod command;
pub mod feed;
pub mod heap;
pub mod job;
mod occlusion;
pub mod ours;
pub mod peers;
mod race;
mod report;
mod runner;

pub use bindings::Bindings;
pub use cliffs::Cliffs;
pub use command::Bench;
pub use occlusion::Occlusion;

/// Runs a command with the arguments that `cargo bench` passes on.
pub fn run_as_bench<C: clap::Parser>(
    run: impl FnOnce(&C, &mut dyn std::io::Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // `cargo test --all-targets` runs a benchmark too, without the flag and without optimization.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    run(&C::parse_from(std::env::args().filter(|word| word != "--bench")), &mut std::io::stdout())
}

/// The scenes of the comparison with peers, none of which knows of occluders.
fn scenes() -> impl Iterator<Item = &'static relevancy_sim::scene::Scene> {
    relevancy_sim::scene::Scene::all().iter().filter(|scene| !scene.has_occluders())
}
