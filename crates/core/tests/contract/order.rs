//! The order of the items in an outbox.

use relevancy_core::{ItemKind, Object, Order, View};

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn despawns_go_first_then_targets_then_the_forced_then_the_rest() {
    on_each_driver("", |game| {
        let [plain, forced, target, doomed] =
            ["plain", "forced", "target", "doomed"].map(|name| game.add(name, "Prop"));
        let player = game.player;
        game.set_priority(plain, Some(1000.0)).unwrap();
        game.step();
        game.set_view(player, View::at([0.0; 3]).target(target)).unwrap();
        [plain, target].into_iter().for_each(|object| game.mark_dirty(object).unwrap());
        game.force_update(forced).unwrap();
        game.destroy(doomed).unwrap();
        assert_eq!(
            game.step(),
            [
                "destroy doomed",
                "update target since 1",
                "update forced since 1",
                "update plain since 1"
            ]
        );
    });
}

#[test]
fn a_dependent_goes_with_its_leader_where_its_link_says() {
    on_each_driver("", |game| {
        let [after, before, first, rival, leader] =
            ["after", "before", "first", "rival", "leader"].map(|name| game.add(name, "Thing"));
        game.add_dependency(after, leader, Order::After).unwrap();
        game.add_dependency(before, leader, Order::Before).unwrap();
        game.add_dependency(first, before, Order::BeforeFirstSend).unwrap();
        game.set_priority(leader, Some(50.0)).unwrap();
        game.set_priority(rival, Some(5.0)).unwrap();
        assert_eq!(
            game.step(),
            ["spawn first", "spawn before", "spawn leader", "spawn after", "spawn rival"]
        );
        [after, before, first, rival, leader]
            .into_iter()
            .for_each(|object| game.mark_dirty(object).unwrap());
        let order: Vec<_> =
            game.step().iter().map(|item| item.split(' ').nth(1).unwrap().to_owned()).collect();
        assert_eq!(order, ["before", "leader", "after", "first", "rival"]);
    });
}

#[test]
fn an_urgent_follower_pulls_its_leader_ahead_and_a_cut_off_one_goes_next() {
    on_each_driver("budget: 32,", |game| {
        let [gun, rival, hero] = ["gun", "rival", "hero"].map(|name| game.add(name, "Thing"));
        game.attach(gun, hero).unwrap();
        game.set_priority(gun, Some(50.0)).unwrap();
        game.set_priority(rival, Some(5.0)).unwrap();
        assert_eq!(game.step(), ["spawn hero"]);
        game.set_priority(rival, Some(5000.0)).unwrap();
        assert_eq!([game.step(), game.step()], [["spawn gun"], ["spawn rival"]]);
    });
}

#[test]
fn priority_zero_goes_only_when_forced_or_with_a_leader_and_is_still_despawned() {
    on_each_driver("", |game| {
        let [mute, leader] = ["mute", "leader"].map(|name| game.add(name, "Thing"));
        game.add_part("part", mute);
        game.set_priority(mute, Some(0.0)).unwrap();
        assert_eq!(game.step(), ["spawn leader"]);
        assert_eq!(game.why_waiting(mute), "waiting: priority 0 is never sent by itself");
        game.add_dependency(mute, leader, Order::After).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.mark_dirty(leader).unwrap();
        assert_eq!(game.step(), ["update leader since 1", "spawn mute", "spawn part"]);
        game.mark_dirty(mute).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.force_update(mute).unwrap();
        assert_eq!(game.step(), ["update mute since 3"]);
        game.destroy(mute).unwrap();
        assert_eq!(game.step(), ["destroy part", "destroy mute"]);
    });
}

#[test]
fn a_link_made_between_a_tick_and_its_outbox_counts_from_the_next_tick() {
    on_each_driver("", |game| {
        let [leader, old, mute] = ["leader", "old", "mute"].map(|name| game.add(name, "Thing"));
        game.attach(old, leader).unwrap();
        game.set_priority(mute, Some(0.0)).unwrap();
        game.tick();
        game.attach(mute, leader).unwrap();
        assert_eq!(game.send(game.player), ["spawn leader", "spawn old"]);
        assert_eq!(game.why_waiting(mute), "waiting: priority 0 is never sent by itself");
        game.mark_dirty(leader).unwrap();
        assert_eq!(game.step(), ["update leader since 1", "spawn mute"]);
    });
}

#[test]
fn the_most_specific_period_holds_updates_but_not_the_forced() {
    on_each_driver("", |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        let sent_on = |game: &mut crate::stage::Stage| -> Vec<u64> {
            let step =
                |_| game.mark_dirty(thing).ok().and(game.step().pop()).map(|_| game.world().tick());
            (0..8).filter_map(step).collect()
        };
        game.set_period(thing, Some(3)).unwrap();
        assert_eq!(sent_on(game), [1, 4, 7]);
        assert_eq!(game.why_waiting(thing), "waiting: not due yet, its period ends in 2 ticks");
        game.set_period_for(thing, player, Some(4)).unwrap();
        assert_eq!(sent_on(game), [11, 15]);
        game.force_update(thing).unwrap();
        assert_eq!(game.step(), ["update thing since 15"]);
    });
}

#[test]
fn taking_a_few_items_or_all_gives_one_order() {
    on_each_driver("", |game| {
        let class = game.class("Thing").unwrap();
        for key in 0..500 {
            let object = game.spawn(Object::new(class).key(key * 7 % 500)).unwrap();
            game.set_priority(object, Some(1000.0 - (key * 7 % 500) as f32)).unwrap();
        }
        game.tick();
        let mut keys = Vec::new();
        game.outboxes().next().unwrap().drain(|item| {
            assert_eq!(item.kind, ItemKind::Spawn);
            keys.push(item.key);
            1
        });
        assert_eq!(keys, (0..500).collect::<Vec<_>>());
    });
}

#[test]
fn linked_objects_that_always_change_share_a_budget_of_one_item() {
    for order in [Order::After, Order::Before] {
        on_each_driver("budget: 32,", |game| {
            let names = ["leader", "follower", "other follower", "rival"];
            let objects @ [leader, follower, other, _] = names.map(|name| game.add(name, "Thing"));
            game.add_dependency(follower, leader, order).unwrap();
            game.add_dependency(other, leader, order).unwrap();
            game.set_priority(other, Some(0.0)).unwrap();
            let mut sent = Vec::new();
            for _ in 0..120 {
                objects.into_iter().for_each(|object| game.mark_dirty(object).unwrap());
                sent.extend(game.step());
            }
            for name in names {
                let is_update = |item: &&String| item.starts_with(&format!("update {name}"));
                let updates = sent.iter().filter(is_update).count();
                assert!(updates >= 10, "with {order:?}, {name} has {updates} updates");
            }
        });
    }
}
