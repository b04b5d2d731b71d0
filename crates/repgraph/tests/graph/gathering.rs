//! Who gathers what, from each node alone and inside another.

use repgraph::{Group, GroupKind, RepGraphControl, View};

use crate::game::{Game, cause};

const THING: &str =
    r#""Thing": (relevance: Manual, cull_distance: 100, linger: 0, owner_sees: false)"#;

/// Nodes that gather everything, and so leave the answer to their children.
const CONTAINERS: [&str; 6] = [
    "ActorList",
    "AlwaysRelevant",
    "Dormancy",
    "FrequencyBuckets",
    "FrequencyLimiter",
    "DynamicSpatialFrequency",
];

/// A game for each place that a node named `it` can have: alone, in each container, and above each.
fn placements(kind: &str) -> impl Iterator<Item = Game> {
    let inside = CONTAINERS.map(|other| {
        format!(r#""outer": (kind: "{other}", children: {{"it": (kind: "{kind}")}})"#)
    });
    let above = CONTAINERS.map(|other| {
        format!(r#""it": (kind: "{kind}", children: {{"inner": (kind: "{other}")}})"#)
    });
    [format!(r#""it": (kind: "{kind}")"#)].into_iter().chain(inside).chain(above).map(|nodes| {
        Game::graph(THING, &format!(r#"nodes: {{{nodes}}}, classes: {{"Thing": (route: ["it"])}}"#))
    })
}

#[test]
fn containers_gather_everything_for_everyone() {
    for mut game in CONTAINERS.into_iter().flat_map(placements) {
        let far = game.add("Thing", 1e6);
        let dormant = game.add_with("Thing", |thing| thing.dormant(true));
        assert_eq!(game.next_scope(), [far, dormant]);
        let viewless = game.connect().unwrap();
        game.destroy(far).unwrap();
        assert_eq!((game.next_scope(), game.scope_of(viewless)), (vec![dormant], vec![dormant]));
    }
}

#[test]
fn a_lists_level_is_gathered_by_those_who_have_loaded_it() {
    for mut game in placements("ActorList") {
        let ([plain, cave], player) = (game.add_many("Thing", 1e6), game.player);
        let (level, other) =
            (game.create_group(Group::new(None).name("Cave")).unwrap(), game.join(0.0));
        game.set_route(cave, &["it/Cave"]).unwrap();
        assert_eq!(game.next_scope(), [plain]);
        game.allow(level, player, true).unwrap();
        assert_eq!((game.next_scope(), game.scope_of(other)), (vec![plain, cave], vec![plain]));
        game.allow(level, player, false).unwrap();
        assert_eq!(game.next_scope(), [plain]);
        game.destroy_group(level).unwrap();
        assert_eq!(game.next_scope(), [plain, cave]);
        let level = game.create_group(Group::new(GroupKind::Exclusion).name("Cave")).unwrap();
        assert_eq!(game.next_scope(), [plain]);
        game.set_group_default(level, true).unwrap();
        assert_eq!(game.next_scope(), [plain, cave]);
    }
}

#[test]
fn a_connections_list_has_what_it_owns_and_what_was_added() {
    for mut game in placements("AlwaysRelevantForConnection") {
        let ([owned, listed, _neither], player) = (game.add_many("Thing", 1e6), game.player);
        let other = game.join(0.0);
        game.set_owner(owned, Some(player)).unwrap();
        game.set_listed("it", listed, player, true).unwrap();
        assert_eq!((game.next_scope(), game.scope_of(other)), (vec![owned, listed], vec![]));
        assert_eq!(game.is_listed("it", listed, player), Some(true));
        assert_eq!(game.is_listed("it", listed, other), Some(false));

        game.set_owner(owned, Some(other)).unwrap();
        game.set_listed("it", listed, player, false).unwrap();
        assert_eq!((game.next_scope(), game.scope_of(other)), (vec![], vec![owned]));
    }
}

#[test]
fn a_team_shares_its_list() {
    for mut game in placements("Team") {
        let ([red, blue, _neither], player) = (game.add_many("Thing", 1e6), game.player);
        let enemy = game.join(0.0);
        game.set_route(red, &["it/red"]).unwrap();
        game.set_route(blue, &["it/blue"]).unwrap();
        game.set_team("it", "red", player, true).unwrap();
        game.set_team("it", "blue", enemy, true).unwrap();
        assert_eq!((game.next_scope(), game.scope_of(enemy)), (vec![red], vec![blue]));
        assert_eq!(game.teams_of("it", player).unwrap(), ["red"]);

        game.set_route(blue, &["it/red"]).unwrap();
        assert_eq!((game.next_scope(), game.scope_of(enemy)), (vec![red, blue], vec![]));
        game.set_team("it", "red", player, false).unwrap();
        assert_eq!(game.next_scope(), []);
    }
}

#[test]
fn the_grid_gathers_by_range_on_each_of_its_routes() {
    for route in ["it/Static", "it/Dynamic", "it/Dormancy"] {
        for mut game in placements("GridSpatialization2D") {
            let (edge, beyond) = (game.add("Thing", 100.0), game.add("Thing", 101.0));
            let waiting = game.add_with("Thing", |thing| thing.dormant(true));
            for thing in [edge, beyond, waiting] {
                game.set_route(thing, &[route]).unwrap();
            }
            assert_eq!(game.next_scope(), [edge]);
            game.move_to(edge, -1e6);
            game.move_to(waiting, 0.0);
            assert_eq!(game.next_scope(), [waiting]);
            game.look(View::at([-1e6, 0.0, 0.0]));
            assert_eq!(game.next_scope(), [edge]);
        }
    }
}

#[test]
fn cell_size_and_bias_never_change_the_result() {
    for settings in ["cell_size: 0.000001", "cell_size: 1e15", "cell_size: 7, bias: (-1e12, 3)"] {
        let nodes =
            format!(r#"nodes: {{"it": (kind: "GridSpatialization2D", settings: ({settings}))}}"#);
        let mut game = Game::graph(r#""Pawn": (cull_distance: 100)"#, &nodes);
        let [left, _, right, _] = [-100.0, -101.0, 100.0, 101.0].map(|x| game.add("Pawn", x));
        assert_eq!(game.next_scope(), [left, right], "{settings}");
    }
}

#[test]
fn a_child_narrows_its_parent_in_either_order() {
    let (grid, teams) = (r#""grid": (kind: "GridSpatialization2D""#, r#""teams": (kind: "Team""#);
    for (outer, inner) in [(grid, teams), (teams, grid)] {
        let mut game = Game::graph(THING, &format!("nodes: {{{outer}, children: {{{inner})}})}}"));
        let ([friend, foe], far) = (game.add_many("Thing", 0.0), game.add("Thing", 101.0));
        for (thing, team) in [(friend, "teams/red"), (foe, "teams/blue"), (far, "teams/red")] {
            game.set_route(thing, &[team]).unwrap();
        }
        let player = game.player;
        game.set_team("teams", "red", player, true).unwrap();
        assert_eq!(game.next_scope(), [friend]);
    }
}

#[test]
fn a_tear_off_goes_to_one_connection() {
    for mut game in placements("TearOffForConnection") {
        let (thing, player, other) = (game.add("Thing", 0.0), game.player, game.join(0.0));
        assert_eq!(game.next_scope(), []);
        let all =
            game.create_group(Group::new(GroupKind::Inclusion).allow_by_default(true)).unwrap();
        game.add_to_group(all, thing).unwrap();
        game.step();
        game.tear_off_through("it", thing, player).unwrap();
        assert_eq!(game.timeline(&[thing], 3), ["T.."]);
        assert_eq!(game.scope_of(other), [thing]);

        let child = game.connect_child(other).unwrap();
        assert!(cause(game.tear_off_through("it", thing, child)).starts_with("a child connection"));
    }
}

#[test]
fn a_dropped_object_lingers_as_its_class_says() {
    let mut game = Game::graph(
        r#""Flag": (relevance: Manual, linger: 5)"#,
        r#"nodes: {"teams": (kind: "Team")}, classes: {"Flag": (route: ["teams/red"])}"#,
    );
    let (flag, player) = (game.add("Flag", 0.0), game.player);
    game.set_team("teams", "red", player, true).unwrap();
    game.step();
    game.set_team("teams", "red", player, false).unwrap();
    assert_eq!(game.stays_for(flag), 5);
}
