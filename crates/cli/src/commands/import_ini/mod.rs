//! `relevancy import-ini`.
//!
//! [`ini`] parses the files, and [`sections`] keeps the lines about replication. One module for each
//! of Unreal's sections turns those into [`setting`]s, [`reach`] and [`range`] decide what each class
//! gets, and [`convert`] writes the config. The [`account`] reports every line that did not get there.

mod account;
mod bridge;
mod classes;
mod convert;
mod entry;
mod filters;
mod graph;
mod grid;
mod hysteresis;
mod ini;
mod layout;
mod net_driver;
mod prioritizer_kinds;
mod prioritizers;
mod profiles;
mod range;
mod reach;
mod report;
mod sections;
mod setting;
mod system;
#[cfg(test)]
mod tests;
mod topic;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::stop::{Outcome, Stop};
use crate::terminal;
use convert::Import;
use ini::Ini;

const EXAMPLES: &str = "\
Examples:
  relevancy import-ini Config/DefaultEngine.ini Config/DefaultGame.ini > game.ron

Standard error says what to check or add by hand, and then what was changed or not carried over.";

const HEADER: &str = "\
// Imported from Unreal's INI files. They do not say which class extends which, or what is set in
// code, such as bOnlyRelevantToOwner and each class's own cull distance: add those by hand.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ImportIni {
    /// INI files, each laid over those before it, or `-` for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl ImportIni {
    pub(crate) fn run(self) -> Outcome {
        let mut ini = Ini::default();
        for file in &self.files {
            read(&mut ini, file)?;
        }
        let Import { config, report, has_settings } = convert::convert(&ini).map_err(Stop::new)?;
        if !has_settings {
            terminal::print_labeled("warning", "the files have no replication settings");
        }
        for line in report.lines() {
            terminal::print_line(&line);
        }
        writeln!(io::stdout(), "{HEADER}\n{}", config.to_ron())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read(ini: &mut Ini, path: &Path) -> Outcome<()> {
    if path == Path::new("-") {
        return ini.read("<stdin>", io::stdin()).map_err(Stop::new);
    }
    let name = path.display().to_string();
    let unreadable = |error| Stop::in_file(&name, None, format!("cannot be read: {error}"));
    ini.read(&name, File::open(path).map_err(unreadable)?).map_err(Stop::new)
}
