//! The filters without settings, chains, and choosing filters at run time.

use iris::{Audience, Error, Group, GroupKind, IrisControl, Stage};

use crate::game::{Game, cause, sorted};

const PAWN: &str = r#""Pawn": (cull_distance: 100, linger: 0)"#;

fn pawns_with(filters: &str) -> Game {
    Game::iris(PAWN, &format!(r#"classes: {{"Pawn": (filters: {filters})}}"#))
}

#[test]
fn defaults_follow_relevance() {
    let classes = r#""Spatial": (), "Manual": (relevance: Manual),
        "Always": (relevance: Always), "OwnerOnly": (relevance: OwnerOnly)"#;
    let mut game = Game::iris(classes, "");
    for (class, filters, prioritizer) in [
        ("Spatial", &["Grid"][..], "Sphere"),
        ("Manual", &["FilterOut"], "Static"),
        ("Always", &[], "Static"),
        ("OwnerOnly", &[], "Static"),
    ] {
        let object = game.add(class, 0.0);
        assert_eq!(game.filters_of(object).unwrap(), filters);
        assert_eq!(game.prioritizer_of(object), Some(prioritizer));
    }
}

#[test]
fn subclasses_inherit_each_choice_by_itself() {
    let mut game = Game::iris(
        r#""Bot": (extends: "Pawn"), "Pawn": ()"#,
        r#"classes: {
            "Pawn": (filters: ["Nop"], profile: "Pawn", prioritizer: "FieldOfView"),
            "Bot": (prioritizer: "Static"),
        }"#,
    );
    let bot = game.add("Bot", 0.0);
    assert_eq!(game.filters_of(bot).unwrap(), ["Nop"]);
    assert_eq!((game.profile_of(bot), game.prioritizer_of(bot)), (Some("Pawn"), Some("Static")));
}

#[test]
fn nop_admits_all_that_is_allowed() {
    let mut game = pawns_with(r#"["Nop"]"#);
    let [far, secret] = game.add_many("Pawn", 1e6);
    game.set_audience(secret, Audience::Only(Vec::new())).unwrap();
    assert_eq!(game.next_scope(), [far]);
}

#[test]
fn filter_out_leaves_only_what_the_rules_bring_in() {
    let mut game = pawns_with(r#"["FilterOut"]"#);
    let ([_hidden, owned, dependent], player) = (game.add_many("Pawn", 0.0), game.player);
    assert_eq!(game.next_scope(), []);
    game.set_owner(owned, Some(player)).unwrap();
    game.add_dependency(dependent, owned, Default::default()).unwrap();
    assert_eq!(game.next_scope(), [owned, dependent]);
}

#[test]
fn a_connection_status_is_denied_until_set_and_lingers() {
    let mut game =
        Game::iris(r#""Pawn": (linger: 3)"#, r#"classes: {"Pawn": (filters: ["Connection"])}"#);
    let (pawn, player, other) = (game.add("Pawn", 1e6), game.player, game.join(0.0));
    assert_eq!(game.next_scope(), []);
    assert_eq!(game.filter_status("Connection", pawn, player), Some(false));

    game.set_filter_status("Connection", pawn, player, true).unwrap();
    assert_eq!((game.next_scope(), game.scope_of(other)), (vec![pawn], vec![]));
    assert_eq!(game.filter_status("Connection", pawn, player), Some(true));

    game.set_filter_status("Connection", pawn, player, false).unwrap();
    assert_eq!(game.stays_for(pawn), 3);
}

#[test]
fn an_inclusion_group_overrides_a_connection_status() {
    let mut game = pawns_with(r#"["Connection"]"#);
    let pawn = game.add("Pawn", 0.0);
    let team = game.create_group(Group::new(GroupKind::Inclusion).allow_by_default(true)).unwrap();
    game.add_to_group(team, pawn).unwrap();
    assert_eq!(game.next_scope(), [pawn]);
}

#[test]
fn reused_slots_inherit_no_status() {
    let mut game = pawns_with(r#"["Connection"]"#);
    let ([kept, doomed], player, leaver) =
        (game.add_many("Pawn", 0.0), game.player, game.join(0.0));
    game.set_filter_status("Connection", doomed, player, true).unwrap();
    game.set_filter_status("Connection", kept, leaver, true).unwrap();
    game.step();
    game.destroy(doomed).unwrap();
    game.disconnect(leaver).unwrap();
    game.step();
    game.step();
    let (_new, newcomer) = (game.add("Pawn", 0.0), game.join(0.0));
    assert_eq!((game.next_scope(), game.scope_of(newcomer)), (vec![], vec![]));
}

#[test]
fn every_filter_of_a_chain_must_admit_in_either_order() {
    for chain in [r#"["Grid", "Connection"]"#, r#"["Connection", "Nop", "Grid"]"#] {
        let mut game = pawns_with(chain);
        let ([both, _near], listed) = (game.add_many("Pawn", 50.0), game.add("Pawn", 500.0));
        for object in [both, listed] {
            let player = game.player;
            game.set_filter_status("Connection", object, player, true).unwrap();
        }
        assert_eq!(game.next_scope(), [both]);
        game.move_to(listed, 100.0);
        game.move_to(both, 101.0);
        assert_eq!(game.next_scope(), [listed]);
    }
}

#[test]
fn one_object_can_be_given_other_filters() {
    let mut game = Game::iris(PAWN, "");
    let ([near, other], far) = (game.add_many("Pawn", 50.0), game.add("Pawn", 500.0));
    assert_eq!(game.next_scope(), [near, other]);
    game.set_filters(near, &["FilterOut"]).unwrap();
    game.set_filters(far, &[]).unwrap();
    assert_eq!(game.next_scope(), [other, far]);
    game.set_filters(near, &["Grid"]).unwrap();
    game.set_filters(far, &["Grid"]).unwrap();
    assert_eq!(game.next_scope(), [near, other]);
}

#[test]
fn bad_calls_change_nothing() {
    let mut game = Game::iris(PAWN, "");
    let ([pawn, gone], player) = (game.add_many("Pawn", 0.0), game.player);
    let part = game.add_with("Pawn", |part| part.parent(pawn));
    game.destroy(gone).unwrap();

    let unknown = cause(game.set_filters(pawn, &["FilterOut", "Gird"]));
    assert_eq!(unknown, r#"unknown filter "Gird"; did you mean "Grid"?"#);
    assert!(cause(game.set_profile(pawn, Some("Long"))).contains(r#"mean "LongRange""#));
    assert!(cause(game.set_prioritizer(pawn, "sphere")).contains(r#"mean "Sphere""#));
    let foreign = cause(game.set_filter_status("Connection", pawn, player, true));
    assert!(foreign.ends_with(r#"does not have the filter "Connection""#));
    assert!(cause(game.set_filter_status("Grid", pawn, player, true)).contains("has no call"));
    assert_eq!(game.set_filters(part, &[]), Err(Error::Subobject("filters")));
    assert_eq!(game.set_filters(gone, &[]), Err(Error::StaleObject(gone)));

    assert_eq!(game.filters_of(pawn).unwrap(), ["Grid"]);
    assert_eq!(game.next_scope(), [pawn, part]);
}

#[test]
fn each_stage_can_be_inspected() {
    let mut game = Game::iris(r#""Pawn": (cull_distance: 100)"#, "");
    let ([near, leaving, secret], player) = (game.add_many("Pawn", 0.0), game.player);
    let [owned, far] = game.add_many("Pawn", 500.0);
    game.set_owner(owned, Some(player)).unwrap();
    game.set_audience(secret, Audience::Except(vec![player])).unwrap();
    game.step();
    game.move_to(leaving, 500.0);
    game.tick();

    let after = |stage| sorted(game.stage(player, stage).unwrap());
    assert_eq!(after(Stage::Allowed), [near, leaving, owned, far]);
    assert_eq!(after(Stage::Selected), [near]);
    assert_eq!(after(Stage::Lingered), [near, leaving]);
    assert_eq!(after(Stage::Scope), [near, leaving, owned]);
    assert_eq!(after(Stage::Pending), [leaving]);
    assert_eq!(sorted(game.relevant()), [near, leaving, owned]);
}
