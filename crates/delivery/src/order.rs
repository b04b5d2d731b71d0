//! The order among linked objects: parents before subobjects, and dependents with their leaders.

use std::cell::Cell;
use std::collections::VecDeque;

use relevancy_index::{Flag, Order};

use crate::row::Place;
use crate::stack::Entry;
use crate::{Context, ItemKind, Ledger};

#[derive(Default)]
struct Scratch {
    /// Each with whether what goes before it has been put on top of it.
    path: Vec<(Place, bool)>,
    followers: VecDeque<Place>,
    sequence: Vec<Place>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

impl Ledger {
    /// Puts an item on the stack together with the due items that go just before or after it.
    ///
    /// Nothing recurses, since a chain of dependents can be as long as the world is large.
    pub(crate) fn plan(&mut self, cx: &Context<'_>, first: Place) {
        let mut scratch = SCRATCH.take();
        let Scratch { path, followers, sequence } = &mut scratch;
        followers.push_back(first);
        while let Some(start) = followers.pop_front() {
            path.push((start, false));
            while let Some((place, expanded)) = path.pop() {
                let wait = &mut self.waits[place.wait()];
                if expanded {
                    sequence.push(place);
                } else if wait.planned & place.bit() == 0 {
                    wait.planned |= place.bit();
                    path.push((place, true));
                    self.visit_links(cx, place, |other, before| match before {
                        true => path.push((other, false)),
                        false => followers.push_back(other),
                    });
                }
            }
        }
        self.offer.stack.extend(
            sequence
                .drain(..)
                .rev()
                .map(|place| Entry::unchecked(place, &self.waits[place.wait()])),
        );
        SCRATCH.set(scratch);
    }

    /// Visits the due items linked to one, each with whether it goes before it.
    fn visit_links(&mut self, cx: &Context<'_>, place: Place, mut visit: impl FnMut(Place, bool)) {
        let (index, masks) = (cx.index, *self.masks_at(place));
        let object = index.store[self.waits[place.wait()].page].object(place.lane());
        let is = |mask: u32| mask & place.bit() != 0;
        if is(!masks.scope & !masks.torn) {
            return;
        }
        if is(!masks.confirmed | masks.torn) {
            if let Some(parent) = index.data(object).parent() {
                // A forced spawn is of no use without its parent's, whatever that one's priority.
                if is(masks.forced) {
                    self.force_spawn(cx, parent);
                }
                self.due_whole(cx, parent).into_iter().for_each(|parent| visit(parent, true));
            }
            let subobjects = index.subobjects(object).filter_map(|child| self.due_whole(cx, child));
            subobjects.for_each(|child| visit(child, false));
        }
        let carrier = index.data(object).carrier().map(|carrier| (carrier, Order::After));
        for (leader, order) in index.dependencies(object).chain(carrier) {
            if !goes_first(order, is(masks.held)) {
                self.due_in_scope(cx, leader).into_iter().for_each(|leader| visit(leader, true));
            }
        }
        for (follower, order) in followers(cx, object) {
            let before = goes_first(order, self.test(index.slot(follower), |masks| masks.held));
            for member in escort(cx, follower) {
                self.release(cx, member);
                self.due_in_scope(cx, member).into_iter().for_each(|member| visit(member, before));
            }
        }
    }

    /// Lets the followers of an object that was just sent go early, should this tick end first.
    pub(crate) fn escort_followers(&mut self, cx: &Context<'_>, leader: u32) {
        for member in followers(cx, leader).flat_map(|(follower, _)| escort(cx, follower)) {
            if let Some(place) = self.due_in_scope(cx, member) {
                self.rows[self.waits[place.wait()].row as usize].masks.escorted |= place.bit();
            }
        }
    }

    /// Makes an object's spawn go ahead of the ordinary items, if it waits for one.
    pub(crate) fn force_spawn(&mut self, cx: &Context<'_>, object: u32) {
        let slot = cx.index.slot(object);
        let Some(row) = self.rows.find(slot.page()) else { return };
        let masks = &mut self.rows[row].masks;
        let spawn = slot.bit() & masks.scope & masks.pending & !masks.confirmed;
        masks.forced |= spawn;
        if let Some(wait) = self.rows[row].wait() {
            let wait = &mut self.waits[wait];
            wait.due |= spawn & wait.lanes & !wait.skipped;
            wait.special |= spawn;
        }
    }

    /// Makes a follower due in spite of its priority and its driver's pacing, though not its period.
    fn release(&mut self, cx: &Context<'_>, object: u32) {
        let slot = cx.index.slot(object);
        let Some(place) = self.place_of(slot) else { return };
        let (masks, muted) =
            (*self.masks_at(place), cx.index.store[slot.page()].flagged(Flag::Muted));
        let wait = &mut self.waits[place.wait()];
        let held_back = muted & (!masks.confirmed | wait.rested) | wait.holdable;
        let ready = place.bit() & held_back & wait.lanes & masks.scope & !wait.skipped;
        wait.due |= ready;
        wait.special |= ready & muted;
    }

    /// Whether an item must wait for one of its family, or for a stalled client.
    pub(crate) fn is_blocked(&self, cx: &Context<'_>, place: Place, kind: ItemKind) -> bool {
        let (index, page) = (cx.index, &cx.index.store[self.waits[place.wait()].page]);
        let stalled = kind == ItemKind::Spawn && self.is_stalled(index);
        if stalled || (page.flagged(Flag::Leads) | page.flagged(Flag::Follows)) & place.bit() == 0 {
            return stalled;
        }
        let object = page.object(place.lane());
        match kind {
            ItemKind::Despawn { .. } => index
                .subobjects(object)
                .any(|child| self.test(index.slot(child), |masks| masks.leaving & !masks.torn)),
            ItemKind::Spawn | ItemKind::TearOff => {
                index.data(object).parent().is_some_and(|parent| {
                    // A parent of priority 0 may never be spawned, and a tear-off cannot wait for that.
                    let optional = kind == ItemKind::TearOff && index.has(parent, Flag::Muted);
                    self.test(index.slot(parent), |masks| {
                        let unspawned = if optional { 0 } else { masks.scope & !masks.confirmed };
                        (unspawned | masks.torn) & !masks.in_packet
                    })
                })
            }
            ItemKind::Update { .. } | ItemKind::FastShared => false,
        }
    }

    fn due(&self, cx: &Context<'_>, object: u32) -> Option<Place> {
        let place = self.place_of(cx.index.slot(object))?;
        (self.waits[place.wait()].due & place.bit() != 0).then_some(place)
    }

    fn due_in_scope(&self, cx: &Context<'_>, object: u32) -> Option<Place> {
        self.due(cx, object).filter(|&place| self.masks_at(place).scope & place.bit() != 0)
    }

    /// An object's place, if a spawn or a tear-off is due for it.
    fn due_whole(&self, cx: &Context<'_>, object: u32) -> Option<Place> {
        self.due(cx, object).filter(|&place| {
            let masks = self.masks_at(place);
            (masks.scope & !masks.confirmed | masks.torn) & place.bit() != 0
        })
    }
}

fn goes_first(order: Order, held: bool) -> bool {
    order == Order::Before || order == Order::BeforeFirstSend && !held
}

fn followers(cx: &Context<'_>, leader: u32) -> impl Iterator<Item = (u32, Order)> {
    let attached = cx.index.attachments(leader).map(|object| (object, Order::After));
    cx.index.dependents(leader).chain(attached)
}

/// A follower, and those of its subobjects that only its own priority of 0 holds back.
fn escort(cx: &Context<'_>, follower: u32) -> impl Iterator<Item = u32> {
    let index = cx.index;
    let family = index.has(follower, Flag::Muted).then(|| index.family(follower));
    let has_priority = move |member: u32| {
        let (page, lane) = index.home(member);
        member == follower || page.priorities()[lane] > 0.0
    };
    let subobjects = family.into_iter().flatten().skip(1);
    std::iter::once(follower)
        .chain(subobjects.filter(move |&member| index.lineage(member).all(has_priority)))
}
