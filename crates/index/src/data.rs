//! What is known of an object beyond its page.

use crate::links::Links;
use crate::{ConnectionId, OrderedMap, RouteIndex};

/// The connections that are allowed to know about an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// All of them.
    #[default]
    Everyone,
    /// These alone.
    Only(Vec<ConnectionId>),
    /// All but these.
    Except(Vec<ConnectionId>),
    /// Whichever owns the object at the time.
    Owner,
}

/// An object's settings for one connection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Personal {
    /// Replaces the cull distance.
    pub cull_distance: Option<f32>,
    /// Replaces the period.
    pub period: Option<u32>,
    /// Replaces the dormancy.
    pub dormant: Option<bool>,
    /// The last tick before which it was awake for a moment.
    pub stirred_for: u64,
    /// Whether it was torn off for this connection.
    pub torn: bool,
}

/// What few objects have.
#[derive(Default)]
pub(crate) struct Extras {
    pub(crate) ancestry: Option<Ancestry>,
    pub(crate) carrier: Option<u32>,
    pub(crate) died_alone: bool,
    pub(crate) role_swap: bool,
    pub(crate) audience: Audience,
    pub(crate) links: Option<Box<Links>>,
    pub(crate) personal: Option<Box<OrderedMap<u32, Personal>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Ancestry {
    pub(crate) parent: u32,
    pub(crate) root: u32,
    pub(crate) depth: u32,
}

pub(crate) const NOBODY: u32 = u32::MAX;

/// How an object was filed.
#[derive(Clone, Copy, Default)]
pub struct Filing {
    /// Its place in the order of spawning, which breaks ties alike under every driver.
    pub serial: u32,
    /// The route that the driver gave it. Its page has the same after the next tick.
    pub route: RouteIndex,
    /// The place, among the index's profiles, of its default cull distance and its linger.
    pub(crate) profile: u16,
}

/// What no hot loop reads of an object. Scenery has the defaults, and they take no memory.
pub struct ObjectData {
    /// Its space.
    pub space: u32,
    pub(crate) owner: u32,
    pub(crate) extras: Option<Box<Extras>>,
}

impl Default for ObjectData {
    fn default() -> Self {
        Self { space: 0, owner: NOBODY, extras: None }
    }
}

impl ObjectData {
    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline]
    pub(crate) fn ancestry(&self) -> Option<Ancestry> {
        self.extras.as_ref()?.ancestry
    }

    /// The connection that owns it, or its root.
    #[inline]
    pub fn owner(&self) -> Option<u32> {
        (self.owner != NOBODY).then_some(self.owner)
    }

    /// Its parent, if it is a subobject.
    #[inline]
    pub fn parent(&self) -> Option<u32> {
        self.ancestry().map(|ancestry| ancestry.parent)
    }

    /// The number of parents above it.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.ancestry().map_or(0, |ancestry| ancestry.depth)
    }

    /// The object that it is attached to.
    #[inline]
    pub fn carrier(&self) -> Option<u32> {
        self.extras.as_ref()?.carrier
    }

    /// Its audience. A set is sorted, and may hold connections that have gone.
    #[inline]
    pub fn audience(&self) -> &Audience {
        self.extras.as_ref().map_or(&Audience::Everyone, |extras| &extras.audience)
    }

    /// Whether it is a subobject that was destroyed while its root lived.
    pub fn died_alone(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.died_alone)
    }

    /// Whether its owner has authority over it.
    pub fn role_swap(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.role_swap)
    }

    /// Its settings for one connection.
    #[inline]
    pub fn personal(&self, connection: u32) -> Option<&Personal> {
        self.extras.as_ref()?.personal.as_ref()?.get(&connection)
    }

    /// Its settings for each connection that has some.
    pub fn personals(&self) -> impl Iterator<Item = (u32, &Personal)> {
        let all = self.extras.iter().flat_map(|extras| extras.personal.as_deref()).flatten();
        all.map(|(&connection, personal)| (connection, personal))
    }
}
