//! What a config sets from the start, and a call can change while the game runs.

use relevancy_core::{Audience, ClassConfig};

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn a_late_class_extends_any_other() {
    on_each_driver("", |game| {
        game.step();
        game.add_class("Hut", ClassConfig::new().extends("Prop").cull_distance(500.0)).unwrap();
        let class = game.add_class("Shed", ClassConfig::new().extends("Hut").period(7)).unwrap();
        assert_eq!(game.class("Shed"), Ok(class));
        let shed = game.add_at("shed", "Shed", 500.0);
        game.add_at("too far", "Shed", 501.0);
        assert_eq!(game.step(), ["spawn shed"]);
        let shed = game.world().object(shed).unwrap();
        assert_eq!((shed.period(), shed.linger()), (7, 0));
    });
}

#[test]
fn a_late_class_is_checked_and_a_refused_one_leaves_no_trace() {
    on_each_driver("", |game| {
        let classes = game.world().classes().count();
        for (name, settings, cause) in [
            ("Prop", ClassConfig::new(), "already"),
            ("Hut", ClassConfig::new().extends("Porp"), r#"did you mean "Prop""#),
            ("Hut", ClassConfig::new().extends("Hut"), "Hut"),
            ("Hut", ClassConfig::new().cull_distance(0.0), "cull_distance"),
        ] {
            let error = game.add_class(name, settings).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert_eq!(game.add_class("Hut", ClassConfig::new()).unwrap().index(), classes);
    });
}

#[test]
fn without_culling_everything_is_in_scope_that_is_allowed() {
    on_each_driver("", |game| {
        game.set_validate(true);
        game.add_at("far", "Prop", 9000.0);
        let secret = game.add_at("secret", "Prop", 9000.0);
        game.set_audience(secret, Audience::Owner).unwrap();
        assert_eq!([game.step(), game.step()], [NOTHING; 2]);
        game.set_cull(false);
        assert_eq!(game.step(), ["spawn far"]);
        game.set_cull(true);
        assert_eq!(game.step(), ["despawn far"]);
        assert_eq!(game.inconsistency(), None);
    });
}

#[test]
fn an_object_can_have_a_linger_of_its_own() {
    on_each_driver("", |game| {
        let walker = game.add("walker", "Walker");
        for (own, ticks) in [(Some(5), 5), (Some(0), 0), (None, 2)] {
            game.set_linger(walker, own).unwrap();
            game.look_from(0.0);
            game.step();
            game.look_from(9000.0);
            assert_eq!((0..9).filter(|_| game.next_scope() == ["walker"]).count(), ticks);
        }
        let part = game.add_part("part", walker);
        assert!(game.set_linger(part, Some(1)).is_err());
    });
}
