//! `cargo xtask bindings --bench` builds the programs, and runs this on them.

use relevancy_benches::{Bindings, run_as_bench};

fn main() -> anyhow::Result<()> {
    run_as_bench(Bindings::run)
}
