//! Detail tiers.

use relevancy_core::{Config, Group, GroupKind};

use crate::stage::{ACKED, NOTHING, on_each_driver};

#[test]
fn a_tier_becomes_finer_at_its_bound_and_coarser_a_tenth_beyond() {
    on_each_driver("", |game| {
        let soldier = game.add("soldier", "Soldier");
        for (x, tier) in [(20.0, 0), (21.9, 0), (22.1, 1), (20.1, 1), (20.0, 0), (56.0, 2)] {
            game.look_from(x);
            game.tick();
            assert_eq!(game.tier(game.player, soldier), Ok(Some(tier)), "from {x}");
        }
        assert!(game.why(soldier).starts_with("in scope at tier 2"));
        game.look_from(500.0);
        game.tick();
        assert_eq!(game.tier(game.player, soldier), Ok(None));
    });
}

#[test]
fn what_was_left_out_is_sent_until_it_is_acked_even_while_dormant() {
    on_each_driver(ACKED, |game| {
        let (soldier, player) = (game.add_at("soldier", "Soldier", 30.0), game.player);
        assert_eq!(game.step_acked(), ["spawn soldier"]);
        game.mark_dirty_at_tier(soldier, 0).unwrap();
        assert_eq!(game.step_acked(), NOTHING);

        game.set_dormant(soldier, true).unwrap();
        game.look_from(25.0);
        assert_eq!(game.step(), ["update soldier since 0"]);
        let packet = game.packet.unwrap();
        game.lost(player, packet).unwrap();
        assert_eq!(game.step_acked(), ["update soldier since 0"]);
        game.look_from(0.0);
        assert_eq!(game.step_acked(), NOTHING);
    });
}

#[test]
fn there_is_no_tier_beyond_the_third() {
    on_each_driver("", |game| {
        let soldier = game.add("soldier", "Soldier");
        let squad = game.create_group(Group::new(GroupKind::Inclusion)).unwrap();
        assert!(game.mark_dirty_at_tier(soldier, 4).is_err());
        assert!(game.set_group_tier(squad, 4).is_err());
        assert_eq!(game.world().group(squad).unwrap().tier(), 0);
    });
}

#[test]
fn a_bad_gameplay_setting_is_refused_by_name() {
    for (class, field) in [
        ("tiers: [(beyond: 1), (beyond: 2), (beyond: 3), (beyond: 4)]", "at most three"),
        ("tiers: [(beyond: 2), (beyond: 2)]", "rising order"),
        ("tiers: [(beyond: -1)]", "beyond"),
        ("tiers: [(beyond: 1, period: 0)]", "period"),
        ("radius: inf", "radius"),
        ("cap_weight: 0", "cap_weight"),
    ] {
        let error = Config::from_ron(&format!(r#"(classes: {{"Pawn": ({class})}})"#)).unwrap_err();
        assert!(error.to_string().contains(field), "{class}: {error}");
    }
    let error = Config::from_ron("(budget_control: (min: 9, max: 8))").unwrap_err();
    assert!(error.to_string().contains("budget_control"), "{error}");
}
