//! Which topics an object is published on: one for each way in which it could be wanted.
//!
//! A *load* is an object that follows no parent or carrier, with all that it carries. Its members
//! are in scope together, so they share their topics. A load is also on the topics of all that its
//! members depend on, but not the other way round.

use relevancy::Relevance;
use smallvec::SmallVec;

use super::objects::Objects;
use crate::GlobalId;
use crate::maps::{Map, Set};
use crate::protocol::{Layout, Record, Rules, Topic};

/// Sorted, with no topic twice.
pub(super) type Topics = SmallVec<[Topic; 1]>;

pub(super) struct Router<'a> {
    objects: &'a Objects,
    layout: Layout,
    /// The topics of each load that has been worked out, by the object at its bottom.
    loads: Map<GlobalId, Topics>,
}

impl<'a> Router<'a> {
    pub(super) fn new(objects: &'a Objects, layout: Layout) -> Self {
        Self { objects, layout, loads: Map::default() }
    }

    /// Whether two sets of rules are the same in all that this file reads.
    pub(super) fn routes_alike(a: &Rules, b: &Rules) -> bool {
        a.links().eq(b.links())
            && (a.space, a.owner, a.carrier, &a.groups) == (b.space, b.owner, b.carrier, &b.groups)
            && (a.cull_distance, a.radius) == (b.cull_distance, b.radius)
    }

    /// The topics of some objects that have changed, and of all whose topics follow from theirs.
    pub(super) fn reroute(mut self, changed: Set<GlobalId>) -> Vec<(GlobalId, Topics)> {
        let objects = self.objects;
        let affected = objects.reach(changed, |record| {
            objects.followers(record.id).map(|follower| follower.id).chain(record.rules.carrier)
        });
        affected.into_iter().map(|record| (record.id, self.topics(record.id))).collect()
    }

    pub(super) fn topics(&mut self, id: GlobalId) -> Topics {
        let objects = self.objects;
        let holders = std::iter::successors(Some(id), |&id| objects.rules(id).ok()?.holder());
        let bottom = holders.last().unwrap_or(id);
        if let Some(topics) = self.loads.get(&bottom) {
            return topics.clone();
        }

        let sources = objects.reach([bottom], |record| {
            let followers = objects.followers(record.id);
            let riders = followers.filter(move |other| other.rules.carrier == Some(record.id));
            riders.map(|rider| rider.id).chain(record.rules.links())
        });
        let mut topics: Topics = sources.into_iter().flat_map(|record| self.own(record)).collect();
        topics.sort_unstable();
        topics.dedup();
        if topics.first() == Some(&Topic::Everywhere) {
            topics.truncate(1);
        }
        if bottom != id {
            self.loads.insert(bottom, topics.clone());
        }
        topics
    }

    /// A root object's own reasons. A group of any kind counts, since another server may define it,
    /// and a stream that no gateway follows costs next to nothing.
    fn own(&self, record: &'a Record) -> impl Iterator<Item = Topic> + use<'a> {
        let groups = record.rules.groups.iter().map(|name| Topic::group(name));
        groups.chain(record.rules.owner.map(Topic::Player)).chain(self.by_class(record))
    }

    fn by_class(&self, record: &Record) -> Option<Topic> {
        let classes = self.objects.classes();
        let class = classes.get(self.objects.get(record.id).ok()?.class);
        let rules = &record.rules;
        let only_follows = rules.carrier.is_some() && !class.reveals_carrier;
        if only_follows || class.relevance == Relevance::OwnerOnly {
            return None;
        }
        if class.relevance == Relevance::Always || !classes.culls() {
            return Some(Topic::Everywhere);
        }
        // A `Manual` object has its region too, where it may be a view's target.
        let region = self.layout.region(rules.space, record.position?);
        let range = rules.cull_distance.unwrap_or(class.cull_distance)
            + class.leave_margin
            + rules.radius.unwrap_or(class.radius);
        let is_far = class.relevance == Relevance::Spatial && range > self.layout.reach();
        Some(if is_far { Topic::Everywhere } else { region })
    }
}
