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

struct Entrant {
    title: String,
    session: Session,
    summary: Summary,
    playing: bool,
    /// Where its scopes first differed from the first entrant's.
    difference: Option<String>,
}

/// The same input under several drivers or configs.
#[derive(Default)]
pub(crate) struct Contest {
    entrants: Vec<Entrant>,
}

impl Contest {
    pub(crate) fn enter(&mut self, title: String, mut session: Session) {
        session.variant = format!(" (under {title})");
        if !self.entrants.is_empty() {
            session.progress.hide();
            // What is wrong with the file itself is told once.
            session.player.take_warnings();
        }
        let summary = Summary::default();
        self.entrants.push(Entrant { title, session, summary, playing: true, difference: None });
    }

    /// Plays to the end, or to a fault in the input, and prints the comparison.
    pub(crate) fn run(mut self, out: &mut impl Write) -> Outcome {
        let outcome = self.play();
        self.entrants.iter_mut().for_each(|entrant| entrant.session.progress.clear());
        if outcome.is_ok() || self.entrants.iter().all(|entrant| entrant.summary.has_ticks()) {
            self.print(out)?;
        }
        let failed = self.entrants.iter().any(|entrant| entrant.session.failures > 0);
        outcome.map(|()| ExitCode::from(u8::from(failed)))
    }

    fn play(&mut self) -> Outcome<()> {
        while self.entrants.iter().any(|entrant| entrant.playing) {
            for entrant in &mut self.entrants {
                entrant.playing = entrant.session.advance()?;
                if entrant.playing {
                    entrant.summary.add(&entrant.session.player);
                }
            }
            if let [first, others @ ..] = &mut self.entrants[..] {
                for other in others.iter_mut().filter(|other| other.difference.is_none()) {
                    other.difference = difference(first, other);
                }
            }
        }
        Ok(())
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(first) = self.entrants.first() else { return Ok(()) };
        writeln!(out, "{}\n", first.summary.heading(&first.session))?;
        table::write(out, &self.rows(first), true)?;
        writeln!(out)?;
        let differences: Vec<_> = self.entrants.iter().flat_map(|each| &each.difference).collect();
        if differences.is_empty() && self.entrants.len() > 1 {
            writeln!(out, "Every connection had the same scope in each, on every tick.")?;
        }
        differences.into_iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
    }

    fn rows(&self, first: &Entrant) -> Vec<Vec<String>> {
        let row = |title: &str, cell: &dyn Fn(&Entrant) -> String| -> Vec<_> {
            [title.to_owned()].into_iter().chain(self.entrants.iter().map(cell)).collect()
        };
        let median = |entrant: &Entrant| entrant.summary.median_time().as_secs_f64().max(1e-9);
        let slowest = self.entrants.iter().map(median).fold(0.0, f64::max);
        let mut rows = vec![
            row("", &|each| each.title.clone()),
            row("speed, against the slowest", &|each| format!("{:.1}x", slowest / median(each))),
        ];
        for (at, (title, _)) in first.summary.figures().into_iter().enumerate() {
            rows.push(row(title, &|each| each.summary.figures().swap_remove(at).1));
        }
        if first.session.player.expectations() > 0 {
            rows.push(row("failed expect lines", &|each| count(each.session.failures)));
        }
        rows.retain(|row| !Summary::is_idle_row(row));
        rows
    }
}

/// While scopes have been equal, they stay so exactly if the same objects enter and leave.
fn difference(first: &Entrant, other: &Entrant) -> Option<String> {
    let (a, b) = (&first.session.player, &other.session.player);
    let titles = format!("{} and {}", first.title, other.title);
    if !(first.playing && other.playing) {
        return (first.playing != other.playing)
            .then(|| format!("{titles} end on different ticks."));
    }
    let (ours, theirs) = (events(a), events(b));
    let &(conn, obj, _) = ours.symmetric_difference(&theirs).next()?;
    let why = |entrant: &Entrant| {
        let (net, names) = (entrant.session.player.replicator(), entrant.session.player.names());
        let pair = names.connection(conn).zip(names.object(obj));
        let why = pair.and_then(|(conn, obj)| net.explain(conn, obj).ok());
        let why =
            why.map_or("it does not exist".to_owned(), |why| names.translate(&why.to_string()));
        format!("Under {}, {why}.", entrant.title)
    };
    Some(format!(
        "Scopes of {titles} first differ on tick {}, for connection {conn} and object {obj}. {} {}",
        a.last_tick().number,
        why(first),
        why(other),
    ))
}

/// Each connection and object whose standing changed, and whether it entered.
fn events<'a>(player: &'a Player<'_>) -> BTreeSet<(&'a Name, &'a Name, bool)> {
    let all = player.last_tick().connections.iter().flat_map(|connection| {
        let entered =
            connection.entered.iter().map(|object| (&connection.name, &object.name, true));
        entered.chain(connection.left.iter().map(|object| (&connection.name, &object.name, false)))
    });
    all.collect()
}
