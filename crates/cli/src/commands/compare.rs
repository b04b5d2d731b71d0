//! `relevancy compare`.

use std::io;
use std::path::Path;

use clap::{Args, ValueEnum};
use relevancy::DriverKind;
use tempfile::NamedTempFile;

use crate::comparison::Comparison;
use crate::input::{Driver, Input};
use crate::stop::{Outcome, Stop};

const EXAMPLES: &str = "\
Give --config or --driver more than once to choose the columns.

Examples:
  relevancy compare game.jsonl
  relevancy compare game.jsonl --driver iris --driver repgraph
  relevancy compare match.csv --config near.ron --config far.ron";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    #[command(flatten)]
    input: Input,
}

impl Compare {
    pub(crate) fn run(self) -> Outcome {
        let input = &self.input;
        let copy = self.copy_stream()?;
        let file = copy.as_ref().map(NamedTempFile::path).or(input.file());
        let configs = self.configs();
        let drivers = self.drivers();
        let mut comparison = Comparison::default();
        for &config in &configs {
            for &driver in &drivers {
                // A recording's own losses and skips would count against its driver alone.
                let session = input.open_with(file, &input.options(config, driver)?.drain(true))?;
                comparison.add(title(config.filter(|_| configs.len() > 1), driver), session);
            }
        }
        comparison.run(&mut io::stdout().lock())
    }

    fn configs(&self) -> Vec<Option<&Path>> {
        match &self.input.configs[..] {
            [] => vec![None],
            given => given.iter().map(|path| Some(path.as_path())).collect(),
        }
    }

    fn drivers(&self) -> Vec<Option<Driver>> {
        let chosen = match &self.input.drivers[..] {
            [] if self.input.configs.len() > 1 => return vec![None],
            [] => Driver::value_variants(),
            given => given,
        };
        chosen.iter().copied().map(Some).collect()
    }

    /// A pipe can be read only once, and each column reads the input for itself.
    fn copy_stream(&self) -> Outcome<Option<NamedTempFile>> {
        let is_stream = |file: &&Path| *file == Path::new("-") || !file.is_file();
        let Some(stream) = self.input.file().filter(is_stream) else { return Ok(None) };
        let mut stream = self.input.read(stream)?;
        let copy = NamedTempFile::new()
            .and_then(|mut copy| io::copy(&mut stream, &mut copy).map(|_| Some(copy)));
        copy.map_err(|error| {
            Stop::in_file(self.input.label(), None, format!("cannot be copied to a file: {error}"))
        })
    }
}

fn title(config: Option<&Path>, driver: Option<Driver>) -> String {
    let config = config.map(|path| path.display().to_string());
    let driver = driver.map(|driver| format!("{:?}", DriverKind::from(driver)));
    config.into_iter().chain(driver).collect::<Vec<_>>().join(" ")
}
