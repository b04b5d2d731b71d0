//! Streaming levels, which tile the ground, and who has them loaded.

use std::collections::VecDeque;

use super::random::Random;
use crate::Placement;

const LEVELS_PER_SIDE: u8 = 8;
const TOGGLES_PER_TICK: usize = 5;

/// A connection has loaded or unloaded a streaming level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelToggle {
    /// The level.
    pub level: u8,
    /// The connection.
    pub connection: u32,
    /// Whether the level is loaded now.
    pub loaded: bool,
}

/// Nearly every level is loaded, and as many are loaded again as are unloaded, so the work that
/// a tick takes does not drift over a long run.
#[derive(Clone, Debug)]
pub(super) struct Levels {
    side: f32,
    /// (level, connection), the longest unloaded first.
    unloaded: VecDeque<(u8, u32)>,
    usually_unloaded: usize,
    toggles: Vec<LevelToggle>,
}

impl Levels {
    pub(super) const COUNT: u8 = LEVELS_PER_SIDE * LEVELS_PER_SIDE;

    pub(super) fn new(side: f32, views: &[Placement], random: &mut Random) -> Self {
        // Enough that no status is toggled twice in one tick.
        let usually_unloaded = (views.len() / 2).max(TOGGLES_PER_TICK);
        let mut levels =
            Self { side, unloaded: VecDeque::new(), usually_unloaded, toggles: Vec::new() };
        for _ in 0..usually_unloaded {
            levels.unload_one(views, random);
        }
        levels
    }

    pub(super) fn level_at(&self, [x, y, _]: [f32; 3]) -> u8 {
        let tile = |coordinate: f32| {
            ((coordinate / self.side * f32::from(LEVELS_PER_SIDE)) as u8).min(LEVELS_PER_SIDE - 1)
        };
        tile(y) * LEVELS_PER_SIDE + tile(x)
    }

    pub(super) fn is_loaded(&self, level: u8, connection: u32) -> bool {
        !self.unloaded.contains(&(level, connection))
    }

    pub(super) fn toggles(&self) -> &[LevelToggle] {
        &self.toggles
    }

    pub(super) fn step(&mut self, views: &[Placement], random: &mut Random) {
        self.toggles.clear();
        for _ in 0..TOGGLES_PER_TICK {
            if self.unloaded.len() > self.usually_unloaded
                && let Some((level, connection)) = self.unloaded.pop_front()
            {
                self.toggles.push(LevelToggle { level, connection, loaded: true });
            } else {
                let (level, connection) = self.unload_one(views, random);
                self.toggles.push(LevelToggle { level, connection, loaded: false });
            }
        }
    }

    /// Prefers the level under a view, where the change is felt.
    fn unload_one(&mut self, views: &[Placement], random: &mut Random) -> (u8, u32) {
        let view = views[random.below(views.len())];
        let mut level = self.level_at(view.position);
        let mut connection = view.id;
        while !self.is_loaded(level, connection) || self.was_toggled(level, connection) {
            level = random.below(Self::COUNT.into()) as u8;
            connection = views[random.below(views.len())].id;
        }
        self.unloaded.push_back((level, connection));
        (level, connection)
    }

    fn was_toggled(&self, level: u8, connection: u32) -> bool {
        self.toggles.iter().any(|toggle| (toggle.level, toggle.connection) == (level, connection))
    }
}
