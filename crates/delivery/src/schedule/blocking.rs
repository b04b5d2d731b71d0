//! The items that are due, and must still wait for something else to reach the client.

use relevancy_index::{Flag, Index, ObjectIndex, OrderedSet, goes_first};

use crate::state::{Masks, State, WaitLane};
use crate::{Context, ItemKind};

/// A spawn that has waited for so many ticks, and is then skipped, is taken to be one that the game
/// cannot send. It no longer holds up the objects that come after it.
const SKIPPED_FOR_GOOD: u32 = 30;

/// What an item waits for.
#[derive(Clone, Copy)]
pub(crate) enum Blocker {
    /// The client owes too many acks.
    Stall,
    /// A despawn goes after those of the object's subobjects.
    Subobjects,
    /// A subobject cannot be created without this, its parent.
    Parent(ObjectIndex),
    /// A spawn comes after that of this carrier, or of this dependent that goes first.
    Predecessor(ObjectIndex),
}

pub(crate) fn blocker(
    state: &State,
    cx: &Context<'_>,
    at: WaitLane,
    kind: ItemKind,
) -> Option<Blocker> {
    let index = cx.index;
    if kind == ItemKind::Spawn && state.is_stalled(index) {
        return Some(Blocker::Stall);
    }
    let page = cx.page(state.wait(at).page());
    if !at.is_in(page.linked()) {
        return None;
    }
    let object = page.object(at.lane());
    match kind {
        ItemKind::Despawn { .. } => {
            let is_despawning = |masks: &Masks| masks.removing() & !masks.torn_off();
            let mut subobjects = index.subobjects(object);
            let any = subobjects.any(|child| state.rows().test(index.slot(child), is_despawning));
            any.then_some(Blocker::Subobjects)
        }
        ItemKind::TearOff => missing_parent(state, index, object, kind),
        ItemKind::Spawn => missing_parent(state, index, object, kind)
            .or_else(|| missing_predecessor(state, cx, object)),
        ItemKind::Update { .. } | ItemKind::FastShared => None,
    }
}

fn missing_parent(
    state: &State,
    index: &Index,
    object: ObjectIndex,
    kind: ItemKind,
) -> Option<Blocker> {
    let parent = index.data(object).parent()?;
    // A parent of priority 0 may never be spawned, and a tear-off cannot wait for that.
    let is_optional = kind == ItemKind::TearOff && index.has(parent, Flag::ZeroPriority);
    let is_missing = state.rows().test(index.slot(parent), |masks| {
        let unspawned = if is_optional { 0 } else { masks.unspawned() };
        (unspawned | masks.torn_off()) & !masks.in_packet()
    });
    is_missing.then_some(Blocker::Parent(parent))
}

fn missing_predecessor(state: &State, cx: &Context<'_>, object: ObjectIndex) -> Option<Blocker> {
    let index = cx.index;
    let is_missing = |&earlier: &ObjectIndex| {
        state.rows().test(index.slot(earlier), |masks| masks.unspawned() & !masks.in_packet())
            && can_be_sent(state, cx, earlier)
            && !closes_a_cycle(index, earlier, object)
    };
    predecessors(index, object).find(is_missing).map(Blocker::Predecessor)
}

/// The objects that a client is to have before it gets one.
fn predecessors(index: &Index, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
    let first = index.dependents(object).filter(|&(_, order)| goes_first(order, false));
    index.data(object).carrier().into_iter().chain(first.map(|(dependent, _)| dependent))
}

/// Whether the spawn of an object is on its way, or is going to be.
fn can_be_sent(state: &State, cx: &Context<'_>, object: ObjectIndex) -> bool {
    let slot = cx.index.slot(object);
    let Some(at) = state.find_wait(slot) else { return true };
    if !at.is_in(state.masks(at).pending()) {
        return true;
    }
    let wait = state.wait(at);
    if at.is_in(wait.schedule().skipped()) {
        return wait.waited(at.lane(), cx.clock.now()) < SKIPPED_FOR_GOOD;
    }
    // With priority 0 it is urgent if it goes at all: forced, or along with its leader.
    !cx.index.has(object, Flag::ZeroPriority) || at.is_in(wait.schedule().urgent())
}

/// Whether a dependent that is to go before an object also has to come after it, so that both
/// would wait for ever. The attachment then wins.
///
/// Links have no cycles. So a cycle of predecessors must turn round somewhere, at an object that
/// comes after its carrier and before what it depends on.
fn closes_a_cycle(index: &Index, earlier: ObjectIndex, later: ObjectIndex) -> bool {
    if index.data(earlier).carrier().is_none() || index.data(later).carrier() == Some(earlier) {
        return false;
    }
    let mut found = OrderedSet::from_iter([earlier]);
    let mut visited = 0;
    while let Some(&object) = found.get_index(visited) {
        found.extend(predecessors(index, object));
        visited += 1;
    }
    found.contains(&later)
}
