//! Taking items from an outbox.

use std::sync::atomic::{AtomicUsize, Ordering};

use relevancy_core::internal::ReplicatorInternals;
use relevancy_core::{Object, Role, Stage};

use crate::stage::{ACKED, NOTHING, on_each_driver};

#[test]
fn for_each_outbox_hands_out_every_outbox_on_several_threads() {
    on_each_driver("threads: 2,", |game| {
        game.stress();
        game.add("thing", "Thing");
        (0..9).for_each(|_| _ = game.connect().unwrap());
        game.tick();
        let items = AtomicUsize::new(0);
        game.for_each_outbox(|mut outbox| outbox.drain(|_| items.fetch_add(1, Ordering::Relaxed)));
        assert_eq!(items.into_inner(), 10);
    });
}

#[test]
fn what_is_skipped_or_left_stays_pending_and_unused_budget_is_not_saved() {
    on_each_driver("budget: 64,", |game| {
        (0..5).for_each(|_| _ = game.step());
        let (player, names) = (game.player, ["a", "b", "c", "d"]);
        for (name, priority) in names.into_iter().zip([400.0, 30.0, 2.0, 0.1]) {
            let object = game.add(name, "Thing");
            game.set_priority(object, Some(priority)).unwrap();
        }
        game.tick();
        let mut outbox = game.outbox(player).unwrap();
        outbox.sent(1000);
        let first = outbox.next_item().unwrap();
        assert_eq!(outbox.next_item(), Some(first));
        outbox.skip();
        assert_eq!(game.why_waiting(first.object), "waiting: the game skipped it");
        assert_eq!(game.send(player), ["spawn b", "spawn c"]);
        game.set_budget(player, None).unwrap();
        assert_eq!(game.step(), ["spawn a", "spawn d"]);
    });
}

#[test]
fn a_parents_despawn_waits_for_a_skipped_subobjects() {
    on_each_driver("", |game| {
        let (hero, player) = (game.add("hero", "Thing"), game.player);
        game.add_part("gun", hero);
        game.step();
        game.destroy(hero).unwrap();
        game.tick();
        let mut outbox = game.outbox(player).unwrap();
        outbox.next_item().unwrap();
        outbox.skip();
        assert_eq!(outbox.next_item(), None);
        assert_eq!(game.why_waiting(hero), "waiting: its subobjects have to be despawned first");
        assert_eq!(game.step(), ["destroy gun", "destroy hero"]);
        assert_eq!(game.released_names(), NOTHING);
        game.tick();
        assert_eq!(game.released_names(), ["gun", "hero"]);
    });
}

#[test]
fn an_unsent_spawn_or_despawn_is_taken_back() {
    on_each_driver("", |game| {
        let prop = game.add("prop", "Prop");
        game.tick();
        game.look_from(500.0);
        assert_eq!(game.step(), NOTHING);
        game.look_from(0.0);
        assert_eq!(game.step(), ["spawn prop"]);
        game.look_from(500.0);
        game.tick();
        game.mark_dirty(prop).unwrap();
        game.look_from(0.0);
        assert_eq!(game.step(), ["update prop since 3"]);
    });
}

#[test]
fn a_change_after_the_tick_belongs_to_the_next_and_setting_the_same_is_none() {
    on_each_driver("", |game| {
        let (prop, player) = (game.add("prop", "Prop"), game.player);
        game.add_part("part", prop);
        game.tick();
        game.set_position(prop, [1e-30, 0.0, 0.0]).unwrap();
        assert_eq!(game.send(player), ["spawn prop", "spawn part"]);
        assert_eq!(game.step(), ["update prop since 1"]);
        game.set_position(prop, [1e-30, 0.0, 0.0]).unwrap();
        game.set_owner(prop, None).unwrap();
        game.set_role_swap(prop, false).unwrap();
        game.set_space(prop, 0).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.set_owner(prop, Some(player)).unwrap();
        assert_eq!(game.step_sorted(), ["update part since 1", "update prop since 2"]);
        game.set_role_swap(prop, true).unwrap();
        game.tick();
        let mut roles = Vec::new();
        game.outbox(player).unwrap().drain(|item| {
            roles.push(item.role);
            1
        });
        assert_eq!(roles, [Role::Authority; 2]);
    });
}

#[test]
fn packets_are_filled_to_their_limit_and_an_oversized_item_is_skipped() {
    on_each_driver(ACKED, |game| {
        let (class, player) = (game.class("Thing").unwrap(), game.player);
        for length in [40, 40, 40, 40, 40, 500] {
            let object = game.spawn(Object::new(class).key(length)).unwrap();
            game.set_priority(object, Some(1.0 / length as f32)).unwrap();
        }
        game.tick();
        let (mut outbox, mut packets) = (game.outbox(player).unwrap(), Vec::new());
        loop {
            let (id, mut packet) = (outbox.packet_id().wire(), vec![0; 20]);
            if !outbox.fill_packet(&mut packet, 100, |item, out| {
                out.resize(out.len() + item.key as usize, 1)
            }) {
                break;
            }
            packets.push((id, packet.len()));
        }
        assert_eq!(packets, [(0, 100), (1, 100), (2, 60)]);
        let stats = game.connection_stats(player).unwrap();
        assert_eq!((stats.items, stats.bytes, stats.pending), (5, 200, 1));
    });
}

#[test]
fn a_multicast_reaches_holders_and_forces_the_spawns_that_its_class_opens() {
    on_each_driver("budget: 32,", |game| {
        let [rival, quiet, loud] = [("rival", "Thing"), ("quiet", "Quiet"), ("loud", "Thing")]
            .map(|(name, class)| game.add(name, class));
        let (far, player) =
            (game.add_with("far", "Prop", |object| object.at([900.0; 3])), game.player);
        game.set_priority(rival, Some(99.0)).unwrap();
        game.tick();
        assert_eq!(
            [quiet, far, loud].map(|object| game.recipients(object).unwrap()),
            [vec![], vec![], vec![player]]
        );
        assert_eq!(game.send(player), ["spawn loud"]);
        assert_eq!([game.step(), game.step()], [["spawn rival"], ["spawn quiet"]]);
        assert_eq!(game.recipients(quiet).unwrap(), [player]);
    });
}

#[test]
fn with_delivery_off_there_is_scope_and_nothing_else() {
    on_each_driver("delivery: Off,", |game| {
        let (tree, player) = (game.add_with("tree", "Thing", Object::preplaced), game.player);
        assert_eq!(game.step(), NOTHING);
        assert_eq!(
            (game.outboxes().count(), game.stage(player, Stage::Pending).unwrap()),
            (0, vec![])
        );
        assert_eq!(game.recipients(tree).unwrap(), [player]);
        game.destroy(tree).unwrap();
        game.tick();
        assert_eq!(
            (game.left(player).unwrap()[0].object, game.released_names()),
            (tree, vec!["tree"])
        );
    });
}
