//! Each leak of docs/leaks.md, open and closed.

use relevancy::{
    Audience, DespawnReason, Geometry, Group, GroupKind, IrisControl, ItemKind, ObjectId, Occluder,
    Order, RepGraphControl, View,
};

use crate::game::Game;
use crate::{FAR, NOTHING, kinds, under_each_driver};

/// Adds an object, shows it to the player, and takes the player's view to `x`.
fn leave_behind(game: &mut Game, class: &str, x: f32) -> ObjectId {
    game.look(View::at([0.0; 3]));
    let object = game.add(class, 0.0);
    game.step();
    game.look(View::at([x, 0.0, 0.0]));
    for _ in 0..10 {
        game.step();
    }
    object
}

#[test]
fn a_lingering_object_is_sent_at_its_new_place() {
    let classes = r#"classes: {"Open": (), "Closed": (linger_updates: false)}"#;
    under_each_driver(classes, |game| {
        let pawns = ["Open", "Closed"].map(|class| game.add(class, 0.0));
        game.step();
        pawns.iter().for_each(|&pawn| game.move_to(pawn, FAR));
        assert_eq!(game.timeline(&pawns, 6), ["UUUUD.", "....D."]);
    });
}

#[test]
fn a_kept_copy_tells_of_a_distant_pickup() {
    for (closed, told) in [(false, &["despawn"][..]), (true, &[])] {
        let classes =
            format!(r#"classes: {{"Loot": (on_leave: Keep, keep_when_forbidden: {closed})}}"#);
        under_each_driver(&classes, |game| {
            let loot = leave_behind(game, "Loot", FAR);
            game.set_audience(loot, Audience::Owner).unwrap();
            assert_eq!(kinds(game.step()), told);
        });
    }
}

#[test]
fn an_exclusion_group_takes_a_kept_copy_back_whatever_its_class() {
    let classes = r#"classes: {"Loot": (on_leave: Keep, keep_when_forbidden: true)}"#;
    under_each_driver(classes, |game| {
        let loot = leave_behind(game, "Loot", FAR);
        let group = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(group, loot).unwrap();
        assert_eq!(kinds(game.step()), ["despawn"]);
    });
}

#[test]
fn the_end_of_a_kept_or_preplaced_object_is_told_beyond_its_range() {
    for (setting, told) in [("", &["despawn"][..]), ("destruction_distance: 0,", &[])] {
        let fields = format!(r#"{setting} classes: {{"Kept": (on_leave: Keep), "Tree": ()}}"#);
        under_each_driver(&fields, |game| {
            let kept = leave_behind(game, "Kept", 25_000.0);
            let tree = game.add_with("Tree", |tree| tree.at([0.0; 3]).preplaced());
            game.step();
            for object in [kept, tree] {
                game.destroy(object).unwrap();
                assert_eq!(kinds(game.step()), told);
            }
        });
    }
}

#[test]
fn a_reconnect_escapes_except_but_not_only_or_a_group() {
    under_each_driver(r#"classes: {"Pawn": ()}"#, |game| {
        let (cheat, ally) = (game.join(0.0), game.player);
        let [excepted, listed, grouped] = game.add_many("Pawn", 0.0);
        game.set_audience(excepted, Audience::Except(vec![cheat])).unwrap();
        game.set_audience(listed, Audience::Only(vec![ally])).unwrap();
        let team = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(team, grouped).unwrap();
        game.step();
        assert_eq!(game.scope_of(cheat), []);

        game.disconnect(cheat).unwrap();
        let cheat = game.join(0.0);
        game.step();
        assert_eq!(game.scope_of(cheat), [excepted]);
    });
}

#[test]
fn a_view_is_believed_and_only_rules_resist_it() {
    let classes = r#"classes: {"Pawn": (), "Loot": (ignore_view_scale: true)}"#;
    under_each_driver(classes, |game| {
        let [pawn, secret] = game.add_many("Pawn", FAR);
        let loot = game.add("Loot", FAR);
        game.set_audience(secret, Audience::Owner).unwrap();
        game.look(View::at([0.0; 3]).target(loot));
        assert_eq!(game.next_scope(), [loot]);
        game.look(View::at([0.0; 3]).scale(1000.0).target(secret));
        assert_eq!(game.next_scope(), [pawn]);
    });
}

const WALLED: &str = r#"
    occlusion: (look_ahead: 1, max_look_ahead: 8, view_speed: 600, view_climb: 0),
    classes: {
        "Pawn": (linger: 0, occluded: (radius: 40, below: 0, above: 180, speed: 600, climb: 0)),
        "Kept": (extends: "Pawn", on_leave: Keep),
    }"#;

/// A wall across the player's view, whose end is just beside the line of sight.
fn wall() -> Occluder {
    Occluder::new(Geometry::Walls(vec![[500.0, -5000.0, 500.0, 100.0]]))
}

#[test]
fn faked_lag_shows_round_a_corner_up_to_the_largest_look_ahead() {
    under_each_driver(WALLED, |game| {
        let player = game.player;
        game.add_occluder(wall()).unwrap();
        let by_the_corner = game.add("Pawn", 1000.0);
        game.add_with("Pawn", |deep| deep.at([1000.0, -2000.0, 0.0]));
        assert_eq!(game.next_scope(), []);
        game.set_look_ahead(player, Some(1000)).unwrap();
        assert_eq!(game.next_scope(), [by_the_corner]);
    });
}

#[test]
fn a_wall_does_not_hide_that_a_kept_or_preplaced_object_is_destroyed() {
    under_each_driver(WALLED, |game| {
        let [kept, plain] = ["Kept", "Pawn"].map(|class| game.add(class, 1000.0));
        game.step();
        game.add_occluder(wall()).unwrap();
        let preplaced = game.add_with("Pawn", |pawn| pawn.at([1000.0, 0.0, 0.0]).preplaced());
        assert_eq!(game.next_scope(), []);
        for (object, told) in [(kept, 1), (preplaced, 1), (plain, 0)] {
            game.destroy(object).unwrap();
            assert_eq!(game.step().len(), told);
        }
    });
}

#[test]
fn a_wall_does_not_hide_that_a_kept_object_has_moved() {
    under_each_driver(WALLED, |game| {
        let kept = game.add("Kept", 1000.0);
        game.step();
        game.add_occluder(wall()).unwrap();
        assert_eq!(kinds(game.step()), NOTHING);
        game.move_to(kept, 1100.0);
        assert_eq!(kinds(game.step()), ["despawn"]);
    });
}

const GHOSTS: &str = r#""Ghost": (), "Beam": ()"#;

fn dropped_by_a_filter() -> (Game, ObjectId) {
    let section = r#"
        filters: {"Secret": (kind: "Connection")}, classes: {"Ghost": (filters: ["Secret"])}"#;
    let mut game = Game::iris(GHOSTS, section);
    let (player, ghost) = (game.player, game.add("Ghost", 0.0));
    game.set_filter_status("Secret", ghost, player, true).unwrap();
    game.step();
    game.set_filter_status("Secret", ghost, player, false).unwrap();
    (game, ghost)
}

fn dropped_by_a_node() -> (Game, ObjectId) {
    let section = r#"
        nodes: {"grid": (kind: "GridSpatialization2D"), "teams": (kind: "Team")},
        classes: {"Ghost": (route: ["teams/red"])}"#;
    let mut game = Game::graph(GHOSTS, section);
    let (player, ghost) = (game.player, game.add("Ghost", 0.0));
    game.set_team("teams", "red", player, true).unwrap();
    game.step();
    game.set_team("teams", "red", player, false).unwrap();
    (game, ghost)
}

#[test]
fn a_filter_or_a_node_lingers_and_is_bypassed_where_an_audience_is_not() {
    let bypasses: [fn(&mut Game, ObjectId); 5] = [
        |game, ghost| game.look(View::at([0.0; 3]).target(ghost)),
        |game, _| game.set_cull(false),
        |game, ghost| {
            let player = game.player;
            game.set_owner(ghost, Some(player)).unwrap();
        },
        |game, ghost| {
            let beam = game.add("Beam", 0.0);
            game.add_dependency(ghost, beam, Order::After).unwrap();
        },
        |game, ghost| {
            let group = Group::new(GroupKind::Inclusion).allow_by_default(true);
            let group = game.create_group(group).unwrap();
            game.add_to_group(group, ghost).unwrap();
        },
    ];
    let cases = bypasses.into_iter().flat_map(|bypass| {
        [dropped_by_a_filter(), dropped_by_a_node()].map(|dropped| (dropped, bypass))
    });
    for ((mut game, ghost), bypass) in cases {
        assert_eq!(game.stays_for(ghost), 4);

        bypass(&mut game, ghost);
        assert!(game.next_scope().contains(&ghost));
        game.set_audience(ghost, Audience::Only(Vec::new())).unwrap();
        assert!(!game.next_scope().contains(&ghost));
    }
}

#[test]
fn an_attached_object_that_ends_as_its_carrier_is_forbidden_goes_by_its_own_rules() {
    let classes = r#"classes: {"Pawn": (), "Gun": (), "Quiet": (linger_updates: false)}"#;
    let cases = [("Gun", false, true), ("Gun", true, false), ("Quiet", false, false)];
    for emits in [true, false] {
        for (class, has_audience, leaks) in cases {
            under_each_driver(classes, |game| {
                let (rogue, gun) = (game.add("Pawn", 0.0), game.add(class, 0.0));
                game.attach(gun, rogue).unwrap();
                game.step();
                game.set_audience(rogue, Audience::Owner).unwrap();
                if has_audience {
                    game.set_audience(gun, Audience::Owner).unwrap();
                }
                if emits { game.emit(gun, 5) } else { game.tear_off(gun) }.unwrap();
                let is_sent = kinds(game.step()).contains(&"tear_off");
                assert_eq!(is_sent, leaks, "{class}, audience {has_audience}, emit {emits}");
            });
        }
    }
}

#[test]
fn an_update_tells_a_coarse_client_when_a_fine_field_changed() {
    under_each_driver(r#"classes: {"Pawn": (tiers: [(beyond: 1000)])}"#, |game| {
        let pawn = game.add("Pawn", 5000.0);
        game.step();
        assert_eq!(kinds(game.change(&[pawn])), ["update"]);
        game.mark_dirty_at_tier(pawn, 0).unwrap();
        assert_eq!(kinds(game.step()), NOTHING);
    });
}

#[test]
fn a_despawn_tells_a_death_from_a_departure_but_not_stealth_from_distance() {
    under_each_driver(r#"classes: {"Pawn": (linger_updates: false)}"#, |game| {
        let [hidden, gone, killed] = game.add_many("Pawn", 0.0);
        game.step();
        let despawn = |reason| ItemKind::Despawn { reason };
        game.set_audience(hidden, Audience::Owner).unwrap();
        assert_eq!(game.step()[0].kind, despawn(DespawnReason::OutOfScope));

        game.move_to(gone, FAR);
        game.move_to(killed, FAR);
        assert_eq!(kinds(game.step()), NOTHING);
        game.destroy(killed).unwrap();
        let items: Vec<_> = (0..5).flat_map(|_| game.step()).map(|item| item.kind).collect();
        assert_eq!(items, [DespawnReason::Destroyed, DespawnReason::OutOfScope].map(despawn));

        let prompt = game.add("Pawn", 0.0);
        game.set_linger(prompt, Some(0)).unwrap();
        game.step();
        game.move_to(prompt, FAR);
        assert_eq!(game.step()[0].kind, despawn(DespawnReason::OutOfScope));
        game.destroy(prompt).unwrap();
        assert_eq!(kinds(game.step()), NOTHING);
    });
}

#[test]
fn short_ids_count_hidden_spawns_and_survive_a_disguise() {
    under_each_driver(r#"classes: {"Pawn": ()}"#, |game| {
        let spy = game.add("Pawn", 0.0);
        let first = game.step()[0].object.wire();
        game.add_many::<7>("Pawn", FAR);
        game.add("Pawn", 0.0);
        assert_eq!(game.step()[0].object.wire() - first, 8);

        game.set_audience(spy, Audience::Owner).unwrap();
        game.step();
        game.set_audience(spy, Audience::Everyone).unwrap();
        assert_eq!(game.step()[0].object.wire(), first);
    });
}

#[test]
fn hidden_objects_take_none_of_a_clients_budget_or_cap() {
    under_each_driver(r#"classes: {"Pawn": ()}"#, |game| {
        let player = game.player;
        game.room_for(1);
        game.set_cap(player, Some(1)).unwrap();
        let (secret, pawn) = (game.add("Pawn", 0.0), game.add("Pawn", 9000.0));
        game.set_audience(secret, Audience::Owner).unwrap();
        assert_eq!(game.timeline(&[secret, pawn], 4), ["....", "SUUU"]);
    });
}
