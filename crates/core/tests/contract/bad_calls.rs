//! A bad call is refused with its cause, and changes nothing.

use relevancy_core::{Audience, Config, Error, Group, GroupKind, Object, ObjectId, Order, View};
use relevancy_index::limit_error;

use crate::stage::{Replicator, on_each_driver};

fn refusal<T>(outcome: Result<T, Error>) -> String {
    outcome.err().expect("the call was accepted").to_string()
}

#[test]
fn stale_made_up_and_foreign_handles_are_refused() {
    on_each_driver("", |game| {
        let mut other = Replicator::new(game.world().config()).unwrap();
        let (foreign_class, stranger) = (other.class("Prop").unwrap(), other.connect().unwrap());
        let foreign = other.spawn(Object::new(foreign_class)).unwrap();
        let old = game.add("old", "Prop");
        game.destroy(old).unwrap();
        game.tick();
        let new = game.add("new", "Prop");
        assert_eq!([old.index(), foreign.index()], [new.index(); 2]);
        for bad in [old, foreign, ObjectId::from_bits(0), ObjectId::from_bits(u64::MAX)] {
            assert_eq!(game.set_position(bad, [1.0; 3]), Err(Error::StaleObject(bad)));
            assert_eq!(game.explain(game.player, bad), Err(Error::StaleObject(bad)));
        }
        assert_eq!(game.spawn(Object::new(foreign_class)), Err(Error::ForeignClass));
        assert_eq!(
            game.set_audience(new, Audience::Only(vec![stranger])),
            Err(Error::StaleConnection(stranger))
        );
        assert_eq!(ObjectId::from_bits(new.to_bits()), new);
    });
}

#[test]
fn a_bulk_call_applies_what_is_valid_and_reports_the_rest() {
    on_each_driver("", |game| {
        let [a, b, c] = ["a", "b", "c"].map(|name| game.add(name, "Prop"));
        let refused = game.set_positions([(a, [1.0; 3]), (b, [1.0, f32::NAN, 1.0]), (c, [3.0; 3])]);
        assert_eq!(refused, [(b, Error::NotFinite("position"))]);
        let positions =
            [a, b, c].map(|object| game.world().object(object).unwrap().position().unwrap());
        assert_eq!(positions, [[1.0; 3], [0.0; 3], [3.0; 3]]);
    });
}

#[test]
fn each_refusal_names_its_cause() {
    on_each_driver("", |game| {
        let ([a, b, c], player) = (["a", "b", "c"].map(|name| game.add(name, "Prop")), game.player);
        let (part, child) = (game.add_part("part", a), game.connect_child(player).unwrap());
        game.attach(a, b).unwrap();
        game.add_dependency(b, c, Order::After).unwrap();
        game.create_group(Group::new(None).name("twin")).unwrap();
        let cycle = "the link would close a cycle of dependencies and attachments";
        for (found, expected) in [
            (refusal(game.class("prap")), "unknown class \"prap\"; did you mean \"Prop\"?"),
            (refusal(game.add_dependency(c, a, Order::After)), cycle),
            (refusal(game.attach(c, a)), cycle),
            (refusal(game.attach(c, c)), cycle),
            (
                refusal(game.set_position(part, [0.0; 3])),
                "a subobject cannot have a position: it follows its root",
            ),
            (
                refusal(game.set_cap(child, None)),
                "a child connection cannot have a cap: use its parent",
            ),
            (
                refusal(game.create_group(Group::new(None).name("twin"))),
                "a group named \"twin\" already exists",
            ),
            (
                refusal(game.set_cull_distance(a, Some(-1.0))),
                "the cull distance must be above 0, not -1",
            ),
            (
                refusal(game.set_view(player, View::at([0.0; 3]).scale(0.0))),
                "the scale must be finite and above 0, not 0",
            ),
            (
                refusal(game.set_view(player, View::at([f32::INFINITY; 3]))),
                "the view's position is not finite",
            ),
        ] {
            assert_eq!(found, expected);
        }
        assert!(
            refusal(game.set_cull_distance(a, Some(0.0)))
                .ends_with("use `inf` for any distance, or the relevance `Always`")
        );
    });
}

#[test]
fn each_limit_refuses_at_its_value_and_frees_up_again() {
    on_each_driver(
        "limits: (objects: 3, connections: 1, groups: 1, nesting: 1, views: 2),",
        |game| {
            let limit = |name, limit| Some(limit_error(name, limit));
            let (root, class, player) =
                (game.add("root", "Thing"), game.class("Thing").unwrap(), game.player);
            let part = game.add_part("part", root);
            assert_eq!(game.spawn(Object::new(class).parent(part)).err(), limit("nesting", 1));
            game.add("third", "Thing");
            assert_eq!(game.spawn(Object::new(class)).err(), limit("objects", 3));
            assert_eq!(game.connect().err(), limit("connections", 1));
            assert_eq!(game.set_view_slot(player, 2, None).err(), limit("views", 2));
            assert_eq!(
                [(); 2].map(|()| game.create_group(Group::new(None)).err()),
                [None, limit("groups", 1)]
            );
            game.destroy(part).unwrap();
            assert!(game.spawn(Object::new(class)).is_ok());
        },
    );
    let limits = Config::default().limits;
    assert!(
        limits.objects >= 4_000_000
            && limits.connections >= 65_536
            && limits.groups >= 1_000_000
            && limits.nesting >= 64
    );
}

#[test]
fn allow_each_sets_the_good_connections_and_returns_the_others() {
    on_each_driver("", |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        let [gone, other, bystander] = [(); 3].map(|()| game.connect().unwrap());
        game.disconnect(gone).unwrap();
        let group = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(group, thing).unwrap();
        for allow in [true, false] {
            let refused = game.allow_each(group, [player, gone, other], allow);
            assert_eq!(refused, [(gone, Error::StaleConnection(gone))]);
            game.tick();
            let sees = [player, other, bystander].map(|it| game.is_in_scope(it, thing).unwrap());
            assert_eq!(sees, [allow, allow, false]);
        }
        game.destroy_group(group).unwrap();
        assert_eq!(game.allow_each(group, [player], true), [(player, Error::StaleGroup(group))]);
    });
}
