//! The arena converges, and its final check catches each kind of mistake.

use relevancy::ObjectId;

use super::*;
use crate::wire::Kind;

fn start(driver: DriverKind, loss: f64) -> Arena {
    Arena::start(&Options { driver, clients: 8, loss, seconds: 1 }).unwrap()
}

fn play(arena: &mut Arena) {
    (0..TICK_RATE).for_each(|_| arena.tick(Game::step).unwrap());
    arena.settle().unwrap();
}

fn held(bot: &Bot, kind: Kind) -> ObjectId {
    *bot.things.iter().find(|(_, thing)| thing.kind == kind).unwrap().0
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
    }
}

#[test]
fn the_check_catches_stale_missing_and_extra_copies() {
    let mut arena = start(DriverKind::Iris, 0.0);
    play(&mut arena);
    let chest = held(&arena.bots[0], Kind::Chest);
    arena.game.things.get_mut(&chest).unwrap().gold += 1;
    arena.game.net.mark_dirty(chest).unwrap(); // The flush is forgotten.
    let critter = held(&arena.bots[1], Kind::Critter);
    arena.game.things.remove(&critter); // So is the call to destroy.
    let pawn = held(&arena.bots[2], Kind::Pawn);
    arena.bots[2].things.remove(&pawn);
    arena.settle().unwrap();

    assert_fault(&arena, "client 0 has Thing { kind: Chest");
    assert_fault(&arena, "client 1 should not have Thing { kind: Critter");
    assert_fault(&arena, "client 2 lacks Thing { kind: Pawn");
}

#[test]
fn the_check_catches_a_leak_that_was_undone() {
    let mut arena = start(DriverKind::Iris, 0.0);
    play(&mut arena);
    let (inventory, net) = (held(&arena.bots[0], Kind::Inventory), &mut arena.game.net);
    let (owner, spy) = (arena.game.players[&0].connection, arena.game.players[&1].connection);
    net.set_owner(inventory, Some(spy)).unwrap();
    arena.tick(|_| Ok(())).unwrap();
    arena.game.net.set_owner(inventory, Some(owner)).unwrap();
    arena.settle().unwrap();

    assert_eq!(arena.faults().len(), 1);
    assert_fault(&arena, "client 1 was sent secrets");
}

#[test]
fn an_item_is_as_long_as_the_report_assumes() {
    let thing = wire::Thing { kind: Kind::Trap, player: 3, position: [1.0, 2.0], gold: 4 };
    let (id, mut packet) = (ObjectId::from_bits(9), Vec::new());
    wire::write_item(&mut packet, id, Some(&thing));
    assert_eq!(packet.len(), wire::PUT_LEN);
    assert_eq!(wire::read_item(&mut &packet[..]), Some((id, Some(thing))));
    assert_eq!(wire::read_item(&mut &packet[..wire::PUT_LEN - 1]), None);
}
