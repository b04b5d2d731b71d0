//! Turns scenes and traces into the input of a job. None of this is timed.

use relevancy_sim::scene::{Object, Scene, World};
use relevancy_sim::trace::{Playback, Trace};

use crate::job::{Changes, Placement, Setup, Spawn};

/// A source of ticks.
pub trait Feed {
    /// What a contender is built from. Ask before the first tick.
    fn setup(&self) -> Setup;

    /// The next tick, or `None` once there are no more.
    fn next_tick(&mut self) -> Option<Changes<'_>>;

    /// The world, to make connections join or teleport. A trace has none.
    fn world_mut(&mut self) -> Option<&mut World> {
        None
    }
}

/// Plays a scene without end.
#[derive(Debug)]
pub struct SceneFeed {
    world: World,
    has_rules: bool,
    spawned: Vec<Spawn>,
}

impl SceneFeed {
    /// Starts a scene.
    pub fn new(scene: &Scene) -> Self {
        Self { world: scene.start(), has_rules: scene.has_rules(), spawned: Vec::new() }
    }
}

impl Feed for SceneFeed {
    fn setup(&self) -> Setup {
        Setup {
            objects: self.world.objects().map(spawn).collect(),
            id_bound: self.world.id_bound(),
            rules: self.has_rules.then(|| self.world.clone()),
        }
    }

    fn next_tick(&mut self) -> Option<Changes<'_>> {
        self.world.step();
        self.spawned.clear();
        self.spawned.extend(self.world.spawned().iter().copied().map(spawn));
        Some(Changes {
            disconnected: &[],
            destroyed: self.world.destroyed(),
            spawned: &self.spawned,
            moves: self.world.moves(),
            views: self.world.views(),
            rules: self.has_rules.then_some(&self.world),
        })
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }
}

fn spawn(Object { id, position, cull_distance, moves, .. }: Object) -> Spawn {
    Spawn { id, position, cull_distance, moves }
}

/// Plays a trace to its end. The peers index x and y, so Z should be up in it.
#[derive(Debug)]
pub struct TraceFeed<'a> {
    trace: &'a Trace,
    playback: Playback<'a>,
    cull_distance: f32,
    disconnected: Vec<u32>,
    spawned: Vec<Spawn>,
    /// In order of id.
    views: Vec<Placement>,
}

impl<'a> TraceFeed<'a> {
    /// Gives every object this cull distance, which must be finite and above 0.
    pub fn new(trace: &'a Trace, cull_distance: f32) -> Self {
        Self {
            trace,
            playback: trace.play(),
            cull_distance,
            disconnected: Vec::new(),
            spawned: Vec::new(),
            views: Vec::new(),
        }
    }
}

impl Feed for TraceFeed<'_> {
    fn setup(&self) -> Setup {
        Setup { objects: Vec::new(), id_bound: self.trace.tracks().len(), rules: None }
    }

    fn next_tick(&mut self) -> Option<Changes<'_>> {
        let step = self.playback.next_step()?;
        let track = |id: u32| &self.trace.tracks()[id as usize];
        self.disconnected.clear();
        self.disconnected.extend(step.gone().iter().filter(|&&id| track(id).is_viewer()));
        self.spawned.clear();
        self.spawned.extend(step.appeared().iter().map(|&Placement { id, position, .. }| Spawn {
            id,
            position,
            cull_distance: self.cull_distance,
            moves: track(id).moves(),
        }));
        self.views.retain(|view| step.gone().binary_search(&view.id).is_err());
        self.views.extend(step.appeared().iter().filter(|new| track(new.id).is_viewer()));
        for moved in step.moved() {
            if let Ok(index) = self.views.binary_search_by_key(&moved.id, |view| view.id) {
                self.views[index] = *moved;
            }
        }
        Some(Changes {
            disconnected: &self.disconnected,
            destroyed: step.gone(),
            spawned: &self.spawned,
            moves: step.moved(),
            views: &self.views,
            rules: None,
        })
    }
}
