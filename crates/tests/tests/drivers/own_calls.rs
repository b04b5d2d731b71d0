//! Random calls of each driver's own, against a model that decides every pair from scratch.

use std::collections::{BTreeMap, BTreeSet};

use relevancy::{ConnectionId, Group, GroupId, IrisControl, ObjectId, RepGraphControl, View};

use crate::dice::Dice;
use crate::game::Game;

const CULL_DISTANCE: f32 = 150.0;
const LINGER: u64 = 2;
const CLASSES: &str = r#""Thing": (relevance: Manual, cull_distance: 150, linger: 2,
    mobility: Dormancy, owner_sees: false)"#;
const CHAINS: [&[&str]; 9] = [
    &[],
    &["Grid"],
    &["FilterOut"],
    &["Connection"],
    &["Grid", "Connection"],
    &["Connection", "Grid"],
    &["Second", "Nop", "Connection"],
    &["Cells"],
    &["Second", "Cells"],
];
const FILTERS: &str = r#"filters: {"Second": (kind: "Connection"),
    "Cells": (kind: "Grid", settings: (mode: Cells, cell_size: (100, 100), view_cell_ticks: 0))}"#;
const ROUTES: [&str; 11] = [
    "grid", "all", "own", "teams/0", "teams/1", "levels", "levels/0", "levels/1", "near/0",
    "near/1", "close",
];
const NODES: &str = r#"nodes: {
    "grid": (kind: "GridSpatialization2D", children: {"pace": (kind: "FrequencyBuckets")}),
    "all": (kind: "FrequencyLimiter"),
    "own": (kind: "AlwaysRelevantForConnection"),
    "teams": (kind: "Team"),
    "levels": (kind: "ActorList"),
    "near": (kind: "Team", children: {"inner": (kind: "GridSpatialization2D")}),
    "outer": (kind: "GridSpatialization2D", children: {"close": (kind: "AlwaysRelevantForConnection")}),
}"#;

struct Model {
    game: Game,
    dice: Dice,
    is_iris: bool,
    /// Each object's filters, all of which must admit it, or its routes, of which one must.
    choices: BTreeMap<ObjectId, Vec<&'static str>>,
    connections: Vec<ConnectionId>,
    listed: BTreeSet<(&'static str, ObjectId, ConnectionId)>,
    teams: BTreeSet<(&'static str, ConnectionId)>,
    levels: [GroupId; 2],
    last_wanted: BTreeMap<(ConnectionId, ObjectId), u64>,
}

impl Model {
    fn new(is_iris: bool, seed: u64) -> Self {
        let mut game =
            if is_iris { Game::iris(CLASSES, FILTERS) } else { Game::graph(CLASSES, NODES) };
        let levels = ["0", "1"].map(|name| game.create_group(Group::new(None).name(name)).unwrap());
        let connections = vec![game.player];
        let (choices, listed, teams, last_wanted) = Default::default();
        Self {
            game,
            dice: Dice(seed),
            is_iris,
            choices,
            connections,
            listed,
            teams,
            levels,
            last_wanted,
        }
    }

    fn act(&mut self) {
        let objects: Vec<_> = self.choices.keys().copied().collect();
        let (roll, point) = (self.dice.below(24), self.dice.point());
        if roll < 2 || objects.is_empty() {
            let object = self.game.add_with("Thing", |thing| thing.at(point));
            return self.choose(object);
        }
        let (object, on) = (self.dice.pick(&objects), self.dice.below(3) > 0);
        let connection = self.dice.pick(&self.connections);
        match roll {
            2 => self.game.destroy(object).map(|()| _ = self.choices.remove(&object)).unwrap(),
            3..=7 => self.game.set_position(object, point).unwrap(),
            8..=10 => self.choose(object),
            11..=15 => self.list(object, connection, on),
            16 => self.game.set_view(connection, View::at(point)).unwrap(),
            17 => self.game.set_owner(object, on.then_some(connection)).unwrap(),
            18 => self.game.set_dormant(object, on).unwrap(),
            19 => self.game.allow(self.dice.pick(&self.levels), connection, on).unwrap(),
            20 => self.come_or_go(connection, point),
            _ if self.is_iris => {
                let prioritizer = self.dice.pick(&["Static", "Sphere", "CountLimiter"]);
                self.game.set_prioritizer(object, prioritizer).unwrap();
            }
            _ => {
                let team = self.dice.pick(&["teams/0", "teams/1", "near/0", "near/1"]);
                let (node, name) = team.split_once('/').unwrap();
                self.game.set_team(node, name, connection, on).unwrap();
                set(&mut self.teams, (team, connection), on);
            }
        }
    }

    fn choose(&mut self, object: ObjectId) {
        let names = if self.is_iris {
            self.dice.pick(&CHAINS).to_vec()
        } else {
            (0..self.dice.below(4)).map(|_| self.dice.pick(&ROUTES)).collect()
        };
        if self.is_iris {
            self.game.set_filters(object, &names).unwrap();
        } else {
            self.game.set_route(object, &names).unwrap();
        }
        self.listed.retain(|(list, listed, _)| *listed != object || names.contains(list));
        self.choices.insert(object, names);
    }

    fn list(&mut self, object: ObjectId, connection: ConnectionId, on: bool) {
        let (list, outcome);
        if self.is_iris {
            list = self.dice.pick(&["Connection", "Second"]);
            outcome = self.game.set_filter_status(list, object, connection, on);
        } else {
            list = self.dice.pick(&["own", "close"]);
            outcome = self.game.set_listed(list, object, connection, on);
        }
        assert_eq!(outcome.is_ok(), self.choices[&object].contains(&list));
        set(&mut self.listed, (list, object, connection), on && outcome.is_ok());
    }

    fn come_or_go(&mut self, connection: ConnectionId, point: [f32; 3]) {
        let is_child = self.game.world().connection(connection).unwrap().parent().is_some();
        if self.connections.len() > 4 && connection != self.game.player {
            self.game.disconnect(connection).unwrap();
            self.connections.retain(|&other| self.game.world().connection(other).is_ok());
        } else {
            let as_child = !is_child && self.dice.flip();
            let new =
                if as_child { self.game.connect_child(connection) } else { self.game.connect() };
            self.connections.push(new.clone().unwrap());
            self.game.set_view(new.unwrap(), View::at(point)).unwrap();
        }
    }

    fn admits(&self, name: &'static str, id: ObjectId, connection: ConnectionId) -> bool {
        let world = self.game.world();
        let object = world.object(id).unwrap();
        let position = object.position().unwrap();
        let family = || world.connection(connection).unwrap().children().chain([connection]);
        let views = || family().flat_map(|member| world.connection(member).unwrap().views());
        let in_range =
            views().any(|(_, view)| view.distance_squared(position) <= CULL_DISTANCE.powi(2));
        let listed = family().any(|member| self.listed.contains(&(name, id, member)));
        let owned = family().any(|member| object.owner() == Some(member));
        let in_team = family().any(|member| self.teams.contains(&(name, member)));
        let touches = |view: View, axis: usize| {
            let low = (view.position[axis] / 100.0).floor() * 100.0;
            (low - CULL_DISTANCE..low + 100.0 + CULL_DISTANCE).contains(&position[axis])
        };
        match name.split_once('/').unwrap_or((name, "")) {
            ("Nop" | "all" | "levels", "") => true,
            ("Grid" | "grid", _) => in_range,
            ("Cells", _) => views().any(|(_, view)| touches(view, 0) && touches(view, 1)),
            ("Connection" | "Second", _) => listed,
            ("own", _) => listed || owned,
            ("close", _) => (listed || owned) && in_range,
            ("teams", _) => in_team,
            ("near", _) => in_team && in_range,
            ("levels", level) => world.find_group(level).unwrap().allows(connection),
            _ => false,
        }
    }

    fn expected_scope(&mut self, connection: ConnectionId) -> Vec<ObjectId> {
        let now = self.game.world().tick();
        for (&object, names) in &self.choices {
            let admits = |name: &&'static str| self.admits(name, object, connection);
            if if self.is_iris { names.iter().all(admits) } else { names.iter().any(admits) } {
                self.last_wanted.insert((connection, object), now);
            }
        }
        let last = |object| self.last_wanted.get(&(connection, object));
        let objects = self.choices.keys().copied();
        objects.filter(|&object| last(object).is_some_and(|last| last + LINGER >= now)).collect()
    }
}

fn set<T: Ord>(set: &mut BTreeSet<T>, member: T, on: bool) {
    _ = if on { set.insert(member) } else { set.remove(&member) };
}

fn follows_the_model(is_iris: bool) {
    for seed in 0..40 {
        let mut model = Model::new(is_iris, seed);
        for tick in 1..=150 {
            let calls = model.dice.pick(&[0, 0, 1, 1, 2, 8, 40]);
            (0..calls).for_each(|_| model.act());
            model.game.step();
            for connection in model.connections.clone() {
                if model.game.world().connection(connection).unwrap().parent().is_none() {
                    let (expected, found) =
                        (model.expected_scope(connection), model.game.scope_of(connection));
                    let wrong = model
                        .choices
                        .iter()
                        .find(|(id, _)| expected.contains(id) != found.contains(id));
                    assert_eq!(
                        found, expected,
                        "seed {seed}, tick {tick}, {connection}: {wrong:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn iris_follows_the_model() {
    follows_the_model(true);
}

#[test]
fn repgraph_follows_the_model() {
    follows_the_model(false);
}
