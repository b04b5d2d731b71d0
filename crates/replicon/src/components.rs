//! What a game puts on its entities and clients.
//!
//! All but [`NetViewer`] are immutable, so that no change can be missed: insert a new value instead.

use std::borrow::Cow;

use bevy::prelude::*;
use bevy_replicon::prelude::Replicated;

use crate::NetGroup;

/// Replicates an entity under the rules of a class in the config.
///
/// Its position is that of its [`Transform`] and its ancestors'. If the config has no such class,
/// the entity is hidden from everyone. Removing this leaves it [`Replicated`], and visible to all
/// unless [`AttachedTo`] or [`InGroups`] hides it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable)]
#[require(Replicated)]
pub struct NetClass(Cow<'static, str>);

impl NetClass {
    /// The class with a name.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// The client that owns an entity. The owner sees it at any distance, and no other client sees an
/// `OwnerOnly` entity. Without a [`NetClass`] it hides nothing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct OwnedBy(#[entities] pub Entity);

/// Shows an entity exactly when another is shown, as far as its own owner and groups allow. Put it
/// on a weapon or a child, so that it cannot give away a hidden carrier. It needs no [`NetClass`].
///
/// If the carrier is despawned, or has no class, carrier or groups, the entity goes by its class.
/// Without one it is visible to all if the carrier is, and is otherwise hidden from everyone.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct AttachedTo(#[entities] pub Entity);

/// The space that an entity is in, 0 without this. Range works only inside one space.
///
/// A child does not inherit it. Without a [`NetClass`] it hides nothing.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(immutable)]
pub struct NetSpace(pub u32);

/// The groups that an entity is a member of. It needs no [`NetClass`].
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[component(immutable)]
pub struct InGroups(pub Vec<NetGroup>);

/// The groups that allow a client. A group that is not listed does not.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[component(immutable)]
pub struct SeesGroups(pub Vec<NetGroup>);

/// Where a client looks from. A client without one has nothing in range.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct NetViewer {
    pub(crate) anchor: Anchor,
    pub(crate) scale: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Entity(Entity),
    Point(Vec3, NetSpace),
}

impl NetViewer {
    /// Looks from an entity's position, in its space, and sees that entity if it is allowed to.
    /// While the entity is gone or has no [`Transform`], the client has no view.
    pub fn following(entity: Entity) -> Self {
        Self { anchor: Anchor::Entity(entity), scale: 1.0 }
    }

    /// Looks from a point in space 0.
    pub fn at(position: Vec3) -> Self {
        Self::in_space(NetSpace(0), position)
    }

    /// Looks from a point in a space.
    pub fn in_space(space: NetSpace, position: Vec3) -> Self {
        Self { anchor: Anchor::Point(position, space), scale: 1.0 }
    }

    /// Sets the factor on every cull distance, which is finite and above 0. Default 1.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }
}
