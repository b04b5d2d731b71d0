//! Seeded worlds for demos and benchmarks, as plain data.
//!
//! A scene plays the same on every platform. Z is up.
//!
//! ```
//! use relevancy_sim::scene::Scene;
//!
//! let mut world = Scene::named("small").unwrap().start();
//! assert_eq!(world.objects().count(), 500);
//! world.step();
//! assert_eq!((world.moves().len(), world.views().len()), (250, 16));
//! ```

mod arena;
mod building;
mod levels;
mod object;
mod random;
mod terrain;
mod world;

pub(crate) use arena::TOP_STEP;
pub use levels::LevelToggle;
pub use object::{Object, Role};
pub use world::World;

/// The recipe for a [`World`].
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    name: &'static str,
    side: f32,
    connections: u32,
    objects: u32,
    percent_moving: u32,
    /// The mean speed of movers and views, in units a tick.
    speed: f32,
    /// Whether the origin is in the middle of the ground, and not at its corner.
    is_centred: bool,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    /// Evenly spread, with one cull distance.
    Uniform,
    /// As `Uniform`, but the views stand still.
    Idle,
    /// As `Idle`, but one object moves.
    Stirring,
    /// As `Uniform`, with an object at each view.
    Players,
    /// Hot spots, three cull distances, fast movers, replaced objects and teleports.
    Battle,
    /// As `Battle`, with teams, levels, subobjects, dependents and dormancy.
    Rules,
    /// Players in a building, each on their own.
    Deathmatch,
    /// As `Deathmatch`, with two teams that share their views, and with doors and smoke.
    Shooter,
}

impl Style {
    fn is_irregular(self) -> bool {
        matches!(self, Self::Battle | Self::Rules)
    }

    fn has_still_views(self) -> bool {
        matches!(self, Self::Idle | Self::Stirring)
    }
}

const WALKING_SPEED: f32 = 20.0;

const SCENES: [Scene; 15] = [
    Scene::new("small", 10_000.0, 16, 500, 50, Style::Uniform),
    Scene::new("royale", 250_000.0, 100, 50_000, 10, Style::Uniform),
    Scene::new("mmo", 1_000_000.0, 2_000, 200_000, 25, Style::Uniform),
    Scene::new("crowd", 20_000.0, 1_000, 5_000, 100, Style::Uniform),
    Scene::new("planet", 2_000_000.0, 10_000, 1_000_000, 10, Style::Uniform),
    Scene::new("battle", 250_000.0, 200, 50_000, 20, Style::Battle),
    Scene::new("rules", 250_000.0, 200, 50_000, 20, Style::Rules),
    Scene::new("idle", 2_000_000.0, 10_000, 1_000_000, 0, Style::Idle),
    Scene::new("royale-x10", 790_000.0, 1_000, 500_000, 10, Style::Uniform),
    Scene::new("cars", 250_000.0, 100, 50_000, 10, Style::Uniform).centred().at_speed(100.0),
    Scene::new("plaza", 20_000.0, 1_000, 5_000, 100, Style::Uniform).centred(),
    Scene::new("players", 250_000.0, 100, 0, 0, Style::Players),
    Scene::new("stirring", 2_000_000.0, 10_000, 1_000_000, 0, Style::Stirring),
    Scene::new("shooter", 0.0, 10, 0, 0, Style::Shooter),
    Scene::new("deathmatch", 0.0, 20, 0, 0, Style::Deathmatch),
];

impl Scene {
    const fn new(
        name: &'static str,
        side: f32,
        connections: u32,
        objects: u32,
        percent_moving: u32,
        style: Style,
    ) -> Self {
        let speed = WALKING_SPEED;
        Self { name, side, connections, objects, percent_moving, speed, is_centred: false, style }
    }

    const fn centred(self) -> Self {
        Self { is_centred: true, ..self }
    }

    const fn at_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    fn moving_props(&self) -> usize {
        if self.style == Style::Stirring {
            1
        } else {
            self.objects as usize * self.percent_moving as usize / 100
        }
    }

    /// Every built-in scene. Those with occluders come last, and need the `occlusion` feature.
    pub fn all() -> &'static [Self] {
        let without = SCENES.partition_point(|scene| !scene.has_occluders());
        if cfg!(feature = "occlusion") { &SCENES } else { &SCENES[..without] }
    }

    /// The built-in scene called `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().iter().copied().find(|scene| scene.name == name)
    }

    /// Its name, such as `royale`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it uses more than range: see [`Role`], [`Object::level`] and [`Object::dormant`].
    pub fn has_rules(&self) -> bool {
        self.style == Style::Rules
    }

    /// Whether its objects are pawns among [`occluders`](World::occluders).
    pub fn has_occluders(&self) -> bool {
        matches!(self.style, Style::Deathmatch | Style::Shooter)
    }

    /// Whether the players of a team share their views.
    pub(crate) fn has_team_vision(&self) -> bool {
        self.style == Style::Shooter
    }

    /// The same scene with `divisor` times fewer objects and connections, and that much less area.
    #[must_use]
    pub fn scaled_down(self, divisor: u32) -> Self {
        let divisor = divisor.clamp(1, self.objects.max(self.connections));
        Self {
            side: self.side / (divisor as f32).sqrt(),
            connections: self.connections.div_ceil(divisor),
            objects: self.objects / divisor,
            ..self
        }
    }

    /// Builds the world as it is before the first tick.
    pub fn start(&self) -> World {
        World::new(self)
    }
}
