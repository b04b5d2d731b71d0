//! Objects that follow others: subobjects, attachments and dependents.

use serde::{Deserialize, Serialize};

use crate::{Error, Flag, Index, OrderedMap, OrderedSet};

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

#[derive(Default)]
pub(crate) struct Links {
    pub(crate) subobjects: OrderedSet<u32>,
    attachments: OrderedSet<u32>,
    dependents: OrderedMap<u32, Order>,
    dependencies: OrderedMap<u32, Order>,
}

impl Index {
    #[inline]
    fn links(&self, object: u32) -> impl Iterator<Item = &Links> {
        self.data(object).extras.as_ref().and_then(|extras| extras.links.as_deref()).into_iter()
    }

    pub(crate) fn links_mut(&mut self, object: u32) -> &mut Links {
        self.data_mut(object).extras_mut().links.get_or_insert_default()
    }

    /// The subobjects just below an object, ghosts included.
    pub fn subobjects(&self, object: u32) -> impl Iterator<Item = u32> {
        self.links(object).flat_map(|links| &links.subobjects).copied()
    }

    /// The objects attached to an object.
    pub fn attachments(&self, object: u32) -> impl Iterator<Item = u32> {
        self.links(object).flat_map(|links| &links.attachments).copied()
    }

    /// The objects that depend on an object.
    pub fn dependents(&self, object: u32) -> impl Iterator<Item = (u32, Order)> {
        self.links(object).flat_map(|links| &links.dependents).map(|(&id, &order)| (id, order))
    }

    /// The objects that an object depends on.
    pub fn dependencies(&self, object: u32) -> impl Iterator<Item = (u32, Order)> {
        self.links(object).flat_map(|links| &links.dependencies).map(|(&id, &order)| (id, order))
    }

    /// Every object that an object may bring into scope.
    pub fn followers(&self, object: u32) -> impl Iterator<Item = u32> {
        let dependents = self.dependents(object).map(|link| link.0);
        self.subobjects(object).chain(self.attachments(object)).chain(dependents)
    }

    /// The objects that bring an object into scope: what carries it, or else its dependencies.
    pub fn leaders(&self, object: u32) -> impl Iterator<Item = u32> {
        let carrier = self.carried_by(object);
        let dependencies = self.dependencies(object).take_while(move |_| carrier.is_none());
        carrier.into_iter().chain(dependencies.map(|link| link.0))
    }

    /// An object's parent, or what it is attached to.
    pub fn carried_by(&self, object: u32) -> Option<u32> {
        let data = self.data(object);
        data.parent().or(data.carrier())
    }

    /// Attaches one root object to another, or detaches it.
    pub fn attach(&mut self, object: u32, carrier: Option<u32>) -> Result<(), Error> {
        let before = self.data(object).carrier();
        if before == carrier {
            return Ok(());
        }
        carrier.map_or(Ok(()), |carrier| self.check_acyclic(object, carrier))?;
        self.set_carrier(object, carrier);
        Ok(())
    }

    fn set_carrier(&mut self, object: u32, carrier: Option<u32>) {
        let place = &mut self.data_mut(object).extras_mut().carrier;
        if let Some(before) = std::mem::replace(place, carrier) {
            self.links_mut(before).attachments.swap_remove(&object);
        }
        if let Some(carrier) = carrier {
            self.links_mut(carrier).attachments.insert(object);
            self.mark_linked(object, carrier);
        }
        let slot = self.slot(object);
        self.store.flag(slot, Flag::Carried, carrier.is_some());
        self.store.touch(slot);
        self.connections.carriers_changed = true;
    }

    /// Makes one root object depend on another, or changes the order of their link.
    pub fn depend(&mut self, object: u32, on: u32, order: Order) -> Result<(), Error> {
        self.check_acyclic(object, on)?;
        self.links_mut(object).dependencies.insert(on, order);
        self.links_mut(on).dependents.insert(object, order);
        self.mark_linked(object, on);
        Ok(())
    }

    /// Removes a dependency, if there is one.
    pub fn undepend(&mut self, object: u32, on: u32) {
        if self.links(object).any(|links| links.dependencies.contains_key(&on)) {
            self.links_mut(object).dependencies.swap_remove(&on);
            self.links_mut(on).dependents.swap_remove(&object);
            self.store.touch(self.slot(object));
        }
    }

    fn mark_linked(&mut self, follower: u32, leader: u32) {
        self.store.flag(self.slot(leader), Flag::Leads, true);
        self.store.flag(self.slot(follower), Flag::Follows, true);
        self.store.touch(self.slot(follower));
    }

    /// Drops the attachments and dependencies of a dying object, in both directions.
    pub(crate) fn unlink(&mut self, object: u32) {
        if self.data(object).extras.is_none() {
            return;
        }
        self.connections.carriers_changed = true;
        let attached = self.data(object).carrier().map(|_| object);
        for item in self.attachments(object).chain(attached).collect::<Vec<_>>() {
            self.set_carrier(item, None);
        }
        let below = self.dependents(object).map(|(dependent, _)| (dependent, object));
        let above = self.dependencies(object).map(|(dependency, _)| (object, dependency));
        for (dependent, on) in below.chain(above).collect::<Vec<_>>() {
            self.undepend(dependent, on);
        }
    }

    /// Searches up from the leader and down from the follower by turns. Either search settles the
    /// question, so building a long chain in any order stays cheap.
    fn check_acyclic(&self, follower: u32, leader: u32) -> Result<(), Error> {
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
            above.extend(self.dependencies(up).map(|link| link.0));
            below.extend(self.attachments(down));
            below.extend(self.dependents(down).map(|link| link.0));
        }
        Ok(())
    }
}
