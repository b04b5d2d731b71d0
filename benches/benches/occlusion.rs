//! `cargo bench -p relevancy-benches --bench occlusion`.

use relevancy_benches::{Occlusion, run_as_bench};

fn main() -> anyhow::Result<()> {
    run_as_bench(Occlusion::run)
}
