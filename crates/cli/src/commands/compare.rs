//! `relevancy compare`.

use std::io;
use std::path::Path;

use clap::{Args, ValueEnum, value_parser};
use relevancy::DriverKind;
use tempfile::NamedTempFile;

use crate::comparison::{Comparison, Link};
use crate::input::{Driver, Input};
use crate::stop::{Outcome, Stop};

const EXAMPLES: &str = "\
Give --config or --driver more than once to choose the columns.

Examples:
  relevancy compare game.jsonl
  relevancy compare game.jsonl --driver iris --driver repgraph
  relevancy compare game.jsonl --loss 5% --delay 2
  relevancy compare match.csv --config near.ron --config far.ron";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    /// The share of packets and of acks that are lost, as 0.05 or 5% [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    loss: Option<f64>,
    /// The ticks that a packet or an ack takes, each way [default: 0]
    #[arg(long, value_name = "TICKS", value_parser = value_parser!(u32).range(..=10_000))]
    delay: Option<u32>,
    /// Chooses which packets are lost
    #[arg(long, value_name = "N", default_value_t = 1, requires = "loss")]
    seed: u64,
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
        let link = self.link();
        let mut comparison = Comparison::by_class(link);
        for &config in &configs {
            for &driver in &drivers {
                // A recording's own losses and skips would count against its driver alone.
                let mut options = input.options(config, driver)?.drain(true);
                if let Some(link) = link {
                    options = options.link(link.loss, link.delay, link.seed);
                }
                let session = input.open_with(file, &options)?;
                comparison.add(title(config.filter(|_| configs.len() > 1), driver), session);
            }
        }
        comparison.run(&mut io::stdout().lock())
    }

    fn link(&self) -> Option<Link> {
        (self.loss.is_some() || self.delay.is_some()).then(|| Link {
            loss: self.loss.unwrap_or(0.0),
            delay: self.delay.unwrap_or(0),
            seed: self.seed,
        })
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

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("give 0 to 1, or 0% to 100%")
}

fn title(config: Option<&Path>, driver: Option<Driver>) -> String {
    let config = config.map(|path| path.display().to_string());
    let driver = driver.map(|driver| format!("{:?}", DriverKind::from(driver)));
    config.into_iter().chain(driver).collect::<Vec<_>>().join(" ")
}
