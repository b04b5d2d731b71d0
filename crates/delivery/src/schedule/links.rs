//! The order among linked objects: parents before subobjects, and dependents with their leaders.

use std::cell::Cell;
use std::collections::VecDeque;

use relevancy_index::{Flag, ObjectIndex, Order};

use crate::Context;
use crate::state::{Masks, State, WaitLane};

/// The rest of a run of linked items that an earlier tick's budget cut off.
///
/// It does not start the run over. If it did, an object that changes on every tick would take a
/// small budget again and again, and everything behind it would starve.
#[derive(Clone, Copy)]
struct Resumed {
    /// The ticks for which its first item has waited.
    waited: u32,
}

impl Resumed {
    fn of(state: &State, cx: &Context<'_>, first: WaitLane) -> Option<Self> {
        let waited = state.wait(first).waited(first.lane(), cx.clock.now());
        first.is_in(state.masks(first).cut_off()).then_some(Self { waited })
    }

    /// Whether the client has an object, was sent it during the run, and is owed no more of it.
    fn has_covered(self, state: &State, cx: &Context<'_>, object: ObjectIndex) -> bool {
        let slot = cx.index.slot(object);
        let Some(row) = state.rows().find(slot.page()) else { return false };
        let sent_on = state.rows().last_sent(row).get(slot.lane());
        let masks = state.rows().masks(row);
        slot.is_in(masks.confirmed() & !masks.cut_off())
            && cx.clock.now().wrapping_sub(sent_on) <= self.waited
    }
}

/// Where a linked item goes, beside the one that is being ordered.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

impl Side {
    /// The side of its leader on which a follower goes.
    fn of_follower(order: Order, follower_has_arrived: bool) -> Self {
        if relevancy_index::goes_first(order, follower_has_arrived) {
            Self::Before
        } else {
            Self::After
        }
    }
}

enum Step {
    /// Find what goes before and after this item.
    Expand(WaitLane),
    /// All that goes before this item has been emitted.
    Emit(WaitLane),
}

#[derive(Default)]
struct Scratch {
    steps: Vec<Step>,
    later: VecDeque<WaitLane>,
    sequence: Vec<WaitLane>,
}

/// Gives `take` an item together with the due items that go just before or after it, in order.
///
/// Nothing recurses, since a chain of dependents can be as long as the world is large.
pub(crate) fn order(
    state: &mut State,
    cx: &Context<'_>,
    first: WaitLane,
    take: impl FnOnce(&State, &[WaitLane]),
) {
    thread_local!(static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SCRATCH.take().unwrap_or_default();
    let Scratch { steps, later, sequence } = &mut *scratch;
    let resumed = Resumed::of(state, cx, first);
    later.push_back(first);
    while let Some(start) = later.pop_front() {
        steps.push(Step::Expand(start));
        while let Some(step) = steps.pop() {
            match step {
                Step::Emit(at) => sequence.push(at),
                Step::Expand(at) if at.is_in(state.wait(at).schedule().ordered()) => {}
                Step::Expand(at) => {
                    state.schedule_mut(at).set_ordered(at.bit(), true);
                    steps.push(Step::Emit(at));
                    visit_links(state, cx, at, resumed, |other, side| match side {
                        Side::Before => steps.push(Step::Expand(other)),
                        Side::After => later.push_back(other),
                    });
                }
            }
        }
    }
    take(state, sequence);
    sequence.clear();
    SCRATCH.set(Some(scratch));
}

/// An item and those that go just after it, in order. It is too late for any to go before it.
pub(crate) fn rest_of_run(state: &mut State, cx: &Context<'_>, first: WaitLane) -> Vec<WaitLane> {
    let mut run = Vec::new();
    order(state, cx, first, |_, items| run.extend(items));
    let too_late = run.iter().take_while(|&&at| at != first).count();
    for at in run.drain(..too_late) {
        state.schedule_mut(at).set_ordered(at.bit(), false);
    }
    run
}

/// Visits the due items that are linked to one.
fn visit_links(
    state: &mut State,
    cx: &Context<'_>,
    at: WaitLane,
    resumed: Option<Resumed>,
    mut visit: impl FnMut(WaitLane, Side),
) {
    let index = cx.index;
    let masks = *state.masks(at);
    let object = index.store().object(state.slot(at));
    // Despawns are in order by their rank alone.
    if !at.is_in(masks.scope() | masks.torn_off()) {
        return;
    }
    if at.is_in(!masks.confirmed() | masks.torn_off()) {
        if let Some(parent) = index.data(object).parent() {
            // A forced spawn is of no use without its parent's, whatever that one's priority.
            if at.is_in(masks.forced()) {
                state.force_spawn(cx, parent);
            }
            if let Some(parent) = due_in(state, cx, parent, whole_state) {
                visit(parent, Side::Before);
            }
        }
        for child in index.subobjects(object) {
            if let Some(child) = due_in(state, cx, child, whole_state) {
                visit(child, Side::After);
            }
        }
    }
    let carrier = index.data(object).carrier().map(|carrier| (carrier, Order::After));
    let leaders_that_go_first = if resumed.is_some() { Masks::unspawned } else { Masks::scope };
    for (leader, order) in index.dependencies(object).chain(carrier) {
        if Side::of_follower(order, at.is_in(masks.confirmed())) == Side::After
            && let Some(leader) = due_in(state, cx, leader, leaders_that_go_first)
        {
            visit(leader, Side::Before);
        }
    }
    for (follower, order) in followers(cx, object) {
        let has_arrived = state.rows().test(index.slot(follower), Masks::confirmed);
        let side = Side::of_follower(order, has_arrived);
        for member in with_silenced_subobjects(cx, follower) {
            if side == Side::Before && resumed.is_some_and(|run| run.has_covered(state, cx, member))
            {
                continue;
            }
            release(state, cx, member);
            if let Some(member) = due_in(state, cx, member, Masks::scope) {
                visit(member, side);
            }
        }
    }
}

/// Lets what goes together with an object that was just sent go early, should this tick end first.
/// `next` are the items on the stack, which start with the rest of its run.
pub(crate) fn note_sent(
    state: &mut State,
    cx: &Context<'_>,
    object: ObjectIndex,
    next: impl Iterator<Item = WaitLane>,
) {
    for at in next {
        let (schedule, masks) = (state.wait(at).schedule(), state.masks(at));
        // The run's first item has marked all the others, so a long run is walked only once.
        if !at.is_in(schedule.ordered() & !schedule.unlinked() & !masks.cut_off()) {
            break;
        }
        if at.is_in(schedule.due() & masks.sendable()) {
            state.note_cut_off(at);
        }
    }
    for (follower, _) in followers(cx, object) {
        for member in with_silenced_subobjects(cx, follower) {
            if let Some(at) = due_in(state, cx, member, Masks::scope) {
                state.note_cut_off(at);
            }
        }
    }
}

/// Makes a waiting follower due along with its leader.
fn release(state: &mut State, cx: &Context<'_>, follower: ObjectIndex) {
    let slot = cx.index.slot(follower);
    let Some(at) = state.find_wait(slot) else { return };
    // An item that was sent and reported lost on this tick waits again, and must not go twice in it.
    if state.rows().last_sent(state.wait(at).row()).get(at.lane()) == cx.clock.now() {
        return;
    }
    let masks = *state.masks(at);
    let waiting = at.bit() & state.wait(at).lanes();
    state.schedule_mut(at).release(waiting, &masks, cx.page(slot.page()));
}

/// An object's lane, if it is due and in a mask of its row.
fn due_in(
    state: &State,
    cx: &Context<'_>,
    object: ObjectIndex,
    mask: fn(&Masks) -> u32,
) -> Option<WaitLane> {
    let at = state.find_wait(cx.index.slot(object))?;
    at.is_in(state.wait(at).schedule().due() & mask(state.masks(at))).then_some(at)
}

/// The lanes whose item is a spawn or a tear-off.
fn whole_state(masks: &Masks) -> u32 {
    masks.unspawned() | masks.torn_off()
}

fn followers(cx: &Context<'_>, leader: ObjectIndex) -> impl Iterator<Item = (ObjectIndex, Order)> {
    let attached = cx.index.attachments(leader).map(|object| (object, Order::After));
    cx.index.dependents(leader).chain(attached)
}

/// A follower, and those of its subobjects that only the follower's priority of 0 holds back.
fn with_silenced_subobjects(
    cx: &Context<'_>,
    follower: ObjectIndex,
) -> impl Iterator<Item = ObjectIndex> {
    let index = cx.index;
    let members = index.has(follower, Flag::ZeroPriority).then(|| index.with_subobjects(follower));
    let has_priority = move |member| member == follower || index.priority(member) > 0.0;
    let subobjects = members.into_iter().flatten().skip(1);
    std::iter::once(follower)
        .chain(subobjects.filter(move |&member| index.with_parents(member).all(has_priority)))
}
