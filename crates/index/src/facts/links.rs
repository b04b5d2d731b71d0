//! Objects that follow others: subobjects, attachments and dependents.

use serde::{Deserialize, Serialize};

use super::Features;
use crate::store::Change;
use crate::{Error, Flag, Index, ObjectIndex, OrderedMap, OrderedSet};

/// Where a dependent goes when both it and the object that it depends on wait to be sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Order {
    /// After it.
    #[default]
    After,
    /// Before it.
    Before,
    /// Before it if the client does not have the dependent yet, and otherwise after it.
    BeforeFirstSend,
}

/// Whether a dependent goes before the object that it depends on.
///
/// This match is in the crate that defines [`Order`], so that a new variant must be handled.
pub fn goes_first(order: Order, client_has_dependent: bool) -> bool {
    match order {
        Order::After => false,
        Order::Before => true,
        Order::BeforeFirstSend => !client_has_dependent,
    }
}

#[derive(Default)]
pub(super) struct Links {
    pub(super) subobjects: OrderedSet<ObjectIndex>,
    attachments: OrderedSet<ObjectIndex>,
    dependents: OrderedMap<ObjectIndex, Order>,
    dependencies: OrderedMap<ObjectIndex, Order>,
}

impl Index {
    #[inline]
    fn links(&self, object: ObjectIndex) -> impl Iterator<Item = &Links> {
        self.data(object).extras.as_ref().and_then(|extras| extras.links.as_deref()).into_iter()
    }

    pub(super) fn links_mut(&mut self, object: ObjectIndex) -> &mut Links {
        self.data[object].extras_mut().links.get_or_insert_default()
    }

    /// The subobjects just below an object, tombstones included.
    pub fn subobjects(&self, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
        self.links(object).flat_map(|links| &links.subobjects).copied()
    }

    /// The objects attached to an object.
    pub fn attachments(&self, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
        self.links(object).flat_map(|links| &links.attachments).copied()
    }

    /// The objects that depend on an object.
    pub fn dependents(&self, object: ObjectIndex) -> impl Iterator<Item = (ObjectIndex, Order)> {
        self.links(object).flat_map(|links| &links.dependents).map(|(&id, &order)| (id, order))
    }

    /// The objects that an object depends on.
    pub fn dependencies(&self, object: ObjectIndex) -> impl Iterator<Item = (ObjectIndex, Order)> {
        self.links(object).flat_map(|links| &links.dependencies).map(|(&id, &order)| (id, order))
    }

    /// Every object that an object may bring into scope.
    pub fn followers(&self, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
        let dependents = self.dependents(object).map(|(other, _)| other);
        self.subobjects(object).chain(self.attachments(object)).chain(dependents)
    }

    /// The objects that bring an object into scope: what carries it, or else its dependencies.
    pub fn leaders(&self, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
        let carrier = self.carried_by(object);
        let dependencies = self.dependencies(object).take_while(move |_| carrier.is_none());
        carrier.into_iter().chain(dependencies.map(|(other, _)| other))
    }

    /// An object's parent, or what it is attached to.
    pub fn carried_by(&self, object: ObjectIndex) -> Option<ObjectIndex> {
        let data = self.data(object);
        data.parent().or(data.carrier())
    }

    /// Attaches one root object to another, or detaches it.
    pub fn attach(
        &mut self,
        object: ObjectIndex,
        carrier: Option<ObjectIndex>,
    ) -> Result<(), Error> {
        let before = self.data(object).carrier();
        if before == carrier {
            return Ok(());
        }
        if let Some(carrier) = carrier {
            self.check_acyclic(object, carrier)?;
        }
        self.set_carrier(object, carrier);
        Ok(())
    }

    fn set_carrier(&mut self, object: ObjectIndex, carrier: Option<ObjectIndex>) {
        let before = std::mem::replace(&mut self.data[object].extras_mut().carrier, carrier);
        if let Some(before) = before {
            self.links_mut(before).attachments.swap_remove(&object);
        }
        if let Some(carrier) = carrier {
            self.links_mut(carrier).attachments.insert(object);
            self.mark_linked(object, carrier);
        }
        let slot = self.slot(object);
        self.store.set_flag(slot, Flag::Carried, carrier.is_some());
        self.store.mark(slot, Change::Touched);
        self.connections.note_carrier_change();
        if self.features.contains(Features::OWN_RANGE) {
            for member in self.with_subobjects(object) {
                self.update_riding(member);
            }
        }
    }

    /// Notes whether an object with an own range is measured elsewhere than at its own position.
    pub(super) fn update_riding(&mut self, object: ObjectIndex) {
        if self.class_of(object).own_range {
            let slot = self.slot(object);
            self.store.set_riding(slot, self.data(self.root(object)).carrier().is_some());
            self.store.mark(slot, Change::Touched);
        }
    }

    /// The object at the end of the chain of parents and carriers that starts with one.
    pub fn last_carrier(&self, object: ObjectIndex) -> ObjectIndex {
        std::iter::successors(Some(object), |&object| self.carried_by(object))
            .last()
            .unwrap_or(object)
    }

    /// Makes one root object depend on another, or changes the order of their link.
    pub fn depend(
        &mut self,
        object: ObjectIndex,
        on: ObjectIndex,
        order: Order,
    ) -> Result<(), Error> {
        self.check_acyclic(object, on)?;
        self.links_mut(object).dependencies.insert(on, order);
        self.links_mut(on).dependents.insert(object, order);
        self.mark_linked(object, on);
        Ok(())
    }

    /// Removes a dependency, if there is one.
    pub fn undepend(&mut self, object: ObjectIndex, on: ObjectIndex) {
        if self.links(object).any(|links| links.dependencies.contains_key(&on)) {
            self.links_mut(object).dependencies.swap_remove(&on);
            self.links_mut(on).dependents.swap_remove(&object);
            self.store.mark(self.slot(object), Change::Touched);
        }
    }

    fn mark_linked(&mut self, follower: ObjectIndex, leader: ObjectIndex) {
        self.store.set_flag(self.slot(leader), Flag::Leads, true);
        self.store.set_flag(self.slot(follower), Flag::Follows, true);
        self.store.mark(self.slot(follower), Change::Touched);
    }

    /// Detaches what is attached to an object, and drops the links of what depends on it.
    pub(super) fn unlink_followers(&mut self, object: ObjectIndex) {
        if self.data(object).extras.is_none() {
            return;
        }
        for attached in self.attachments(object).collect::<Vec<_>>() {
            self.set_carrier(attached, None);
        }
        for (dependent, _) in self.dependents(object).collect::<Vec<_>>() {
            self.undepend(dependent, object);
        }
    }

    /// Detaches an object, and drops its dependencies.
    pub(super) fn unlink_leaders(&mut self, object: ObjectIndex) {
        if self.data(object).extras.is_none() {
            return;
        }
        // It may have been a view's target, whose carrier was wanted too.
        self.connections.note_carrier_change();
        if self.data(object).carrier().is_some() {
            self.set_carrier(object, None);
        }
        for (dependency, _) in self.dependencies(object).collect::<Vec<_>>() {
            self.undepend(object, dependency);
        }
    }

    /// Searches up from the leader and down from the follower by turns. Either search alone gives the
    /// answer, so building a long chain in any order stays cheap.
    fn check_acyclic(&self, follower: ObjectIndex, leader: ObjectIndex) -> Result<(), Error> {
        let mut above = OrderedSet::from_iter([leader]);
        let mut below = OrderedSet::from_iter([follower]);
        for step in 0.. {
            if above.contains(&follower) || below.contains(&leader) {
                return Err(Error::Cycle);
            }
            let (Some(&up), Some(&down)) = (above.get_index(step), below.get_index(step)) else {
                break;
            };
            above.extend(self.data(up).carrier());
            above.extend(self.dependencies(up).map(|(other, _)| other));
            below.extend(self.attachments(down));
            below.extend(self.dependents(down).map(|(other, _)| other));
        }
        Ok(())
    }
}
