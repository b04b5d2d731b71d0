//! Several runs of one input, in step, and the table that compares them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use relevancy_sim::play::{Name, Player};

use crate::session::Session;
use crate::stop::Outcome;
use crate::summary::Summary;
use crate::table::{self, count};
use crate::terminal::printable;

struct Run {
    title: String,
    session: Session,
    summary: Summary,
    playing: bool,
    /// Where its scopes first differed from the first run's.
    difference: Option<String>,
}

/// The same input under several drivers or configs.
#[derive(Default)]
pub(crate) struct Comparison {
    runs: Vec<Run>,
}

impl Comparison {
    pub(crate) fn add(&mut self, title: String, mut session: Session) {
        session.variant = format!(" (under {title})");
        if !self.runs.is_empty() {
            session.progress.hide();
            // The first run has the same warnings about the file, and once is enough.
            session.player.take_warnings();
        }
        let summary = Summary::default();
        self.runs.push(Run { title, session, summary, playing: true, difference: None });
    }

    /// Plays to the end, or to a fault in the input, and prints the comparison.
    pub(crate) fn run(mut self, out: &mut impl Write) -> Outcome {
        let outcome = self.play();
        for run in &mut self.runs {
            run.session.progress.clear();
        }
        if outcome.is_ok() || self.runs.iter().all(|run| run.summary.has_ticks()) {
            self.print(out)?;
        }
        outcome?;
        let failed = self.runs.iter().any(|run| run.session.failures > 0);
        Ok(ExitCode::from(u8::from(failed)))
    }

    fn play(&mut self) -> Outcome<()> {
        while self.runs.iter().any(|run| run.playing) {
            for run in &mut self.runs {
                run.playing = run.session.advance()?;
                if run.playing {
                    run.summary.add(&run.session.player);
                }
            }
            if let [first, others @ ..] = &mut self.runs[..] {
                for other in others.iter_mut().filter(|other| other.difference.is_none()) {
                    other.difference = difference(first, other);
                }
            }
        }
        Ok(())
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(first) = self.runs.first() else { return Ok(()) };
        writeln!(out, "{}\n", first.summary.heading(&first.session))?;
        table::write(out, &self.rows(first), true)?;
        writeln!(out)?;
        let differences: Vec<_> = self.runs.iter().flat_map(|each| &each.difference).collect();
        if differences.is_empty() && self.runs.len() > 1 {
            writeln!(out, "Every connection had the same scope in each, on every tick.")?;
        }
        for line in differences {
            writeln!(out, "{}", printable(line))?;
        }
        Ok(())
    }

    fn rows(&self, first: &Run) -> Vec<Vec<String>> {
        let row = |title: &str, cell: &dyn Fn(&Run) -> String| -> Vec<_> {
            [title.to_owned()].into_iter().chain(self.runs.iter().map(cell)).collect()
        };
        let median = |run: &Run| run.summary.median_time().as_secs_f64().max(1e-9);
        let slowest = self.runs.iter().map(median).fold(0.0, f64::max);
        let mut rows = vec![
            row("", &|each| each.title.clone()),
            row("speed, against the slowest", &|each| format!("{:.1}x", slowest / median(each))),
        ];
        for (index, (title, _)) in first.summary.figures().into_iter().enumerate() {
            rows.push(row(title, &|each| each.summary.figures().swap_remove(index).1));
        }
        if first.session.player.expectations() > 0 {
            rows.push(row("failed expect lines", &|each| count(each.session.failures)));
        }
        rows.retain(|row| !Summary::is_idle_row(row));
        rows
    }
}

/// Describes how two runs differ on their last tick, if they do. Their scopes were equal until
/// then, so it is enough to compare what entered and left.
fn difference(first: &Run, other: &Run) -> Option<String> {
    let titles = format!("{} and {}", first.title, other.title);
    if !(first.playing && other.playing) {
        return (first.playing != other.playing)
            .then(|| format!("{titles} end on different ticks."));
    }
    let ours = events(&first.session.player);
    let theirs = events(&other.session.player);
    let &(conn, obj, _) = ours.symmetric_difference(&theirs).next()?;
    let why = |run: &Run| {
        let net = run.session.player.replicator();
        let names = run.session.player.names();
        let pair = names.connection(conn).zip(names.object(obj));
        let why = pair.and_then(|(conn, obj)| net.explain(conn, obj).ok());
        let why =
            why.map_or("it does not exist".to_owned(), |why| names.translate(&why.to_string()));
        format!("Under {}, {why}.", run.title)
    };
    Some(format!(
        "Scopes of {titles} first differ on tick {}, for connection {conn} and object {obj}. {} {}",
        first.session.player.last_tick().number,
        why(first),
        why(other),
    ))
}

/// Each change of scope on the last tick: the connection, the object, and whether it entered.
fn events<'a>(player: &'a Player<'_>) -> BTreeSet<(&'a Name, &'a Name, bool)> {
    let all = player.last_tick().connections.iter().flat_map(|connection| {
        let entered =
            connection.entered.iter().map(|object| (&connection.name, &object.name, true));
        entered.chain(connection.left.iter().map(|object| (&connection.name, &object.name, false)))
    });
    all.collect()
}
