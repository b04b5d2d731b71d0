//! `relevancy inspect`. The page itself is in this crate's `inspector` folder.

mod answers;
mod connection;
mod finding;
mod labels;
mod objects;
mod occluders;
mod page;
mod recorder;
mod recording;
mod series;
mod ticks;
mod views;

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
use recorder::{Limits, Recorder};
use recording::Recording;
use ticks::Ticks;

const EXAMPLES: &str = "\
Examples:
  relevancy inspect game.jsonl -o game.html
  relevancy inspect game.jsonl -o game.html --ticks 9000..9600 --conns ann,bob
  relevancy inspect --scene rules -o rules.html --ticks ..60";

/// Every tick before a range is played too, so a later one in a scene takes `--max-ticks`.
const MAX_FIRST_TICK: u64 = 10_000;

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
        if self.input.file().is_none() && ticks.first <= MAX_FIRST_TICK {
            // A scene has no end, so it goes on past the last tick that is asked for.
            self.input.max_ticks =
                self.input.max_ticks.or(ticks.last.map(|last| last.saturating_add(1)));
        }
        let mut session = self.input.open()?;
        session.check_reaches(ticks.first)?;
        session.shows_failures = false;
        let recording = Recording::new(self.title(), &session.player);
        let mut recorder = Recorder::new(recording, ticks, &self.conns, Limits::USUAL);
        let played = play(&mut session, &mut recorder);
        match recorder.finish() {
            // A log that a crash cut short is the very one that someone wants to look at.
            Ok(mut recording) => {
                recording.notices.extend(session.caveat());
                self.write(&recording).and(played)?;
            }
            Err(cause) => played.and(Err(Stop::in_file(&session.label, None, cause)))?,
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Checks the output's path before playing, which may take a while.
    fn check_output(&self) -> Outcome<()> {
        let refuse = |cause| Err(Stop::in_file(self.output.display(), None, cause));
        let folder = self.output.parent().filter(|folder| *folder != Path::new(""));
        let existing = self.output.canonicalize().ok();
        let others = self.input.configs.iter().chain(&self.input.level);
        let mut inputs = others.map(PathBuf::as_path).chain(self.input.file());
        if folder.is_some_and(|folder| !folder.is_dir()) {
            refuse("its folder does not exist")
        } else if existing.is_some() && inputs.any(|input| input.canonicalize().ok() == existing) {
            refuse("this is an input, and the page would overwrite it")
        } else {
            Ok(())
        }
    }

    /// The input's name without its folder, since pages get passed around.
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

fn play(session: &mut Session, recorder: &mut Recorder) -> Outcome<()> {
    loop {
        match session.advance() {
            Ok(true) => {}
            Ok(false) => break,
            Err(stop) => {
                recorder.cut_short();
                return Err(stop);
            }
        }
        if !recorder.take(&session.player) {
            break;
        }
    }
    session.progress.clear();
    Ok(())
}
