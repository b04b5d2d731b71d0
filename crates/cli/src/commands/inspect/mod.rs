//! `relevancy inspect`. The page itself is in this crate's `inspector` folder.

mod answers;
mod connection;
mod objects;
mod page;
mod recording;
mod series;
mod survey;
mod ticks;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::input::Input;
use crate::session::Session;
use crate::stop::{Outcome, Stop};
use crate::table::counted;
use crate::terminal::printable;
use recording::Recording;
use survey::{Limits, Survey};
use ticks::Ticks;

const EXAMPLES: &str = "\
Examples:
  relevancy inspect game.jsonl -o game.html
  relevancy inspect game.jsonl -o game.html --ticks 9000..9600 --conns ann,bob
  relevancy inspect --scene rules -o rules.html --ticks ..60";

/// Every tick before a range is played too, so a later one in a scene takes `--max-ticks`.
const LATEST_START: u64 = 10_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Inspect {
    /// The page to write
    #[arg(short, long, value_name = "PAGE.html")]
    output: PathBuf,
    /// The ticks to show, both ends included [default: from the first, as many as are quick]
    #[arg(long, value_name = "A..B")]
    ticks: Option<Ticks>,
    /// The connections to show [default: the first 16, or fewer in a large world]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', allow_negative_numbers = true)]
    conns: Vec<String>,
    #[command(flatten)]
    input: Input,
}

impl Inspect {
    pub(crate) fn run(mut self) -> Outcome {
        self.check_output()?;
        let ticks = self.ticks.unwrap_or_default();
        if self.input.file().is_none() && ticks.first <= LATEST_START {
            // A scene has no end, so it goes on past the last tick that is asked for.
            self.input.max_ticks =
                self.input.max_ticks.or(ticks.last.map(|last| last.saturating_add(1)));
        }
        let mut session = self.input.open()?;
        session.check_reaches(ticks.first)?;
        session.shows_failures = false;
        let recording = Recording::new(self.title(), &session.player);
        let mut survey = Survey::new(recording, ticks, &self.conns, Limits::USUAL);
        let played = play(&mut session, &mut survey);
        match survey.finish() {
            // A log that a crash cut short is the very one that someone wants to look at.
            Ok(recording) => self.write(&recording).and(played)?,
            Err(cause) => played.and(Err(Stop::in_file(&session.label, None, cause)))?,
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Before playing, which may take a while.
    fn check_output(&self) -> Outcome<()> {
        let refuse = |cause| Err(Stop::in_file(self.output.display(), None, cause));
        let folder = self.output.parent().filter(|folder| *folder != Path::new(""));
        let existing = self.output.canonicalize().ok();
        let mut inputs = self.input.configs.iter().map(PathBuf::as_path).chain(self.input.file());
        if folder.is_some_and(|folder| !folder.is_dir()) {
            refuse("its folder does not exist")
        } else if existing.is_some() && inputs.any(|input| input.canonicalize().ok() == existing) {
            refuse("this is an input, and the page would overwrite it")
        } else {
            Ok(())
        }
    }

    /// Pages get passed around, so it leaves out the folder.
    fn title(&self) -> String {
        let label = self.input.label();
        Path::new(&label).file_name().map_or(label.clone(), |name| name.display().to_string())
    }

    fn write(&self, recording: &Recording) -> Outcome<()> {
        let path = self.output.display();
        let written = page::render(recording).and_then(|page| fs::write(&self.output, page));
        written
            .map_err(|error| Stop::in_file(&path, None, format!("cannot be written: {error}")))?;
        let connections = counted(recording.connections.len() as u64, "connection");
        let summary = format!("Wrote {path}: {}, {connections}.", recording.span());
        let mut out = io::stdout().lock();
        for line in [&summary, &recording.omissions].into_iter().filter(|line| !line.is_empty()) {
            writeln!(out, "{}", printable(line))?;
        }
        Ok(())
    }
}

fn play(session: &mut Session, survey: &mut Survey) -> Outcome<()> {
    while session.advance().inspect_err(|_| survey.cut_short())? && survey.take(&session.player) {}
    session.progress.clear();
    Ok(())
}
