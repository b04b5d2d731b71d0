//! A server's objects, and what has happened to them since the last tick.

use std::borrow::Cow;
use std::sync::Arc;

use relevancy::Dormancy;

use super::Object;
use super::classes::Classes;
use super::routes::{Router, Topics};
use super::streams::Streams;
use super::table::{Changes, Live, Table};
use crate::maps::{MultiMap, Set};
use crate::protocol::{
    End, Entry, Epoch, Layout, Life, Name, Record, Rules, State, Topic, check_position,
};
use crate::{Error, GlobalId};

/// Every link names an object that is here, and the links form no cycle.
pub(super) struct Objects {
    all: Table,
    /// For each object, those whose rules link to it.
    followers: MultiMap<GlobalId, GlobalId>,
    members: MultiMap<Name, GlobalId>,
    classes: Classes,
    layout: Layout,
    next_life: Life,

    /// The tick on which the changes that are being made now will be published.
    coming_tick: u64,
    /// The objects whose own reasons to be on a topic, or whose links, may have changed.
    rerouted: Set<GlobalId>,
    /// The last word on each object that has gone, and the topics that are to hear it.
    departures: Vec<(GlobalId, Topics, Entry<'static>)>,
}

impl Objects {
    pub(super) fn new(classes: Classes, layout: Layout, term: u64) -> Self {
        Self {
            all: Table::default(),
            followers: MultiMap::default(),
            members: MultiMap::default(),
            classes,
            layout,
            next_life: Life { spawned_at: term, term, serial: 0 },
            coming_tick: 1,
            rerouted: Set::default(),
            departures: Vec::new(),
        }
    }

    /// Makes what is spawned from now on outrank what any server spawned before this time.
    pub(super) fn set_time(&mut self, now: u64) {
        self.next_life.spawned_at = self.next_life.spawned_at.max(now);
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Record> {
        self.all.records()
    }

    pub(super) fn classes(&self) -> &Classes {
        &self.classes
    }

    pub(super) fn get(&self, id: GlobalId) -> Result<&Live, Error> {
        self.all.get(id)
    }

    pub(super) fn rules(&self, id: GlobalId) -> Result<&Rules, Error> {
        Ok(&self.get(id)?.record.rules)
    }

    pub(super) fn followers(&self, id: GlobalId) -> impl Iterator<Item = &Record> {
        self.followers.get(&id).filter_map(|&follower| Some(&self.get(follower).ok()?.record))
    }

    pub(super) fn members(&self, group: &Name) -> Vec<GlobalId> {
        self.members.get(group).copied().collect()
    }

    /// An object, then its parent, and so on up to its root.
    pub(super) fn with_parents(&self, id: GlobalId) -> impl Iterator<Item = GlobalId> {
        std::iter::successors(Some(id), |&id| self.rules(id).ok()?.parent)
    }

    /// Some objects and all that they lead to, each after the one through which it was reached.
    pub(super) fn reach<'a, Next: Iterator<Item = GlobalId>>(
        &'a self,
        starts: impl IntoIterator<Item = GlobalId>,
        next: impl Fn(&'a Record) -> Next,
    ) -> Vec<&'a Record> {
        let mut seen = Set::default();
        let mut find = |id| seen.insert(id).then(|| self.get(id).ok()).flatten();
        let mut found: Vec<_> =
            starts.into_iter().filter_map(&mut find).map(|live| &live.record).collect();
        let mut done = 0;
        while let Some(&record) = found.get(done) {
            found.extend(next(record).filter_map(&mut find).map(|live| &live.record));
            done += 1;
        }
        found
    }

    pub(super) fn spawn(&mut self, id: GlobalId, object: Object<'_>) -> Result<(), Error> {
        if self.get(id).is_ok() {
            return Err(Error::DuplicateObject(id));
        }
        let class = self.classes.find(object.class)?;
        let limits = self.classes.limits();
        Error::unless_within(
            "a server's objects (`limits.objects`)",
            self.len() + 1,
            limits.objects as usize,
        )?;
        if let Some(parent) = object.rules.parent {
            self.get(parent)?;
            let depth = self.with_parents(parent).count();
            Error::unless_within(
                "the levels of subobjects (`limits.nesting`)",
                depth,
                limits.nesting as usize,
            )?;
        }

        let starts_dormant =
            object.rules.parent.is_none() && self.classes.get(class).dormancy == Dormancy::Dormant;
        let dormant = object.dormant.unwrap_or(starts_dormant);
        let rules = Rules { class: self.classes.name(class), dormant, ..object.rules };
        self.check_dormancy(class, &rules)?;
        let mut state = State::default();
        state.set(&[object.state])?;
        let epoch = Epoch { life: self.next_life, hand_overs: 0 };
        let record = Record { id, epoch, position: object.position, rules: Arc::new(rules), state };
        record.check()?;

        self.next_life.serial += 1;
        self.insert(record, class);
        Ok(())
    }

    /// Adds a checked record whose id is free, and whose links are all here.
    pub(super) fn insert(&mut self, mut record: Record, class: usize) {
        let id = record.id;
        Arc::make_mut(&mut record.rules).since = self.coming_tick;
        debug_assert!(record.rules.links().all(|other| self.get(other).is_ok()));
        self.index(id, &record.rules);
        self.all.insert(record, class);
    }

    pub(super) fn set_position(&mut self, id: GlobalId, position: [f32; 3]) -> Result<(), Error> {
        check_position(position)?;
        let before = self.all.change(id, Changes::POSITION, |record| {
            if record.position.is_none() && record.rules.parent.is_some() {
                return Err(relevancy::Error::Subobject("a position").into());
            }
            Ok(record.position.replace(position))
        })?;
        let region = |position| self.layout.region(0, position);
        if before.map(region) != Some(region(position)) {
            self.rerouted.insert(id);
        }
        Ok(())
    }

    pub(super) fn set_state(
        &mut self,
        id: GlobalId,
        tiers: &[impl AsRef<[u8]>],
    ) -> Result<(), Error> {
        self.all.change(id, Changes::STATE, |record| record.state.set(tiers))
    }

    /// Changes an object's rules, if what comes of that is valid. New links must have been checked.
    pub(super) fn edit(
        &mut self,
        id: GlobalId,
        edit: impl FnOnce(&mut Rules),
    ) -> Result<(), Error> {
        let live = self.get(id)?;
        let mut rules = Rules::clone(&live.record.rules);
        edit(&mut rules);
        rules.check()?;
        self.check_dormancy(live.class, &rules)?;
        self.replace_rules(id, rules);
        Ok(())
    }

    fn replace_rules(&mut self, id: GlobalId, rules: Rules) {
        if self.rules(id).is_ok_and(|before| *before == rules) {
            return;
        }
        let rules = Arc::new(Rules { since: self.coming_tick, ..rules });
        let replace = |record: &mut Record| Ok(std::mem::replace(&mut record.rules, rules.clone()));
        let Ok(before) = self.all.change(id, Changes::RULES, replace) else { return };
        if !Router::routes_alike(&before, &rules) {
            self.unindex(id, &before);
            self.index(id, &rules);
        }
    }

    fn check_dormancy(&self, class: usize, rules: &Rules) -> Result<(), Error> {
        let class = self.classes.get(class);
        if rules.dormant && class.dormancy == Dormancy::Never {
            return Err(relevancy::Error::RefusesDormancy(class.name.clone()).into());
        }
        Ok(())
    }

    /// Whether one root object may follow another.
    pub(super) fn check_link(
        &self,
        object: GlobalId,
        to: GlobalId,
        what: &'static str,
    ) -> Result<(), Error> {
        if self.rules(object)?.parent.is_some() || self.rules(to)?.parent.is_some() {
            return Err(relevancy::Error::Subobject(what).into());
        }
        let followed = self.reach([to], |record| record.rules.links());
        if followed.iter().any(|record| record.id == object) {
            return Err(relevancy::Error::Cycle.into());
        }
        Ok(())
    }

    /// Ends an object and its subobjects. `end` makes each one's last word from its record.
    pub(super) fn end(&mut self, id: GlobalId, end: impl Fn(&Record) -> End) -> Result<(), Error> {
        let ended = self.with_subobjects(id)?;
        // An event is for those who would have had it on the coming tick, wherever it is by now.
        let coming = Router::new(self, self.layout).topics(id);
        let entry = |record: Record| Entry::Ended {
            id: record.id,
            life: record.epoch.life,
            end: end(&record),
        };
        self.remove(&ended, &coming, entry);
        Ok(())
    }

    /// Removes objects that live on elsewhere. Their subobjects must be among them.
    pub(super) fn let_go(&mut self, ids: &[GlobalId]) {
        self.remove(ids, &[], |record| Entry::Left(Cow::Owned(record)));
    }

    pub(super) fn with_subobjects(&self, id: GlobalId) -> Result<Vec<GlobalId>, Error> {
        self.get(id)?;
        let subobjects = |parent: &Record| {
            let followers = self.followers(parent.id);
            followers.filter(|other| other.rules.parent.is_some()).map(|other| other.id)
        };
        Ok(self.reach([id], subobjects).iter().map(|record| record.id).collect())
    }

    fn remove(
        &mut self,
        ids: &[GlobalId],
        also_on: &[Topic],
        entry: impl Fn(Record) -> Entry<'static>,
    ) {
        for &id in ids {
            let Some(Live { record, mut topics, .. }) = self.all.remove(id) else { continue };
            self.unindex(id, &record.rules);
            topics.extend_from_slice(also_on);
            topics.sort_unstable();
            topics.dedup();
            self.departures.push((id, topics, entry(record)));
        }
        for &id in ids {
            for follower in self.followers.take(&id) {
                let Ok(mut rules) = self.rules(follower).cloned() else { continue };
                debug_assert_ne!(rules.parent, Some(id));
                rules.carrier = rules.carrier.filter(|&carrier| carrier != id);
                rules.dependencies.retain(|&(on, _)| on != id);
                self.replace_rules(follower, rules);
            }
        }
    }

    fn index(&mut self, id: GlobalId, rules: &Rules) {
        for other in rules.links() {
            self.followers.insert(other, id);
        }
        for group in &rules.groups {
            self.members.insert(group.clone(), id);
        }
        self.rerouted.insert(id);
    }

    fn unindex(&mut self, id: GlobalId, rules: &Rules) {
        for other in rules.links() {
            self.followers.remove(&other, &id);
        }
        for group in &rules.groups {
            self.members.remove(group, &id);
        }
        // A carrier is on its riders' topics, and may have to leave some now.
        self.rerouted.extend(rules.carrier);
    }

    /// Writes all that has happened since the last tick.
    pub(super) fn write_changes(&mut self, tick: u64, streams: &mut Streams) {
        // Gateways compare the tick of an object's rules with those of the batches.
        debug_assert_eq!(self.coming_tick, tick);
        // These go first, since an id may have been spawned again.
        for (id, topics, entry) in self.departures.drain(..) {
            for topic in topics {
                streams.leave(topic, id, &entry);
            }
        }
        let rerouted = std::mem::take(&mut self.rerouted);
        for (id, topics) in Router::new(self, self.layout).reroute(rerouted) {
            self.all.set_topics(id, topics, streams);
        }
        self.all.write_changes(streams);
        self.coming_tick += 1;
    }
}
