//! The plugin's components on a replicated entity that has no class.

use std::sync::{Arc, Mutex};

use bevy::log::tracing_subscriber;
use relevancy_replicon::{
    AttachedTo, InGroups, NetGroup, NetSpace, NetViewer, OwnedBy, SeesGroups,
};

use crate::*;

#[test]
fn an_attachment_follows_its_carrier() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        game.join(NetViewer::at(Vec3::X * 500.0));
        let pawn = game.spawn(thing('p', "Pawn", 0.0));
        let gun = game.spawn((Tag('g'), Replicated, AttachedTo(pawn)));
        game.spawn((thing('s', "Score", 0.0), AttachedTo(gun)));
        assert_eq!(game.tick(), ["gps", ""]);
        assert_eq!(game.arrivals(1), "");
        game.move_to(pawn, 500.0);
        assert_eq!(game.tick(), ["", "gps"]);
        game.edit(gun).remove::<AttachedTo>();
        assert_eq!(game.tick(), ["gs", "gps"]);
    });
}

#[test]
fn an_attachment_is_hidden_while_its_carrier_is_despawned_or_not_replicated() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        game.join(());
        let pawn = game.spawn(thing('p', "Pawn", 0.0));
        let gun = game.spawn((Tag('g'), Replicated, AttachedTo(pawn)));
        assert_eq!(game.tick(), ["gp", ""]);
        game.edit(pawn).despawn();
        assert_eq!(game.ticks(2), ["", ""]);
        assert_eq!(game.arrivals(1), "");
        assert!(game.relevancy().refusal(gun).unwrap().to_string().contains("carrier"));

        let socket = game.spawn(Transform::default());
        game.edit(gun).insert(AttachedTo(socket));
        assert_eq!(game.tick(), ["", ""]);

        let flag = game.spawn((Tag('f'), Replicated));
        game.edit(gun).insert(AttachedTo(flag));
        assert_eq!(game.tick(), ["fg", "fg"]);
    });
}

#[test]
fn groups_hide() {
    under_each_driver(|mut game| {
        let groups = vec![NetGroup::room("Vault"), NetGroup::exclusion("Level")];
        game.join(SeesGroups(groups.clone()));
        game.join(());
        let gold = game.spawn((Tag('g'), Replicated, InGroups(groups[..1].into())));
        game.spawn((Tag('l'), Replicated, InGroups(groups[1..].into())));
        assert_eq!(game.tick(), ["gl", ""]);
        assert_eq!(game.arrivals(1), "");
        game.edit(gold).despawn();
        assert_eq!(game.tick(), ["l", ""]);
        assert_eq!(game.relevancy().replicator().stats().objects, 1);
    });
}

#[test]
fn groups_still_hide_when_the_class_is_removed() {
    under_each_driver(|mut game| {
        game.join(SeesGroups(vec![NetGroup::room("Vault")]));
        game.join(());
        let gold = game.spawn((thing('g', "Score", 0.0), InGroups(vec![NetGroup::room("Vault")])));
        assert_eq!(game.tick(), ["g", ""]);
        game.edit(gold).remove::<NetClass>();
        assert_eq!(game.tick(), ["g", ""]);
        game.edit(gold).remove::<InGroups>();
        assert_eq!(game.tick(), ["g", "g"]);
        assert_eq!(game.arrivals(0), "g");
    });
}

#[test]
fn entities_from_before_the_plugin_are_hidden_too() {
    let mut server = replicon_app();
    let pawn = server.world_mut().spawn(thing('p', "Pawn", 500.0)).id();
    server.world_mut().spawn((Tag('a'), Replicated, AttachedTo(pawn)));
    server.world_mut().spawn((Tag('b'), Replicated, InGroups(vec![NetGroup::room("Vault")])));
    server.add_plugins(RelevancyPlugin::new(&config(DriverKind::Iris)).unwrap()).finish();
    let mut game = Match { server, clients: Vec::new() };
    game.join(NetViewer::at(Vec3::ZERO));
    assert_eq!(game.tick(), [""]);
    assert_eq!(game.arrivals(0), "");
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn an_owner_or_a_space_hides_nothing_and_gets_one_warning() {
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().with_writer(move || writer.clone()).finish();
    let _guard = tracing::subscriber::set_default(subscriber);

    let mut game = Match::new(RelevancyPlugin::new(&config(DriverKind::Iris)).unwrap());
    let owner = game.join(());
    game.join(());
    game.spawn((Tag('o'), Replicated, OwnedBy(owner)));
    game.spawn((Tag('s'), Replicated, NetSpace(7)));
    game.spawn((Transform::default(), NetSpace(7))); // A camera is not replicated, and is no mistake.
    assert_eq!(game.ticks(3), ["os", "os"]);
    let log = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    assert_eq!(log.matches("no `NetClass`").count(), 2, "{log}");
}
