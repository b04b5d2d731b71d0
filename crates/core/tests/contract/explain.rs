//! The sentences of `explain`, and the counts of `stats`.

use relevancy_core::{Audience, Group, GroupKind, Order, Stage, View};

use crate::stage::on_each_driver;

const OFF: &str = "delivery: Off,";

#[test]
fn range_is_explained_with_its_numbers() {
    on_each_driver(OFF, |game| {
        let [pawn, lost] =
            [game.add("pawn", "Pawn"), game.add_with("lost", "Pawn", |object| object)];
        let away = game.add_with("away", "Pawn", |object| object.at([0.0; 3]).space(7));
        game.look_from(12.345);
        game.tick();
        assert_eq!(game.why(pawn), "in scope: in range (12.35 away, cull distance 15000)");
        assert_eq!(game.why(lost), "hidden: it has no position yet");
        assert_eq!(game.why(away), "hidden: this connection has no view in its space (7)");
        game.look_from(15210.0);
        game.tick();
        assert_eq!(
            game.why(pawn),
            "in scope: lingering, 3 ticks left (15210 away, cull distance 15000)"
        );
        game.look_from(15000.25);
        (0..4).for_each(|_| _ = game.tick());
        assert_eq!(game.why(pawn), "hidden: out of range (15000.25 away, cull distance 15000)");
    });
}

#[test]
fn each_rule_is_named() {
    on_each_driver(OFF, |game| {
        let player = game.player;
        let [owned, target, included, dependent, idle] =
            ["a"; 5].map(|name| game.add(name, "Part"));
        let [always, private, excluded, roomed] = ["b"; 4].map(|name| game.add(name, "Thing"));
        let (capped, part) = (game.add("capped", "Prop"), game.add_part("part", private));
        game.set_owner(owned, Some(player)).unwrap();
        game.set_view(player, View::at([0.0; 3]).target(target)).unwrap();
        game.add_dependency(dependent, always, Order::After).unwrap();
        game.set_audience(private, Audience::Except(vec![player])).unwrap();
        game.set_cap(player, Some(0)).unwrap();
        let groups = [
            ("Red", GroupKind::Inclusion, included),
            ("Level2", GroupKind::Exclusion, excluded),
            ("Hall", GroupKind::Room, roomed),
        ];
        for (name, kind, member) in groups {
            let group = game
                .create_group(Group::new(kind).name(name).allow_by_default(name == "Red"))
                .unwrap();
            game.add_to_group(group, member).unwrap();
        }
        game.tick();
        for (object, sentence) in [
            (owned, "in scope: this connection owns it"),
            (target, "in scope: it is a view target of this connection, or carries one"),
            (included, "in scope: inclusion group \"Red\" allows this connection"),
            (dependent, &format!("in scope: it depends on {always}, which is in scope")),
            (always, "in scope: it is always relevant"),
            (private, "hidden: this connection is not in its audience"),
            (excluded, "hidden: exclusion group \"Level2\" does not allow this connection"),
            (roomed, "hidden: none of its rooms allows this connection"),
            (capped, "hidden: nearer objects fill this connection's cap of 0"),
            (part, &format!("hidden: its parent or carrier, {private}, is not in scope")),
        ] {
            assert_eq!(game.why(object), sentence);
        }
        assert!(game.why(idle).starts_with("hidden: it is not selected by range or class"));

        let stats = game.connection_stats(player).unwrap();
        assert_eq!(
            (stats.forbidden, stats.selected, stats.displaced, stats.in_scope),
            (3, 2, 1, 5)
        );
        assert_eq!(game.stage(player, Stage::Allowed).unwrap().len(), 7);
        let things = &game.stats().classes[game.class("Thing").unwrap().index()];
        assert_eq!((things.objects, things.in_scope), (4, 1));
    });
}

#[test]
fn a_waiting_item_says_how_many_are_ahead() {
    on_each_driver("budget: 32,", |game| {
        let all = ["a", "b", "c", "d"].map(|name| game.add(name, "Thing"));
        let part = game.add_part("part", all[3]);
        all.into_iter()
            .zip([40.0, 30.0, 20.0, 10.0])
            .for_each(|(object, priority)| game.set_priority(object, Some(priority)).unwrap());
        game.step();
        let spent = "in scope: it is always relevant; waiting: its spawn is behind 2 others, and the budget is spent";
        assert_eq!(game.why(all[3]), spent);
        assert_eq!(game.why_waiting(part), "waiting: its parent has to be sent first");
    });
}
