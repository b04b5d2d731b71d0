//! A world like royale, with one thing at a time pushed to an extreme.

use std::time::Instant;

use relevancy::{
    ClassConfig, Config, ConnectionId, DriverKind, Group, GroupId, GroupKind, Object, ObjectId,
    Replicator, View,
};

use super::Outcome;
use crate::report::mean;

const SIDE: f32 = 250_000.0;
const WARM_UP: u32 = 40;
const TIMED: u32 = 20;

/// A world like the royale scene, under the full job: a tenth of the objects and every view move.
struct Game {
    net: Replicator,
    random: fastrand::Rng,
    side: f32,
    objects: Vec<(ObjectId, [f32; 3])>,
    views: Vec<(ConnectionId, View)>,
    group: Option<GroupId>,
}

impl Game {
    fn new(driver: DriverKind, objects: usize, side: f32) -> Outcome<Self> {
        let mut config = Config::default().with_class("Thing", ClassConfig::new());
        (config.driver, config.threads, config.budget) = (Some(driver), 1, Some(2048));
        let net = Replicator::new(&config).expect("the config is valid");
        let (random, class) = (fastrand::Rng::with_seed(1), net.class("Thing")?);
        let mut game =
            Self { net, random, side, objects: Vec::new(), views: Vec::new(), group: None };
        for _ in 0..objects {
            let place = game.anywhere();
            game.objects.push((game.net.spawn(Object::new(class).at(place))?, place));
        }
        for _ in 0..100 {
            let view = View::at(game.anywhere());
            game.views.push((game.net.connect()?, view));
        }
        Ok(game)
    }

    fn anywhere(&mut self) -> [f32; 3] {
        [self.random.f32() * self.side, self.random.f32() * self.side, 0.0]
    }

    fn tick(&mut self) -> Outcome {
        for (object, place) in self.objects.iter_mut().step_by(10) {
            place[0] += 20.0;
            self.net.set_position(*object, *place)?;
        }
        for (connection, view) in &mut self.views {
            view.position[1] += 20.0;
            self.net.set_view(*connection, *view)?;
        }
        self.net.tick();
        self.net.outboxes().for_each(|mut outbox| outbox.drain(|_| 32));
        Ok(())
    }

    fn cull(&mut self, count: usize, distance: f32) -> Outcome {
        let mut objects = self.objects.iter().take(count);
        objects.try_for_each(|&(object, _)| self.net.set_cull_distance(object, Some(distance)))
    }

    fn group_all(&mut self, kind: GroupKind) -> Outcome {
        let group = *self.group.insert(self.net.create_group(Group::new(kind))?);
        self.objects.iter().try_for_each(|&(object, _)| self.net.add_to_group(group, object))
    }

    fn toggle(&mut self, tick: u32) -> Outcome {
        self.group.map_or(Ok(()), |group| self.net.allow_all(group, tick.is_multiple_of(2)))
    }

    fn teleport_objects(&mut self) -> Outcome {
        (0..self.objects.len()).try_for_each(|at| {
            self.objects[at].1 = self.anywhere();
            self.net.set_position(self.objects[at].0, self.objects[at].1)
        })
    }

    fn teleport_views(&mut self) -> Outcome {
        (0..self.views.len()).for_each(|at| self.views[at].1.position = self.anywhere());
        Ok(())
    }

    fn destroy_all(&mut self) -> Outcome {
        self.objects.drain(..).try_for_each(|(object, _)| self.net.destroy(object))
    }
}

pub(super) struct Extreme {
    pub(super) name: &'static str,
    objects: usize,
    side: f32,
    prepare: fn(&mut Game) -> Outcome,
    /// What happens before each timed tick.
    each_tick: fn(&mut Game, u32) -> Outcome,
}

const USUAL: Extreme = Extreme {
    name: "none",
    objects: 50_000,
    side: SIDE,
    prepare: |_| Ok(()),
    each_tick: |_, _| Ok(()),
};

pub(super) const EXTREMES: [Extreme; 11] = [
    USUAL,
    Extreme { name: "one cull distance of 10⁹", prepare: |game| game.cull(1, 1e9), ..USUAL },
    Extreme { name: "every cull distance 0.001", prepare: |game| game.cull(50_000, 1e-3), ..USUAL },
    Extreme { name: "100,000 objects on one point", objects: 100_000, side: 0.0, ..USUAL },
    Extreme {
        name: "every object teleports once",
        each_tick: |game, tick| if tick == 0 { game.teleport_objects() } else { Ok(()) },
        ..USUAL
    },
    Extreme {
        name: "every object teleports on every tick",
        each_tick: |game, _| game.teleport_objects(),
        ..USUAL
    },
    Extreme {
        name: "every view teleports on every tick",
        each_tick: |game, _| game.teleport_views(),
        ..USUAL
    },
    Extreme {
        name: "an exclusion group of all is toggled",
        prepare: |game| game.group_all(GroupKind::Exclusion),
        each_tick: Game::toggle,
        ..USUAL
    },
    Extreme {
        name: "an inclusion group of all is toggled",
        prepare: |game| game.group_all(GroupKind::Inclusion),
        each_tick: Game::toggle,
        ..USUAL
    },
    Extreme { name: "a million objects", objects: 1_000_000, side: 4.5 * SIDE, ..USUAL },
    Extreme {
        name: "a million objects are destroyed",
        objects: 1_000_000,
        side: 4.5 * SIDE,
        each_tick: |game, _| game.destroy_all(),
        ..USUAL
    },
];

/// The mean, the median and the longest tick in milliseconds, calls included.
pub(super) fn measure(extreme: &Extreme, driver: DriverKind) -> Outcome<[f64; 3]> {
    let mut game = Game::new(driver, extreme.objects, extreme.side)?;
    (extreme.prepare)(&mut game)?;
    (0..WARM_UP).try_for_each(|_| game.tick())?;
    let mut times = Vec::new();
    for tick in 0..TIMED {
        let start = Instant::now();
        (extreme.each_tick)(&mut game, tick)?;
        game.tick()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok([mean(&times), times[times.len() / 2], times[times.len() - 1]])
}
