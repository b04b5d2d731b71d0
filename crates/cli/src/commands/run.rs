//! `relevancy run`.

use std::io::{self, BufWriter, IsTerminal, Write};

use clap::Args;
use relevancy::{DespawnReason, ItemKind, Role};
use relevancy_sim::play::{ConnectionTick, Name, Sent};
use serde::Serialize;

use crate::input::Input;
use crate::session::{Session, unplayed_loss};
use crate::stop::Outcome;
use crate::summary::Summary;
use crate::table::{self, count};
use crate::terminal::printable;

const EXAMPLES: &str = "\
Examples:
  relevancy run game.jsonl
  relevancy run game.jsonl --driver repgraph --json
  relevancy run match.csv --scale 100 --cull-distance 5000
  relevancy run --scene royale";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// Print a line of JSON for each tick and connection, in place of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

impl Run {
    pub(crate) fn run(self) -> Outcome {
        let mut session = self.input.open()?;
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            stream(&mut session, &mut out)?;
        } else {
            summarize(&mut session, &mut out)?;
        }
        Ok(session.status())
    }
}

fn summarize(session: &mut Session, out: &mut impl Write) -> Outcome<()> {
    let mut summary = Summary::default();
    let outcome = loop {
        match session.advance() {
            Ok(true) => summary.add(&session.player),
            Ok(false) => break Ok(()),
            Err(stop) => break Err(stop),
        }
    };
    if outcome.is_ok() || summary.has_ticks() {
        // A fault in the input matters more than a closed pipe.
        return outcome.and(print_summary(session, &summary, out).map_err(Into::into));
    }
    outcome
}

fn print_summary(session: &Session, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let mut figures = vec![("driver", session.player.replicator().driver_name().to_owned())];
    figures.extend(summary.figures());
    if session.player.expectations() > 0 {
        figures.push(("expect lines", count(session.player.expectations())));
        figures.push(("failed expect lines", count(session.failures)));
    }
    let rows = figures.into_iter().map(|(title, figure)| vec![title.to_owned(), figure]);
    let rows: Vec<_> = rows.filter(|row| !Summary::is_idle_row(row)).collect();
    writeln!(out, "{}\n", summary.heading(session))?;
    table::write(out, &rows, true)?;
    for note in session.player.unplayed_loss().map(unplayed_loss).iter().chain(&session.caveat()) {
        writeln!(out, "\n{}", printable(note))?;
    }
    out.flush()
}

fn stream(session: &mut Session, out: &mut impl Write) -> Outcome<()> {
    if io::stdout().is_terminal() {
        session.progress.hide();
    }
    while session.advance()? {
        let tick = session.player.last_tick();
        let caveat = session.caveat();
        for connection in &tick.connections {
            let line = Line::new(tick.number, connection, caveat.as_deref());
            serde_json::to_writer(&mut *out, &line).map_err(io::Error::from)?;
            out.write_all(b"\n")?;
        }
        out.flush()?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    conn: &'a Name,
    entered: Vec<&'a Name>,
    left: Vec<&'a Name>,
    sent: Vec<Item<'a>>,
    bytes: u64,
    /// It is on every line, since a reader may pick out any one.
    #[serde(skip_serializing_if = "Option::is_none")]
    caveat: Option<&'a str>,
}

#[derive(Serialize)]
struct Item<'a> {
    kind: &'static str,
    obj: &'a Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<u8>,
}

impl<'a> Line<'a> {
    fn new(tick: u64, connection: &'a ConnectionTick, caveat: Option<&'a str>) -> Self {
        Self {
            tick,
            conn: &connection.name,
            entered: connection.entered.iter().map(|object| &object.name).collect(),
            left: connection.left.iter().map(|object| &object.name).collect(),
            sent: connection.sent.iter().map(Item::new).collect(),
            bytes: connection.bytes,
            caveat,
        }
    }
}

impl<'a> Item<'a> {
    fn new(sent: &'a Sent) -> Self {
        let (since, reason) = match sent.item.kind {
            ItemKind::Update { since } => (Some(since), None),
            ItemKind::Despawn { reason } => (None, reason_name(reason)),
            ItemKind::Spawn | ItemKind::TearOff | ItemKind::FastShared => (None, None),
        };
        let role = role_name(sent.item.role);
        let tier = Some(sent.item.tier).filter(|&tier| tier > 0);
        Self { kind: sent.item.kind.name(), obj: &sent.name, since, reason, role, tier }
    }
}

/// `None` for the usual reason, which the output leaves out.
fn reason_name(reason: DespawnReason) -> Option<&'static str> {
    match reason {
        DespawnReason::OutOfScope => None,
        DespawnReason::Destroyed => Some("destroyed"),
        _ => Some("unknown"),
    }
}

/// `None` for the usual role, which the output leaves out.
fn role_name(role: Role) -> Option<&'static str> {
    match role {
        Role::Simulated => None,
        Role::Autonomous => Some("autonomous"),
        Role::Authority => Some("authority"),
        _ => Some("unknown"),
    }
}
