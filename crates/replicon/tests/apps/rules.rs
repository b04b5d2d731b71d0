use relevancy_replicon::{AttachedTo, InGroups, NetGroup, NetViewer, OwnedBy, SeesGroups};

use crate::*;

#[test]
fn an_owner_only_entity_follows_its_owner() {
    under_each_driver(|mut game| {
        let [first, second] = [(); 2].map(|()| game.join(NetViewer::at(Vec3::ZERO)));
        let inventory = game.spawn((thing('i', "Inventory", 0.0), OwnedBy(first)));
        assert_eq!(game.tick(), ["i", ""]);
        game.edit(inventory).insert(OwnedBy(second));
        assert_eq!(game.tick(), ["", "i"]);
        game.edit(inventory).remove::<OwnedBy>();
        assert_eq!(game.tick(), ["", ""]);
    });
}

#[test]
fn groups_show_and_hide_and_end_with_their_last_user() {
    under_each_driver(|mut game| {
        let (team, secrets) = (NetGroup::inclusion("Red"), NetGroup::exclusion("Red"));
        let red =
            game.join((NetViewer::at(Vec3::ZERO), SeesGroups(vec![team.clone(), secrets.clone()])));
        let blue = game.join(NetViewer::at(Vec3::ZERO));
        let mate = game.spawn((thing('m', "Pawn", 5000.0), InGroups(vec![team])));
        let trap = game.spawn((thing('t', "Pawn", 0.0), InGroups(vec![secrets.clone()])));
        assert_eq!(game.tick(), ["mt", ""]);
        let why = game.relevancy().explain(blue, trap).unwrap().to_string();
        assert!(why.starts_with("hidden: exclusion group") && why.contains("Red"), "{why}");

        game.edit(red).remove::<SeesGroups>();
        game.edit(blue).insert(SeesGroups(vec![secrets]));
        assert_eq!(game.tick(), ["", "t"]);
        game.edit(trap).remove::<InGroups>();
        assert_eq!(game.tick(), ["t", "t"]);

        game.edit(mate).despawn();
        game.server.disconnect_client(&mut game.clients.remove(1));
        assert_eq!(game.relevancy().replicator().world().groups().count(), 0);
    });
}

#[test]
fn one_room_is_enough() {
    under_each_driver(|mut game| {
        game.join(SeesGroups(vec![NetGroup::room("Hall")]));
        game.join(SeesGroups(vec![NetGroup::room("Attic")]));
        let rooms = InGroups(vec![NetGroup::room("Hall"), NetGroup::room("Cellar")]);
        game.spawn((thing('d', "Score", 0.0), rooms));
        assert_eq!(game.tick(), ["d", ""]);
    });
}

#[test]
fn an_attached_entity_does_not_give_its_carrier_away() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let spy = game.spawn((thing('s', "Pawn", 0.0), InGroups(vec![NetGroup::exclusion("Spy")])));
        let gun = game.spawn((thing('g', "Pawn", 0.0), AttachedTo(spy)));
        assert_eq!(game.tick(), [""]);
        game.edit(spy).insert(NetClass::new("Tower"));
        assert_eq!(game.tick(), [""]);
        game.edit(spy).remove::<InGroups>();
        game.move_to(gun, 5000.0);
        assert_eq!(game.tick(), ["gs"]);
        game.edit(gun).remove::<AttachedTo>();
        assert_eq!(game.tick(), ["s"]);
    });
}
