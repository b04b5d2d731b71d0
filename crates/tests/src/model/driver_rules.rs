//! What the drivers' own calls have made of each object.
//!
//! Both drivers come down to the same thing. An object has some *paths*, and a connection selects
//! it if it passes every *gate* of one of them. Iris gives it one path, with a gate for each
//! filter. RepGraph gives it a path for each route, with a gate for each node that gathers.

use relevancy::{ConnectionId, ObjectId, ObjectRef, Relevance};

use crate::{Map, Set};

/// The name of a filter, a profile, a node or a route.
type Name = &'static str;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gate {
    /// The object is in range of a view.
    InRange,
    /// The filter with this name admits the object for the connection.
    Listed(Name),
    /// The connection owns the object, or the node with this name lists it for the connection.
    OwnedOrListed(Name),
    /// The connection is in a team of a node.
    InTeam { node: Name, team: Name },
    /// The group with this name allows the connection, or does not exist.
    Level(Name),
}

/// Every accepted call that can change a scope and cannot be read back from the world: those of
/// `IrisControl` and `RepGraphControl`, and `set_linger`.
#[derive(Default)]
pub(crate) struct DriverRules {
    filters: Map<ObjectId, Vec<Name>>,
    profiles: Map<ObjectId, Name>,
    lingers: Map<ObjectId, Option<u32>>,
    routes: Map<ObjectId, Vec<Name>>,
    /// For each object: the filters and nodes that list it, and for whom.
    listings: Map<ObjectId, Set<(Name, ConnectionId)>>,
    /// Each node and team, with a member.
    teams: Set<(Name, Name, ConnectionId)>,
}

impl DriverRules {
    pub(crate) fn set_filters(&mut self, object: ObjectId, filters: &[Name]) {
        self.keep_listings(object, filters);
        self.filters.insert(object, filters.to_vec());
    }

    pub(crate) fn set_route(&mut self, object: ObjectId, routes: &[Name]) {
        // A grid hands every object to an only child that narrows, however still the object is.
        let through_child = |&route: &Name| {
            if route.starts_with("friend grid") { "close friends" } else { route }
        };
        let routes = &Vec::from_iter(routes.iter().map(through_child));
        self.keep_listings(object, routes);
        self.routes.insert(object, routes.to_vec());
    }

    /// A filter or a node forgets an object that leaves it.
    fn keep_listings(&mut self, object: ObjectId, lists: &[Name]) {
        if let Some(listings) = self.listings.get_mut(&object) {
            listings.retain(|(list, _)| lists.contains(list));
        }
    }

    pub(crate) fn set_profile(&mut self, object: ObjectId, profile: Option<Name>) {
        match profile {
            Some(profile) => self.profiles.insert(object, profile),
            None => self.profiles.remove(&object),
        };
    }

    pub(crate) fn set_linger(&mut self, object: ObjectId, ticks: Option<u32>) {
        self.lingers.insert(object, ticks);
    }

    pub(super) fn own_linger(&self, object: ObjectId) -> Option<u32> {
        *self.lingers.get(&object)?
    }

    pub(crate) fn set_listed(
        &mut self,
        list: Name,
        object: ObjectId,
        connection: ConnectionId,
        listed: bool,
    ) {
        let listings = self.listings.entry(object).or_default();
        if listed {
            listings.insert((list, connection));
        } else {
            listings.remove(&(list, connection));
        }
    }

    pub(crate) fn set_team(&mut self, node: Name, team: Name, member: ConnectionId, joins: bool) {
        if joins {
            self.teams.insert((node, team, member));
        } else {
            self.teams.remove(&(node, team, member));
        }
    }

    pub(super) fn is_listed(&self, list: Name, object: ObjectId, member: ConnectionId) -> bool {
        self.listings.get(&object).is_some_and(|listings| listings.contains(&(list, member)))
    }

    pub(super) fn is_in_team(&self, node: Name, team: Name, member: ConnectionId) -> bool {
        self.teams.contains(&(node, team, member))
    }

    pub(super) fn paths(&self, object: ObjectRef<'_>) -> Vec<Vec<Gate>> {
        if let Some(filters) = self.filters.get(&object.id()) {
            return Vec::from_iter(path_through_filters(filters));
        }
        if let Some(routes) = self.routes.get(&object.id()) {
            return routes.iter().filter_map(|route| path_along_route(route)).collect();
        }
        match object.class().relevance {
            Relevance::Spatial => vec![vec![Gate::InRange]],
            // Only its owner is allowed an `OwnerOnly` object, so no gate need ask who that is.
            Relevance::Always | Relevance::OwnerOnly => vec![vec![]],
            Relevance::Manual => vec![],
            other => panic!("the model has no rule for {other:?}"),
        }
    }

    /// The cull distance in metres and the linger that an object's profile sets, if it sets them.
    pub(super) fn profile(&self, object: ObjectId) -> (Option<f32>, Option<u32>) {
        match self.profiles.get(&object).copied() {
            None => (None, None),
            Some("ShortRange") => (Some(50.0), Some(2)),
            Some("LongRange") => (Some(300.0), Some(8)),
            Some("Decoration") => (None, Some(2)),
            Some("Important") => (None, Some(8)),
            Some(other) => panic!("the model has no rule for the profile {other:?}"),
        }
    }
}

/// The gates of a chain of filters, or `None` if nothing can pass it.
fn path_through_filters(filters: &[Name]) -> Option<Vec<Gate>> {
    let mut gates = Vec::new();
    for &filter in filters {
        match filter {
            "Grid" => gates.push(Gate::InRange),
            "Connection" | "Guests" => gates.push(Gate::Listed(filter)),
            "Nop" => {}
            "FilterOut" => return None,
            other => panic!("the model has no rule for the filter {other:?}"),
        }
    }
    Some(gates)
}

/// The gates on the way to a node of the wide games' graph, or `None` if nothing can pass them.
fn path_along_route(route: Name) -> Option<Vec<Gate>> {
    let (node, entry) = route.split_once('/').unwrap_or((route, ""));
    Some(match node {
        "grid" => vec![Gate::InRange],
        "always" => vec![],
        "owner" => vec![Gate::OwnedOrListed(node)],
        "close friends" => vec![Gate::InRange, Gate::OwnedOrListed(node)],
        "sleepy" => vec![Gate::InRange],
        "teams" => vec![Gate::InTeam { node, team: entry }],
        "squads" => vec![Gate::InTeam { node, team: entry }, Gate::InRange],
        "levels" if entry.is_empty() => vec![],
        "levels" => vec![Gate::Level(entry)],
        "torn" => return None,
        other => panic!("the model has no rule for the node {other:?}"),
    })
}
