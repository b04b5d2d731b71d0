//! Every connection's [`Client`], and which of them a tick or a drain has to visit.

use std::num::NonZeroU64;
use std::ops::Index;

use relevancy_delivery::{Clock, Context, Ledger, Report};
use relevancy_index::{ConnectionIndex, Slot, grow_to};

use super::sleep::Watchlist;
use super::watchers::Watchers;
use super::{Alarm, Client, Scratch, Upcoming};
use crate::World;
use crate::driver::Driver;
use crate::tick::{DeliverySettings, Tick};

/// What a tick needs to know of a connection without loading its [`Client`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Status {
    /// Whether it exists and gets output.
    is_active: bool,
    pub(super) is_replay: bool,
    /// Whether the next tick has work for it even if nothing changes.
    pub(super) is_busy: bool,
    /// The tick on which a packet times out, unless it is reported first.
    pub(super) next_timeout: Option<NonZeroU64>,
    pub(super) has_events: bool,
    pub(super) has_offer: bool,
    /// Whether nothing on its watchlist has changed since that was made.
    is_asleep: bool,
}

/// By connection. A child, and a free index, have a client that stays empty.
#[derive(Default)]
pub(crate) struct Clients {
    clients: Vec<Client>,
    statuses: Vec<Status>,
    /// Present for those that have ever slept.
    watchlists: Vec<Option<Box<Watchlist>>>,
    watchers: Watchers,
}

impl Clients {
    /// Makes room for a connection that gets no output.
    pub(crate) fn add_child(&mut self, connection: ConnectionIndex) {
        let count = connection.get() + 1;
        if count > self.clients.capacity() {
            // A client takes hundreds of bytes, which doubling would waste.
            self.clients.reserve_exact(count - self.clients.len() + count / 8);
        }
        grow_to(&mut self.clients, connection.get());
        grow_to(&mut self.statuses, connection.get());
        grow_to(&mut self.watchlists, connection.get());
    }

    pub(crate) fn add(
        &mut self,
        connection: ConnectionIndex,
        ledger: Option<Ledger>,
        is_replay: bool,
    ) {
        self.add_child(connection);
        self.clients[connection.get()] = Client::new(ledger);
        self.statuses[connection.get()] =
            Status { is_active: true, is_replay, ..Status::default() };
    }

    pub(crate) fn remove(&mut self, connection: ConnectionIndex) -> Client {
        self.statuses[connection.get()] = Status::default();
        self.watchlists[connection.get()] = None;
        self.watchers.reset();
        std::mem::take(&mut self.clients[connection.get()])
    }

    /// One more than the highest index that a connection has had.
    pub(crate) fn bound(&self) -> usize {
        self.clients.len()
    }

    fn with_status(
        &self,
        test: impl Fn(&Status) -> bool,
    ) -> impl Iterator<Item = (ConnectionIndex, &Client)> {
        let all = self.clients.iter().zip(&self.statuses).enumerate();
        all.filter(move |(_, (_, status))| test(status))
            .map(|(at, (client, _))| (ConnectionIndex::new(at), client))
    }

    /// The connections that get output.
    pub(crate) fn active(&self) -> impl Iterator<Item = (ConnectionIndex, &Client)> {
        self.with_status(|status| status.is_active)
    }

    /// The connections whose scope changed on the last tick.
    pub(crate) fn with_events(&self) -> impl Iterator<Item = (ConnectionIndex, &Client)> {
        self.with_status(|status| status.has_events)
    }

    /// The connections that have the object in a slot in scope.
    pub(crate) fn watchers(
        &self,
        world: &World,
        slot: Slot,
    ) -> impl Iterator<Item = ConnectionIndex> {
        let scopes = || self.active().map(|(connection, client)| (connection, client.scope()));
        self.watchers.of(slot, world.index.store().bound(), scopes)
    }

    /// Forgets what was worked out from the scopes, which are about to change.
    pub(crate) fn begin_tick(&mut self) {
        self.watchers.reset();
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, connection: ConnectionIndex) -> &mut Client {
        &mut self.clients[connection.get()]
    }

    /// Changes a connection's ledger between ticks, if it has one. That may give it items to offer.
    pub(crate) fn edit_ledger(
        &mut self,
        world: &World,
        driver: &dyn Driver,
        settings: &DeliverySettings,
        connection: ConnectionIndex,
        edit: impl FnOnce(&mut Ledger, &Context<'_>),
    ) {
        let client = &mut self.clients[connection.get()];
        let (Some(ledger), policy) = client.ledger_and_policy(world, driver, connection) else {
            return;
        };
        ledger.catch_up(settings.clock);
        edit(ledger, &policy.context(settings));
        let status = &mut self.statuses[connection.get()];
        status.has_offer = ledger.has_offer();
        status.is_busy = true;
    }

    /// Passes a report of packets on to a connection's ledger, whose next tick applies it.
    #[inline]
    pub(crate) fn report(&mut self, connection: ConnectionIndex, clock: Clock, report: Report) {
        if let Some(ledger) = &mut self.clients[connection.get()].ledger {
            ledger.report(clock, report);
            self.statuses[connection.get()].is_busy = true;
        }
    }

    /// Moves every ledger's stamps back.
    pub(crate) fn rebase(&mut self, shift: u32) {
        for ledger in self.clients.iter_mut().filter_map(|client| client.ledger.as_mut()) {
            ledger.rebase(shift);
        }
    }

    /// All of them, as one share.
    pub(crate) fn as_share(&mut self) -> Share<'_> {
        let Self { clients, statuses, watchlists, .. } = self;
        Share { first: 0, clients, statuses, watchlists }
    }

    /// All of them, in at most so many shares.
    #[cfg(feature = "parallel")]
    pub(crate) fn shares(
        &mut self,
        count: usize,
    ) -> impl rayon::iter::IndexedParallelIterator<Item = Share<'_>> {
        use rayon::prelude::*;
        let size = self.clients.len().div_ceil(count).max(1);
        let runs = self.clients.par_chunks_mut(size).zip(self.statuses.par_chunks_mut(size));
        let runs = runs.zip(self.watchlists.par_chunks_mut(size));
        runs.enumerate().map(move |(at, ((clients, statuses), watchlists))| Share {
            first: at * size,
            clients,
            statuses,
            watchlists,
        })
    }
}

impl Index<ConnectionIndex> for Clients {
    type Output = Client;

    #[inline]
    fn index(&self, connection: ConnectionIndex) -> &Client {
        &self.clients[connection.get()]
    }
}

/// A run of connections, for one thread.
pub(crate) struct Share<'a> {
    first: usize,
    clients: &'a mut [Client],
    statuses: &'a mut [Status],
    watchlists: &'a mut [Option<Box<Watchlist>>],
}

impl<'a> Share<'a> {
    /// Runs a tick for each connection that has anything to do.
    pub(crate) fn update(self, tick: &Tick<'_>, scratch: &mut Scratch) {
        let connections = tick.world.index.connections();
        for (at, (status, watchlist)) in self.statuses.iter_mut().zip(self.watchlists).enumerate() {
            let Some((client, rest)) = self.clients[at..].split_first_mut() else { break };
            if !status.is_active {
                continue;
            }
            let connection = ConnectionIndex::new(self.first + at);
            let is_notified = !connections.dirty(connection, status.is_replay).is_empty();
            let watched = if status.is_asleep { watchlist.as_deref() } else { None };
            let must_run = is_notified
                || status.is_busy
                || status.next_timeout.is_some_and(|timeout| timeout.get() <= tick.world.tick())
                || match &tick.alarm {
                    Alarm::Nobody => false,
                    Alarm::Concerned(changes) => {
                        watched.is_none_or(|watched| watched.has_changed(tick.world, changes))
                    }
                    Alarm::Everyone => true,
                };
            if !must_run {
                debug_assert!(
                    client.can_skip_tick(tick.world, connection),
                    "a skipped connection missed a change"
                );
                continue;
            }
            if let Some(watched) = watched {
                client.wake(tick.world, watched);
            }
            let upcoming = Upcoming::new(if tick.prefetches { rest } else { &[] });
            client.update(tick, connection, status, upcoming, scratch);
            status.is_asleep = tick.allows_sleep
                && !is_notified
                && !status.is_busy
                && client.try_to_sleep(tick.world, connection, watchlist);
        }
    }

    /// The connections that have items on offer.
    #[inline]
    pub(crate) fn with_offers(
        self,
        world: &'a World,
        prefetches: bool,
    ) -> impl Iterator<Item = (ConnectionIndex, &'a mut Client)> {
        let mut rest = self.clients;
        let mut statuses = (self.first..).zip(&*self.statuses);
        std::iter::from_fn(move || {
            loop {
                let (at, status) = statuses.next()?;
                let client = rest.split_off_first_mut()?;
                if status.has_offer {
                    if prefetches {
                        Upcoming::new(rest).prefetch_offers(world);
                    }
                    return Some((ConnectionIndex::new(at), client));
                }
            }
        })
    }
}
