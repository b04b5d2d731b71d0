//! Offering items to the game, within the budget, and taking its answers.

use relevancy_bitset::ones;
use relevancy_index::{Buffer, Flag, Index, Slot, Store, prefetch};

use crate::acks::Sent;
use crate::row::{Place, Row};
use crate::{Context, DespawnReason, Item, ItemKind, Ledger, Role};

/// The fewest items that are worth putting in order.
const LEAST_BATCH: usize = 16;

/// The bytes that may still be sent on this tick. Below 0, it is a debt for the next ones.
#[derive(Clone, Copy, Default)]
struct Balance(i64);

impl Balance {
    fn renew(&mut self, budget: Option<u32>) {
        self.0 = budget.map_or(i64::MAX, |bytes| self.0.min(0) + i64::from(bytes));
    }

    #[inline]
    fn spend(&mut self, bytes: u32) {
        self.0 = self.0.saturating_sub(bytes.into());
    }

    #[inline]
    fn remains(self) -> bool {
        self.0 > 0
    }
}

/// The state of one tick's offer.
#[derive(Default)]
pub(crate) struct Offer {
    /// The next item is on top.
    pub(crate) stack: Buffer<Place>,
    /// Whether items are due that are not on the stack.
    pub(crate) more: bool,
    /// The farewells that wait.
    pub(crate) farewells: u32,
    /// The items that the game has taken, which is the best guess at how many it will take next.
    taken: usize,
    /// The items whose memory is still to be asked for.
    expected: usize,
    balance: Balance,
    /// The item that the game has yet to answer for.
    offered: Option<(Place, ItemKind)>,
    fast: Vec<Place>,
    fast_balance: Balance,
    /// The fast shared path goes on after this slot.
    fast_cursor: Slot,
}

impl Offer {
    pub(crate) fn in_debt(&self) -> bool {
        self.balance.0 < 0 || self.fast_balance.0 < 0
    }

    pub(crate) fn withdraw(&mut self) {
        self.stack.clear();
        self.fast.clear();
        (self.offered, self.more) = (None, false);
    }

    pub(crate) fn retract(&mut self) {
        self.offered = None;
    }

    pub(crate) fn has_budget(&self) -> bool {
        self.balance.remains()
    }
}

impl Ledger {
    pub(crate) fn open_offer(&mut self, cx: &Context<'_>) {
        let offer = &mut self.offer;
        offer.withdraw();
        offer.balance.renew(cx.index.connections[cx.connection].budget);
        offer.fast_balance.renew(Some(cx.settings.fast_budget));
        let wanted = LEAST_BATCH.max(std::mem::take(&mut offer.taken));
        offer.expected = wanted.min(128);
        if self.waits.is_empty() {
            return;
        }
        if offer.balance.remains() {
            self.fill_stack(cx, wanted);
            self.offer.stack.fit(2 * LEAST_BATCH, 6);
        }
        if self.offer.fast_balance.remains() {
            self.queue_fast();
        }
    }

    /// Orders the fast shared items by slot, starting after the last that was sent.
    fn queue_fast(&mut self) {
        let Offer { fast, fast_cursor, .. } = &mut self.offer;
        for (at, wait) in self.waits.iter_mut().enumerate() {
            wait.fast &= !wait.due;
            fast.extend(ones(wait.fast).map(|lane| Place::new(at, lane)));
        }
        fast.sort_unstable_by_key(|place| {
            let slot = Slot::new(self.waits[place.wait()].page, place.lane());
            std::cmp::Reverse((slot <= *fast_cursor, slot))
        });
    }

    /// Whether [`next_item`](Self::next_item) may have anything.
    pub fn has_offer(&self) -> bool {
        let offer = &self.offer;
        !offer.stack.is_empty() || offer.more || !offer.fast.is_empty()
    }

    /// Asks for what the first items will read and write, which the tick has long since left.
    #[inline(never)]
    fn prefetch_items(&mut self, store: &Store) {
        for place in self.offer.stack.iter().rev().take(std::mem::take(&mut self.offer.expected)) {
            let wait = &self.waits[place.wait()];
            let row = &self.rows[wait.row as usize];
            prefetch(&wait.began[place.lane()]);
            prefetch(&row.masks);
            prefetch(&row.since[place.lane()]);
            store[wait.page].prefetch_tag(place.lane());
        }
    }

    /// The slots of the objects that may be offered on the fast shared path.
    pub fn fast_slots(&self) -> impl Iterator<Item = Slot> {
        self.offer.fast.iter().map(|place| Slot::new(self.waits[place.wait()].page, place.lane()))
    }

    /// Whether the client owes so many acks for despawns that it gets no spawn.
    #[inline]
    pub fn is_stalled(&self, index: &Index) -> bool {
        self.unacked_farewells > index.limits.unacked_despawns
    }

    /// Forces the spawn of an object that waits for one, on this very tick if there is budget left.
    pub fn hurry_spawn(&mut self, cx: &Context<'_>, object: u32) {
        if self.test(cx.index.slot(object), |masks| masks.forced) {
            return;
        }
        self.force_spawn(cx, object);
        for place in self.offer.stack.drain(..) {
            self.waits[place.wait()].planned &= !place.bit();
        }
        (self.offer.offered, self.offer.more) = (None, true);
    }

    /// The item to write next. It stays the same until it is sent or skipped.
    #[inline]
    pub fn next_item(&mut self, cx: &Context<'_>) -> Option<Item> {
        if self.offer.expected != 0 {
            self.prefetch_items(&cx.index.store);
        }
        let (place, kind) = match self.ready_update(cx) {
            Some(update) => update,
            None => self.search_offer(cx)?,
        };
        self.offer.offered = Some((place, kind));
        let (page, lane) = (&cx.index.store[self.waits[place.wait()].page], place.lane());
        let (tag, class) = (page.tag(lane), cx.index.class_id(page.classes()[lane]));
        let role = match page.flagged(Flag::Owned) & place.bit() {
            0 => Role::Simulated,
            _ => role(cx, page.object(lane)),
        };
        Some(Item { kind, object: tag.id, key: tag.key, class, role })
    }

    /// The top of the stack, if it is the usual item: an update that nothing has to go before.
    #[inline(always)]
    fn ready_update(&self, cx: &Context<'_>) -> Option<(Place, ItemKind)> {
        let &place = self.offer.stack.last().filter(|_| self.offer.balance.remains())?;
        let wait = &self.waits[place.wait()];
        let Row { masks, since, .. } = &self.rows[wait.row as usize];
        let ready = wait.due & wait.planned & masks.scope & masks.confirmed & place.bit() != 0;
        ready.then(|| (place, ItemKind::Update { since: cx.clock.tick_of(since[place.lane()]) }))
    }

    #[inline(never)]
    fn search_offer(&mut self, cx: &Context<'_>) -> Option<(Place, ItemKind)> {
        self.offer.offered = None;
        self.next_due(cx).or_else(|| self.next_fast())
    }

    #[inline]
    fn next_due(&mut self, cx: &Context<'_>) -> Option<(Place, ItemKind)> {
        while self.offer.balance.remains() {
            let Some(&place) = self.offer.stack.last() else {
                if !self.offer.more {
                    break;
                }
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
                self.plan(cx, place);
            }
        }
        None
    }

    fn next_fast(&mut self) -> Option<(Place, ItemKind)> {
        while self.offer.fast_balance.remains() {
            let &place = self.offer.fast.last()?;
            if self.masks_at(place).unshared & place.bit() != 0 {
                return Some((place, ItemKind::FastShared));
            }
            self.offer.fast.pop();
        }
        None
    }

    #[inline]
    pub(crate) fn kind_at(&self, cx: &Context<'_>, place: Place) -> ItemKind {
        let row = &self.rows[self.waits[place.wait()].row as usize];
        let is = |mask: u32| mask & place.bit() != 0;
        if is(row.masks.scope & row.masks.confirmed) {
            ItemKind::Update { since: cx.clock.tick_of(row.since[place.lane()]) }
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

    /// Whether an item must wait for one of its family, or for a stalled client.
    #[inline(never)]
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

    /// Takes the offered item off its stack.
    #[inline]
    fn take_offered(&mut self) -> Option<(Place, ItemKind)> {
        let (place, kind) = self.offer.offered.take()?;
        if kind == ItemKind::FastShared {
            self.offer.fast.pop();
        } else {
            self.offer.stack.pop();
            self.offer.taken += 1;
            self.waits[place.wait()].due &= !place.bit();
        }
        Some((place, kind))
    }

    /// Passes over the offered item, which stays pending. Returns whether one was on offer.
    pub fn skip(&mut self) -> bool {
        self.take_offered()
            .map(|(place, _)| self.waits[place.wait()].skipped |= place.bit())
            .is_some()
    }

    /// Records that the offered item was written. Returns whether one was on offer.
    #[inline]
    pub fn sent(&mut self, cx: &Context<'_>, bytes: u32) -> bool {
        let Some((place, kind)) = self.take_offered() else { return false };
        self.traffic.items += 1;
        self.traffic.bytes = self.traffic.bytes.saturating_add(bytes.into());
        self.packets.open = self.acked;
        let (lane, bit, now) = (place.lane(), place.bit(), cx.clock.now());
        let wait = &mut self.waits[place.wait()];
        let (row, page) = (wait.row as usize, &cx.index.store[wait.page]);
        if kind == ItemKind::FastShared {
            self.offer.fast_balance.spend(bytes);
            self.offer.fast_cursor = Slot::new(wait.page, lane);
            self.rows[row].masks.unshared &= !bit;
            return true;
        }
        self.offer.balance.spend(bytes);
        wait.lanes &= !bit;
        let waited = now.wrapping_sub(wait.began[lane]);
        self.traffic.longest_wait = self.traffic.longest_wait.max(waited);
        if self.acked {
            let (object, forced) = (page.tag(lane).id, self.rows[row].masks.forced & bit != 0);
            self.packets.push(Sent::new(object, kind, forced, wait.credit[lane], waited));
        }
        self.rows[row].masks.settle(bit);
        self.last_sent_mut(row)[lane] = now;
        match kind {
            ItemKind::Update { .. } | ItemKind::FastShared => {}
            ItemKind::Spawn => self.sent_spawn(row, lane, now),
            ItemKind::Despawn { .. } | ItemKind::TearOff => self.sent_farewell(row, lane, now),
        }
        if page.flagged(Flag::Leads) & bit != 0 {
            self.escort_followers(cx, page.object(lane));
        }
        true
    }

    fn sent_spawn(&mut self, row: usize, lane: usize, now: u32) {
        let (row, bit) = (&mut self.rows[row], 1 << lane);
        if row.masks.held & bit == 0 {
            row.masks.end_farewell(bit);
            row.masks.held |= bit;
            row.since[lane] = now;
        }
        *if self.acked { &mut row.masks.in_packet } else { &mut row.masks.confirmed } |= bit;
    }

    fn sent_farewell(&mut self, row: usize, lane: usize, now: u32) {
        self.untidy.push(self.rows.pages()[row]);
        let (row, bit) = (&mut self.rows[row], 1 << lane);
        row.masks.let_go(bit);
        if !self.acked {
            return row.masks.end_farewell(bit);
        }
        row.masks.leaving &= !bit;
        row.masks.in_packet |= bit & row.masks.torn;
        if row.masks.owed & bit == 0 {
            row.masks.owed |= bit;
            row.since[lane] = now;
            self.unacked_farewells += 1;
        }
    }
}

fn role(cx: &Context<'_>, object: u32) -> Role {
    match cx.index.is_owned_by(object, cx.connection) {
        false => Role::Simulated,
        true if cx.index.data(cx.index.root(object)).role_swap() => Role::Authority,
        true => Role::Autonomous,
    }
}
