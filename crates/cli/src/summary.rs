//! What a whole run adds up to, in memory that does not grow with its length.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use relevancy::{ConnectionId, ObjectId, Reason, Replicator};
use relevancy_index::Map;
use relevancy_sim::play::{Player, Tick};

use crate::session::Session;
use crate::table::{count, counted, time};
use crate::terminal::printable;

/// Keeps the memory for flicker bounded, whatever a config says.
const MAX_TICK_RATE: f32 = 1000.0;

#[derive(Default)]
pub(crate) struct Summary {
    ticks: u64,
    /// The sum of the connections on each tick.
    connection_ticks: u64,
    max_connections: u64,
    scope_total: u64,
    largest_scope: u64,
    /// Of the pairs of a connection and an occluded object that it has in range and no other claim to.
    hidden: u64,
    shown: u64,
    entered: u64,
    left: u64,
    items: BTreeMap<&'static str, u64>,
    bytes: u64,
    longest_wait: u32,
    flicker: Flicker,
    times: Times,
}

impl Summary {
    /// Adds the player's last tick.
    pub(crate) fn add(&mut self, player: &Player<'_>) {
        let tick = player.last_tick();
        let net = player.replicator();
        self.ticks += 1;
        self.add_scopes(net);
        for connection in &tick.connections {
            self.entered += connection.entered.len() as u64;
            self.left += connection.left.len() as u64;
            self.bytes = self.bytes.saturating_add(connection.bytes);
            for sent in &connection.sent {
                *self.items.entry(sent.item.kind.name()).or_default() += 1;
            }
        }
        let second = net.world().config().tick_rate.min(MAX_TICK_RATE);
        self.flicker.add(tick, second as u64);
        self.times.add(tick.elapsed);
    }

    fn add_scopes(&mut self, net: &Replicator) {
        let clients = net.world().connections().filter(|client| client.parent().is_none());
        let mut connections = 0;
        for stats in clients.filter_map(|client| net.connection_stats(client.id()).ok()) {
            connections += 1;
            self.scope_total += stats.in_scope as u64;
            self.largest_scope = self.largest_scope.max(stats.in_scope as u64);
            self.longest_wait = self.longest_wait.max(stats.longest_wait);
            self.hidden += stats.occluded as u64;
            self.shown += shown_past_occluders(net, stats.connection);
        }
        self.connection_ticks += connections;
        self.max_connections = self.max_connections.max(connections);
    }

    /// One line on what was played, and on what.
    pub(crate) fn heading(&self, session: &Session) -> String {
        let net = session.player.replicator();
        printable(&format!(
            "{}: {}, up to {}; {}, instruction set {}",
            session.label,
            counted(self.ticks, "tick"),
            counted(self.max_connections, "connection"),
            counted(net.threads() as u64, "thread"),
            net.world().instruction_set(),
        ))
    }

    pub(crate) fn has_ticks(&self) -> bool {
        self.ticks > 0
    }

    /// Whether a row of figures is about a kind of item that was never sent, or occluders that had
    /// nothing to hide.
    pub(crate) fn is_idle_row(row: &[String]) -> bool {
        matches!(row, [title, cells @ ..] if title.starts_with(' ') && cells.iter().all(|cell| cell == "0"))
    }

    pub(crate) fn median_time(&self) -> Duration {
        self.times.median(self.ticks)
    }

    fn hidden_share(&self) -> String {
        match self.hidden + self.shown {
            0 => count(0),
            all => format!(
                "{:.1}% of {}",
                100.0 * self.hidden as f64 / all as f64,
                counted(all, "pair")
            ),
        }
    }

    /// Each figure with its title. The titles are the same for every run.
    pub(crate) fn figures(&self) -> Vec<(&'static str, String)> {
        let mean = |total| format!("{:.1}", total as f64 / self.connection_ticks.max(1) as f64);
        let items = |kind| count(self.items.get(kind).copied().unwrap_or(0));
        vec![
            ("time per tick, median", time(self.median_time())),
            ("time per tick, mean", time(self.times.total.div_f64(self.ticks.max(1) as f64))),
            ("time per tick, worst", time(self.times.worst)),
            ("scope size, mean", mean(self.scope_total)),
            ("scope size, largest", count(self.largest_scope)),
            ("  hidden by occluders", self.hidden_share()),
            ("entered a scope", count(self.entered)),
            ("left a scope", count(self.left)),
            ("flicker (back within 1 s)", count(self.flicker.returns)),
            ("items", count(self.items.values().sum())),
            ("  spawn", items("spawn")),
            ("  update", items("update")),
            ("  despawn", items("despawn")),
            ("  tear_off", items("tear_off")),
            ("  fast_shared", items("fast_shared")),
            ("bytes", count(self.bytes)),
            ("bytes per connection per tick", mean(self.bytes)),
            ("longest wait", counted(self.longest_wait.into(), "tick")),
        ]
    }
}

/// The objects of occluded classes that a connection has by range alone.
fn shown_past_occluders(net: &Replicator, connection: ConnectionId) -> u64 {
    let world = net.world();
    if world.config().occlusion.is_none() {
        return 0;
    }
    let is_by_range = |id| {
        let reason = net.explain(connection, id).map(|it| it.reason);
        matches!(reason, Ok(Reason::InRange(_) | Reason::InMargin(_)))
    };
    let scope = net.scope(connection).into_iter().flatten().flat_map(|id| world.object(id));
    scope.filter(|it| it.class().occluded.is_some() && is_by_range(it.id())).count() as u64
}

/// Counts the objects that come back into a scope soon after leaving it.
#[derive(Default)]
struct Flicker {
    returns: u64,
    left_on: Map<(ConnectionId, ObjectId), u64>,
    oldest_first: VecDeque<(u64, (ConnectionId, ObjectId))>,
}

impl Flicker {
    fn add(&mut self, tick: &Tick, window: u64) {
        let expired = self.oldest_first.partition_point(|(left, _)| left + window < tick.number);
        for (left, pair) in self.oldest_first.drain(..expired) {
            // The pair may have come back and left again since, and that entry must stay.
            if self.left_on.get(&pair) == Some(&left) {
                self.left_on.remove(&pair);
            }
        }
        for connection in &tick.connections {
            for object in &connection.entered {
                if self.left_on.remove(&(connection.id, object.id)).is_some() {
                    self.returns += 1;
                }
            }
            for object in &connection.left {
                self.left_on.insert((connection.id, object.id), tick.number);
                self.oldest_first.push_back((tick.number, (connection.id, object.id)));
            }
        }
    }
}

#[derive(Default)]
struct Times {
    total: Duration,
    worst: Duration,
    /// How many ticks took each number of nanoseconds, cut to three digits.
    histogram: BTreeMap<u64, u64>,
}

impl Times {
    fn add(&mut self, time: Duration) {
        self.total += time;
        self.worst = self.worst.max(time);
        let nanos = time.as_nanos() as u64;
        let step = 10_u64.pow(nanos.max(100).ilog10() - 2);
        *self.histogram.entry(nanos / step * step).or_default() += 1;
    }

    fn median(&self, ticks: u64) -> Duration {
        let mut seen = 0;
        for (&nanos, &count) in &self.histogram {
            seen += count;
            if 2 * seen >= ticks {
                return Duration::from_nanos(nanos);
            }
        }
        Duration::ZERO
    }
}
