//! Connections that see what another sees.

use relevancy_core::{Audience, Group, GroupKind, View};

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn oneself_children_replays_and_chains_are_refused() {
    on_each_driver("", |game| {
        let player = game.player;
        let [fan, other] = [(); 2].map(|()| game.connect().unwrap());
        let (child, replay) = (game.connect_child(other).unwrap(), game.connect_replay().unwrap());
        game.spectate(fan, Some(player)).unwrap();
        for (spectator, watched) in [
            (fan, fan),
            (fan, child),
            (child, player),
            (fan, replay),
            (replay, player),
            (other, fan),
            (player, other),
        ] {
            assert!(game.spectate(spectator, Some(watched)).is_err(), "{spectator} on {watched}");
        }
        let pairs = game.world().connections().filter_map(|it| Some((it.id(), it.spectating()?)));
        assert_eq!(Vec::from_iter(pairs), [(fan, player)]);
    });
}

#[test]
fn a_spectator_has_its_players_secrets_until_either_leaves() {
    on_each_driver("", |game| {
        let (player, fan) = (game.player, game.connect().unwrap());
        let bag = game.add_with("bag", "Bag", |bag| bag.owner(player));
        game.spectate(fan, Some(player)).unwrap();
        game.tick();
        assert_eq!(game.send(fan), ["spawn bag"]);
        let why = game.explain(fan, bag).unwrap().to_string();
        assert!(why.starts_with("in scope: this connection spectates"), "{why}");

        game.disconnect(player).unwrap();
        game.tick();
        assert_eq!(game.send(fan), ["despawn bag"]);
        assert_eq!(game.world().connection(fan).unwrap().spectating(), None);
    });
}

#[test]
fn an_exception_or_an_unloaded_level_holds_for_the_spectator() {
    on_each_driver("", |game| {
        let (player, fan) = (game.player, game.connect().unwrap());
        let [taunt, door] = ["taunt", "door"].map(|name| game.add(name, "Prop"));
        game.set_audience(taunt, Audience::Except(vec![fan])).unwrap();
        let level = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(level, door).unwrap();
        game.allow(level, player, true).unwrap();
        game.spectate(fan, Some(player)).unwrap();
        assert_eq!(game.next_scope(), ["taunt", "door"]);
        assert_eq!(game.scope_of(fan), NOTHING);

        game.allow(level, fan, true).unwrap();
        game.tick();
        assert_eq!(game.scope_of(fan), ["door"]);
    });
}

#[test]
fn a_kept_subobject_goes_once_neither_sight_is_allowed_it_and_its_parent() {
    // The parent stays in the spectator's scope, or is kept too.
    for fan_x in [0.0, 500.0] {
        on_each_driver("", |game| {
            let (player, fan) = (game.player, game.connect().unwrap());
            let tower = game.add("tower", "Tower");
            let secret = game.add_part("secret", tower);
            game.set_audience(secret, Audience::Only(vec![player])).unwrap();
            game.set_view(fan, View::at([0.0; 3])).unwrap();
            game.spectate(fan, Some(player)).unwrap();
            game.tick();
            assert_eq!(game.send(fan), ["spawn tower", "spawn secret"]);
            game.look_from(500.0);
            game.set_view(fan, View::at([fan_x, 0.0, 0.0])).unwrap();
            game.tick();
            assert_eq!(game.send(fan), NOTHING);

            game.set_audience(tower, Audience::Only(vec![fan])).unwrap();
            game.tick();
            assert_eq!(game.send(fan), ["despawn secret"]);
        });
    }
}
