//! What a wide game has met, so that a test can tell when the soak no longer reaches something.

use std::collections::BTreeMap;

/// Something that wide games are meant to meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// A game used a file from `configs/`.
    ReadyConfig,
    /// `set_positions` both moved and refused objects.
    BulkMove,
    /// `tick_with_positions` moved an object.
    PulledPosition,
    /// A call of `IrisControl` or `RepGraphControl` was accepted.
    DriverCall,
    /// A connection had lingering objects.
    Lingering,
    /// A connection's cap displaced objects.
    Displaced,
    /// A client was stalled.
    Stalled,

    /// A client applied a spawn.
    Spawn,
    /// A client applied an update that had some of its object's fields and lacked others.
    PartialUpdate,
    /// A client applied a despawn.
    Despawn,
    /// A client applied a tear-off.
    TearOff,
    /// A client applied a fast shared item.
    FastShared,
    /// A client looked up an object that `surely_holds` had vouched for.
    Reference,
    /// A client's copy was compared with its object, since `explain` said that it was up to date.
    UpToDate,
    /// A client's copy was compared with its object at the end of the game.
    FinalCopy,
    /// A client looked up a carrier or a dependent that had to arrive before a spawn.
    Predecessor,
    /// A view came to see a kept copy whose object had moved away.
    Phantom,
    /// A view was close to the kept copy of a destroyed object.
    CloseToDestroyedCopy,
    /// An object that changed on every tick was sent in spite of the game's rhythm.
    SteadyUpdate,

    /// `outboxes` gave an outbox.
    Outboxes,
    /// `for_each_outbox` gave an outbox on another thread than the game's.
    OutboxOnWorker,
    /// `drain` gave items.
    Drain,
    /// `fill_packet` filled a packet.
    FillPacket,
    /// The game skipped an item.
    SkippedItem,
    /// The game stopped taking items while one was on offer.
    PartialDrain,
    /// The game took no items on a tick.
    SkippedDrain,
    /// The game left a packet for the next tick to close.
    PacketLeftOpen,

    /// A call was made while an item was on offer.
    CallAmidItems,
    /// Acks or losses were reported while an item was on offer.
    ReportAmidItems,
    /// `recipients` forced a spawn while an item was on offer.
    MulticastAmidItems,
    /// A client was resynced while an item was on offer.
    ResyncAmidItems,
    /// Questions were asked while an item was on offer.
    QuestionAmidItems,

    /// The link dropped a packet.
    PacketDropped,
    /// A client refused a packet that was a duplicate or had been overtaken.
    PacketRefused,
    /// `receive_acks` was called.
    ReceiveAcks,
    /// `ack` was called.
    Ack,
    /// `lost` was called.
    Lost,

    /// A tick had at least 3,000 objects and 100 clients.
    LargeWorld,
    /// A tick had at least ten objects in the last lane of a page.
    FullPages,
    /// A connection's scope spanned more than 256 pages.
    ManyPages,
    /// More than 256 items waited for one client.
    LongBacklog,
    /// A client was sent more than 256 items on one tick.
    LongDrain,
    /// A tick moved at least 200 still objects to other lanes, as when cells widen or narrow.
    Repacking,
    /// A client applied an update at a tier above 0.
    CoarseUpdate,
    /// An update brought a client the fields that a coarser tier had left out.
    FinerTier,
    /// An event was offered to a client that had never been sent its object.
    EventForStranger,
    /// An object was found to linger without updates.
    Quiet,
    /// A carrier was found to be in scope only because it was revealed.
    Revealed,
    /// A carried object was found to be beyond its own range.
    BeyondOwnRange,
    /// A client kept a copy that was forbidden.
    ForbiddenCopyKept,
    /// A view was given a box or a cone.
    ShapedView,
    /// A group's view was set.
    SharedView,
    /// A connection began to spectate.
    Spectator,
    /// An object was found to be out of scope because of a wall.
    Occluded,
    /// An object was found to linger behind a wall.
    LingeringBehindAWall,
}

/// How often each condition was met.
#[derive(Clone, Debug, Default)]
pub struct Coverage(BTreeMap<Condition, u64>);

impl Coverage {
    /// How often a condition was met.
    pub fn count(&self, condition: Condition) -> u64 {
        self.0.get(&condition).copied().unwrap_or(0)
    }

    /// Adds another's counts to these.
    pub fn merge(&mut self, other: &Self) {
        for (&condition, count) in &other.0 {
            *self.0.entry(condition).or_default() += count;
        }
    }

    pub(crate) fn note(&mut self, condition: Condition) {
        *self.0.entry(condition).or_default() += 1;
    }

    pub(crate) fn note_if(&mut self, is_met: bool, condition: Condition) {
        if is_met {
            self.note(condition);
        }
    }
}
