//! Works out how many packets a game lost, from the reports in its recording.
//!
//! A loss need not have a line of its own: it may be a gap in `acks`, or an id that is never acked.
//! So this counts the ids that the reports span, less those that arrived.

use relevancy::{Acks, ConnectionId};
use relevancy_index::Map;

#[derive(Default)]
pub(super) struct Losses {
    windows: Map<ConnectionId, Window>,
    packets: u64,
    arrivals: u64,
}

/// The newest packets of one connection. Ids have 16 bits here, as they have in `acks`.
struct Window {
    newest: u16,
    /// How many ids up to the newest have been counted as packets.
    span: u64,
    /// Bit `n` is set if the packet `n` before the newest has been counted as arrived.
    arrived: u128,
}

impl Losses {
    pub(super) fn add_report(&mut self, connection: ConnectionId, id: u16, arrived: bool) {
        let empty = Window { newest: id, span: 0, arrived: 0 };
        let window = self.windows.entry(connection).or_insert(empty);
        let span = window.span;
        if let Ok(ahead) = u16::try_from(id.wrapping_sub(window.newest).cast_signed()) {
            window.newest = id;
            window.span += u64::from(ahead);
            window.arrived = window.arrived.unbounded_shl(ahead.into());
        }
        let behind = window.newest.wrapping_sub(id);
        window.span = window.span.max(u64::from(behind) + 1);
        self.packets += window.span - span;

        let bit = 1_u128.unbounded_shl(behind.into());
        if arrived && window.arrived & bit == 0 {
            window.arrived |= bit;
            self.arrivals += 1;
        }
    }

    pub(super) fn add_acks(&mut self, connection: ConnectionId, acks: Acks) {
        self.add_report(connection, acks.latest, true);
        for bit in (0..32_u16).filter(|bit| acks.earlier >> bit & 1 != 0) {
            self.add_report(connection, acks.latest.wrapping_sub(bit + 1), true);
        }
    }

    /// Counts a report that names a tick, and so has no id.
    pub(super) fn add_unnumbered(&mut self, arrived: bool) {
        self.packets += 1;
        self.arrivals += u64::from(arrived);
    }

    pub(super) fn forget(&mut self, connection: ConnectionId) {
        self.windows.remove(&connection);
    }

    /// The share of packets that were lost, if any was.
    pub(super) fn share(&self) -> Option<f64> {
        let lost = self.packets.saturating_sub(self.arrivals);
        (lost > 0).then(|| lost as f64 / self.packets as f64)
    }
}
