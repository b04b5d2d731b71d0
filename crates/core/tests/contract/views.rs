//! Views with shapes, and views that a group shares.

use relevancy_core::{Group, Shape, View};

use crate::stage::{NOTHING, on_each_driver};

const ORIGIN: [f32; 3] = [0.0; 3];

#[test]
fn a_bad_shape_is_refused_and_the_view_stays() {
    on_each_driver("", |game| {
        let (player, facing) = (game.player, View::at(ORIGIN).facing([1.0, 0.0, 0.0]));
        for view in [
            View::at(ORIGIN).shape(Shape::Cone { degrees: 20.0 }),
            facing.shape(Shape::Cone { degrees: 0.0 }),
            facing.shape(Shape::Cone { degrees: f32::NAN }),
            facing.shape(Shape::Box { half_extents: [1.0, -1.0, 1.0] }),
        ] {
            assert!(game.set_view(player, view).is_err(), "{view:?}");
        }
        let views = game.world().connection(player).unwrap().views();
        assert_eq!(Vec::from_iter(views), [(0, View::at(ORIGIN))]);
    });
}

#[test]
fn turning_a_cone_changes_the_scope_and_a_radius_reaches_into_it() {
    on_each_driver("", |game| {
        let (ahead, player) = (game.add_at("ahead", "Prop", 50.0), game.player);
        game.add_at("behind", "Prop", -50.0);
        let cone = |x| View::at(ORIGIN).facing([x, 0.0, 0.0]).shape(Shape::Cone { degrees: 20.0 });
        game.set_view(player, cone(1.0)).unwrap();
        assert_eq!(game.next_scope(), ["ahead"]);
        game.set_view(player, cone(-1.0)).unwrap();
        assert_eq!(game.next_scope(), ["behind"]);
        assert!(game.why(ahead).contains("outside the box or the cone"));
        game.set_radius(ahead, Some(50.0)).unwrap();
        assert_eq!(game.next_scope(), ["ahead", "behind"]);
    });
}

#[test]
fn a_shared_view_serves_whom_its_group_allows_and_grants_no_rights() {
    on_each_driver("", |game| {
        let (player, enemy) = (game.player, game.connect().unwrap());
        let ward = View::at([1000.0, 0.0, 0.0]);
        let orc = game.add_at("orc", "Prop", 1000.0);
        game.add_with("bag", "Bag", |bag| bag.at(ward.position).owner(enemy));
        let team = game.create_group(Group::new(None)).unwrap();
        assert!(game.set_group_view(team, 0, Some(ward.target(orc))).is_err());
        game.set_group_view(team, 0, Some(ward)).unwrap();
        assert_eq!(game.next_scope(), NOTHING);

        game.allow(team, player, true).unwrap();
        assert_eq!(game.next_scope(), ["orc"]);
        assert_eq!(game.scope_of(enemy), ["bag"]);
        game.destroy_group(team).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
    });
}
