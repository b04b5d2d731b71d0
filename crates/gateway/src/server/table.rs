//! A server's records, each with what has yet to be published of it.

use std::borrow::Cow;

use slab::Slab;

use super::routes::Topics;
use super::streams::Streams;
use crate::maps::Map;
use crate::protocol::{Entry, Record};
use crate::{Error, GlobalId};

/// Records lie in the order of their spawns, which is the order in which most games move them.
#[derive(Default)]
pub(super) struct Table {
    slots: Map<GlobalId, usize>,
    all: Slab<Live>,
    /// The slot of each object whose `changes` are not empty. It may have been vacated since.
    changed: Vec<usize>,
    last_changed: usize,
}

pub(super) struct Live {
    pub(super) record: Record,
    pub(super) class: usize,
    /// Those that it was on after the last tick.
    pub(super) topics: Topics,
    changes: Changes,
    /// The slot that was last changed just after this one.
    changed_next: usize,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(super) struct Changes: u8 {
        const POSITION = 1;
        const STATE = 2;
        const RULES = 4;
    }
}

impl Table {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Record> {
        self.all.iter().map(|(_, live)| &live.record)
    }

    fn slot(&self, id: GlobalId) -> Result<usize, Error> {
        self.slots.get(&id).copied().ok_or(Error::UnknownObject(id))
    }

    /// A game changes its objects in much the same order on every tick, so the next one can be guessed.
    /// In a large world that pays, since a look in the map misses the cache.
    fn slot_to_change(&mut self, id: GlobalId) -> Result<usize, Error> {
        let last = self.last_changed;
        let holds_it = |&slot: &usize| self.all.get(slot).is_some_and(|live| live.record.id == id);
        let next = self.all.get(last).map_or(last, |live| live.changed_next);
        let slot = [last, next].into_iter().find(holds_it).map_or_else(|| self.slot(id), Ok)?;
        if let Some(live) = self.all.get_mut(last).filter(|_| slot != last) {
            live.changed_next = slot;
        }
        self.last_changed = slot;
        Ok(slot)
    }

    pub(super) fn get(&self, id: GlobalId) -> Result<&Live, Error> {
        Ok(&self.all[self.slot(id)?])
    }

    pub(super) fn insert(&mut self, record: Record, class: usize) {
        let id = record.id;
        let slot = self.all.insert(Live {
            record,
            class,
            topics: Topics::new(),
            changes: Changes::RULES,
            changed_next: 0,
        });
        self.changed.push(slot);
        let replaced = self.slots.insert(id, slot);
        debug_assert!(replaced.is_none());
    }

    pub(super) fn remove(&mut self, id: GlobalId) -> Option<Live> {
        Some(self.all.remove(self.slots.remove(&id)?))
    }

    /// The only way to change a record. An `edit` that fails must leave it as it was.
    pub(super) fn change<T>(
        &mut self,
        id: GlobalId,
        changes: Changes,
        edit: impl FnOnce(&mut Record) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let slot = self.slot_to_change(id)?;
        let live = &mut self.all[slot];
        let outcome = edit(&mut live.record)?;
        if live.changes.is_empty() {
            self.changed.push(slot);
        }
        live.changes |= changes;
        Ok(outcome)
    }

    /// Takes an object out of the streams that it is no longer for, and writes it whole to the others.
    pub(super) fn set_topics(&mut self, id: GlobalId, topics: Topics, streams: &mut Streams) {
        let Some(live) = self.slots.get(&id).map(|&slot| &mut self.all[slot]) else { return };
        if live.topics == topics {
            return;
        }
        for &topic in live.topics.iter().filter(|topic| topics.binary_search(topic).is_err()) {
            streams.leave(topic, id, &Entry::Left(Cow::Borrowed(&live.record)));
        }
        for &topic in &topics {
            streams.join(topic, &live.record);
        }
        live.topics = topics;
        live.changes = Changes::empty();
    }

    pub(super) fn write_changes(&mut self, streams: &mut Streams) {
        for slot in self.changed.drain(..) {
            let Some(live) = self.all.get_mut(slot).filter(|live| !live.changes.is_empty()) else {
                continue;
            };
            let changes = std::mem::take(&mut live.changes);
            let record = &live.record;
            let entry = if changes.contains(Changes::RULES) {
                Entry::Whole(Cow::Borrowed(record))
            } else {
                Entry::Change {
                    id: record.id,
                    position: record.position.filter(|_| changes.contains(Changes::POSITION)),
                    state: changes.contains(Changes::STATE).then_some(Cow::Borrowed(&record.state)),
                }
            };
            for &topic in &live.topics {
                streams.write(topic, &entry);
            }
        }
    }
}
