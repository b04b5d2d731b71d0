//! Where an object stands in delivery, for explanations.

use std::fmt;

use relevancy_index::{Flag, ObjectId, Slot};

use crate::clock::Stamp;
use crate::offer::Reader;
use crate::schedule::blocking::{Blocker, blocker};
use crate::state::{Masks, State, WaitLane};
use crate::{Context, ItemKind};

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
    /// Its carrier, or an object that is to go before it, has to reach the client first.
    #[non_exhaustive]
    WaitingFor {
        /// That object.
        object: ObjectId,
    },
    /// It is in scope only by lingering, its own or a leader's, in a class with `linger_updates: false`.
    Quiet,
}

impl SendStatus {
    /// Whether a spawn, an update, a despawn or a tear-off is pending.
    pub fn is_waiting(self) -> bool {
        use SendStatus::*;
        !matches!(self, Absent | UpToDate | Sent | Unacked | Kept | Dormant | Quiet)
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
            Self::WaitingFor { object } => {
                return write!(f, "waiting: {object} has to reach the client first");
            }
            Self::Absent => "nothing to send: the client does not have it",
            Self::UpToDate => "nothing to send: the client has its newest state",
            Self::Sent => "sent on this tick",
            Self::Unacked => "sent, and waiting for an ack",
            Self::Kept => "kept: the client has a copy, and gets no updates",
            Self::Dormant => "dormant: its changes wait for a flush or a wake",
            Self::Quiet => "nothing to send: it lingers without updates",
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

/// Where the object in a slot stands.
pub(crate) fn of(reader: Reader<'_>, cx: &Context<'_>, slot: Slot) -> SendStatus {
    let Some(state) = reader.unless_just_sent(slot) else { return SendStatus::Sent };
    let kept_or_absent = if reader.copy(cx.index, cx.connection, slot).is_held() {
        SendStatus::Kept
    } else {
        SendStatus::Absent
    };
    let Some(row) = state.rows().find(slot.page()) else { return kept_or_absent };
    let masks = state.rows().masks(row);
    let last_sent = state.rows().last_sent(row).get(slot.lane());
    let went_on_this_tick = last_sent == cx.clock.now();

    if slot.is_in(masks.outstanding()) {
        return match state.find_wait(slot) {
            Some(at) if !went_on_this_tick => why_waiting(reader, state, cx, at, last_sent),
            _ => SendStatus::NextTick,
        };
    }
    let state_is_unacked = slot.is_in(masks.held() & !masks.confirmed())
        || slot.is_in(state.rows().incomplete(row))
        || last_sent != state.rows().since(row, slot.lane());
    if went_on_this_tick && last_sent != 0 {
        SendStatus::Sent
    } else if slot.is_in(masks.quiet()) {
        SendStatus::Quiet
    } else if slot.is_in(masks.removal_unacked()) || slot.is_in(masks.scope()) && state_is_unacked {
        SendStatus::Unacked
    } else if slot.is_in(masks.scope() & masks.stale()) {
        SendStatus::Dormant
    } else if slot.is_in(masks.scope()) {
        SendStatus::UpToDate
    } else {
        kept_or_absent
    }
}

fn why_waiting(
    reader: Reader<'_>,
    state: &State,
    cx: &Context<'_>,
    at: WaitLane,
    last_sent: Stamp,
) -> SendStatus {
    let schedule = state.wait(at).schedule();
    let page = cx.page(state.wait(at).page());
    let kind = state.kind(at, cx.clock);
    if at.is_in(schedule.skipped()) {
        SendStatus::Skipped
    } else if at.is_in(page.flagged(Flag::ZeroPriority) & state.masks(at).scope() & !schedule.due())
    {
        SendStatus::ZeroPriority
    } else if let Some(blocker) = blocker(state, cx, at, kind) {
        why_blocked(state, cx, blocker)
    } else if at.is_in(schedule.due()) {
        let behind = reader.count_ahead(cx, at);
        SendStatus::Queued { kind, behind, over_budget: !reader.has_budget() }
    } else if at.is_in(schedule.holdable()) {
        SendStatus::Paced
    } else {
        let of_tier = usize::from(state.tier(at, kind))
            .checked_sub(1)
            .map_or(1, |finer| page.traits().tier_periods[finer]);
        let period = cx.index.period_for(page.object(at.lane()), cx.connection).max(of_tier);
        match (kind, period.saturating_sub(cx.clock.now().wrapping_sub(last_sent))) {
            (ItemKind::Update { .. }, ticks @ 1..) => SendStatus::NotDue { ticks },
            _ => SendStatus::NextTick,
        }
    }
}

fn why_blocked(state: &State, cx: &Context<'_>, blocker: Blocker) -> SendStatus {
    match blocker {
        Blocker::Stall => SendStatus::Stalled,
        Blocker::Subobjects => SendStatus::WaitingForSubobjects,
        Blocker::Parent(parent) if state.rows().test(cx.index.slot(parent), Masks::outstanding) => {
            SendStatus::WaitingForParent
        }
        Blocker::Parent(_) => SendStatus::WaitingForParentAck,
        Blocker::Predecessor(object) => SendStatus::WaitingFor { object: cx.index.id(object) },
    }
}
