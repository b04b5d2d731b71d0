//! Giving objects to another server, and taking them, exactly once over a link that loses and repeats.

use std::collections::{BTreeMap, BTreeSet};

use super::objects::Objects;
use crate::maps::Map;
use crate::protocol::{Channel, MAX_MESSAGE, Mail, Offer, RETRY, Record, Refusal};
use crate::{Error, GlobalId, Network, ServerId, Stats};

/// The most bytes of offers that wait for one server's acks.
const MAX_UNACKED: usize = 16 << 20;

/// An offer is repeated at doubling intervals up to this many ticks, as its server may be down.
const LONGEST_RETRY: u64 = 4 * RETRY;

/// Linked objects that another server has handed over.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// The server that had them.
    pub from: ServerId,
    /// Their ids, each after its parent, its carrier and what it depends on.
    pub objects: Vec<GlobalId>,
    /// The bytes that were sent along.
    pub cargo: Vec<u8>,
}

pub(super) struct HandOvers {
    id: ServerId,
    term: u64,
    outgoing: Map<ServerId, Outgoing>,
    incoming: Map<ServerId, Incoming>,
    arrivals: Vec<Arrival>,
}

/// The offers to one server.
#[derive(Default)]
struct Outgoing {
    next_number: u64,
    unacked: BTreeMap<u64, Unacked>,
    bytes: usize,
}

struct Unacked {
    message: Vec<u8>,
    due_at: u64,
    interval: u64,
}

/// The offers that were taken from one server's newest process.
#[derive(Default)]
struct Incoming {
    term: u64,
    all_below: u64,
    others: BTreeSet<u64>,
}

impl HandOvers {
    pub(super) fn new(id: ServerId, term: u64) -> Self {
        Self { id, term, outgoing: Map::default(), incoming: Map::default(), arrivals: Vec::new() }
    }

    pub(super) fn start_tick(&mut self) {
        self.arrivals.clear();
    }

    pub(super) fn arrivals(&self) -> &[Arrival] {
        &self.arrivals
    }

    pub(super) fn offer(
        &mut self,
        objects: &mut Objects,
        object: GlobalId,
        to: ServerId,
        cargo: &[u8],
    ) -> Result<Vec<GlobalId>, Error> {
        objects.get(object)?;
        if to == self.id {
            return Err(Error::HandOverToSelf(to));
        }
        let mut records = family(objects, object);
        for record in &mut records {
            record.epoch.hand_overs = record.epoch.hand_overs.saturating_add(1);
        }
        let ids: Vec<_> = records.iter().map(|record| record.id).collect();

        let outgoing = self.outgoing.entry(to).or_default();
        let number = outgoing.next_number;
        let oldest_unacked = outgoing.unacked.keys().next().copied().unwrap_or(number);
        let cargo = cargo.to_vec().into();
        let offer =
            Offer { from: self.id, term: self.term, number, oldest_unacked, records, cargo };
        let message = Mail::Offer(offer).to_bytes();
        Error::unless_within("the bytes of one hand-over", message.len(), MAX_MESSAGE)?;
        let bytes = outgoing.bytes + message.len();
        Error::unless_within(
            "the bytes of hand-overs that a server has not acked",
            bytes,
            MAX_UNACKED,
        )?;

        outgoing.bytes = bytes;
        outgoing.next_number += 1;
        outgoing.unacked.insert(number, Unacked { message, due_at: 0, interval: RETRY });
        objects.let_go(&ids);
        Ok(ids)
    }

    pub(super) fn send_due(&mut self, tick: u64, network: &Network) {
        for (&to, outgoing) in &mut self.outgoing {
            for offer in outgoing.unacked.values_mut().filter(|offer| offer.due_at <= tick) {
                network.publish(Channel::Server(to), offer.message.clone());
                offer.due_at = tick + offer.interval;
                offer.interval = LONGEST_RETRY.min(2 * offer.interval);
            }
        }
    }

    pub(super) fn confirm(&mut self, by: ServerId, term: u64, number: u64) {
        if term == self.term
            && let Some(outgoing) = self.outgoing.get_mut(&by)
            && let Some(offer) = outgoing.unacked.remove(&number)
        {
            outgoing.bytes -= offer.message.len();
        }
    }

    /// An offer that is refused is not acked, so a server with the right config can still take it.
    pub(super) fn take(
        &mut self,
        offer: Offer,
        objects: &mut Objects,
        network: &Network,
    ) -> Result<(), Refusal> {
        let classes = check(&offer.records, objects).map_err(Refusal::malformed)?;
        let ack = Mail::Taken { by: self.id, term: offer.term, number: offer.number };
        network.publish(Channel::Server(offer.from), ack.to_bytes());
        if !self.incoming.entry(offer.from).or_default().note(&offer) {
            return Ok(());
        }

        // Two servers have one id when a successor restores an object that was in mid-flight.
        let outranks_ours =
            |new: &&Record| objects.get(new.id).is_ok_and(|own| own.record.epoch < new.epoch);
        let outdated = offer.records.iter().filter(outranks_ours);
        let outdated = outdated.filter_map(|new| objects.with_subobjects(new.id).ok()).flatten();
        objects.let_go(&outdated.collect::<Vec<_>>());

        let mut ids = Vec::new();
        for (record, class) in offer.records.into_iter().zip(classes) {
            if objects.get(record.id).is_ok() {
                tracing::warn!("{} was handed over, and is here with a higher epoch", record.id);
            } else {
                ids.push(record.id);
                objects.insert(record, class);
            }
        }
        if !ids.is_empty() {
            self.arrivals.push(Arrival {
                from: offer.from,
                objects: ids,
                cargo: offer.cargo.into_vec(),
            });
        }
        Ok(())
    }

    pub(super) fn add_to(&self, stats: &mut Stats) {
        for outgoing in self.outgoing.values() {
            stats.hand_overs += outgoing.unacked.len();
            stats.queued_bytes += outgoing.bytes;
        }
    }
}

impl Incoming {
    /// Returns whether the offer is new. That of a process that has been replaced never is.
    fn note(&mut self, offer: &Offer) -> bool {
        if offer.term > self.term {
            *self = Self { term: offer.term, ..Self::default() };
        }
        if offer.term < self.term {
            return false;
        }
        self.all_below = self.all_below.max(offer.oldest_unacked);
        self.others = self.others.split_off(&self.all_below);
        offer.number >= self.all_below && self.others.insert(offer.number)
    }
}

/// All that is linked to an object, each after all that it follows.
fn family(objects: &Objects, object: GlobalId) -> Vec<Record> {
    let linked = objects.reach([object], |record| {
        objects.followers(record.id).map(|follower| follower.id).chain(record.rules.links())
    });
    let mut links_left: Map<_, _> =
        linked.iter().map(|record| (record.id, record.rules.links().count())).collect();
    let mut ready: Vec<_> =
        linked.into_iter().filter(|record| links_left[&record.id] == 0).collect();
    let mut ordered = Vec::new();
    while let Some(record) = ready.pop() {
        ordered.push(record.clone());
        for follower in objects.followers(record.id) {
            let left = links_left.entry(follower.id).or_default();
            *left -= follower.rules.links().filter(|&other| other == record.id).count();
            if *left == 0 {
                ready.push(follower);
            }
        }
    }
    debug_assert_eq!(ordered.len(), links_left.len(), "links form no cycle");
    ordered
}

/// Returns each record's class. Since a link must be to an earlier record, there can be no cycle.
fn check(records: &[Record], objects: &Objects) -> Result<Vec<usize>, Error> {
    let mut is_root = Map::default();
    let mut classes = Vec::new();
    for record in records {
        record.check()?;
        let may_follow = |other| {
            is_root.get(&other).is_some_and(|&is_root| is_root || record.rules.parent.is_some())
        };
        Error::unless(
            record.rules.links().all(may_follow),
            "a link",
            "to an earlier object of the offer",
        )?;
        if is_root.insert(record.id, record.rules.parent.is_none()).is_some() {
            return Err(Error::DuplicateObject(record.id));
        }
        classes.push(objects.classes().find(&record.rules.class)?);
    }
    Ok(classes)
}
