//! Offering items to the game, within the budget, and taking its answers.

use relevancy_index::{Flag, Index, Slot};

use crate::balance::Balance;
use crate::row::Place;
use crate::stack::Stack;
use crate::{Context, DespawnReason, Item, ItemKind, Ledger, Role};

/// The fewest items that are worth putting in order.
const LEAST_BATCH: usize = 16;

/// The state of one tick's offer.
#[derive(Default)]
pub(crate) struct Offer {
    pub(crate) stack: Stack,
    pub(crate) balance: Balance,
    /// The items that the game has taken, which is the best guess at how many it will take next.
    pub(crate) taken: usize,
    pub(crate) tick: u64,
    offered: Offered,
    /// The farewells that wait.
    pub(crate) farewells: u32,
    /// Whether items are due that are not on the stack.
    pub(crate) more: bool,
}

/// The item that the game has yet to answer for.
#[derive(Clone, Copy, Default)]
enum Offered {
    #[default]
    Nothing,
    /// The top of the stack, which is plain.
    Plain,
    Other(Place, ItemKind),
}

impl Ledger {
    pub(crate) fn open_offer(&mut self, cx: &Context<'_>) {
        self.withdraw_offer();
        self.fast.balance.renew(Some(cx.settings.fast_budget));
        let offer = &mut self.offer;
        offer.tick = cx.clock.tick();
        offer.balance.renew(cx.index.connections[cx.connection].budget);
        let wanted = LEAST_BATCH.max(std::mem::take(&mut offer.taken));
        if !self.waits.is_empty() && offer.balance.remains() {
            self.fill_stack(cx, wanted);
        }
        self.offer.stack.fit(&cx.index.depots);
        if self.fast.balance.remains() {
            self.queue_fast();
        }
    }

    pub(crate) fn withdraw_offer(&mut self) {
        self.offer.stack.clear();
        self.offer.more = false;
        self.fast.queue.clear();
        self.retract_item();
    }

    /// Takes back the item on offer, since what goes next may have changed.
    pub(crate) fn retract_item(&mut self) {
        self.offer.offered = Offered::Nothing;
        self.ranking.forget();
    }

    /// Has every item on the stack read its row again, as that is about to change.
    pub(crate) fn doubt_stack(&mut self, cx: &Context<'_>) {
        if let Offered::Plain = self.offer.offered
            && let Some(top) = self.offer.stack.peek()
        {
            self.offer.offered = Offered::Other(top.place, self.kind_at(cx, top.place));
        }
        self.offer.stack.remaining().iter_mut().for_each(|entry| entry.plain = None);
        self.ranking.forget();
    }

    /// Whether [`next_item`](Self::next_item) may have anything.
    pub fn has_offer(&self) -> bool {
        !self.offer.stack.is_empty() || self.offer.more || !self.fast.queue.is_empty()
    }

    /// Whether the client owes so many acks for despawns that it gets no spawn.
    #[inline]
    pub fn is_stalled(&self, index: &Index) -> bool {
        self.unacked_farewells > index.limits.unacked_despawns
    }

    /// Forces the spawn of an object that waits for one, on this very tick if there is budget left.
    pub fn hurry_spawn(&mut self, cx: &Context<'_>, object: u32) {
        self.catch_up(cx);
        if self.test(cx.index.slot(object), |masks| masks.forced) {
            return;
        }
        self.force_spawn(cx, object);
        // All is put in order again, but for the item that the game may be writing.
        self.doubt_stack(cx);
        let on_offer =
            matches!(self.offer.offered, Offered::Other(_, kind) if kind != ItemKind::FastShared);
        let kept = on_offer.then(|| self.offer.stack.pop().copied()).flatten();
        for entry in self.offer.stack.remaining() {
            self.waits[entry.place.wait()].planned &= !entry.place.bit();
        }
        self.offer.stack.clear();
        self.offer.stack.extend(kept.into_iter());
        self.offer.more = true;
    }

    /// The next item, if it is plain. It needs no [`Context`], which takes time to build.
    #[inline(always)]
    pub fn next_plain(
        &mut self,
        index: &Index,
        clock: crate::Clock,
        connection: u32,
    ) -> Option<Item> {
        let entry = self.offer.stack.peek().filter(|_| self.offer.balance.remains())?;
        let kind = entry.kind(clock)?;
        self.offer.offered = Offered::Plain;
        Some(item(index, connection, entry.slot, kind))
    }

    /// The item to write next. It stays the same until it is sent or skipped.
    pub fn next_item(&mut self, cx: &Context<'_>) -> Option<Item> {
        let (place, kind) = match self.offer.offered {
            // It is not on the stack, so a spawn that has been hurried since would go before it.
            Offered::Other(place, kind @ ItemKind::FastShared) => (place, kind),
            _ => self.find_next(cx)?,
        };
        self.offer.offered = Offered::Other(place, kind);
        Some(item(cx.index, cx.connection, self.waits[place.wait()].slot(place.lane()), kind))
    }

    fn find_next(&mut self, cx: &Context<'_>) -> Option<(Place, ItemKind)> {
        self.retract_item();
        match self.next_due(cx) {
            None if !self.fast.queue.is_empty() => {
                self.catch_up(cx);
                Some((self.next_fast()?, ItemKind::FastShared))
            }
            due => due,
        }
    }

    #[inline]
    fn next_due(&mut self, cx: &Context<'_>) -> Option<(Place, ItemKind)> {
        while self.offer.balance.remains() {
            let Some(place) = self.offer.stack.peek().map(|entry| entry.place) else {
                if !self.offer.more {
                    break;
                }
                self.catch_up(cx);
                self.fill_stack(cx, LEAST_BATCH.max(3 * self.offer.taken));
                continue;
            };
            let wait = &self.waits[place.wait()];
            let (due, planned) = (wait.due & place.bit() != 0, wait.planned & place.bit() != 0);
            if due && planned {
                let kind = self.kind_at(cx, place);
                if !self.is_blocked(cx, place, kind) {
                    return Some((place, kind));
                }
                self.waits[place.wait()].due &= !place.bit();
            }
            self.offer.stack.pop();
            if due && !planned {
                self.catch_up(cx);
                self.plan(cx, place);
            }
        }
        None
    }

    #[inline]
    pub(crate) fn kind_at(&self, cx: &Context<'_>, place: Place) -> ItemKind {
        let row = &self.rows[self.waits[place.wait()].row as usize];
        let is = |mask: u32| mask & place.bit() != 0;
        if is(row.masks.scope & row.masks.confirmed) {
            ItemKind::Update { since: cx.clock.tick_of(row.since.get(place.lane())) }
        } else if is(row.masks.scope) {
            ItemKind::Spawn
        } else if is(row.masks.torn) {
            ItemKind::TearOff
        } else if is(row.masks.destroyed) {
            ItemKind::Despawn { reason: DespawnReason::Destroyed }
        } else {
            ItemKind::Despawn { reason: DespawnReason::OutOfScope }
        }
    }

    /// Takes the offered item off its stack.
    fn take_offered(&mut self, cx: &Context<'_>) -> Option<(Place, ItemKind)> {
        let offered = match std::mem::take(&mut self.offer.offered) {
            Offered::Nothing => return None,
            Offered::Plain => {
                self.offer.stack.peek().map(|top| (top.place, self.kind_at(cx, top.place)))?
            }
            Offered::Other(place, kind) => (place, kind),
        };
        if offered.1 == ItemKind::FastShared {
            self.fast.queue.pop();
        } else {
            self.offer.stack.pop();
            self.offer.taken += 1;
        }
        Some(offered)
    }

    /// Passes over the offered item, which stays pending. Returns whether one was on offer.
    pub fn skip(&mut self, cx: &Context<'_>) -> bool {
        let Some((place, kind)) = self.take_offered(cx) else { return false };
        let wait = &mut self.waits[place.wait()];
        wait.skipped |= place.bit();
        if kind != ItemKind::FastShared {
            wait.due &= !place.bit();
        }
        true
    }

    /// As [`sent`](Self::sent) for an item from [`next_plain`](Self::next_plain). For any other it
    /// does nothing, and returns false.
    #[inline(always)]
    pub fn sent_plain(&mut self, bytes: u32) -> bool {
        let Offered::Plain = self.offer.offered else { return false };
        self.offer.stack.pop_sent();
        self.offer.offered = Offered::Nothing;
        self.offer.taken += 1;
        self.offer.balance.spend(bytes);
        self.count(bytes);
        true
    }

    /// Sends the plain items that come next. In a function of its own, its state stays in registers.
    #[inline(never)]
    pub fn drain_plain(
        &mut self,
        index: &Index,
        clock: crate::Clock,
        connection: u32,
        mut write: impl FnMut(Item) -> u32,
    ) {
        while let Some(item) = self.next_plain(index, clock, connection) {
            self.sent_plain(write(item));
        }
    }

    /// Records that the offered item was written. Returns whether one was on offer.
    pub fn sent(&mut self, cx: &Context<'_>, bytes: u32) -> bool {
        let Some((place, kind)) = self.take_offered(cx) else { return false };
        self.count(bytes);
        if kind == ItemKind::FastShared {
            self.sent_fast(place, bytes);
            return true;
        }
        self.offer.balance.spend(bytes);
        self.book(cx, place, kind, cx.clock.now());
        let page = &cx.index.store[self.waits[place.wait()].page];
        if page.flagged(Flag::Leads) & place.bit() != 0 {
            self.escort_followers(cx, page.object(place.lane()));
        }
        true
    }

    #[inline(always)]
    fn count(&mut self, bytes: u32) {
        self.traffic.items += 1;
        self.traffic.bytes = self.traffic.bytes.saturating_add(bytes.into());
        self.packet_open = self.acked;
    }
}

#[inline(always)]
fn item(index: &Index, connection: u32, slot: Slot, kind: ItemKind) -> Item {
    let (page, lane) = (&index.store[slot.page()], slot.lane());
    let (tag, class) = (page.tag(lane), index.class_id(page.classes()[lane]));
    let role = match page.flagged(Flag::Owned) & slot.bit() {
        0 => Role::Simulated,
        _ => role(index, connection, page.object(lane)),
    };
    Item { kind, object: tag.id, key: tag.key, class, role }
}

fn role(index: &Index, connection: u32, object: u32) -> Role {
    match index.is_owned_by(object, connection) {
        false => Role::Simulated,
        true if index.data(index.root(object)).role_swap() => Role::Authority,
        true => Role::Autonomous,
    }
}
