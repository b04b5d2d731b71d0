//! `relevancy check`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use relevancy::{Class, Config, Replicator};

use crate::input::Driver;
use crate::stop::Outcome;
use crate::table::{self, counted};
use crate::terminal::printable;

const EXAMPLES: &str = "\
Examples:
  relevancy check game.ron
  relevancy check game.ron --driver repgraph";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// A RON config
    config: PathBuf,
    /// Check it for this driver, in place of its own
    #[arg(long, ignore_case = true)]
    driver: Option<Driver>,
}

impl Check {
    pub(crate) fn run(self) -> Outcome {
        let mut config = Config::load(&self.config)?;
        config.driver = self.driver.map(Into::into).or(config.driver);
        let net = Replicator::new(&config)?;

        let mut out = io::stdout().lock();
        writeln!(
            out,
            "{} is valid: driver {}, delivery {:?}, budget {}",
            printable(&self.config.display().to_string()),
            net.driver_name(),
            config.delivery,
            config.budget.map_or("none".to_owned(), |bytes| counted(bytes.into(), "byte")),
        )?;
        for (_, class) in net.world().classes() {
            writeln!(out, "\nclass {:?}", class.name)?;
            table::write(&mut out, &fields(class), false)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn fields(class: &Class) -> Vec<Vec<String>> {
    let extends = class.extends.iter().map(|parent| ("extends", format!("{parent:?}")));
    let own = [
        ("relevance", format!("{:?}", class.relevance)),
        ("cull_distance", class.cull_distance.to_string()),
        ("leave_margin", class.leave_margin.to_string()),
        ("linger", class.linger.to_string()),
        ("period", class.period.to_string()),
        ("priority", class.priority.to_string()),
        ("mobility", format!("{:?}", class.mobility)),
        ("dormancy", format!("{:?}", class.dormancy)),
        ("on_leave", format!("{:?}", class.on_leave)),
        ("keep_for", class.keep_for.map_or("none".to_owned(), |ticks| ticks.to_string())),
        ("owner_sees", class.owner_sees.to_string()),
        ("multicast_opens", class.multicast_opens.to_string()),
    ];
    extends.chain(own).map(|(field, value)| vec![format!("  {field}"), value]).collect()
}
