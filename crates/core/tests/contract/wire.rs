//! What shares the link with the items, and the short id.

use crate::stage::{ACKED, NOTHING, on_each_driver};

#[test]
fn a_charge_is_paid_off_like_an_overshoot_even_by_an_idle_connection() {
    on_each_driver("budget: 100,", |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        assert_eq!(game.step(), ["spawn thing"]);
        for _ in 0..40 {
            game.tick();
        }
        game.outbox(player).unwrap().charge(300);
        game.mark_dirty(thing).unwrap();
        assert_eq!([game.step(), game.step()], [NOTHING; 2]);
        assert_eq!(game.step(), ["update thing since 1"]);
    });
}

#[test]
fn idle_ticks_pay_off_a_charge() {
    on_each_driver("budget: 100,", |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        assert_eq!(game.step(), ["spawn thing"]);
        game.tick();
        game.tick();
        game.outbox(player).unwrap().charge(400);
        game.tick();
        game.tick();
        game.mark_dirty(thing).unwrap();
        assert_eq!(game.step(), NOTHING);
        assert_eq!(game.step(), ["update thing since 1"]);
    });
}

#[test]
fn a_charge_that_spends_the_budget_takes_back_the_item_on_offer() {
    on_each_driver("budget: 100,", |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        game.add_part("part", thing);
        game.tick();
        let mut outbox = game.outbox(player).unwrap();
        assert!(outbox.next_item().is_some());
        outbox.charge(100);
        assert_eq!(outbox.next_item(), None);
        assert_eq!(game.step(), ["spawn thing", "spawn part"]);
    });
}

#[test]
fn a_wire_id_is_reused_only_once_its_despawn_is_acked() {
    on_each_driver(ACKED, |game| {
        let (old, player) = (game.add("old", "Thing"), game.player);
        // The spawn is never reported, so the client may or may not have it.
        assert_eq!(game.step(), ["spawn old"]);
        game.destroy(old).unwrap();
        for _ in 0..200 {
            assert_eq!(game.step(), ["destroy old"]);
            let (packet, new) = (game.packet.unwrap(), game.add("new", "Part"));
            assert_ne!(new.wire(), old.wire());
            game.lost(player, packet).unwrap();
        }
        game.step_acked();
        game.tick();
        game.tick();
        assert_eq!(game.add("new", "Part").wire(), old.wire());
    });
}
