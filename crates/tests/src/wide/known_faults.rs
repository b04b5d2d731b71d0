//! The wrong results that the library is known to give, which the wide games let pass.
//!
//! Every exception is here, and each is as narrow as a game can make it. Each fault is shown in
//! a few calls by its namesake in `tests/soak/known_faults.rs`. When it is mended, both go.

use relevancy::{ItemKind, ObjectId, World};

use super::peer::Account;
use super::state::GameState;
use super::verdict::is_muted;

/// Dropping a destruction record forgets who was told of it. From then until the preplaced object
/// is released, `holds` and `surely_holds` say that those clients have it again.
pub(super) fn dropped_record_is_held_again(state: &GameState, object: ObjectId) -> bool {
    state.find(object).is_some_and(|entity| entity.may_have_lost_its_record())
}

/// When an object comes back into scope before its despawn is acked, and is then torn off, `holds`
/// says that the client has it, though the last item that it was sent is that despawn.
pub(super) fn tear_off_revives_a_despawned_copy(
    state: &GameState,
    account: &Account,
    object: ObjectId,
) -> bool {
    matches!(account.last_item(object), Some(ItemKind::Despawn { .. }))
        && state.is_torn_off(object, account.connection())
}

/// An item is to stay on offer until the game answers for it. But if acks or losses are reported
/// and the game asks again, a spawn may have become an update, and any item but an update may have
/// given way to another. The player of a log always asks again, so such a game does not replay.
pub(super) fn report_changes_the_item_on_offer(on_offer: ItemKind) -> bool {
    matches!(on_offer, ItemKind::Spawn | ItemKind::Despawn { .. } | ItemKind::TearOff)
}

/// A subobject that is torn off while its parent is despawned gets its item after the parent's.
/// In between the client has removed it with its parent, and `surely_holds` still says yes.
pub(super) fn torn_off_subobject_is_held_without_its_parent(
    state: &GameState,
    account: &Account,
    object: ObjectId,
) -> bool {
    let is_despawned = |parent| matches!(account.last_item(parent), Some(ItemKind::Despawn { .. }));
    state.is_torn_off(object, account.connection())
        && state.lineage(object).skip(1).any(is_despawned)
}

/// The spawn of a subobject whose parent has priority 0 can be passed over because that parent has
/// not gone. If a leader then takes the parent along, the spawn is due again and is not offered.
pub(super) fn escorted_subobject_is_left_due(
    world: &World,
    object: ObjectId,
    kind: ItemKind,
) -> bool {
    let parent = world.object(object).ok().and_then(|object| object.parent());
    kind == ItemKind::Spawn && parent.is_some_and(|parent| is_muted(world, parent))
}
