//! The cliffs of the gameplay features: the acked job on a built-in scene, with and without them.

use fastrand::Rng;
use relevancy::{
    BudgetControl, ClassConfig, Config, ConnectionId, Group, GroupId, GroupKind, Object, ObjectId,
    OnLeave, Replicator, Shape, Tier, View,
};
use relevancy_sim::scene::Scene;

use super::Outcome;
use super::trial::{Played, Stopwatch, Trial};
use crate::feed::{Feed, SceneFeed};
use crate::job::{Changes, Contender, Events, Job, Placement};
use crate::ours::{Ours, config};

/// The first spawns have gone out by then, and are not timed.
const WARM_UP_TICKS: usize = 100;
const TICKS: usize = 200;
const SQUAD: usize = 4;
const SHOT_TTL: u32 = 15;

/// Battle, with every feature on.
pub(super) fn all_features(trial: Trial) -> Outcome<Played> {
    let mut game = Game::new(trial, "battle", 200, turn_on_features);
    let mut squads = Squads::default();
    game.play(|net, changes, random| {
        if squads.players.is_empty() {
            squads.form(net)?;
        }
        squads.follow(net, changes.views)?;
        shoot(net, changes.views, changes.views.len() / 4, random)?;
        // The views have been set, with their shapes.
        changes.views = &[];
        Ok(())
    })?;
    Ok(game.finish())
}

/// Royale, in which each player fires ten shots on every tick.
pub(super) fn shots(trial: Trial) -> Outcome<Played> {
    let mut game =
        Game::new(trial, "royale", 100, |config| config.with_class("Shot", ClassConfig::new()));
    game.play(|net, changes, random| shoot(net, changes.views, 10 * changes.views.len(), random))?;
    Ok(game.finish())
}

fn turn_on_features(mut config: Config) -> Config {
    config.budget_control = config.budget.map(|max| BudgetControl::new(max / 10, max));
    let tiers = vec![Tier::beyond(2_500.0), Tier::beyond(8_000.0).period(3)];
    let mover = ClassConfig::new().tiers(tiers).radius(50.0).linger_updates(false).cap_weight(2.0);
    let mut classes = [
        ("Mover", mover),
        ("Pawn", ClassConfig::new().extends("Mover").reveals_carrier(true)),
        ("Weapon", ClassConfig::new().cull_distance(5_000.0).own_range(true)),
        ("Shot", ClassConfig::new()),
    ]
    .to_vec();
    let still = config.classes.get("Still").cloned().unwrap_or_default();
    let still = still.ignore_height(true).ignore_view_scale(true);
    classes.push(("Still", still.on_leave(OnLeave::KeepIfDormant).keep_when_forbidden(true)));
    classes.into_iter().fold(config, |config, (name, class)| config.with_class(name, class))
}

/// Emits shots from the players in turn, each within 20 m of its shooter.
fn shoot(net: &mut Replicator, views: &[Placement], shots: usize, random: &mut Rng) -> Outcome {
    let class = net.class("Shot")?;
    for shooter in views.iter().cycle().skip(random.usize(..views.len())).take(shots) {
        let [x, y, z] = shooter.position;
        let [x, y] = [x, y].map(|axis| axis + (random.f32() - 0.5) * 2_800.0);
        let shot = net.spawn(Object::new(class).at([x, y, z]))?;
        net.emit(shot, SHOT_TTL)?;
    }
    Ok(())
}

struct Player {
    connection: ConnectionId,
    pawn: ObjectId,
    mount: Option<ObjectId>,
}

/// Every player has a pawn with a weapon, and a squad that shares its pawns and a scout's view.
/// Of each ten, one has a mount, one a cone, one a box, one a cap, and one spectates.
#[derive(Default)]
struct Squads {
    players: Vec<Player>,
    groups: Vec<GroupId>,
}

impl Squads {
    fn form(&mut self, net: &mut Replicator) -> Outcome {
        let connections: Vec<_> = net.world().connections().map(|each| each.id()).collect();
        for (number, &connection) in connections.iter().enumerate() {
            if number % SQUAD == 0 {
                self.groups.push(net.create_group(Group::new(GroupKind::Inclusion))?);
            }
            let squad = self.groups[number / SQUAD];
            let pawn = net.spawn(Object::new(net.class("Pawn")?).at([0.0; 3]).owner(connection))?;
            net.spawn(Object::new(net.class("Weapon")?).parent(pawn))?;
            net.set_group_tier(squad, 2)?;
            net.add_to_group(squad, pawn)?;
            net.allow(squad, connection, true)?;

            let mut mount = None;
            match number % 10 {
                0 => {
                    let horse = net.spawn(Object::new(net.class("Mover")?).at([0.0; 3]))?;
                    net.attach(pawn, horse)?;
                    mount = Some(horse);
                }
                3 => net.set_cap(connection, Some(500))?,
                4 => net.spectate(connection, Some(connections[number - 4]))?,
                _ => {}
            }
            self.players.push(Player { connection, pawn, mount });
        }
        Ok(())
    }

    fn follow(&self, net: &mut Replicator, views: &[Placement]) -> Outcome {
        for (number, (player, &Placement { position, .. })) in
            self.players.iter().zip(views).enumerate()
        {
            for object in player.mount.into_iter().chain([player.pawn]) {
                net.set_position(object, position)?;
            }
            let view = View::at(position);
            if number % SQUAD == 0 {
                net.set_group_view(self.groups[number / SQUAD], 0, Some(view.scale(0.3)))?;
            }
            let view = match number % 10 {
                1 => view.facing([1.0, 0.0, 0.0]).scale(2.0).shape(Shape::Cone { degrees: 30.0 }),
                2 => view.shape(Shape::Box { half_extents: [12_000.0, 7_000.0, 10_000.0] }),
                _ => view,
            };
            net.set_view(player.connection, view.target(player.pawn))?;
        }
        Ok(())
    }
}

struct Game {
    feed: SceneFeed,
    ours: Ours,
    is_control: bool,
    stopwatch: Stopwatch,
}

impl Game {
    /// A `size` below the scene's own number of `players` scales it down.
    fn new(trial: Trial, scene: &str, players: usize, adjust: fn(Config) -> Config) -> Self {
        let plain = config(trial.driver, Job::Acked, 1);
        let config = if trial.is_control { plain } else { adjust(plain) };
        let scene = Scene::named(scene).expect("it is built in");
        let feed = SceneFeed::new(&scene.scaled_down((players / trial.size) as u32));
        let ours = Ours::with_config(&config, Job::Acked, &feed.setup());
        Self { feed, ours, is_control: trial.is_control, stopwatch: Stopwatch::start() }
    }

    /// Unless it is the control, `extra` makes its calls on each tick, once the players have connected.
    fn play(
        &mut self,
        mut extra: impl FnMut(&mut Replicator, &mut Changes<'_>, &mut Rng) -> Outcome,
    ) -> Outcome {
        let mut random = Rng::with_seed(1);
        let mut events = Events::default();
        for tick in 0..WARM_UP_TICKS + TICKS {
            let mut changes = self.feed.next_tick().expect("a scene has no end");
            self.stopwatch.restart_lap();
            if tick > 0 && !self.is_control {
                extra(self.ours.replicator_mut(), &mut changes, &mut random)?;
            }
            self.ours.tick(&changes, &mut events);
            if tick >= WARM_UP_TICKS {
                self.stopwatch.end_lap();
            }
        }
        Ok(())
    }

    fn finish(self) -> Played {
        Played { net: self.ours.into_replicator(), stopwatch: self.stopwatch }
    }
}
