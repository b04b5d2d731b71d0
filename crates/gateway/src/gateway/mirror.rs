//! Chooses the record that counts for each id, and keeps the replicator's objects like those.
//!
//! An object that no followed stream holds is an *orphan*. It may be on its way to another region or
//! server, so it is not destroyed until the grace is over. Meanwhile it is withheld from clients.

use std::collections::VecDeque;
use std::sync::Arc;

use relevancy::{ObjectId, Replicator};

use super::claims::{Claims, Ending, Moment};
use super::feeds::Feeds;
use super::replica::Replica;
use super::states::{Standing, States};
use super::vetting::Vetting;
use crate::maps::{Map, MultiMap, Set};
use crate::protocol::{End, Life, Record, Rules};
use crate::{GlobalId, PlayerId, ServerId, Stats};

#[derive(Default)]
pub(super) struct Mirror {
    grace: u64,
    all: Map<GlobalId, Mirrored>,
    /// For each id, the objects whose rules link to it. It need not be here itself.
    followers: MultiMap<GlobalId, GlobalId>,
    /// For each player, the objects whose rules name them.
    naming: MultiMap<PlayerId, GlobalId>,
    /// The objects whose rules or links the replicator has yet to be told.
    stale: Set<GlobalId>,
    /// Those that it refused on this tick. They are tried again on each.
    refused: Set<GlobalId>,

    /// Each orphan with the tick on which it became one, oldest first.
    orphans: VecDeque<(u64, GlobalId)>,
    /// The lives that have ended within the grace, so that a late stream cannot bring one back.
    ended: Set<(GlobalId, Life)>,
    ended_at: VecDeque<(u64, (GlobalId, Life))>,
    /// A copy for each object in the replicator. Whatever changes a record or an orphan must `share` it.
    states: States,
}

pub(super) struct Mirrored {
    pub(super) server: ServerId,
    pub(super) record: Record,
    /// Absent while its parent is, or the replicator refuses it.
    pub(super) handle: Option<ObjectId>,
    pub(super) orphaned_at: Option<u64>,
    as_of: Moment,
}

impl Mirrored {
    fn share(&self, states: &mut States) {
        let is_plain = self.orphaned_at.is_none() && self.record.rules.holder().is_none();
        let standing = if is_plain { Standing::Plain } else { Standing::Guarded };
        if let Some(handle) = self.handle {
            states.set(handle, standing, &self.record.state);
        }
    }
}

impl Mirror {
    pub(super) fn new(grace: u64) -> Self {
        Self { grace, ..Self::default() }
    }

    pub(super) fn get(&self, id: GlobalId) -> Option<&Mirrored> {
        self.all.get(&id)
    }

    pub(super) fn states(&self) -> &States {
        &self.states
    }

    /// Has the next update give a player who has just connected their objects and audiences.
    pub(super) fn note_player(&mut self, player: PlayerId) {
        self.stale.extend(self.naming.get(&player));
    }

    pub(super) fn update(
        &mut self,
        now: u64,
        feeds: &Feeds,
        claims: &mut Claims,
        replica: &mut Replica<'_>,
    ) {
        let (mut changed, mut endings) = claims.take_news();
        for id in self.expire(now, feeds.just_died()) {
            self.remove(id, replica);
            changed.push(id);
        }
        self.stale.extend(self.refused.drain());

        // An end comes once on each of the object's topics.
        endings.retain(|ending| self.ended.insert((ending.id, ending.life)));
        self.ended_at.extend(endings.iter().map(|ending| (now, (ending.id, ending.life))));
        // An id that has ended may have been spawned again, and its old life must be seen out first.
        let ending_ids: Set<_> = endings.iter().map(|ending| ending.id).collect();
        for id in changed.into_iter().filter(|id| !ending_ids.contains(id)) {
            self.choose(now, id, claims, replica);
        }
        self.end_all(endings, feeds, claims, replica);
        for id in ending_ids {
            self.choose(now, id, claims, replica);
        }
        self.refresh(replica);
        claims.prune();
    }

    /// The objects whose grace is over.
    fn expire(&mut self, now: u64, dead: &[ServerId]) -> Vec<GlobalId> {
        while let Some((_, life)) = self.ended_at.pop_front_if(|(at, _)| now > *at + self.grace) {
            self.ended.remove(&life);
        }
        let mut expired = Vec::new();
        while let Some((at, id)) = self.orphans.pop_front_if(|(at, _)| now > *at + self.grace) {
            if self.get(id).is_some_and(|orphan| orphan.orphaned_at == Some(at)) {
                expired.push(id);
            }
        }
        if !dead.is_empty() {
            expired.extend(
                self.all.iter().filter(|(_, own)| dead.contains(&own.server)).map(|(&id, _)| id),
            );
        }
        expired
    }

    /// Takes the claim with the highest epoch, and never one below the epoch that is here.
    fn choose(&mut self, now: u64, id: GlobalId, claims: &Claims, replica: &mut Replica<'_>) {
        let floor = self.get(id).map(|own| own.record.epoch);
        let candidates = claims.of(id).iter().filter(|claim| {
            let epoch = claim.record.epoch;
            Some(epoch) >= floor && !self.ended.contains(&(id, epoch.life))
        });
        let best = candidates.max_by_key(|claim| claim.record.epoch);
        if let Some(claim) = best.filter(|claim| floor.is_some() || !claim.topics.is_empty()) {
            self.accept(claim.server, claim.as_of, &claim.record, replica);
        }

        let Some(own) = self.all.get_mut(&id) else { return };
        if best.is_some_and(|claim| !claim.topics.is_empty()) {
            own.orphaned_at = None;
        } else if own.orphaned_at.is_none() || Some(own.record.epoch) > floor {
            own.orphaned_at = Some(now);
            self.orphans.push_back((now, id));
        }
        own.share(&mut self.states);
    }

    fn accept(&mut self, server: ServerId, as_of: Moment, new: &Record, replica: &mut Replica<'_>) {
        let id = new.id;
        if self.get(id).is_some_and(|own| !is_same_object(&own.record, new)) {
            self.remove(id, replica);
        }
        let Some(own) = self.all.get_mut(&id) else {
            let record = new.clone();
            self.all
                .insert(id, Mirrored { server, record, handle: None, orphaned_at: None, as_of });
            return self.index(id);
        };
        // A stream that is catching up may bring a record from before the one that is here.
        if (new.epoch, as_of) < (own.record.epoch, own.as_of) {
            return;
        }
        if own
            .handle
            .is_some_and(|handle| replica.report_changes(handle, &own.record, new).is_err())
        {
            self.stale.insert(id);
        }
        own.server = server;
        own.as_of = as_of;
        own.record.epoch = new.epoch;
        own.record.position = new.position;
        own.record.state.copy_from(&new.state);
        if Arc::ptr_eq(&own.record.rules, &new.rules) {
            return;
        }
        // Even equal rules are taken, so that the pointers are the same next time.
        let before = std::mem::replace(&mut own.record.rules, new.rules.clone());
        if before != new.rules {
            self.unindex(id, &before);
            self.index(id);
        }
    }

    fn index(&mut self, id: GlobalId) {
        let rules = &self.all[&id].record.rules;
        rules.links().for_each(|other| self.followers.insert(other, id));
        rules.players().for_each(|player| self.naming.insert(player, id));
        self.stale.insert(id);
    }

    fn unindex(&mut self, id: GlobalId, rules: &Rules) {
        rules.links().for_each(|other| self.followers.remove(&other, &id));
        rules.players().for_each(|player| self.naming.remove(&player, &id));
    }

    /// Tells the replicator the rules of the stale objects, and then their links.
    fn refresh(&mut self, replica: &mut Replica<'_>) {
        let mut refreshed = Vec::new();
        // Spawning an object makes its followers stale, so this can take several rounds.
        while !self.stale.is_empty() {
            for id in std::mem::take(&mut self.stale) {
                match self.refresh_rules(id, replica) {
                    Ok(()) => refreshed.push(id),
                    Err(error) => {
                        tracing::debug!("the replicator refuses {id}: {error}");
                        self.end(id, replica, Replicator::destroy);
                        self.refused.insert(id);
                    }
                }
            }
        }
        for id in refreshed {
            // An orphan's old link can close a cycle. That passes, so the object is not destroyed.
            if self.link(id, replica.replicator).is_err() {
                self.refused.insert(id);
            }
        }
    }

    fn refresh_rules(
        &mut self,
        id: GlobalId,
        replica: &mut Replica<'_>,
    ) -> Result<(), relevancy::Error> {
        let Some(own) = self.all.get(&id) else { return Ok(()) };
        let rules = own.record.rules.clone();
        let handle = match (own.handle, rules.parent.map(|parent| self.handle(parent))) {
            (Some(handle), _) => handle,
            (None, Some(None)) => return Ok(()),
            (None, parent) => {
                let handle = replica.spawn(&own.record, parent.flatten())?;
                self.all.entry(id).and_modify(|own| {
                    own.handle = Some(handle);
                    own.share(&mut self.states);
                });
                self.stale.extend(self.followers.get(&id));
                handle
            }
        };
        replica.set_rules(handle, &rules)?;
        replica.unlink(handle, &rules)
    }

    /// Makes each link whose other end is here.
    fn link(&self, id: GlobalId, replicator: &mut Replicator) -> Result<(), relevancy::Error> {
        let Some(Mirrored { handle: Some(handle), record, .. }) = self.get(id) else {
            return Ok(());
        };
        if let Some(carrier) = record.rules.carrier.and_then(|carrier| self.handle(carrier)) {
            replicator.attach(*handle, carrier)?;
        }
        for &(on, order) in &record.rules.dependencies {
            if let Some(on) = self.handle(on) {
                replicator.add_dependency(*handle, on, order)?;
            }
        }
        Ok(())
    }

    fn handle(&self, id: GlobalId) -> Option<ObjectId> {
        self.get(id)?.handle
    }

    fn end_all(
        &mut self,
        mut endings: Vec<Ending>,
        feeds: &Feeds,
        claims: &Claims,
        replica: &mut Replica<'_>,
    ) {
        endings.retain(|ending| {
            self.get(ending.id).is_none_or(|own| own.record.epoch.life <= ending.life)
        });
        for ending in &endings {
            if let Some(record) = ending.end.record() {
                self.accept(ending.server, ending.at, record, replica);
            }
        }
        self.refresh(replica);

        let vetting = Vetting::new(feeds, claims, replica.rights, self);
        let (kept, destroyed) = vetting.split_endings(&endings, replica.replicator.world());
        for ending in destroyed {
            if self.get(ending.id).is_some_and(|own| own.record.epoch.life <= ending.life) {
                self.remove(ending.id, replica);
            }
        }
        for ending in &kept {
            if let Some(Mirrored { handle: Some(handle), record, .. }) = self.all.get(&ending.id) {
                self.states.set(*handle, Standing::Ended, &record.state);
            }
        }
        for ending in kept {
            // A subobject whose own end was lost would be torn off too, with no state to send.
            let members = self.handle(ending.id).map(|handle| replica.with_subobjects(handle));
            let strays = members.into_iter().flatten().filter(|member| {
                !matches!(self.states.get(member.id()), Some((Standing::Ended, _)))
            });
            for stray in strays.map(|stray| GlobalId(stray.key())).collect::<Vec<_>>() {
                self.remove(stray, replica);
            }
            match ending.end {
                End::Emitted { ttl, .. } => {
                    self.end(ending.id, replica, |net, object| net.emit(object, ttl))
                }
                End::TornOff(_) | End::Destroyed => {
                    self.end(ending.id, replica, Replicator::tear_off)
                }
            }
            self.remove(ending.id, replica);
        }
    }

    fn remove(&mut self, id: GlobalId, replica: &mut Replica<'_>) {
        self.end(id, replica, Replicator::destroy);
        if let Some(own) = self.all.remove(&id) {
            self.unindex(id, &own.record.rules);
        }
    }

    /// Ends an object in the replicator, which ends its subobjects too. Their records stay.
    fn end(
        &mut self,
        id: GlobalId,
        replica: &mut Replica<'_>,
        end: impl FnOnce(&mut Replicator, ObjectId) -> Result<(), relevancy::Error>,
    ) {
        let Some(handle) = self.all.get_mut(&id).and_then(|own| own.handle.take()) else { return };
        for member in replica.with_subobjects(handle) {
            self.all.entry(GlobalId(member.key())).and_modify(|own| own.handle = None);
        }
        if let Err(error) = end(replica.replicator, handle) {
            tracing::error!("the game has changed the gateway's copy of {id}: {error}");
        }
    }

    pub(super) fn forget_released(&mut self, replicator: &Replicator) {
        for released in replicator.released() {
            self.states.forget(released.object);
        }
    }

    pub(super) fn add_to(&self, stats: &mut Stats) {
        stats.objects += self.all.len();
        stats.refused_objects += self.refused.len();
    }
}

/// Whether clients can go on with the copy that they have. A successor's object counts as the same,
/// and one that its own server has spawned again does not.
fn is_same_object(old: &Record, new: &Record) -> bool {
    let (old_life, new_life) = (old.epoch.life, new.epoch.life);
    let is_of_one_kind = Arc::ptr_eq(&old.rules, &new.rules)
        || (old.rules.class == new.rules.class && old.rules.parent == new.rules.parent);
    let loses_position = old.position.is_some() && new.position.is_none();
    is_of_one_kind && !loses_position && (old_life == new_life || old_life.term != new_life.term)
}
