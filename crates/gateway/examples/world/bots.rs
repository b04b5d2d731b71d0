//! The clients, which check each item as it comes, and their whole copy at the end.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use anyhow::Result;

use crate::cluster::{Cluster, GATEWAYS};
use crate::script::{self, BOTS, LAST_STEP, TICK, Thing};

pub(crate) struct Bots {
    bots: Vec<Bot>,
    /// The gateway and the server that a fault has hit, whose waits do not count.
    excused: (Option<usize>, Option<u64>),
    report: Report,
}

#[derive(Default)]
struct Bot {
    gateway: usize,
    /// The step of each object's state, by its id.
    copies: BTreeMap<u64, u32>,
    /// For each server, the gateway's ticks since its clock last changed.
    waits: [u32; 2],
}

#[derive(Default)]
pub(crate) struct Report {
    pub(crate) faults: Vec<String>,
    pub(crate) longest_wait: u32,
    pub(crate) longest_tick: Duration,
    /// How often a bot saw an object's state come from another server than before.
    pub(crate) crossings: u64,
    items: u64,
    copies: usize,
}

impl Bots {
    pub(crate) fn join(cluster: &mut Cluster) -> Result<Self> {
        let bots = (0..BOTS as usize).map(|bot| Bot { gateway: bot % GATEWAYS, ..Bot::default() });
        let bots: Vec<_> = bots.collect();
        for (bot, number) in bots.iter().zip(0..) {
            cluster.connect(number, bot.gateway)?;
        }
        Ok(Self { bots, excused: (None, None), report: Report::default() })
    }

    /// Moves the bots of a gateway to the others, where they start with nothing.
    pub(crate) fn flee(&mut self, gateway: usize, cluster: &mut Cluster) -> Result<()> {
        for (bot, number) in self.bots.iter_mut().zip(0..).filter(|(bot, _)| bot.gateway == gateway)
        {
            *bot =
                Bot { gateway: (gateway + 1 + number as usize % 2) % GATEWAYS, ..Bot::default() };
            cluster.connect(number, bot.gateway)?;
        }
        Ok(())
    }

    pub(crate) fn excuse_gateway(&mut self, gateway: usize) {
        self.excused.0 = Some(gateway);
    }

    pub(crate) fn excuse_server(&mut self, server: u64) {
        self.excused.1 = Some(server);
    }

    pub(crate) fn play_until(&mut self, step: u32, cluster: &Cluster) {
        while cluster.setup.step() < step {
            let Ok((gateway, line)) = cluster.output.recv_timeout(TICK) else { continue };
            // A gateway that is killed may leave half a line.
            let is_in_use = self.bots.iter().any(|bot| bot.gateway == gateway);
            if is_in_use && let Err(error) = self.read(gateway, &line) {
                self.report.faults.push(format!("{error}, in {line:?}"));
            }
        }
    }

    fn read(&mut self, gateway: usize, line: &str) -> Result<()> {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["tick", micros] => self.note_tick(gateway, Duration::from_micros(micros.parse()?)),
            [bot, id, what] => self.apply(bot.parse()?, Thing::from_id(id.parse()?), what)?,
            _ => anyhow::bail!("not an item"),
        }
        Ok(())
    }

    fn apply(&mut self, number: u64, thing: Thing, what: &str) -> Result<()> {
        self.report.items += 1;
        let bot = &mut self.bots[number as usize];
        if what == "left" || what == "destroyed" {
            bot.copies.remove(&thing.id());
            // A gateway that has slept through a stream's batches cannot tell where an object went.
            let has_slept = self.excused.0 == Some(bot.gateway);
            let could_be_seen = bot
                .copies
                .get(&Thing::Pawn(number).id())
                .is_none_or(|&now| thing.is_in_scope(number, now));
            anyhow::ensure!(
                what == "left" || has_slept || !could_be_seen,
                "{thing:?} vanished, though it lives"
            );
            return Ok(());
        }
        let step = what.parse()?;
        if bot
            .copies
            .insert(thing.id(), step)
            .is_some_and(|before| thing.server(before) != thing.server(step))
        {
            self.report.crossings += 1;
        }
        if let Thing::Clock(server) = thing {
            bot.waits[server as usize] = 0;
        }
        // A state stays an object's own for a few steps while the object is handed over.
        let in_flight = (step.saturating_sub(3)..=step)
            .any(|before| thing.server(before) != thing.server(step));
        let last = if in_flight { LAST_STEP } else { step };
        anyhow::ensure!(
            (step..=last).any(|step| thing.is_allowed(number, step)),
            "{thing:?} leaked"
        );
        Ok(())
    }

    fn note_tick(&mut self, gateway: usize, took: Duration) {
        if self.excused.0 == Some(gateway) {
            return;
        }
        self.report.longest_tick = self.report.longest_tick.max(took);
        for (bot, number) in self.bots.iter_mut().zip(0..).filter(|(bot, _)| bot.gateway == gateway)
        {
            // A bot whose rights are with a dead server is meant to wait.
            let is_paused = self.excused.1.is_some() && script::team(number, 0).is_some();
            for server in (0..2).filter(|&server| self.excused.1 != Some(server) && !is_paused) {
                let clock = bot.copies.get(&Thing::Clock(server).id());
                if clock.is_some_and(|step| (1..LAST_STEP).contains(step)) {
                    bot.waits[server as usize] += 1;
                    self.report.longest_wait =
                        self.report.longest_wait.max(bot.waits[server as usize]);
                }
            }
        }
    }

    pub(crate) fn report(mut self) -> Report {
        for (bot, number) in self.bots.iter().zip(0..) {
            self.report.copies += bot.copies.len();
            for thing in Thing::all() {
                let expected = thing.is_in_scope(number, LAST_STEP).then_some(LAST_STEP);
                let found = bot.copies.get(&thing.id()).copied();
                if found != expected {
                    self.report.faults.push(format!(
                        "bot {number} has {thing:?} as of {found:?}, not {expected:?}"
                    ));
                }
            }
        }
        self.report
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { items, copies, crossings, longest_wait, longest_tick, .. } = self;
        writeln!(f, "{BOTS} bots were sent {items} items, and hold {copies} copies.")?;
        writeln!(
            f,
            "They watched an object cross from one server to the other {crossings} times."
        )?;
        write!(f, "Healthy gateways waited at most {longest_wait} ticks for a healthy server, ")?;
        write!(f, "and their longest tick took {longest_tick:.1?}.")
    }
}
