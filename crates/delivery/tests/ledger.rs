//! One ledger over a bare index, through each transition of the state diagram. The ledger checks
//! itself after every tick.

use std::collections::BTreeSet;

use relevancy_delivery::{
    Backlog, Clock, Context, CreditKind, Delivery, DespawnReason, ItemKind, Ledger, Policy, Report,
    Retention, SendStatus, Settings,
};
use relevancy_index::lanes::{InstructionSet, Lanes};
use relevancy_index::{
    Blueprint, ConnectionIndex, ConnectionKind, Dirty, Ending, Index, Limits, Object, ObjectIndex,
    OnLeave, PageId, default_class,
};

const OUT_OF_SCOPE: ItemKind = ItemKind::Despawn { reason: DespawnReason::OutOfScope };
const DESTROYED: ItemKind = ItemKind::Despawn { reason: DespawnReason::Destroyed };
const ITEM_BYTES: u32 = 10;

/// Allows everything, and sends what has waited longest first.
struct OldestFirst;

impl Policy for OldestFirst {
    fn allows(&self, _object: ObjectIndex) -> bool {
        true
    }

    fn is_excluded(&self, _object: ObjectIndex) -> bool {
        false
    }

    fn pace(&self, _backlog: Backlog<'_>) {}

    fn score(&self, mut backlog: Backlog<'_>, scores: &mut [Lanes]) {
        for (waiting, scores) in backlog.to_score(scores) {
            *scores = std::array::from_fn(|lane| waiting.waited(lane) as f32);
        }
    }
}

/// Does what core does for one connection, with a scope that the test sets.
struct Server {
    index: Index,
    settings: Settings,
    clock: Clock,
    connection: ConnectionIndex,
    pages: [PageId; 2],
    ledger: Ledger,
    scope: BTreeSet<ObjectIndex>,
    retentions: Vec<Retention>,
}

impl Server {
    fn new(delivery: Delivery) -> Self {
        let mut kept = default_class("Kept", 100.0);
        kept.on_leave = OnLeave::Keep;
        let mut index = Index::new(vec![default_class("Pawn", 100.0), kept], Limits::default(), 2);
        Self {
            connection: ConnectionIndex::of(index.connect(ConnectionKind::Client).unwrap()),
            pages: [(); 2].map(|()| index.store_mut().open(0, None, 0.0)),
            index,
            settings: Settings {
                ack_timeout: 5,
                tick_rate: 30.0,
                destruction_distance: f32::INFINITY,
                credit: CreditKind::default(),
                fast_budget: 0,
                instructions: InstructionSet::detect(),
            },
            clock: Clock::default(),
            ledger: Ledger::new(delivery, CreditKind::default()).unwrap(),
            scope: BTreeSet::new(),
            retentions: Vec::new(),
        }
    }

    /// Spawns an object in scope.
    fn spawn_as(&mut self, object: Object) -> ObjectIndex {
        let object = self.index.reserve(&Blueprint::of(object)).unwrap();
        self.index.commit(object, self.pages[0]);
        self.scope.insert(object);
        object
    }

    fn spawn(&mut self) -> ObjectIndex {
        self.spawn_as(Object::new(self.index.class_id(0)))
    }

    fn with<R>(&mut self, work: impl FnOnce(&mut Ledger, &Context<'_>) -> R) -> R {
        let cx = Context {
            index: &self.index,
            settings: &self.settings,
            clock: self.clock,
            connection: self.connection,
            viewpoints: &[],
            policy: &OldestFirst,
        };
        work(&mut self.ledger, &cx)
    }

    fn tick(&mut self) {
        self.index.begin_tick();
        self.clock.advance_to(self.index.tick());
        let scope = self.pages.map(|page| {
            let slots = self.scope.iter().map(|&object| self.index.slot(object));
            (page, slots.filter(|slot| slot.page() == page).map(|slot| slot.bit()).sum())
        });
        let mut retentions = Vec::new();
        self.with(|ledger, cx| {
            let mut turn = ledger.begin_tick(cx);
            for (page, lanes) in scope {
                turn.set_scope(page, lanes);
            }
            turn.finish(Dirty::empty(), &[], &mut retentions, None);
        });
        self.retentions = retentions;
        self.index.end_tick();
        assert_eq!(self.ledger.check(&self.index, scope.into_iter()), Ok(()));
    }

    /// Takes every item as an outbox does, and leaves the packet open.
    fn drain(&mut self) -> Vec<(ObjectIndex, ItemKind)> {
        self.with(|ledger, cx| {
            let mut items = Vec::new();
            ledger.catch_up(cx.clock);
            while let Some(item) = ledger
                .next_plain(cx.index, cx.clock, cx.connection)
                .or_else(|| ledger.next_item(cx))
            {
                assert!(ledger.sent_plain(ITEM_BYTES) || ledger.sent(cx, ITEM_BYTES));
                items.push((ObjectIndex::of(item.object), item.kind));
            }
            items
        })
    }

    fn tick_and_drain(&mut self) -> Vec<(ObjectIndex, ItemKind)> {
        self.tick();
        self.drain()
    }

    /// Closes the packet, and reports it.
    fn report(&mut self, arrived: bool) {
        self.with(|ledger, cx| {
            let packet = ledger.close_packet(cx.clock).unwrap();
            ledger.report(
                cx.clock,
                if arrived { Report::Arrived(packet) } else { Report::Lost(packet) },
            );
        });
    }

    fn status(&mut self, object: ObjectIndex) -> SendStatus {
        self.with(|ledger, cx| ledger.status(cx, cx.index.slot(object)))
    }
}

#[test]
fn an_object_is_spawned_updated_and_despawned() {
    let mut server = Server::new(Delivery::Reliable);
    let pawn = server.spawn();
    assert_eq!(server.tick_and_drain(), [(pawn, ItemKind::Spawn)]);
    assert_eq!(server.tick_and_drain(), []);
    server.index.mark_changed(pawn);
    assert_eq!(server.tick_and_drain(), [(pawn, ItemKind::Update { since: 1 })]);
    server.scope.clear();
    assert_eq!(server.tick_and_drain(), [(pawn, OUT_OF_SCOPE)]);
    assert_eq!(server.tick_and_drain(), []);
    assert!(server.ledger.pages().is_empty() && !server.ledger.is_busy());
}

#[test]
fn an_object_that_leaves_before_its_spawn_causes_no_item() {
    let mut server = Server::new(Delivery::Reliable);
    server.spawn();
    server.tick();
    server.scope.clear();
    assert_eq!(server.tick_and_drain(), []);
}

#[test]
fn a_kept_object_gets_one_update_on_its_return() {
    let mut server = Server::new(Delivery::Reliable);
    let door = server.spawn_as(Object::new(server.index.class_id(1)));
    server.tick_and_drain();
    server.scope.clear();
    server.index.mark_changed(door);
    assert_eq!(server.tick_and_drain(), []);
    assert_eq!(server.status(door), SendStatus::Kept);
    server.scope.insert(door);
    assert_eq!(server.tick_and_drain(), [(door, ItemKind::Update { since: 1 })]);
}

#[test]
fn questions_see_an_item_that_is_sent_and_not_yet_booked() {
    let mut server = Server::new(Delivery::Reliable);
    let pawn = server.spawn();
    let slot = server.index.slot(pawn);
    let answers = |Server { ledger, index, clock, .. }: &Server| {
        let to = ConnectionIndex::new(0);
        let holds = [ledger.holds(index, to, slot), ledger.surely_holds(index, to, slot)];
        (holds, ledger.awaits_spawn(index, to, slot), ledger.pending(*clock).count())
    };
    server.tick();
    assert_eq!(answers(&server), ([false; 2], true, 1));
    server.drain();
    assert_eq!(answers(&server), ([true; 2], false, 0));
    assert_eq!(server.status(pawn), SendStatus::Sent);

    server.scope.clear();
    server.tick();
    assert_eq!(answers(&server), ([true; 2], false, 1));
    server.drain();
    assert_eq!(answers(&server), ([false; 2], false, 0));
}

#[test]
fn each_kind_of_item_goes_again_until_it_is_acked() {
    let mut server = Server::new(Delivery::Acked);
    let pawn = server.spawn();
    let goes_twice = |server: &mut Server, kind| {
        for arrived in [false, true] {
            assert_eq!(server.tick_and_drain(), [(pawn, kind)]);
            server.report(arrived);
        }
        assert_eq!(server.tick_and_drain(), []);
    };
    goes_twice(&mut server, ItemKind::Spawn);
    server.index.mark_changed(pawn);
    goes_twice(&mut server, ItemKind::Update { since: 2 });
    server.scope.clear();
    goes_twice(&mut server, OUT_OF_SCOPE);
}

#[test]
fn an_unreported_packet_times_out() {
    let mut server = Server::new(Delivery::Acked);
    server.spawn();
    let counts = [(); 7].map(|()| server.tick_and_drain().len());
    assert_eq!(counts, [1, 0, 0, 0, 0, 1, 0]);
}

#[test]
fn all_that_is_known_of_an_object_follows_it_to_another_page() {
    let mut server = Server::new(Delivery::Acked);
    let pawn = server.spawn();
    server.tick_and_drain();
    server.report(true);
    server.index.mark_changed(pawn);
    server.tick_and_drain();

    // The update is still unbooked when the object moves, and is lost after that.
    server.index.relocate(pawn, server.pages[1]);
    assert_eq!(server.tick_and_drain(), []);
    server.with(|ledger, cx| ledger.report(cx.clock, Report::Lost(1)));
    assert_eq!(server.tick_and_drain(), [(pawn, ItemKind::Update { since: 1 })]);
    assert_eq!(server.ledger.pages(), [server.pages[1]]);
}

#[test]
fn questions_see_a_report_that_is_still_queued() {
    for (arrived, status, pending) in
        [(true, SendStatus::UpToDate, 0), (false, SendStatus::NextTick, 1)]
    {
        let mut server = Server::new(Delivery::Acked);
        let pawn = server.spawn();
        server.tick_and_drain();
        server.tick();
        assert_eq!(server.status(pawn), SendStatus::Unacked);
        let report = if arrived { Report::Arrived(0) } else { Report::Lost(0) };
        server.ledger.report(server.clock, report);
        assert_eq!(server.status(pawn), status);
        assert_eq!(server.ledger.pending(server.clock).count(), pending);
    }
}

#[test]
fn an_ack_never_counts_for_another_object_that_has_taken_the_lane() {
    for is_preplaced in [false, true] {
        let mut server = Server::new(Delivery::Acked);
        server.settings.ack_timeout = 100;
        let class = server.index.class_id(0);
        let anchor = server.spawn();
        let first = server.spawn();
        let lane = server.index.slot(first);
        let second = Object::new(class);
        let second = server.spawn_as(if is_preplaced { second.preplaced() } else { second });
        server.index.relocate(second, server.pages[1]);
        if is_preplaced {
            server.scope.remove(&second);
        }
        server.tick_and_drain();
        server.report(true);

        // Packet 1, with an update of the first object, stays in flight while that one goes away.
        server.index.mark_changed(first);
        server.tick_and_drain();
        server.scope.remove(&first);
        server.tick_and_drain();
        server.report(true);
        server.tick();
        server.index.relocate(first, server.pages[1]);
        server.tick();
        server.index.relocate(second, server.index.slot(anchor).page());
        assert_eq!(server.index.slot(second), lane);
        server.scope.insert(second);
        server.tick();

        server.ledger.report(server.clock, Report::Arrived(1));
        server.index.mark_changed(second);
        let since = if is_preplaced { 0 } else { 1 };
        assert_eq!(server.tick_and_drain(), [(second, ItemKind::Update { since })]);
    }
}

#[test]
fn the_overshoot_of_a_budget_is_taken_from_later_ticks() {
    let mut server = Server::new(Delivery::Reliable);
    server.index.connections_mut().set_budget(server.connection, Some(4));
    for _ in 0..3 {
        server.spawn();
    }
    let counts = [(); 6].map(|()| server.tick_and_drain().len());
    assert_eq!(counts, [1, 0, 1, 0, 0, 1]);
}

#[test]
fn a_subobject_waits_for_its_parents_ack_and_is_despawned_first() {
    let mut server = Server::new(Delivery::Acked);
    let parent = server.spawn();
    server.tick_and_drain();
    let child =
        server.spawn_as(Object::new(server.index.class_id(0)).parent(server.index.id(parent)));
    assert_eq!(server.tick_and_drain(), []);
    assert_eq!(server.status(child), SendStatus::WaitingForParentAck);
    server.with(|ledger, cx| ledger.report(cx.clock, Report::Arrived(0)));
    assert_eq!(server.tick_and_drain(), [(child, ItemKind::Spawn)]);
    server.scope.clear();
    assert_eq!(server.tick_and_drain(), [(child, OUT_OF_SCOPE), (parent, OUT_OF_SCOPE)]);
}

#[test]
fn a_tombstone_is_retained_until_its_removal_is_acked() {
    for (torn_off, kind) in [(false, DESTROYED), (true, ItemKind::TearOff)] {
        let mut server = Server::new(Delivery::Acked);
        let object = server.spawn();
        server.tick_and_drain();
        server.index.destroy(object, Ending { torn_off, before_root: false, leaves_record: true });
        server.scope.clear();
        assert_eq!(server.tick_and_drain(), [(object, kind)]);
        assert_eq!(server.retentions, [Retention { object, needed: true }]);
        server.report(true);
        server.tick();
        assert_eq!(server.retentions, [Retention { object, needed: false }]);
    }
}

#[test]
fn after_a_resync_the_scope_is_sent_again_and_old_acks_count_for_nothing() {
    let mut server = Server::new(Delivery::Acked);
    let pawn = server.spawn();
    server.tick_and_drain();
    server.with(|ledger, cx| {
        ledger.resync(cx);
        ledger.report(cx.clock, Report::Arrived(0));
    });
    assert_eq!(server.tick_and_drain(), [(pawn, ItemKind::Spawn)]);
    assert_eq!(server.ledger.open_packet_id(), 1);
}

#[test]
fn the_check_finds_a_scope_that_the_ledger_was_not_told() {
    let mut server = Server::new(Delivery::Reliable);
    server.spawn();
    server.tick();
    let fault = server.ledger.check(&server.index, [(server.pages[0], 0b11)].into_iter());
    assert_eq!(fault, Err("page 1: the ledger has another scope".to_owned()));
}
