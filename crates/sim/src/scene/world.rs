//! A scene in motion.

use std::mem::take;

use glam::Vec2;
use relevancy::Occluder;

use super::arena::{Arena, EYE_HEIGHT};
use super::levels::{LevelToggle, Levels};
use super::object::{Object, Role, add_player, add_without_position, mixed_cull_distance};
use super::random::Random;
use super::terrain::Terrain;
use super::{Scene, Style};
use crate::Placement;

const FAST_SPEED: f32 = 1_000.0;
const PROPS_PER_REPLACEMENT: usize = 500;
const PROPS_PER_ALWAYS_RELEVANT: usize = 100;
const PROPS_PER_FLUSH: usize = 1_000;

/// A running [`Scene`].
///
/// Spawn [`objects`](Self::objects) and connect [`views`](Self::views). Then, on each tick, call
/// [`step`](Self::step) and apply [`joined`](Self::joined), [`destroyed`](Self::destroyed) and
/// [`spawned`](Self::spawned) before the other changes.
#[derive(Clone, Debug)]
pub struct World {
    style: Style,
    speed: f32,
    random: Random,
    terrain: Terrain,
    levels: Option<Levels>,
    arena: Option<Arena>,
    /// The props come first. A mover's current position is in `moves`.
    objects: Vec<Object>,
    props: usize,
    /// For each entry of `moves`, its index in `objects`. Ascending, so those that follow a view
    /// come last.
    movers: Vec<usize>,
    moves: Vec<Placement>,
    prop_velocities: Vec<Vec2>,
    views: Vec<Placement>,
    view_velocities: Vec<Vec2>,
    /// Ids for the next step's new objects.
    free_ids: Vec<u32>,
    destroyed: Vec<u32>,
    spawned: Vec<Object>,
    flushed: Vec<u32>,
    joined: usize,
    next_joins: u16,
    next_teleports: u16,
}

impl World {
    pub(super) fn new(scene: &Scene) -> Self {
        let mut random = Random::new();
        let terrain = Terrain::new(scene, &mut random);
        let mut position = || terrain.position(&mut random);
        let objects =
            (0..scene.objects).map(|id| Object::new(id, Role::Prop, position())).collect();
        let views = (0..scene.connections).map(|id| Placement { id, position: position() });
        let mut world = Self {
            style: scene.style,
            speed: scene.speed,
            views: views.collect(),
            random,
            terrain,
            levels: None,
            arena: None,
            objects,
            props: scene.objects as usize,
            movers: Vec::new(),
            moves: Vec::new(),
            prop_velocities: Vec::new(),
            view_velocities: Vec::new(),
            free_ids: Vec::new(),
            destroyed: Vec::new(),
            spawned: Vec::new(),
            flushed: Vec::new(),
            joined: 0,
            next_joins: 0,
            next_teleports: 0,
        };
        world.populate(scene);
        world
    }

    fn populate(&mut self, scene: &Scene) {
        self.set_in_motion(scene.moving_props());
        if self.style == Style::Players {
            self.add_bodies();
        }
        if scene.has_occluders() {
            self.add_arena(scene);
        }
        if self.style.is_irregular() {
            for prop in &mut self.objects {
                prop.cull_distance = mixed_cull_distance(&mut self.random);
            }
            if scene.has_rules() {
                self.add_rules(scene);
            }
            let spare = self.props.div_ceil(PROPS_PER_REPLACEMENT);
            self.free_ids.extend((self.objects.len() as u32..).take(spare));
        }
        self.movers = (0..self.objects.len()).filter(|&index| self.objects[index].moves).collect();
        self.moves = self.movers.iter().map(|&index| self.objects[index].placement()).collect();
    }

    fn set_in_motion(&mut self, movers: usize) {
        // Selection sampling, which picks exactly that many, each prop with the same chance.
        let mut wanted = movers;
        for (index, prop) in self.objects.iter_mut().enumerate() {
            prop.moves = self.random.below(self.props - index) < wanted;
            wanted -= usize::from(prop.moves);
        }
        let is_fast = |n| self.style.is_irregular() && n % 10 == 0;
        let speed = |n| if is_fast(n) { FAST_SPEED } else { self.speed };
        self.prop_velocities = (0..movers).map(|n| self.random.velocity(speed(n))).collect();
        self.view_velocities =
            self.views.iter().map(|_| self.random.velocity(self.speed)).collect();
    }

    /// Adds an object that follows each view. Unlike a pawn it has no owner or team, so range
    /// alone decides who sees it.
    fn add_bodies(&mut self) {
        for view in &self.views {
            let body = Object::new(self.objects.len() as u32, Role::Prop, view.position);
            self.objects.push(Object { moves: true, ..body });
        }
    }

    fn add_arena(&mut self, scene: &Scene) {
        let arena = Arena::new(scene.connections, self.style == Style::Shooter, &mut self.random);
        for (view, feet) in self.views.iter_mut().zip(arena.positions()) {
            view.position = eye_over(feet);
            let team = if scene.has_team_vision() { view.id % 2 } else { view.id };
            let pawn = Object::new(view.id, Role::Pawn { owner: view.id, team }, feet);
            self.objects.push(Object { moves: true, ..pawn });
        }
        self.arena = Some(arena);
    }

    fn add_rules(&mut self, scene: &Scene) {
        let levels = Levels::new(scene.side, &self.views, &mut self.random);
        for prop in self.objects.iter_mut().filter(|prop| !prop.moves) {
            prop.dormant = true;
            prop.level = Some(levels.level_at(prop.position));
        }
        self.levels = Some(levels);
        for view in &self.views {
            add_player(&mut self.objects, view);
        }
        let always_relevant = self.props.div_ceil(PROPS_PER_ALWAYS_RELEVANT);
        add_without_position(&mut self.objects, Role::AlwaysRelevant, always_relevant);
    }

    /// Every living object as it is now. One that another names in its role comes before it.
    pub fn objects(&self) -> impl Iterator<Item = Object> + '_ {
        let mut moves = self.moves.iter();
        self.objects.iter().map(move |&object| {
            let moved = if object.moves { moves.next() } else { None };
            moved.map_or(object, |moved| Object { position: moved.position, ..object })
        })
    }

    /// A number above every object's id, now and later.
    pub fn id_bound(&self) -> usize {
        self.objects.len() + self.free_ids.len()
    }

    /// The view of every connection, in order of id.
    pub fn views(&self) -> &[Placement] {
        &self.views
    }

    /// The last step's new connections. They own nothing, and have every level loaded.
    pub fn joined(&self) -> &[Placement] {
        &self.views[self.views.len() - self.joined..]
    }

    /// Where every moving object is.
    pub fn moves(&self) -> &[Placement] {
        &self.moves
    }

    /// The objects that the last step destroyed.
    pub fn destroyed(&self) -> &[u32] {
        &self.destroyed
    }

    /// The objects that the last step spawned to replace them.
    pub fn spawned(&self) -> &[Object] {
        &self.spawned
    }

    /// The dormant objects that the last step changed.
    pub fn flushed(&self) -> &[u32] {
        &self.flushed
    }

    /// How many streaming levels there are.
    pub fn level_count(&self) -> u8 {
        if self.levels.is_some() { Levels::COUNT } else { 0 }
    }

    /// Whether `connection` has `level` loaded now.
    pub fn is_loaded(&self, level: u8, connection: u32) -> bool {
        self.levels.as_ref().is_some_and(|levels| levels.is_loaded(level, connection))
    }

    /// The levels that the last step loaded and unloaded.
    pub fn toggled(&self) -> &[LevelToggle] {
        self.levels.as_ref().map_or(&[], Levels::toggles)
    }

    /// What blocks sight, each with its name and with whether it is enabled now. They stay the same.
    pub fn occluders(&self) -> impl Iterator<Item = (&Occluder, bool)> {
        self.arena.iter().flat_map(Arena::occluders).map(|(occluder, is_on)| (occluder, *is_on))
    }

    /// Makes `count` new connections join on the next step.
    pub fn join(&mut self, count: u16) {
        self.next_joins = count;
    }

    /// Makes `count` views jump to a new place on the next step, or all if there are fewer. Players
    /// among occluders never do.
    pub fn teleport(&mut self, count: u16) {
        self.next_teleports = count;
    }

    /// Advances by one tick.
    pub fn step(&mut self) {
        for (mover, velocity) in self.moves.iter_mut().zip(&mut self.prop_velocities) {
            self.terrain.advance(&mut mover.position, velocity);
        }
        self.move_views();
        self.replace_props();
        if let Some(levels) = &mut self.levels {
            levels.step(&self.views, &mut self.random);
            self.flush_props();
        }
        self.add_joining_views();
    }

    fn move_views(&mut self) {
        if let Some(arena) = &mut self.arena {
            arena.step(&mut self.random);
            for ((pawn, view), feet) in
                self.moves.iter_mut().zip(&mut self.views).zip(arena.positions())
            {
                pawn.position = feet;
                view.position = eye_over(feet);
            }
            return;
        }
        if !self.style.has_still_views() {
            for (view, velocity) in self.views.iter_mut().zip(&mut self.view_velocities) {
                self.terrain.advance(&mut view.position, velocity);
            }
        }
        let usual_teleports = if self.style.is_irregular() { 1 } else { 0 };
        let teleports = take(&mut self.next_teleports).max(usual_teleports);
        for index in self.random.distinct(teleports.into(), self.views.len()) {
            self.views[index].position = self.terrain.position(&mut self.random);
        }
        let followers = &mut self.moves[self.prop_velocities.len()..];
        for (follower, view) in followers.iter_mut().zip(&self.views) {
            follower.position = view.position;
        }
    }

    /// Each new prop is like the one it replaces, so the mix of kinds stays as it began.
    fn replace_props(&mut self) {
        self.destroyed.clear();
        self.spawned.clear();
        let chosen = self.random.distinct(self.free_ids.len(), self.props);
        for (index, free_id) in chosen.into_iter().zip(&mut self.free_ids) {
            let prop = &mut self.objects[index];
            self.destroyed.push(prop.id);
            std::mem::swap(&mut prop.id, free_id);
            prop.position = self.terrain.position(&mut self.random);
            if prop.level.is_some() {
                prop.level = self.levels.as_ref().map(|levels| levels.level_at(prop.position));
            }
            if let Ok(mover) = self.movers.binary_search(&index) {
                self.moves[mover] = prop.placement();
            }
            self.spawned.push(*prop);
        }
    }

    fn flush_props(&mut self) {
        self.flushed.clear();
        while self.flushed.len() < self.props.div_ceil(PROPS_PER_FLUSH) {
            let prop = &self.objects[self.random.below(self.props)];
            if prop.dormant && !self.flushed.contains(&prop.id) {
                self.flushed.push(prop.id);
            }
        }
    }

    fn add_joining_views(&mut self) {
        self.joined = take(&mut self.next_joins).into();
        for id in (self.views.len() as u32..).take(self.joined) {
            self.views.push(Placement { id, position: self.terrain.position(&mut self.random) });
            self.view_velocities.push(self.random.velocity(self.speed));
        }
    }
}

fn eye_over([x, y, z]: [f32; 3]) -> [f32; 3] {
    [x, y, z + EYE_HEIGHT]
}
