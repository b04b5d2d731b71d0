//! `cargo bench -p relevancy-benches --bench cliffs`.

use relevancy_benches::{Cliffs, run_as_bench};

fn main() -> anyhow::Result<()> {
    run_as_bench(Cliffs::run)
}
