//! Several runs of one input, in step, and the table that compares them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use relevancy::Delivery;
use relevancy_sim::play::{Name, Player};

use crate::by_class::{self, ByClass};
use crate::session::{Session, caveat, unplayed_loss};
use crate::stop::Outcome;
use crate::summary::Summary;
use crate::table::{self, count, counted};
use crate::terminal::printable;

struct Run {
    title: String,
    session: Session,
    summary: Summary,
    by_class: Option<ByClass>,
    playing: bool,
    /// Where its scopes first differed from the first run's.
    difference: Option<String>,
}

/// The link that every run is played over.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) loss: f64,
    pub(crate) delay: u32,
    pub(crate) seed: u64,
}

/// The same input under several drivers or configs.
#[derive(Default)]
pub(crate) struct Comparison {
    runs: Vec<Run>,
    link: Option<Link>,
    is_by_class: bool,
}

impl Comparison {
    /// One that also has rows for each class.
    pub(crate) fn by_class(link: Option<Link>) -> Self {
        Self { runs: Vec::new(), link, is_by_class: true }
    }

    pub(crate) fn add(&mut self, title: String, mut session: Session) {
        session.variant = format!(" (under {title})");
        if !self.runs.is_empty() {
            session.progress.hide();
            // The first run has the same warnings about the file, and once is enough.
            session.player.take_warnings();
        }
        let summary = Summary::default();
        let by_class = self.is_by_class.then(ByClass::default);
        self.runs.push(Run { title, session, summary, by_class, playing: true, difference: None });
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
                    if let Some(by_class) = &mut run.by_class {
                        by_class.add(&run.session.player);
                    }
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
        for line in differences.into_iter().chain(&self.link_notes()).chain(&self.caveat()) {
            writeln!(out, "{}", printable(line))?;
        }
        Ok(())
    }

    /// What the link was, and where it is not what the user may take it for.
    fn link_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(Link { loss, delay, seed }) = self.link {
            let is_acked = |run: &&Run| {
                run.session.player.replicator().world().config().delivery == Delivery::Acked
            };
            let (acked, others): (Vec<_>, Vec<_>) = self.runs.iter().partition(is_acked);
            if !acked.is_empty() {
                let (percent, delay) = ((100.0 * loss) as f32, counted(delay.into(), "tick"));
                notes.push(format!(
                    "The link lost {percent}% and took {delay}, each way (seed {seed})."
                ));
            }
            if !others.is_empty() {
                let titles: Vec<_> = others.iter().map(|run| run.title.as_str()).collect();
                notes.push(format!(
                    "--loss and --delay changed nothing under {}: they need `delivery: Acked` in the config.",
                    titles.join(", ")
                ));
            }
        }
        if self.link.is_none_or(|link| link.loss == 0.0) {
            let recorded = self.runs.iter().find_map(|run| run.session.player.unplayed_loss());
            notes.extend(recorded.map(unplayed_loss));
        }
        notes
    }

    /// A part that only a call names is met under the recording's own driver alone.
    fn caveat(&self) -> Option<String> {
        let parts: BTreeSet<_> =
            self.runs.iter().flat_map(|run| run.session.player.stand_ins()).collect();
        caveat(&Vec::from_iter(parts))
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
        let columns: Vec<_> = self.runs.iter().flat_map(|run| &run.by_class).collect();
        rows.extend(by_class::rows(&columns));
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
