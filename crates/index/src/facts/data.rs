//! What is known of an object beyond its page.

use super::links::Links;
use super::rules::{Owner, Rule};
use crate::{
    Audience, ConnectionIndex, Error, ObjectIndex, OrderedMap, OrderedSet, Overrides, RouteIndex,
};

/// The cold data that every object has.
#[derive(Clone, Copy, Default)]
pub(super) struct ObjectMeta {
    /// Its number in the order of spawning, which breaks ties alike under every driver.
    pub(super) serial: u32,
    /// The route that the driver gave it. Its page has the same after the next tick.
    pub(super) route: RouteIndex,
    /// Its index in [`Profiles`].
    pub(super) profile: u16,
}

/// The cull distance and the linger that a driver has chosen for an object.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Profile {
    cull_distance_bits: u32,
    pub(super) linger: u32,
}

impl Profile {
    pub(super) fn new(cull_distance: f32, linger: u32) -> Self {
        Self { cull_distance_bits: cull_distance.to_bits(), linger }
    }

    pub(super) fn cull_distance(self) -> f32 {
        f32::from_bits(self.cull_distance_bits)
    }
}

/// Every profile in use. Games have few, so an object needs only two bytes to name one.
#[derive(Default)]
pub(super) struct Profiles(OrderedSet<Profile>);

impl Profiles {
    pub(super) fn intern(&mut self, profile: Profile) -> Result<u16, Error> {
        let index = self.0.get_index_of(&profile).unwrap_or(self.0.len());
        let index = u16::try_from(index)
            .map_err(|_| Error::Refused("there can be at most 65536 different profiles".into()))?;
        self.0.insert(profile);
        Ok(index)
    }

    pub(super) fn get(&self, index: u16) -> Profile {
        self.0.get_index(index.into()).copied().unwrap_or_default()
    }
}

/// Where a subobject hangs.
#[derive(Clone, Copy)]
pub(super) struct Ancestry {
    pub(super) parent: ObjectIndex,
    pub(super) root: ObjectIndex,
    pub(super) depth: u32,
}

/// The data that few objects have.
#[derive(Default)]
pub(super) struct Extras {
    pub(super) ancestry: Option<Ancestry>,
    pub(super) carrier: Option<ObjectIndex>,
    pub(super) destroyed_before_root: bool,
    pub(super) role_swap: bool,
    pub(super) linger: Option<u32>,
    pub(super) audience: Rule<Audience>,
    pub(super) links: Option<Box<Links>>,
    pub(super) overrides: Rule<Option<Box<OrderedMap<ConnectionIndex, Overrides>>>>,
}

/// What no hot loop reads of an object. Scenery has the defaults, and they take no memory.
#[derive(Default)]
pub struct ObjectData {
    pub(super) space: u32,
    pub(super) owner: Rule<Owner>,
    pub(super) extras: Option<Box<Extras>>,
}

impl ObjectData {
    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline]
    pub(super) fn ancestry(&self) -> Option<Ancestry> {
        self.extras.as_ref()?.ancestry
    }

    /// Its space.
    #[inline]
    pub fn space(&self) -> u32 {
        self.space
    }

    /// The connection that owns it, or its root.
    #[inline]
    pub fn owner(&self) -> Option<ConnectionIndex> {
        self.owner.get()
    }

    /// Its parent, if it is a subobject.
    #[inline]
    pub fn parent(&self) -> Option<ObjectIndex> {
        self.ancestry().map(|ancestry| ancestry.parent)
    }

    /// The number of parents above it.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.ancestry().map_or(0, |ancestry| ancestry.depth)
    }

    /// The object that it is attached to.
    #[inline]
    pub fn carrier(&self) -> Option<ObjectIndex> {
        self.extras.as_ref()?.carrier
    }

    /// Its audience. A set is sorted, and may hold connections that have gone.
    #[inline]
    pub fn audience(&self) -> &Audience {
        self.extras.as_ref().map_or(&Audience::Everyone, |extras| &extras.audience)
    }

    /// Whether it is a subobject that was destroyed while its root lived.
    pub fn destroyed_before_root(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.destroyed_before_root)
    }

    /// The linger that the game has set on this very object.
    pub fn own_linger(&self) -> Option<u32> {
        self.extras.as_ref()?.linger
    }

    /// Whether its owner has authority over it.
    pub fn role_swap(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.role_swap)
    }

    /// Its overrides for one connection.
    #[inline]
    pub fn overrides_for(&self, connection: ConnectionIndex) -> Option<&Overrides> {
        self.extras.as_ref()?.overrides.as_ref()?.get(&connection)
    }

    /// Its overrides for each connection that has some.
    pub fn overrides(&self) -> impl Iterator<Item = (ConnectionIndex, &Overrides)> {
        let all = self.extras.as_ref().and_then(|extras| extras.overrides.as_deref());
        all.into_iter().flatten().map(|(&connection, overrides)| (connection, overrides))
    }
}
