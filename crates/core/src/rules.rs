//! The rules that no driver can change: what is allowed, and what is wanted at any distance.

use relevancy_bitset::ones;
use relevancy_index::{Audience, ConnectionId, ObjectId, Page, Relevance};

use crate::World;

/// The rule that does not allow a connection an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ban {
    NotOwner,
    Audience,
    Excluded(u32),
    NoRoom,
}

/// The rule that makes a connection want an object, whatever the driver says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pin {
    Owned,
    Target,
    Included(u32),
}

impl World {
    /// The bit and the object of some lanes. Their rules are far apart in memory, so it asks for all at once.
    #[inline]
    pub(crate) fn to_judge<'a>(
        &self,
        page: &'a Page,
        lanes: u32,
    ) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        for object in ones(lanes).map(|lane| page.object(lane)) {
            self.index.prefetch_rules(object);
            self.groups.prefetch(object);
        }
        ones(lanes).map(|lane| (1 << lane, page.object(lane)))
    }

    /// What forbids an object by its own rules. Those of its parents are not looked at.
    #[inline]
    pub(crate) fn ban(&self, object: u32, connection: u32) -> Option<Ban> {
        let (index, all) = (&self.index, &self.index.connections);
        let owns = || index.is_owned_by(object, connection);
        if index.class_of(object).relevance == Relevance::OwnerOnly && !owns() {
            return Some(Ban::NotOwner);
        }
        let is_in = |set: &[ConnectionId]| {
            all.family(connection).any(|member| set.binary_search(&all.id(member)).is_ok())
        };
        let in_audience = match index.data(object).audience() {
            Audience::Everyone => true,
            Audience::Only(set) => is_in(set),
            Audience::Except(set) => !is_in(set),
            _ => owns(),
        };
        if !in_audience {
            return Some(Ban::Audience);
        }
        let standing = self.groups.standing(all, object, connection);
        standing.excluded_by.map(Ban::Excluded).or(standing.locked_out.then_some(Ban::NoRoom))
    }

    /// Whether an object may be in a connection's scope.
    #[inline]
    pub(crate) fn admits(&self, object: u32, connection: u32) -> bool {
        self.ban(object, connection).is_none() && !self.index.is_torn_off_for(object, connection)
    }

    /// What makes a connection with these sorted view targets want a root object.
    pub(crate) fn pin(&self, object: u32, connection: u32, targets: &[ObjectId]) -> Option<Pin> {
        let index = &self.index;
        if index.is_owned_by(object, connection) && index.class_of(object).owner_sees {
            Some(Pin::Owned)
        } else if targets.binary_search(&index.tag(object).id).is_ok() {
            Some(Pin::Target)
        } else {
            self.groups
                .standing(&index.connections, object, connection)
                .included_by
                .map(Pin::Included)
        }
    }

    /// Every object that ownership or an inclusion group may pin for a connection.
    pub(crate) fn pin_candidates(&self, connection: u32) -> impl Iterator<Item = u32> {
        let all = &self.index.connections;
        let owned = all.family(connection).flat_map(|member| all[member].owned.iter().copied());
        owned.chain(self.groups.included(all, connection))
    }
}
