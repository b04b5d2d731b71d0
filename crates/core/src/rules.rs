//! The rules that no driver can change: what is allowed, and what is wanted at any distance.

use relevancy_bitset::ones;
use relevancy_index::{ConnectionIndex, GroupIndex, ObjectId, ObjectIndex, Page};

use crate::World;

/// The rule that does not allow a connection an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ban {
    NotOwner,
    Audience,
    Excluded(GroupIndex),
    NoRoom,
}

/// The rule that makes a connection want an object, whatever the driver says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pin {
    Owned,
    Target,
    Included(GroupIndex),
}

impl World {
    /// The bit and the object of some lanes. Their rules are far apart in memory, so all are
    /// prefetched first.
    #[inline]
    pub(crate) fn prefetched_rules<'a>(
        &self,
        page: &'a Page,
        lanes: u32,
    ) -> impl Iterator<Item = (u32, ObjectIndex)> + use<'a> {
        for object in page.objects(lanes) {
            self.index.prefetch_rules(object);
            self.groups.prefetch(object);
        }
        ones(lanes).map(|lane| (1 << lane, page.object(lane)))
    }

    /// What forbids an object by its own rules. Those of its parents are not looked at.
    ///
    /// A tick asks only about objects flagged `HasRules`, and only when their lane is touched. So
    /// any fact of an object that is read here must be stored as a [`Rule`](relevancy_index::Rule),
    /// and any fact of a connection must notify it with `Dirty::RULES` or a recheck. `RULES`
    /// finds a private object only through ownership or a group, so a new kind of fact must be added
    /// to `OpenPages::behind_statuses` too.
    #[inline]
    pub(crate) fn ban(&self, object: ObjectIndex, connection: ConnectionIndex) -> Option<Ban> {
        if !self.index.class_allows(object, connection) {
            return Some(Ban::NotOwner);
        }
        if !self.index.is_in_audience(object, connection) {
            return Some(Ban::Audience);
        }
        let verdict = self.groups.verdict(self.index.connections(), object, connection);
        match verdict.excluded_by {
            Some(group) => Some(Ban::Excluded(group)),
            None => verdict.locked_out.then_some(Ban::NoRoom),
        }
    }

    /// As [`ban`](Self::ban), for what a spectator sees through a player. The spectator may not
    /// have loaded a level, and may be shut out by name.
    pub(crate) fn ban_for_spectator(
        &self,
        object: ObjectIndex,
        player: ConnectionIndex,
        spectator: ConnectionIndex,
    ) -> Option<Ban> {
        if self.index.is_excepted(object, spectator) {
            return Some(Ban::Audience);
        }
        let excluding = self.groups.excluding(self.index.connections(), object, spectator);
        excluding.map(Ban::Excluded).or_else(|| self.ban(object, player))
    }

    /// What makes a connection with these sorted view targets want a root object.
    pub(crate) fn pin(
        &self,
        object: ObjectIndex,
        connection: ConnectionIndex,
        targets: &[ObjectId],
    ) -> Option<Pin> {
        let index = &self.index;
        if index.is_owned_by(object, connection) && index.class_of(object).owner_sees {
            Some(Pin::Owned)
        } else if targets.binary_search(&index.id(object)).is_ok() {
            Some(Pin::Target)
        } else {
            self.groups
                .verdict(index.connections(), object, connection)
                .included_by
                .map(Pin::Included)
        }
    }

    /// Every object that ownership or an inclusion group may pin for a connection.
    pub(crate) fn pin_candidates(
        &self,
        connection: ConnectionIndex,
    ) -> impl Iterator<Item = ObjectIndex> {
        let all = self.index.connections();
        let owned = all.with_children(connection).flat_map(|member| all[member].owned());
        owned.chain(self.groups.included(all, connection))
    }
}
