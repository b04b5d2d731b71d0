use bevy::ecs::entity_disabling::Disabled;
use relevancy_replicon::{NetViewer, OwnedBy, RelevancySystems};

use crate::*;

impl Match {
    /// Has a system run once, after the plugin has decided and before replicon sends.
    pub(crate) fn just_before_sending<M>(&mut self, system: impl IntoSystem<(), (), M>) {
        let system = IntoSystem::into_system(system).run_if(run_once);
        let system = system.after(RelevancySystems).before(ServerSystems::Send);
        self.server.add_systems(PostUpdate, system);
    }
}

#[test]
fn a_new_entity_never_reaches_the_wrong_client() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        game.join(NetViewer::at(Vec3::X * 500.0));
        game.spawn(thing('a', "Pawn", 500.0));
        game.just_before_sending(|mut commands: Commands| {
            commands.spawn(thing('b', "Pawn", 500.0));
        });
        assert_eq!([game.tick(), game.tick()], [["", "a"], ["", "ab"]]);
        assert_eq!(game.arrivals(0), "");
    });
}

#[test]
fn a_late_joiner_gets_its_scope_and_nothing_else() {
    under_each_driver(|mut game| {
        let first = game.join(NetViewer::at(Vec3::ZERO));
        game.spawn(thing('a', "Pawn", 0.0));
        game.spawn(thing('b', "Pawn", 500.0));
        game.spawn((thing('d', "Pawn", 0.0), Disabled));
        game.spawn((thing('i', "Inventory", 500.0), OwnedBy(first)));
        game.spawn(thing('s', "Score", 0.0));
        game.tick();
        game.join(NetViewer::at(Vec3::X * 500.0));
        assert_eq!(game.tick()[1], "bs");
        assert_eq!(game.arrivals(1), "sb");
    });
}

#[test]
fn a_despawn_reaches_those_who_had_the_entity() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        game.join(());
        let pawn = game.spawn(thing('a', "Pawn", 0.0));
        assert_eq!(game.tick(), ["a", ""]);
        game.edit(pawn).despawn();
        assert_eq!(game.tick(), ["", ""]);
        assert_eq!(game.arrivals(1), "");
        assert_eq!(game.relevancy().replicator().stats().objects, 0);
    });
}

#[test]
fn an_entity_that_leaves_and_despawns_on_one_tick_leaves_no_ghost() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let pawn = game.spawn(thing('a', "Pawn", 0.0));
        assert_eq!(game.tick(), ["a"]);
        game.move_to(pawn, 500.0);
        game.just_before_sending(move |mut commands: Commands| commands.entity(pawn).despawn());
        assert_eq!(game.tick(), [""]);
    });
}

#[test]
fn the_next_client_inherits_nothing_from_one_that_disconnected() {
    under_each_driver(|mut game| {
        let first = game.join(NetViewer::at(Vec3::ZERO));
        game.spawn((thing('i', "Inventory", 0.0), OwnedBy(first)));
        game.spawn(thing('a', "Pawn", 0.0));
        assert_eq!(game.tick(), ["ai"]);
        game.server.disconnect_client(&mut game.clients.remove(0));
        assert_eq!(game.relevancy().replicator().world().connections().count(), 0);

        game.join(());
        assert_eq!(game.tick(), [""]);
        assert_eq!(game.arrivals(0), "");
    });
}

#[test]
fn a_client_keeps_what_it_was_given_before_it_was_authorized() {
    under_each_driver(|mut game| {
        game.join(());
        let client = game.spawn(ConnectedClient { max_size: 1200 });
        let inventory = game.spawn((thing('i', "Inventory", 0.0), OwnedBy(client)));
        game.tick();
        assert!(!game.relevancy().is_in_scope(client, inventory));
        game.edit(client).insert(AuthorizedClient);
        assert_eq!(game.tick(), [""]);
        assert!(game.relevancy().is_in_scope(client, inventory));
    });
}

#[test]
fn a_class_can_change_without_a_respawn_on_the_client() {
    under_each_driver(|mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        game.join(NetViewer::at(Vec3::X * 500.0));
        let entity = game.spawn(thing('a', "Pawn", 0.0));
        assert_eq!(game.tick(), ["a", ""]);
        game.edit(entity).insert(NetClass::new("Tower"));
        assert_eq!(game.tick(), ["a", "a"]);
        game.edit(entity).remove::<NetClass>().insert(NetClass::new("Pawn"));
        assert_eq!(game.tick(), ["a", ""]);
        game.edit(entity).remove::<NetClass>();
        assert_eq!(game.tick(), ["a", "a"]);
        assert_eq!(game.arrivals(0), "a");
    });
}

#[test]
fn entities_from_before_the_plugin_are_hidden_too() {
    let mut server = replicon_app();
    server.world_mut().spawn(thing('a', "Pawn", 0.0));
    server.world_mut().spawn(thing('b', "Pawn", 500.0));
    server.add_plugins(RelevancyPlugin::new(&config(DriverKind::Iris)).unwrap()).finish();
    let mut game = Match { server, clients: Vec::new() };
    game.join(NetViewer::at(Vec3::ZERO));
    assert_eq!(game.tick(), ["a"]);
}

#[test]
fn changes_on_frames_between_ticks_are_not_missed() {
    #[derive(Resource)]
    struct BetweenTicks;

    under_each_driver(|mut game| {
        let ticking = ServerSystems::IncrementTick.run_if(not(resource_exists::<BetweenTicks>));
        game.server.configure_sets(PostUpdate, ticking);
        let client = game.join(NetViewer::at(Vec3::ZERO));
        let pawn = game.spawn(thing('a', "Pawn", 500.0));
        let inventory = game.spawn((thing('i', "Inventory", 0.0), OwnedBy(client)));
        assert_eq!(game.tick(), ["i"]);

        game.server.insert_resource(BetweenTicks);
        game.move_to(pawn, 0.0);
        game.edit(inventory).remove::<OwnedBy>();
        (0..5).for_each(|_| assert_eq!(game.tick(), ["i"]));
        game.server.world_mut().remove_resource::<BetweenTicks>();
        assert_eq!(game.tick(), ["a"]);
    });
}
