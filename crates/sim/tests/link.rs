//! Budget control against a simulated bottleneck.

use relevancy::{BudgetControl, Config, ConnectionId, Object, ObjectId, Replicator};
use relevancy_sim::harness::{Harness, Link};

const TICK_RATE: usize = 30;
const MAX: u32 = 3200;
const ITEM_BYTES: u32 = 32;
/// The ticks that a packet takes one way.
const DELAYS: [u32; 3] = [1, 2, 4];

/// One player who is always owed more than `MAX`.
struct Game {
    net: Replicator,
    harness: Harness,
    player: ConnectionId,
    objects: Vec<ObjectId>,
}

/// What one tick offered, and left in the queue.
#[derive(Clone, Copy, Debug)]
struct Sample {
    budget: u32,
    offered: u32,
    queued: u64,
}

impl Game {
    fn new(link: Link) -> Self {
        let text = r#"(delivery: Acked, classes: {"Thing": (relevance: Always)})"#;
        let mut config = Config::from_ron(text).unwrap();
        config.budget_control = Some(BudgetControl::new(200, MAX));
        let mut net = Replicator::new(&config).unwrap();
        let class = net.class("Thing").unwrap();
        let objects = (0..150).map(|_| net.spawn(Object::new(class)).unwrap()).collect();
        let player = net.connect().unwrap();
        Self { net, harness: Harness::new(link), player, objects }
    }

    fn play(&mut self, seconds: usize) -> Vec<Sample> {
        (0..seconds * TICK_RATE).map(|_| self.tick()).collect()
    }

    fn tick(&mut self) -> Sample {
        for &object in &self.objects {
            self.harness.change(&mut self.net, object).unwrap();
        }
        self.harness.tick(&mut self.net).unwrap();
        Sample {
            budget: self.net.link(self.player).unwrap().budget.unwrap(),
            offered: self.harness.sent(self.player).len() as u32 * ITEM_BYTES,
            queued: self.harness.queued(self.player),
        }
    }
}

fn mean_offer(samples: &[Sample]) -> u32 {
    samples.iter().map(|sample| sample.offered).sum::<u32>() / samples.len() as u32
}

#[test]
fn the_offer_follows_the_capacity_down_and_back_up() {
    let narrow = MAX * 4 / 10;
    // The queues hold from three packets to a second of the whole budget.
    for queue in [3_600, 16_000, 96_000] {
        for delay in DELAYS {
            let case = format!("a queue of {queue}, and a delay of {delay}");
            let link = |capacity| Link::new(1).delay(delay, delay).bottleneck(capacity, queue);
            let mut game = Game::new(link(MAX));
            assert!(game.play(5).iter().all(|sample| sample.budget == MAX), "{case}");

            game.harness.set_link(link(narrow));
            let fall = game.play(2);
            let has_adapted = |sample: &Sample| sample.offered < narrow && sample.queued == 0;
            assert!(fall.iter().any(has_adapted), "{case}: {fall:?}");
            assert!(mean_offer(&fall[TICK_RATE..]) < narrow, "{case}: {fall:?}");

            // It has to probe now and then, and must neither flood the link nor leave it idle.
            let steady = game.play(20);
            let offer = mean_offer(&steady);
            assert!((narrow * 3 / 4..=narrow * 21 / 20).contains(&offer), "{case}: {offer}");
            let longest = steady.iter().map(|sample| sample.queued).max().unwrap();
            assert!(longest < u64::from(narrow) * TICK_RATE as u64 / 3, "{case}: {longest}");

            // The capacity returns at each point of the probing in turn.
            for ticks in (0..150).step_by(10) {
                game.harness.set_link(link(narrow));
                for _ in 0..60 + ticks {
                    game.tick();
                }
                game.harness.set_link(link(MAX));
                let rise = game.play(5);
                assert!(rise.last().unwrap().budget >= MAX * 9 / 10, "{case}, {ticks}: {rise:?}");
            }
            game.harness.settle(&mut game.net).unwrap();
        }
    }
}

#[test]
fn random_loss_is_not_taken_for_congestion() {
    for seed in 0..4 {
        for delay in DELAYS {
            let mut game = Game::new(Link::new(seed).loss(0.05).delay(delay, delay));
            let lowest = game.play(30).iter().map(|sample| sample.budget).min().unwrap();
            assert!(lowest >= MAX * 8 / 10, "seed {seed}, a delay of {delay}: {lowest}");
        }
    }
}

#[test]
fn the_link_is_measured() {
    let mut game = Game::new(Link::new(7).delay(3, 3));
    game.play(2);
    let link = game.net.link(game.player).unwrap();
    assert_eq!((link.round_trip, link.loss), (Some(7.0), 0.0));
    assert_eq!(link.bytes_in_flight, 6 * u64::from(MAX));

    game.harness.set_link(Link::new(7).delay(3, 3).loss(0.1).ack_loss(0.0));
    let losses = (0..300).map(|_| {
        game.tick();
        game.net.link(game.player).unwrap().loss
    });
    let loss = losses.skip(100).sum::<f32>() / 200.0;
    assert!((0.07..0.13).contains(&loss), "{loss}");
}
