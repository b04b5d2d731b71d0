//! What each server says of each object. Two servers have a claim to one id while it is handed over,
//! or taken over.

use smallvec::SmallVec;

use crate::maps::{Map, MultiMap, Set};
use crate::protocol::{Batch, End, Entry, Life, Record, State, Topic};
use crate::{GlobalId, ServerId};

/// One server's stream on one topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub(super) server: ServerId,
    pub(super) topic: Topic,
}

/// A point in one server's history. Its ticks start over with each new process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub(super) term: u64,
    pub(super) tick: u64,
}

pub(super) struct Claim {
    pub(super) server: ServerId,
    pub(super) record: Record,
    /// When the record was so. Another stream that is catching up may bring an older one.
    pub(super) as_of: Moment,
    /// The followed streams that hold it. With none, it lasts only until the mirror has read it.
    pub(super) topics: SmallVec<[Topic; 1]>,
}

/// An object's end, as one stream told it.
pub(super) struct Ending {
    pub(super) server: ServerId,
    pub(super) at: Moment,
    pub(super) id: GlobalId,
    pub(super) life: Life,
    pub(super) end: End,
}

#[derive(Default)]
pub(super) struct Claims {
    by_id: Map<GlobalId, SmallVec<[Claim; 1]>>,
    members: MultiMap<Source, GlobalId>,
    /// The ids whose claims have changed since the mirror last looked, some more than once.
    changed: Vec<GlobalId>,
    /// Those among them with a claim that has left a stream.
    left: Vec<GlobalId>,
    endings: Vec<Ending>,
}

impl Claims {
    pub(super) fn of(&self, id: GlobalId) -> &[Claim] {
        self.by_id.get(&id).map_or(&[], |claims| claims)
    }

    pub(super) fn apply(
        &mut self,
        source: Source,
        term: u64,
        batch: &Batch,
        entries: Vec<Entry<'static>>,
    ) {
        let at = Moment { term, tick: batch.tick };
        let mut unmentioned =
            if batch.is_snapshot { self.members.take(&source) } else { Set::default() };
        for entry in entries {
            match entry {
                Entry::Whole(record) => {
                    let id = record.id;
                    unmentioned.remove(&id);
                    self.members.insert(source, id);
                    let topics = &mut self.store(source.server, at, record.into_owned()).topics;
                    if !topics.contains(&source.topic) {
                        topics.push(source.topic);
                    }
                }
                Entry::Change { id, position, state } => {
                    self.change(source, at, id, position, state.map(|state| state.into_owned()));
                }
                Entry::Left(record) => {
                    let id = record.id;
                    self.store(source.server, at, record.into_owned());
                    self.leave(source, id);
                }
                Entry::Ended { id, life, end } => {
                    self.leave(source, id);
                    self.endings.push(Ending { server: source.server, at, id, life, end });
                }
            }
        }
        for id in unmentioned {
            self.leave(source, id);
        }
    }

    pub(super) fn drop_stream(&mut self, source: Source) {
        for id in self.members.take(&source) {
            self.leave(source, id);
        }
    }

    fn store(&mut self, server: ServerId, at: Moment, record: Record) -> &mut Claim {
        self.changed.push(record.id);
        let claims = self.by_id.entry(record.id).or_default();
        let Some(index) = claims.iter().position(|claim| claim.server == server) else {
            claims.insert(0, Claim { server, record, as_of: at, topics: SmallVec::new() });
            return &mut claims[0];
        };
        let claim = &mut claims[index];
        if (at, record.epoch) > (claim.as_of, claim.record.epoch) {
            claim.record = record;
            claim.as_of = at;
        }
        claim
    }

    fn change(
        &mut self,
        source: Source,
        at: Moment,
        id: GlobalId,
        position: Option<[f32; 3]>,
        state: Option<State>,
    ) {
        let claim = find(&mut self.by_id, source.server, id);
        // State is taken only from a stream that has brought its rules.
        let Some(claim) =
            claim.filter(|claim| claim.as_of < at && claim.topics.contains(&source.topic))
        else {
            return;
        };
        claim.as_of = at;
        claim.record.position = position.or(claim.record.position);
        if let Some(state) = state {
            claim.record.state = state;
        }
        self.changed.push(id);
    }

    fn leave(&mut self, source: Source, id: GlobalId) {
        self.members.remove(&source, &id);
        if let Some(claim) = find(&mut self.by_id, source.server, id) {
            claim.topics.retain(|topic| *topic != source.topic);
            self.changed.push(id);
            self.left.push(id);
        }
    }

    pub(super) fn take_news(&mut self) -> (Vec<GlobalId>, Vec<Ending>) {
        (std::mem::take(&mut self.changed), std::mem::take(&mut self.endings))
    }

    /// Drops the claims that no followed stream holds.
    pub(super) fn prune(&mut self) {
        for id in self.left.drain(..) {
            if let Some(claims) = self.by_id.get_mut(&id) {
                claims.retain(|claim| !claim.topics.is_empty());
                if claims.is_empty() {
                    self.by_id.remove(&id);
                }
            }
        }
    }
}

fn find(
    by_id: &mut Map<GlobalId, SmallVec<[Claim; 1]>>,
    server: ServerId,
    id: GlobalId,
) -> Option<&mut Claim> {
    by_id.get_mut(&id)?.iter_mut().find(|claim| claim.server == server)
}
