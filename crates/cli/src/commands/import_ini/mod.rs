//! `relevancy import-ini`.

mod bridge;
mod classes;
mod convert;
mod entry;
mod graph;
mod ini;
mod layout;
mod range;
mod report;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::stop::{Outcome, Stop};
use crate::terminal;
use ini::Ini;

const EXAMPLES: &str = "\
Examples:
  relevancy import-ini Config/DefaultEngine.ini Config/DefaultGame.ini > game.ron

Standard error lists the replication settings that were not carried over.";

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
        if ini.is_empty() {
            terminal::print_labeled("warning", "the files have no replication settings");
        }
        let (config, report) = convert::convert(ini).map_err(Stop::new)?;
        for remark in &report {
            terminal::print_labeled("not carried over", &remark.to_string());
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
