//! Checks that the pages and the cold data tell one story.

use crate::{Audience, Flag, Index, ObjectIndex, Slot};

impl Index {
    /// Checks every page and every object. Call it just after a tick.
    pub fn check(&self) -> Result<(), String> {
        self.store.check()?;
        let mut alive = 0;
        for (id, page) in self.store.iter() {
            alive += page.alive().count_ones() as usize;
            for slot in Slot::each(id, page.occupied()) {
                self.check_object(self.store.object(slot), slot)
                    .map_err(|broken| format!("{}: {broken}", self.store.id(slot)))?;
            }
        }
        if alive != self.live_objects() {
            return Err("a live object is in no page".to_owned());
        }
        Ok(())
    }

    fn check_object(&self, object: ObjectIndex, slot: Slot) -> Result<(), &'static str> {
        let data = self.data(object);
        let page = &self.store[slot.page()];
        let has = |flag| self.store.has(slot, flag);
        let root = self.root(object);
        let is_alive = !has(Flag::Destroyed);

        let has_overrides =
            [object, root].into_iter().any(|own| self.data(own).overrides().next().is_some());
        let has_rules = has_overrides
            || self.class_of(object).is_owner_only()
            || *data.audience() != Audience::Everyone;
        let follows = self.leaders(object).next().is_some();
        let leads = self.followers(object).next().is_some();
        let zero_priority = self.with_parents(object).any(|member| self.priority(member) == 0.0);
        let space = self.position(object).map(|_| data.space());
        let listed_by_owner = data.owner().is_none_or(|owner| self.connections[owner].owns(root));

        let rules = [
            (self.slot(object) == slot, "its handle leads to another slot"),
            (self.locate(self.id(object)).is_ok() == is_alive, "its handle and its page disagree"),
            (!has_rules || has(Flag::HasRules), "it has a rule that no connection would read"),
            (!has_overrides || has(Flag::Overridden), "its overrides are not flagged"),
            (has(Flag::Owned) == data.owner().is_some(), "its owner is not flagged"),
            (data.owner() == self.data(root).owner(), "its owner is not its root's"),
            (listed_by_owner, "its owner does not list it"),
            (has(Flag::Carried) == self.carried_by(object).is_some(), "its carrier is not flagged"),
            (!follows || has(Flag::Follows), "it follows, and is not flagged"),
            (!leads || has(Flag::Leads), "it leads, and is not flagged"),
            (root == object || page.holds_subobjects(), "its page does not know of subobjects"),
            (has(Flag::ZeroPriority) == zero_priority, "its priority of 0 is not flagged"),
            (has(Flag::Dormant) == self.has(root, Flag::Dormant), "its dormancy is not its root's"),
            (page.space() == space, "it is in a page of another space"),
            (!is_alive || page.route() == self.route(object), "it is in a page of another route"),
        ];
        crate::check_empty(rules.map(|(holds, broken)| (u32::from(!holds), broken)))
    }
}
