//! Counts, worked out when they are asked for.

use relevancy_index::{ClassId, ConnectionId, ConnectionIndex, Slot};

use crate::client::{Hidden, ScopeRow};
use crate::tick::Engine;

/// A point in a tick at which a connection has a set of objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// After owners, audiences and groups: all that it may know about.
    Allowed,
    /// After the driver's filters or nodes: the allowed root objects that they want.
    Selected,
    /// After hysteresis: those, and the ones that linger.
    Lingered,
    /// After ownership, targets, inclusion groups, the cap, dependents and subobjects.
    Scope,
    /// After delivery: the objects that need an item, destroyed ones included.
    Pending,
}

/// Counts for a whole replicator, as of the last tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The live objects.
    pub objects: usize,
    /// The destroyed objects that a client may still have to hear of.
    pub destroyed: usize,
    /// The pages that hold both, each with room for 32.
    pub pages: usize,
    /// The most ticks that an item has waited, for any present connection.
    pub longest_wait: u32,
    /// Each connection that gets output.
    pub connections: Vec<ConnectionStats>,
    /// Each class, by id.
    pub classes: Vec<ClassStats>,
}

/// Counts for one connection.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConnectionStats {
    /// The connection.
    pub connection: ConnectionId,
    /// The root objects that the driver wants, and the rules forbid.
    pub forbidden: usize,
    /// The root objects that the driver wants, and the rules allow.
    pub selected: usize,
    /// The root objects that it would have by range, but for an occluder. They may still linger.
    pub occluded: usize,
    /// The objects that linger.
    pub lingering: usize,
    /// The objects that its cap has no room for.
    pub displaced: usize,
    /// The objects in scope.
    pub in_scope: usize,
    /// The objects that need an item.
    pub pending: usize,
    /// The items sent since it connected.
    pub items: u64,
    /// Their bytes.
    pub bytes: u64,
    /// The most ticks that an item waited before it was sent, or has waited and is due.
    pub longest_wait: u32,
}

/// Counts for one class.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClassStats {
    /// The class.
    pub class: ClassId,
    /// Its live objects.
    pub objects: usize,
    /// The pairs of one of them and a connection that has it in scope.
    pub in_scope: usize,
    /// The pairs that need an item.
    pub pending: usize,
}

impl Engine {
    pub(crate) fn connection_stats(&self, connection: ConnectionIndex) -> ConnectionStats {
        let client = &self.clients[connection];
        let count = |mask: fn(&ScopeRow) -> u32| {
            client.scope().rows().map(|(_, row)| mask(row).count_ones() as usize).sum()
        };
        let ledger = client.ledger();
        let traffic = ledger.map(|ledger| ledger.traffic(self.delivery.clock)).unwrap_or_default();
        ConnectionStats {
            connection: self.world.index.connections().id(connection),
            forbidden: count(ScopeRow::forbidden) + self.forbidden_private_objects(connection),
            selected: count(|row| row.selected()),
            occluded: self.occluded_objects(connection),
            lingering: count(|row| row.lingering()),
            displaced: count(|row| row.displaced()),
            in_scope: count(|row| row.scope()),
            pending: ledger.map_or(0, |ledger| ledger.pending(self.delivery.clock).count()),
            items: traffic.items,
            bytes: traffic.bytes,
            longest_wait: traffic.longest_wait,
        }
    }

    fn occluded_objects(&self, connection: ConnectionIndex) -> usize {
        let (index, client) = (&self.world.index, &self.clients[connection]);
        let mut objects = Vec::new();
        for (viewer, sight) in client.sights().each(&self.world, connection) {
            let hidden = sight.sources().hidden().into_iter().flat_map(Hidden::objects);
            let live = hidden.flat_map(|id| index.resolve(id));
            objects.extend(live.filter(|&it| viewer.admits(it) && index.carried_by(it).is_none()));
        }
        objects.sort_unstable();
        objects.dedup();
        let is_wanted = |object| {
            client.scope().test(index.slot(object), |row| row.selected() | row.pinned() | row.led())
        };
        objects.into_iter().filter(|&object| !is_wanted(object)).count()
    }

    /// Most of them are in pages that the connection has no row for.
    fn forbidden_private_objects(&self, connection: ConnectionIndex) -> usize {
        let client = &self.clients[connection];
        // It wants nothing before its first tick, and neither does a child.
        if !client.scope().has_run() {
            return 0;
        }
        let open_pages = self.summary.open_pages();
        let allowed =
            client.scope().rows().map(|(page, row)| row.wanted() & open_pages.private(page));
        open_pages.private_count() - allowed.map(|lanes| lanes.count_ones() as usize).sum::<usize>()
    }

    pub(crate) fn stats(&self) -> Stats {
        let store = self.world.index.store();
        let class_of = |slot: Slot| usize::from(store[slot.page()].classes()[slot.lane()]);
        let empty = |(class, _)| ClassStats { class, objects: 0, in_scope: 0, pending: 0 };
        let mut stats =
            Stats { classes: self.world.classes().map(empty).collect(), ..Stats::default() };
        for (id, page) in store.iter() {
            stats.pages += 1;
            let alive = page.occupied() & !page.ended();
            stats.objects += alive.count_ones() as usize;
            stats.destroyed += page.ended().count_ones() as usize;
            for slot in Slot::each(id, alive) {
                stats.classes[class_of(slot)].objects += 1;
            }
        }
        for (connection, client) in self.clients.active() {
            let own = self.connection_stats(connection);
            stats.longest_wait = stats.longest_wait.max(own.longest_wait);
            stats.connections.push(own);
            for slot in client.scope().slots(|row| row.scope()) {
                stats.classes[class_of(slot)].in_scope += 1;
            }
            for slot in
                client.ledger().into_iter().flat_map(|ledger| ledger.pending(self.delivery.clock))
            {
                stats.classes[class_of(slot)].pending += 1;
            }
        }
        stats
    }
}
