//! One-off events.

use relevancy_core::{Audience, View};

use crate::stage::{ACKED, NOTHING, on_each_driver};

#[test]
fn an_event_reaches_those_in_range_once_and_is_never_in_scope() {
    on_each_driver("", |game| {
        for (name, x) in [("near", 100.0), ("far", 101.0)] {
            let shot = game.add_at(name, "Prop", x);
            game.emit(shot, 5).unwrap();
            assert!(game.mark_dirty(shot).is_err(), "its handle is stale at once");
        }
        assert_eq!(game.step(), ["tear_off near"]);
        assert_eq!(game.entered(game.player).unwrap(), []);
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn an_event_obeys_its_audience() {
    on_each_driver("", |game| {
        let (whisper, player) = (game.add("whisper", "Prop"), game.player);
        game.set_audience(whisper, Audience::Except(vec![player])).unwrap();
        game.emit(whisper, 5).unwrap();
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn a_lost_event_goes_again_until_it_expires() {
    on_each_driver(ACKED, |game| {
        let (shot, player) = (game.add("shot", "Prop"), game.player);
        game.emit(shot, 2).unwrap();
        for _ in 0..2 {
            assert_eq!(game.step(), ["tear_off shot"]);
            let packet = game.packet.unwrap();
            game.lost(player, packet).unwrap();
        }
        assert!(!game.step_acked().contains(&"tear_off shot".to_owned()));
        assert_eq!(game.step_acked(), NOTHING);
    });
}

#[test]
fn an_event_needs_a_tick_to_live() {
    on_each_driver("", |game| {
        let shot = game.add("shot", "Prop");
        assert!(game.emit(shot, 0).unwrap_err().to_string().contains("time to live"));
        assert_eq!(game.next_scope(), ["shot"]);
    });
}

#[test]
fn an_emitted_target_no_longer_keeps_its_carrier_in_scope() {
    on_each_driver("", |game| {
        let (car, driver) = (game.add_at("car", "Prop", 900.0), game.add("driver", "Part"));
        let player = game.player;
        game.attach(driver, car).unwrap();
        game.set_view(player, View::at([0.0; 3]).target(driver)).unwrap();
        assert_eq!(game.next_scope(), ["car", "driver"]);
        game.emit(driver, 5).unwrap();
        assert_eq!([game.next_scope(), game.next_scope()], [NOTHING; 2]);
    });
}

#[test]
fn the_tear_off_of_what_lingers_without_updates_does_not_say_where_it_went() {
    on_each_driver("", |game| {
        let spy = game.add("spy", "Spy");
        assert_eq!(game.step(), ["spawn spy"]);
        game.set_position(spy, [5000.0, 0.0, 0.0]).unwrap();
        game.tear_off(spy).unwrap();
        assert_eq!(game.step(), ["destroy spy"]);
    });
}
