//! The arena converges, and its final check catches each kind of mistake.

use relevancy::ObjectId;

use super::*;
use crate::wire::{Kind, Message};

fn start(driver: DriverKind, loss: f64) -> Arena {
    Arena::start(&Options { driver, clients: 8, loss, seconds: 1 }).unwrap()
}

fn play(arena: &mut Arena) {
    for _ in 0..TICK_RATE {
        arena.tick(Game::step).unwrap();
    }
    arena.run_until_quiet().unwrap();
}

fn held(arena: &Arena, bot: usize, kind: Kind) -> ObjectId {
    let is_held = |id: &ObjectId| arena.bots[bot].things.contains_key(&id.wire());
    *arena.game.things.iter().find(|(id, thing)| thing.kind == kind && is_held(id)).unwrap().0
}

fn assert_fault(arena: &Arena, start: &str) {
    let faults = arena.faults();
    assert!(faults.iter().any(|fault| fault.starts_with(start)), "no {start:?} in {faults:?}");
}

#[test]
fn every_driver_converges_despite_loss() {
    for driver in [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy] {
        let mut arena = start(driver, 0.2);
        play(&mut arena);
        assert_eq!(arena.faults(), [""; 0], "{driver:?}");
        assert!((1000..=1200).contains(&arena.server.largest_packet));
        assert!(arena.bots.iter().any(|bot| !bot.sparks.is_empty()));
        assert_eq!(arena.game.sparks.len(), 0, "each has been released");
        let mut copies = arena.bots.iter().flat_map(|bot| bot.things.values());
        assert!(copies.any(|copy| copy.gold.is_none()));
    }
}

#[test]
fn the_check_catches_stale_missing_and_extra_copies() {
    let mut arena = start(DriverKind::Iris, 0.0);
    play(&mut arena);
    let chest = held(&arena, 0, Kind::Chest);
    arena.game.things.get_mut(&chest).unwrap().player += 1;
    arena.game.net.mark_dirty(chest).unwrap(); // The flush is forgotten.
    let critter = held(&arena, 1, Kind::Critter);
    arena.game.things.remove(&critter); // So is the call to destroy.
    let pawn = held(&arena, 2, Kind::Pawn);
    arena.bots[2].things.remove(&pawn.wire());
    arena.run_until_quiet().unwrap();

    assert_fault(&arena, "client 0 has Thing { kind: Chest");
    assert_fault(&arena, "client 1 should not have Thing { kind: Critter");
    assert_fault(&arena, "client 2 lacks Thing { kind: Pawn");
}

#[test]
fn the_check_catches_a_leak_that_was_undone() {
    let mut arena = start(DriverKind::Iris, 0.0);
    play(&mut arena);
    let inventory = held(&arena, 0, Kind::Inventory);
    let owner = arena.game.players[&0].connection;
    let spy = arena.game.players[&1].connection;
    arena.game.net.set_owner(inventory, Some(spy)).unwrap();
    arena.tick(|_| Ok(())).unwrap();
    arena.game.net.set_owner(inventory, Some(owner)).unwrap();
    arena.run_until_quiet().unwrap();

    assert_eq!(arena.faults().len(), 1);
    assert_fault(&arena, "client 1 was sent secrets");
}

#[test]
fn a_message_reads_back_and_is_as_long_as_the_report_assumes() {
    let thing = wire::Thing { kind: Kind::Trap, player: 3, position: [1.0, 2.0], gold: Some(4) };
    let id = 0xab_cdef;
    for (message, length) in [
        (Message::Put { id, thing }, wire::PUT_LEN),
        (Message::Put { id, thing: thing.at_tier(1) }, wire::PUT_LEN - 4),
        (Message::Remove { id }, 4),
        (Message::Spark { handle: ObjectId::from_bits(9), position: [5.0, 6.0] }, 17),
    ] {
        let mut packet = Vec::new();
        message.write(&mut packet);
        assert_eq!(packet.len(), length);
        assert_eq!(Message::read(&mut &packet[..]), Some(message));
        assert_eq!(Message::read(&mut &packet[..length - 1]), None);
    }
}
