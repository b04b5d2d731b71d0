//! `relevancy demo`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use relevancy::DriverKind;
use relevancy_sim::play::Player;
use relevancy_sim::scene::Scene;

use crate::comparison::Comparison;
use crate::input::{Driver, Machine};
use crate::session::Session;
use crate::stop::{Outcome, Stop};
use crate::table::count;

const SCENE: &str = "royale";

const EXAMPLES: &str = "\
Examples:
  relevancy demo
  relevancy demo --threads 1 --scalar";

const EPILOGUE: &str = "
Iris and RepGraph find what is near with a grid. Legacy tests every object against every player.
Next, try `relevancy explain --scene rules --tick 10 --conn 0 --obj 7`, or `relevancy run --help`.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Demo {
    /// Stop after so many ticks
    #[arg(long, value_name = "N", default_value_t = 60)]
    max_ticks: u64,
    #[command(flatten)]
    machine: Machine,
}

impl Demo {
    pub(crate) fn run(self) -> Outcome {
        let scene = Scene::named(SCENE).ok_or_else(|| Stop::new("the demo's scene is missing"))?;
        let world = scene.start();
        let mut out = io::stdout().lock();
        writeln!(
            out,
            "A battle royale: {} players among {} objects, of which {} move on every tick.",
            count(world.views().len() as u64),
            count(world.objects().count() as u64),
            count(world.moves().len() as u64),
        )?;
        let mut comparison = Comparison::default();
        for &driver in Driver::value_variants() {
            let driver = DriverKind::from(driver);
            let options = self.machine.options().driver(driver).max_ticks(self.max_ticks);
            let player = Player::scene(&scene, &options).map_err(Stop::new)?;
            comparison.add(format!("{driver:?}"), Session::new(player, format!("scene {SCENE}")));
        }
        let status = comparison.run(&mut out)?;
        writeln!(out, "{EPILOGUE}")?;
        if cfg!(debug_assertions) {
            writeln!(out, "This is a debug build: for true times, build with --release.")?;
        }
        Ok(status)
    }
}
