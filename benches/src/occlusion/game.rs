//! A level, and players who move through it. Z is up.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use relevancy::{
    ClassConfig, Config, ConnectionId, Delivery, Geometry, Object, ObjectId, Occluded, Occluder,
    Occlusion, Replicator, View,
};
use relevancy_sim::level::Level;
use relevancy_sim::scene::Scene;
use relevancy_sim::trace::{self, Trace};

use super::rays::Actor;
use super::terrain;

pub(super) struct Game {
    pub(super) name: String,
    pub(super) level: Occluder,
    tick_rate: f32,
    views: Occlusion,
    pub(super) body: Occluded,
    eye_height: f32,
    /// By tick and player.
    pub(super) positions: Vec<Vec<[f32; 3]>>,
}

impl Game {
    /// With the players of the built-in scenes.
    fn new(name: &str, level: Geometry, positions: Vec<Vec<[f32; 3]>>) -> Self {
        Self {
            name: name.to_owned(),
            level: Occluder::new(level),
            tick_rate: 30.0,
            views: Occlusion::new(600.0, 300.0),
            body: Occluded::new(40.0, 0.0, 180.0, 600.0, 300.0),
            eye_height: 160.0,
            positions,
        }
    }

    pub(super) fn in_rooms(ticks: usize) -> Result<Self> {
        let mut world = Scene::named("deathmatch").context("the scene is missing")?.start();
        let level = world.occluders().next().context("the scene has no level")?.0.geometry.clone();
        let step = |_| {
            world.step();
            world.moves().iter().map(|pawn| pawn.position).collect()
        };
        Ok(Self::new("rooms", level, (0..ticks).map(step).collect()))
    }

    pub(super) fn on_terrain(ticks: usize) -> Self {
        let terrain = terrain::Terrain::new();
        Self::new("terrain", terrain.mesh(), terrain.walk(100, ticks))
    }

    pub(super) fn load(
        [level, trace, config]: [&PathBuf; 3],
        eye_height: f32,
        ticks: usize,
    ) -> Result<Self> {
        let open = |path: &PathBuf| File::open(path).with_context(|| path.display().to_string());
        let config = Config::load(config)?;
        let trace = Trace::read(
            open(trace)?,
            &trace::Options::default().tick_rate(config.tick_rate.into()),
        )?;
        let mut playback = trace.play();
        let mut now = vec![[0.0; 3]; trace.tracks().len()];
        let mut positions = Vec::new();
        while let Some(step) = playback.next_step().filter(|_| positions.len() < ticks) {
            ensure!(positions.is_empty() || step.appeared().is_empty(), "a player joins late");
            for player in step.appeared().iter().chain(step.moved()) {
                now[player.id as usize] = player.position;
            }
            positions.push(now.clone());
        }
        Ok(Self {
            name: level.file_name().unwrap_or_default().display().to_string(),
            level: Occluder::new(Level::read(open(level)?, 1.0)?.geometry),
            tick_rate: config.tick_rate,
            views: config.occlusion.context("the config has no `occlusion`")?,
            body: config
                .classes
                .get("Pawn")
                .and_then(|it| it.occluded)
                .context("`Pawn` is not `occluded`")?,
            eye_height,
            positions,
        })
    }

    pub(super) fn players(&self) -> usize {
        self.positions[0].len()
    }

    /// Each viewer with each other player.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let players = self.players();
        (0..players * players).map(move |at| [at / players, at % players]).filter(|[a, b]| a != b)
    }

    pub(super) fn eye(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        [x, y, z + self.eye_height]
    }

    /// A pair on a tick, as the oracle takes it.
    pub(super) fn actors(&self, tick: usize, pair: [usize; 2], look_ahead: u32) -> [Actor; 2] {
        let [viewer, other] = pair.map(|player| self.positions[tick][player]);
        let seconds = f64::from(look_ahead) / f64::from(self.tick_rate);
        let travel = |speeds: [f32; 2]| speeds.map(|speed| f64::from(speed) * seconds);
        let Occlusion { view_speed, view_climb, view_radius, .. } = self.views;
        let Occluded { radius, below, above, speed, climb, .. } = self.body;
        [
            Actor {
                position: self.eye(viewer),
                radius: view_radius,
                heights: [view_radius; 2],
                travel: travel([view_speed, view_climb]),
            },
            Actor {
                position: other,
                radius,
                heights: [below, above],
                travel: travel([speed, climb]),
            },
        ]
    }

    /// Nothing but the level limits what is in scope.
    pub(super) fn start(&self, look_ahead: u32) -> Result<Server<'_>> {
        let pawn = ClassConfig::new().cull_distance(f32::INFINITY).linger(0).occluded(self.body);
        let mut config = Config::default().with_class("Pawn", pawn);
        let mut views = self.views;
        (views.look_ahead, views.max_look_ahead) = (look_ahead, look_ahead);
        config.occlusion = Some(views);
        config.tick_rate = self.tick_rate;
        config.delivery = Delivery::Off;
        config.threads = 1;

        let mut net = Replicator::new(&config)?;
        net.add_occluder(self.level.clone())?;
        let mut players = Vec::new();
        for _ in 0..self.players() {
            let connection = net.connect()?;
            players
                .push((connection, net.spawn(Object::new(net.class("Pawn")?).owner(connection))?));
        }
        Ok(Server { game: self, net, players })
    }
}

pub(super) struct Server<'a> {
    game: &'a Game,
    net: Replicator,
    players: Vec<(ConnectionId, ObjectId)>,
}

impl Server<'_> {
    pub(super) fn play(&mut self, tick: usize) -> Result<()> {
        for (&(connection, pawn), &position) in self.players.iter().zip(&self.game.positions[tick])
        {
            self.net.set_position(pawn, position)?;
            self.net.set_view(connection, View::at(self.game.eye(position)))?;
        }
        self.net.tick();
        Ok(())
    }

    pub(super) fn shows(&self, [viewer, other]: [usize; 2]) -> bool {
        self.net.is_in_scope(self.players[viewer].0, self.players[other].1) == Ok(true)
    }
}
