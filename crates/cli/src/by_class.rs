//! What each class adds up to over a run, and the rows that compare runs by it.

use std::collections::BTreeMap;

use relevancy::{ClassId, ConnectionId, ObjectId, Stage};
use relevancy_index::Map;
use relevancy_sim::play::Player;

use crate::table::{count, counted};

#[derive(Clone, Copy, Default)]
struct Totals {
    items: u64,
    bytes: u64,
    longest_unsent: u64,
}

#[derive(Default)]
pub(crate) struct ByClass {
    classes: Map<ClassId, (String, Totals)>,
    /// For each object that needed an item on the last tick and got none, for how many ticks in a
    /// row that has been so.
    unsent: Map<(ConnectionId, ObjectId), u64>,
}

impl ByClass {
    /// Adds the player's last tick.
    pub(crate) fn add(&mut self, player: &Player<'_>) {
        let net = player.replicator();
        let world = net.world();
        for (id, class) in world.classes().skip(self.classes.len()) {
            self.classes.insert(id, (class.name.clone(), Totals::default()));
        }
        let mut before = std::mem::take(&mut self.unsent);
        for connection in &player.last_tick().connections {
            for sent in &connection.sent {
                before.remove(&(connection.id, sent.item.object));
                if let Some((_, totals)) = self.classes.get_mut(&sent.item.class) {
                    totals.items += 1;
                    totals.bytes = totals.bytes.saturating_add(sent.bytes.into());
                }
            }
        }
        for client in world.connections().filter(|client| client.parent().is_none()) {
            let pending = net.stage(client.id(), Stage::Pending).into_iter().flatten();
            for object in pending.flat_map(|id| world.object(id)) {
                let pair = (client.id(), object.id());
                let ticks = before.get(&pair).map_or(1, |ticks| ticks + 1);
                self.unsent.insert(pair, ticks);
                if let Some((_, totals)) = self.classes.get_mut(&object.class_id()) {
                    totals.longest_unsent = totals.longest_unsent.max(ticks);
                }
            }
        }
    }
}

/// Rows for each class that had anything to send in any run, the most bytes first.
pub(crate) fn rows(runs: &[&ByClass]) -> Vec<Vec<String>> {
    // Two configs may number their classes differently, so the names match them up.
    let mut by_name = BTreeMap::<&str, Vec<Totals>>::new();
    for (column, run) in runs.iter().enumerate() {
        for (name, totals) in run.classes.values() {
            let columns =
                by_name.entry(name).or_insert_with(|| vec![Totals::default(); runs.len()]);
            columns[column] = *totals;
        }
    }
    let mut classes = Vec::from_iter(by_name);
    classes.retain(|(_, columns)| columns.iter().any(|it| it.items > 0 || it.longest_unsent > 0));
    classes.sort_by_key(|(_, columns)| std::cmp::Reverse(columns.iter().map(|it| it.bytes).max()));

    let mut rows = Vec::new();
    for (name, columns) in classes {
        let row = |title: &str, cell: fn(&Totals) -> String| {
            [title.to_owned()].into_iter().chain(columns.iter().map(cell)).collect()
        };
        rows.extend([
            vec![format!("class {name:?}")],
            row("  items", |it| count(it.items)),
            row("  bytes", |it| count(it.bytes)),
            row("  longest time unsent", |it| counted(it.longest_unsent, "tick")),
        ]);
    }
    rows
}
