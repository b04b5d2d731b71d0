use relevancy_replicon::relevancy::Error;
use relevancy_replicon::{AttachedTo, InGroups, NetGroup, NetViewer};

use crate::*;

#[test]
fn an_unknown_class_hides_an_entity_and_what_it_carries() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let pawn = game.spawn(thing('p', "Pwan", 0.0));
        game.spawn((thing('g', "Pawn", 0.0), AttachedTo(pawn)));
        assert_eq!(game.tick(), [""]);
        let refusal = game.relevancy().refusal(pawn).unwrap().to_string();
        assert_eq!(refusal, r#"unknown class "Pwan"; did you mean "Pawn"?"#);
        game.edit(pawn).insert(NetClass::new("Pawn"));
        assert_eq!(game.tick(), ["gp"]);
    });
}

#[test]
fn a_position_that_is_not_finite_hides_until_it_is_mended() {
    under_each_driver(|mut game| {
        let client = game.join(NetViewer::at(Vec3::ZERO));
        let pawn = game.spawn(thing('p', "Pawn", 0.0));
        assert_eq!(game.tick(), ["p"]);
        game.move_to(pawn, f32::NAN);
        assert_eq!(game.tick(), [""]);
        game.move_to(pawn, 1.0);
        assert_eq!(game.tick(), ["p"]);
        assert_eq!(game.relevancy().refusal(pawn), None);

        game.edit(client).insert(NetViewer::at(Vec3::NAN));
        assert_eq!(game.tick(), [""]);
        assert!(matches!(game.relevancy().refusal(client), Some(Error::NotFinite(_))));
    });
}

#[test]
fn a_group_that_cannot_be_made_still_hides() {
    under_each_driver(|mut game| {
        game.join(());
        game.spawn((NetClass::new("Pawn"), InGroups(["A", "B", "C"].map(NetGroup::room).into())));
        game.tick();
        let secret = game.spawn((thing('s', "Score", 0.0), InGroups(vec![NetGroup::room("D")])));
        assert_eq!(game.tick(), [""]);
        assert!(matches!(game.relevancy().refusal(secret), Some(Error::Limit { .. })));
    });
}

#[test]
fn a_cycle_of_attachments_hides_and_a_reversal_does_not() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let a = game.spawn(thing('a', "Pawn", 0.0));
        let b = game.spawn((thing('b', "Pawn", 0.0), AttachedTo(a)));
        assert_eq!(game.tick(), ["ab"]);
        game.edit(a).insert(AttachedTo(b));
        game.edit(b).remove::<AttachedTo>();
        assert_eq!(game.tick(), ["ab"]);
        game.edit(b).insert(AttachedTo(a));
        assert_eq!([game.tick(), game.tick()], [[""], [""]]);
    });
}

#[test]
fn a_cycle_of_parents_hides_and_does_not_hang() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let a = game.spawn(thing('a', "Pawn", 0.0));
        let b = game.spawn(ChildOf(a));
        game.edit(a).insert(ChildOf(b));
        assert_eq!(game.tick(), [""]);
    });
}
