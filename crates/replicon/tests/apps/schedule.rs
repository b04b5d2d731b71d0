//! replicon's default schedule, under which a frame has any number of ticks.

use bevy::time::TimeUpdateStrategy;
use bevy_replicon::server::server_tick::ServerTick;
use relevancy_replicon::NetViewer;

use crate::*;

fn game(ticks_per_frame: f64) -> Match {
    let classes = r#"(units_per_meter: 1, classes: {"Pawn": (cull_distance: 100, linger: 12)})"#;
    let mut server = app_with(ServerPlugin::default());
    let frame = Time::<Fixed>::default().timestep().mul_f64(ticks_per_frame);
    server.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    server.add_plugins(RelevancyPlugin::new(&Config::from_ron(classes).unwrap()).unwrap()).finish();
    let mut game = Match { server, clients: Vec::new() };
    game.join(NetViewer::at(Vec3::ZERO));
    game
}

#[test]
fn a_linger_is_counted_in_replicons_ticks() {
    for (ticks_per_frame, frames) in [(0.25, 48..=51), (1.0, 12..=12), (3.0, 4..=4)] {
        let mut game = game(ticks_per_frame);
        let pawn = game.spawn(thing('a', "Pawn", 0.0));
        assert_eq!(game.ticks(8), ["a"]);
        game.move_to(pawn, 500.0);
        let lingered = (0..100).take_while(|_| game.tick() == ["a"]).count();
        assert!(frames.contains(&lingered), "{lingered} frames of {ticks_per_frame} ticks");
    }
}

#[test]
fn a_period_is_counted_in_replicons_ticks() {
    for (ticks_per_frame, expected) in [(0.25, 3), (1.0, 12), (2.0, 24), (4.0, 48)] {
        let mut game = game(ticks_per_frame);
        game.clients[0].insert_resource(Link::new(3, Some(5)));
        let pawn = game.spawn(thing('a', "Pawn", 100.0));
        assert_eq!(game.updates_in_48_frames(pawn), expected, "frames of {ticks_per_frame} ticks");
    }
}

#[test]
fn a_frame_of_several_ticks_misses_no_change_of_scope() {
    let mut game = game(3.0);
    let pawn = game.spawn(thing('a', "Pawn", 0.0));
    game.spawn(thing('b', "Pawn", 500.0));
    assert_eq!(game.tick(), ["a"]);
    game.move_to(pawn, f32::NAN);
    assert_eq!(game.tick(), [""]);
    assert_eq!(game.arrivals(0), "a");
}

#[test]
fn a_leap_of_the_tick_does_not_hang() {
    let mut game = game(1.0);
    let pawn = game.spawn(thing('a', "Pawn", 0.0));
    assert_eq!(game.tick(), ["a"]);
    game.move_to(pawn, 500.0);
    game.server.world_mut().resource_mut::<ServerTick>().increment_by(1 << 30);
    assert_eq!(game.tick(), [""]);
}
