//! A gateway. Its standard input and output stand in for its clients' sockets.

use std::io::{BufWriter, Write};
use std::time::Instant;

use anyhow::Result;
use relevancy_gateway::relevancy::{Config, DespawnReason, ItemKind, Replicator, View};
use relevancy_gateway::{Gateway, GlobalId, Network, PlayerId, Settings};

use crate::cluster::Setup;
use crate::script::{self, Thing};

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let network = Network::open(&setup.gateway_options())?;
    let replicator = Replicator::new(&Config::from_ron(script::CONFIG)?)?;
    let mut gateway = Gateway::new(replicator, &Settings::default(), network)?;
    let mut clients = Vec::new();
    let mut out = BufWriter::new(std::io::stdout().lock());

    for (_, joining) in setup.frames() {
        for bot in joining {
            let bot = bot.parse()?;
            clients.push((bot, gateway.connect(PlayerId(bot))?));
        }
        // Each view follows its bot's pawn, which comes because the bot owns it.
        for &(bot, connection) in &clients {
            let Some(pawn) = gateway.object(GlobalId(Thing::Pawn(bot).id())) else { continue };
            if let Some(position) = gateway.replicator().world().object(pawn)?.position() {
                gateway.replicator_mut().set_view(connection, View::at(position).target(pawn))?;
            }
        }

        let start = Instant::now();
        gateway.tick();
        writeln!(out, "tick {}", start.elapsed().as_micros())?;

        for mut outbox in gateway.outboxes() {
            let Some(PlayerId(bot)) = outbox.player() else { continue };
            while let Some(item) = outbox.next_item() {
                let what = match item.kind {
                    ItemKind::Despawn { reason: DespawnReason::Destroyed } => "destroyed",
                    ItemKind::Despawn { .. } => "left",
                    _ => str::from_utf8(item.state)?,
                };
                writeln!(out, "{bot} {} {what}", item.id.0)?;
                outbox.sent(4 + item.state.len());
            }
        }
        out.flush()?;
    }
    Ok(())
}
