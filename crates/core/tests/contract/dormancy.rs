//! Dormancy holds changes back, and leaves scope alone.

use relevancy_core::Error;

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn dormancy_covers_subobjects_and_holds_even_the_forced_until_a_flush() {
    on_each_driver("", |game| {
        let chest = game.add("chest", "Chest");
        let lid = game.add_part("lid", chest);
        game.step();
        game.mark_dirty(chest).unwrap();
        game.force_update(lid).unwrap();
        assert_eq!(game.step(), NOTHING);
        assert_eq!(game.why_waiting(lid), "dormant: its changes wait for a flush or a wake");
        game.flush(chest).unwrap();
        assert_eq!(game.step(), ["update lid since 1", "update chest since 1"]);
        game.flush(chest).unwrap();
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn an_object_can_sleep_for_one_connection_and_its_last_change_still_goes() {
    on_each_driver("", |game| {
        let (thing, player, other) =
            (game.add("thing", "Thing"), game.player, game.connect().unwrap());
        let change = |game: &mut crate::stage::Stage| {
            game.mark_dirty(thing).unwrap();
            [game.step(), game.send(other)].map(|sent| sent.len())
        };
        assert_eq!(change(game), [1, 1]);
        game.set_dormant_for(thing, player, true).unwrap();
        assert_eq!([change(game), change(game)], [[1, 1], [0, 1]]);
        game.set_dormant(thing, true).unwrap();
        assert_eq!([change(game), change(game)], [[0, 1], [0, 0]]);
        game.set_dormant_for(thing, other, false).unwrap();
        assert_eq!([game.step(), game.send(other)].map(|sent| sent.len()), [0, 1]);
        game.set_dormant(thing, false).unwrap();
        assert_eq!(game.step(), ["update thing since 2"]);
    });
}

#[test]
fn a_class_can_refuse_dormancy() {
    on_each_driver("", |game| {
        let (object, player) = (game.add("restless", "Restless"), game.player);
        let refusal = Err(Error::RefusesDormancy("Restless".into()));
        assert_eq!(game.set_dormant(object, true), refusal);
        assert_eq!(game.set_dormant_for(object, player, true), refusal);
        assert_eq!(game.set_dormant(object, false), Ok(()));
    });
}
