//! A client that never acks costs bounded memory.

use relevancy::Object;
use relevancy_sim::harness::{Harness, Link};

use crate::stage::on_each_driver;

#[test]
fn a_client_that_never_acks_pins_a_bounded_number_of_destroyed_objects() {
    on_each_driver("delivery: Acked, limits: (unacked_despawns: 20),", |game| {
        let mut harness = Harness::new(Link::new(1).ack_loss(1.0));
        let class = game.class("Thing").unwrap();
        for round in 0..400 {
            let object = game.spawn(Object::new(class)).unwrap();
            harness.tick(game).unwrap();
            if round % 2 == 0 { game.destroy(object) } else { game.tear_off(object) }.unwrap();
        }
        assert_eq!(game.stats().destroyed, 22);
    });
}
