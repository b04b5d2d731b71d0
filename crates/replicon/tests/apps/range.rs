use relevancy_replicon::{NetSpace, NetViewer};

use crate::*;

#[test]
fn entities_enter_and_leave_as_they_and_the_viewer_move() {
    under_each_driver(|mut game| {
        let hero = game.spawn(thing('h', "Pawn", 0.0));
        let other = game.spawn(thing('o', "Pawn", 101.0));
        game.join(NetViewer::following(hero));
        assert_eq!(game.tick(), ["h"]);
        game.move_to(other, 100.0);
        assert_eq!(game.tick(), ["ho"]);
        game.move_to(hero, -1.0);
        assert_eq!(game.tick(), ["h"]);
        game.move_to(hero, 50.0);
        assert_eq!(game.tick(), ["ho"]);
        game.edit(hero).despawn();
        assert_eq!(game.tick(), [""]);
    });
}

#[test]
fn linger_counts_replicon_ticks() {
    under_each_driver(|mut game| {
        let tower = game.spawn(thing('t', "Tower", 0.0));
        game.join(NetViewer::at(Vec3::ZERO));
        game.tick();
        game.move_to(tower, 2000.0);
        assert_eq!([game.tick(), game.tick(), game.tick()], [["t"], ["t"], [""]]);
    });
}

#[test]
fn z_counts_in_3d_and_not_in_2d() {
    for driver in [DriverKind::Iris, DriverKind::RepGraph] {
        let plugins =
            [RelevancyPlugin::new, RelevancyPlugin::new_2d].map(|new| new(&config(driver)));
        for (plugin, expected) in plugins.into_iter().zip(["", "z"]) {
            let mut game = Match::new(plugin.unwrap());
            game.spawn((Tag('z'), NetClass::new("Pawn"), Transform::from_xyz(0.0, 0.0, 900.0)));
            game.spawn((Tag('y'), NetClass::new("Pawn"), Transform::from_xyz(0.0, 101.0, 0.0)));
            game.join(NetViewer::at(Vec3::new(0.0, 0.0, -500.0)));
            assert_eq!(game.tick(), [expected]);
        }
    }
}

#[test]
fn a_child_moves_with_its_ancestors() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let ship = game.spawn(Transform::from_xyz(500.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
        let deck = game.spawn(ChildOf(ship));
        let sailor = game.spawn((thing('s', "Pawn", 10.0), ChildOf(deck)));
        assert_eq!(game.tick(), [""]);
        game.move_to(ship, 80.0);
        assert_eq!(game.tick(), ["s"]);
        game.move_to(ship, 81.0);
        assert_eq!(game.tick(), [""]);
        game.edit(sailor).remove::<ChildOf>();
        assert_eq!(game.tick(), ["s"]);
        game.edit(sailor).remove::<Transform>();
        assert_eq!(game.tick(), [""]);
    });
}

#[test]
fn spaces_and_scales_shape_the_range() {
    under_each_driver(|mut game| {
        let hero = game.spawn((thing('h', "Pawn", 0.0), NetSpace(7)));
        game.spawn(thing('o', "Pawn", 150.0));
        game.join(NetViewer::following(hero).with_scale(2.0));
        game.join(NetViewer::in_space(NetSpace(7), Vec3::ZERO));
        assert_eq!(game.tick(), ["h", "h"]);
        game.edit(hero).remove::<NetSpace>();
        assert_eq!(game.tick(), ["ho", ""]);
    });
}
