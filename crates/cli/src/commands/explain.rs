//! `relevancy explain`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Args, value_parser};
use relevancy::{ConnectionId, ConnectionRef, ObjectId};
use relevancy_sim::play::{Name, PlayError, Player};

use crate::input::Input;
use crate::session::Session;
use crate::stop::{Outcome, Stop};
use crate::table::counted;
use crate::terminal::printable;

const EXAMPLES: &str = r#"Examples:
  relevancy explain game.jsonl --tick 120 --conn ann --obj door
  relevancy explain game.jsonl --tick 120 --conn 3 --obj '"7"'   (the string, not the integer)
  relevancy explain --scene rules --tick 10 --conn 0 --obj 7"#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Explain {
    /// The tick, counted from 1
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    tick: u64,
    /// The connection's name
    #[arg(long, value_name = "NAME", allow_negative_numbers = true)]
    conn: String,
    /// The object's name
    #[arg(long, value_name = "NAME", allow_negative_numbers = true)]
    obj: String,
    #[command(flatten)]
    input: Input,
}

impl Explain {
    pub(crate) fn run(self) -> Outcome {
        let mut session = self.input.open()?;
        session.shows_failures = false;
        self.seek(&mut session)?;
        let lines = self.answer(&session.player).map_err(|cause| {
            Stop::in_file(&session.label, None, format!("on tick {}: {cause}", self.tick))
        })?;
        let mut out = io::stdout().lock();
        for line in lines.iter().chain(&session.caveat()) {
            writeln!(out, "{}", printable(line))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn seek(&self, session: &mut Session) -> Outcome<()> {
        let now = |session: &Session| session.player.replicator().world().tick();
        session.check_reaches(self.tick)?;
        let start = now(session);
        while now(session) < self.tick && session.advance()? {}
        session.progress.clear();
        let cause = if start >= self.tick {
            format!("the first is {}", start + 1)
        } else if now(session) != self.tick {
            format!("the last is {}", now(session))
        } else {
            return Ok(());
        };
        Err(Stop::in_file(&session.label, None, format!("there is no tick {}: {cause}", self.tick)))
    }

    fn answer(&self, player: &Player<'_>) -> Result<Vec<String>, String> {
        let net = player.replicator();
        let names = player.names();
        let cause = |error: PlayError| error.message().to_owned();
        let asked = names.find_connection(&self.conn).map_err(cause)?;
        let object = names.find_object(&self.obj).map_err(cause)?;
        let gone = |_| format!("the connection {} is gone", self.conn);
        let parent = net.world().connection(asked).map(ConnectionRef::parent).map_err(gone)?;
        let connection = parent.unwrap_or(asked);

        let name_text = |name: Option<&Name>| name.map(Name::to_string).unwrap_or_default();
        let class = net.world().object(object).map(|live| format!(" ({})", live.class().name));
        let mut lines = vec![format!(
            "tick {}, connection {}{}, object {}{}",
            self.tick,
            name_text(names.connection_name(connection)),
            if parent.is_some() { ", which gets its child's output" } else { "" },
            name_text(names.object_name(object)),
            class.unwrap_or_default(),
        )];
        lines.push(match net.explain(connection, object) {
            Ok(explanation) => names.translate(&explanation.to_string()),
            Err(_) => "hidden: it was destroyed".to_owned(),
        });
        lines.extend(events(player, connection, object));
        Ok(lines)
    }
}

fn events(player: &Player<'_>, connection: ConnectionId, object: ObjectId) -> Vec<String> {
    let Some(tick) = player.last_tick().connection(connection) else { return Vec::new() };
    let mut lines = Vec::new();
    for (objects, verb) in [(&tick.entered, "entered"), (&tick.left, "left")] {
        if objects.iter().any(|named| named.id == object) {
            lines.push(format!("it {verb} the scope on this tick"));
        }
    }
    for (number, sent) in (1..).zip(&tick.sent).filter(|(_, sent)| sent.item.object == object) {
        let kind = sent.item.kind;
        let size = counted(sent.bytes.into(), "byte");
        let all = tick.sent.len();
        lines.push(format!("sent on this tick: {kind}, {size}, item {number} of {all}"));
    }
    lines
}
