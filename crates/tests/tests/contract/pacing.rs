//! What no driver's pacing may hold back.

use relevancy::{DriverKind, Order};

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn a_follower_goes_with_its_leader_in_spite_of_pacing_but_not_within_its_period() {
    let pacing = r#"iris: (send_threshold: 1), repgraph: (
        nodes: {
            "grid": (kind: "GridSpatialization2D"),
            "all": (kind: "AlwaysRelevant"),
            "owner": (kind: "AlwaysRelevantForConnection"),
            "slow": (kind: "AlwaysRelevant", children: {
                "buckets": (kind: "FrequencyBuckets", settings: (buckets: 100)),
            }),
        },
        classes: {"Thing": (route: ["all"]), "Quiet": (route: ["slow"])},
    ),"#;
    for attached in [false, true] {
        on_each_driver(pacing, |game| {
            let (leader, follower) = (game.add("leader", "Thing"), game.add("follower", "Quiet"));
            game.set_priority(follower, Some(0.001)).unwrap();
            match attached {
                true => game.attach(follower, leader).unwrap(),
                false => game.add_dependency(follower, leader, Order::After).unwrap(),
            }
            game.step();
            game.mark_dirty(follower).unwrap();
            // Legacy has no pacing.
            if game.world().config().driver != Some(DriverKind::Legacy) {
                assert_eq!(game.step(), NOTHING);
                assert_eq!(
                    game.why_waiting(follower),
                    "waiting: not due yet, by the driver's pacing"
                );
            }
            game.mark_dirty(leader).unwrap();
            assert_eq!(game.step(), ["update leader since 1", "update follower since 1"]);

            game.set_period(follower, Some(3)).unwrap();
            let items = [(); 6].map(|()| {
                [leader, follower].into_iter().for_each(|object| game.mark_dirty(object).unwrap());
                game.step().len()
            });
            assert_eq!(items, [1, 1, 2, 1, 1, 2]);
        });
    }
}
