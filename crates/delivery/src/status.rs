//! Questions about a ledger.

use std::fmt;

use relevancy_index::{Flag, Index, Slot};

use crate::row::Place;
use crate::{Context, ItemKind, Ledger, Traffic};

/// Where an object stands in delivery to one client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SendStatus {
    /// The client does not have it, and is to get nothing.
    Absent,
    /// The client has its newest state.
    UpToDate,
    /// An item went on this tick.
    Sent,
    /// An item went earlier, and has not been acked.
    Unacked,
    /// It is out of scope, and the client keeps its copy.
    Kept,
    /// It has changes that dormancy holds back.
    Dormant,
    /// Its priority, or a parent's, is 0.
    ZeroPriority,
    /// Its period has not passed.
    #[non_exhaustive]
    NotDue {
        /// The ticks until it has.
        ticks: u32,
    },
    /// The driver's pacing holds it back.
    Paced,
    /// It is due.
    #[non_exhaustive]
    Queued {
        /// Its item.
        kind: ItemKind,
        /// The unsent items that go first.
        behind: usize,
        /// Whether the tick's budget is spent.
        over_budget: bool,
    },
    /// The game skipped it on this tick.
    Skipped,
    /// Its parent has to be sent first.
    WaitingForParent,
    /// Its parent went in an earlier packet, which has to be acked first.
    WaitingForParentAck,
    /// Its subobjects have to be despawned first.
    WaitingForSubobjects,
    /// The client owes too many acks to be sent a spawn.
    Stalled,
    /// It became pending after this tick's items were chosen, by a loss or a resync.
    NextTick,
}

impl SendStatus {
    /// Whether a spawn, an update, a despawn or a tear-off is pending.
    pub fn is_waiting(self) -> bool {
        use SendStatus::*;
        !matches!(self, Absent | UpToDate | Sent | Unacked | Kept | Dormant)
    }
}

impl fmt::Display for SendStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        f.write_str(match *self {
            Self::NotDue { ticks } => {
                let s = plural(ticks as usize);
                return write!(f, "waiting: not due yet, its period ends in {ticks} tick{s}");
            }
            Self::Queued { kind, behind, over_budget } => {
                let budget = if over_budget { ", and the budget is spent" } else { "" };
                let s = plural(behind);
                return write!(f, "waiting: its {kind} is behind {behind} other{s}{budget}");
            }
            Self::Absent => "nothing to send: the client does not have it",
            Self::UpToDate => "nothing to send: the client has its newest state",
            Self::Sent => "sent on this tick",
            Self::Unacked => "sent, and waiting for an ack",
            Self::Kept => "kept: the client has a copy, and gets no updates",
            Self::Dormant => "dormant: its changes wait for a flush or a wake",
            Self::ZeroPriority => "waiting: priority 0 is never sent by itself",
            Self::Paced => "waiting: not due yet, by the driver's pacing",
            Self::Skipped => "waiting: the game skipped it",
            Self::WaitingForParent => "waiting: its parent has to be sent first",
            Self::WaitingForParentAck => "waiting: its parent has to be acked first",
            Self::WaitingForSubobjects => "waiting: its subobjects have to be despawned first",
            Self::Stalled => "waiting: the client is stalled, and owes acks for despawns",
            Self::NextTick => "waiting: it is pending again from the next tick",
        })
    }
}

impl Ledger {
    /// Where the object in a slot stands.
    pub fn status(&self, cx: &Context<'_>, slot: Slot) -> SendStatus {
        let Some(at) = self.rows.find(slot.page()) else {
            return if self.holds(cx.index, slot) { SendStatus::Kept } else { SendStatus::Absent };
        };
        if self.offer.stack.unbooked().any(|entry| entry.slot == slot) {
            return SendStatus::Sent;
        }
        let (row, last_sent) = (&self.rows[at], self.last_sent(at).get(slot.lane()));
        let is = |mask: u32| mask & slot.bit() != 0;
        if is(row.masks.outstanding()) {
            let place = self.place_of(slot).filter(|_| last_sent != cx.clock.now());
            return place
                .map_or(SendStatus::NextTick, |place| self.why_waiting(cx, place, last_sent));
        }
        let unacked =
            is(row.masks.held & !row.masks.confirmed) || last_sent != row.since.get(slot.lane());
        if last_sent == cx.clock.now() && last_sent != 0 {
            SendStatus::Sent
        } else if is(row.masks.owed) || is(row.masks.scope) && unacked {
            SendStatus::Unacked
        } else if is(row.masks.scope) {
            if is(row.masks.stale) { SendStatus::Dormant } else { SendStatus::UpToDate }
        } else if self.holds(cx.index, slot) {
            SendStatus::Kept
        } else {
            SendStatus::Absent
        }
    }

    fn why_waiting(&self, cx: &Context<'_>, place: Place, last_sent: u32) -> SendStatus {
        let (wait, kind) = (&self.waits[place.wait()], self.kind_at(cx, place));
        let page = &cx.index.store[wait.page];
        let (object, is) = (page.object(place.lane()), |mask: u32| mask & place.bit() != 0);
        if is(wait.skipped) {
            SendStatus::Skipped
        } else if is(page.flagged(Flag::Muted) & self.masks_at(place).scope & !wait.due) {
            SendStatus::ZeroPriority
        } else if self.is_blocked(cx, place, kind) {
            self.why_blocked(cx.index, object, kind)
        } else if is(wait.due) {
            let over_budget = !self.offer.balance.remains();
            SendStatus::Queued { kind, behind: self.count_ahead(cx, place), over_budget }
        } else if is(wait.holdable) {
            SendStatus::Paced
        } else {
            let period = cx.index.period_for(object, cx.connection);
            match (kind, period.saturating_sub(cx.clock.now().wrapping_sub(last_sent))) {
                (ItemKind::Update { .. }, ticks @ 1..) => SendStatus::NotDue { ticks },
                _ => SendStatus::NextTick,
            }
        }
    }

    fn why_blocked(&self, index: &Index, object: u32, kind: ItemKind) -> SendStatus {
        let parent = index.data(object).parent().map(|parent| index.slot(parent));
        match kind {
            ItemKind::Despawn { .. } => SendStatus::WaitingForSubobjects,
            ItemKind::Spawn if self.is_stalled(index) => SendStatus::Stalled,
            _ if parent.is_some_and(|parent| self.test(parent, |masks| masks.outstanding())) => {
                SendStatus::WaitingForParent
            }
            _ => SendStatus::WaitingForParentAck,
        }
    }

    /// Whether the client has the object in a slot, if all that was sent arrives.
    pub fn holds(&self, index: &Index, slot: Slot) -> bool {
        let gone = || self.test(slot, |masks| masks.told & (!masks.leaving | masks.owed));
        let held = || self.test(slot, |masks| masks.held);
        self.offer.stack.unbooked_holding(slot).unwrap_or_else(held)
            || index.store.has(slot, Flag::Preplaced) && !gone()
    }

    /// Whether the client is sure to have it by the time that it applies the open packet.
    pub fn surely_holds(&self, index: &Index, slot: Slot) -> bool {
        let arrived = || self.test(slot, |masks| masks.held & (masks.confirmed | masks.in_packet));
        self.offer.stack.unbooked_holding(slot).unwrap_or_else(arrived)
            || index.store.has(slot, Flag::Preplaced) && self.holds(index, slot)
    }

    /// Whether the object in a slot is in scope, and its spawn has yet to be sent or was lost.
    pub fn awaits_spawn(&self, slot: Slot) -> bool {
        self.test(slot, |masks| masks.scope & masks.pending & !masks.confirmed)
            && self.offer.stack.unbooked_holding(slot).is_none()
    }

    /// The slots of the objects that need an item.
    pub fn pending(&self) -> impl Iterator<Item = Slot> {
        let mut sent: Vec<_> = self.offer.stack.unbooked().map(|entry| entry.slot).collect();
        sent.sort_unstable();
        self.slots(|masks| masks.outstanding())
            .filter(move |slot| sent.binary_search(slot).is_err())
    }

    /// What has been sent, with the longest wait of the items that are due and unsent too.
    pub fn traffic(&self, now: crate::Clock) -> Traffic {
        let waits = self.waits.iter().flat_map(|wait| {
            relevancy_bitset::ones(wait.due).map(|lane| now.now().wrapping_sub(wait.began[lane]))
        });
        Traffic { longest_wait: waits.fold(self.traffic.longest_wait, u32::max), ..self.traffic }
    }
}
