//! Keeps the replicator's ticks in step with replicon's.

use bevy::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;

use crate::Relevancy;

/// A game may add any number to replicon's tick, and must not hang for that. Bevy's own catching
/// up stops at a quarter of a second, which is 16 ticks by default.
const MAX_TICKS_A_FRAME: u32 = 256;

/// Ticks once for each of replicon's ticks, of which a slow frame has several and one send.
pub(crate) fn tick(mut relevancy: ResMut<Relevancy>, now: Res<ServerTick>, mut last: Local<u32>) {
    // replicon also sends when its tick is set to the same or an earlier one, as on a restart.
    let elapsed = u32::try_from(now.get().wrapping_sub(*last).cast_signed()).unwrap_or(0);
    *last = now.get();
    for _ in 0..elapsed.clamp(1, MAX_TICKS_A_FRAME) {
        relevancy.net.tick();
        // replicon does the sending. Taking the items tells the replicator what each client holds.
        for mut outbox in relevancy.net.outboxes() {
            outbox.drain(|_| 0);
        }
    }
}
