//! The game, as a function of time. So a successor needs no database, and the truth no Relevancy.

use std::time::Duration;

pub(crate) const CONFIG: &str = r#"(
    classes: {
        "Walker": (cull_distance: 15000),
        "Backpack": (),
        "Clock": (relevance: Always),
        "Letter": (relevance: OwnerOnly),
    },
)"#;

pub(crate) const TICK: Duration = Duration::from_micros(33_333);
pub(crate) const LAST_STEP: u32 = 270;
pub(crate) const BOTS: u64 = 30;
pub(crate) const TEAMS: [&str; 2] = ["red", "blue"];

const MONSTERS: u64 = 1500;
const PLANS: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Thing {
    /// A bot's own.
    Pawn(u64),
    /// A subobject of that pawn, which only its owner may see.
    Backpack(u64),
    /// For that bot alone, at any distance.
    Letter(u64),
    Monster(u64),
    /// It walks about too, and only one team may see it.
    Plan(u64),
    /// Each server has one, which all see.
    Clock(u64),
}

impl Thing {
    /// Each subobject comes after its parent.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let of_bots =
            (0..BOTS).flat_map(|bot| [Self::Pawn(bot), Self::Backpack(bot), Self::Letter(bot)]);
        let walkers = (0..MONSTERS).map(Self::Monster).chain((0..PLANS).map(Self::Plan));
        of_bots.chain(walkers).chain([Self::Clock(0), Self::Clock(1)])
    }

    pub(crate) fn id(self) -> u64 {
        match self {
            Self::Pawn(bot) => 10 * bot,
            Self::Backpack(bot) => 10 * bot + 1,
            Self::Letter(bot) => 10 * bot + 2,
            Self::Monster(number) => 10 * number + 3,
            Self::Plan(number) => 10 * number + 4,
            Self::Clock(server) => 10 * server + 5,
        }
    }

    pub(crate) fn from_id(id: u64) -> Self {
        let kinds =
            [Self::Pawn, Self::Backpack, Self::Letter, Self::Monster, Self::Plan, Self::Clock];
        kinds[id as usize % 10](id / 10)
    }

    /// A walker goes round a circle. Whole numbers keep the test of range exact.
    pub(crate) fn position(self, step: u32) -> Option<[f32; 3]> {
        if !matches!(self, Self::Pawn(_) | Self::Monster(_) | Self::Plan(_)) {
            return None;
        }
        let mut random = fastrand::Rng::with_seed(self.id());
        let [x, y] = [random.i32(-50_000..50_000), random.i32(-50_000..50_000)].map(|at| at as f32);
        let (sin, cos) = (random.f32() * 6.0 + step as f32 * 0.015).sin_cos();
        let hundreds = |at: f32| (at / 100.0).round() * 100.0;
        Some([hundreds(x + 30_000.0 * cos), hundreds(y + 30_000.0 * sin), 0.0])
    }

    /// Server 0 has the west, and server 1 the east.
    pub(crate) fn server(self, step: u32) -> u32 {
        match self {
            Self::Backpack(bot) => Self::Pawn(bot).server(step),
            Self::Letter(number) | Self::Clock(number) => number as u32 % 2,
            _ => self.position(step).is_some_and(|[x, ..]| x >= 0.0).into(),
        }
    }

    pub(crate) fn is_allowed(self, bot: u64, step: u32) -> bool {
        match self {
            Self::Backpack(owner) | Self::Letter(owner) => owner == bot,
            Self::Plan(number) => team(bot, step) == Some(number as usize % 2),
            Self::Pawn(_) | Self::Monster(_) | Self::Clock(_) => true,
        }
    }

    pub(crate) fn is_in_scope(self, bot: u64, step: u32) -> bool {
        let is_near = match (self.position(step), Self::Pawn(bot).position(step)) {
            (Some(a), Some(b)) => {
                ((a[0] - b[0]) / 100.0).powi(2) + ((a[1] - b[1]) / 100.0).powi(2) <= 150.0 * 150.0
            }
            _ => true,
        };
        is_near && self.is_allowed(bot, step)
    }
}

/// A third of the bots are in no team, and the others change sides every second or two.
pub(crate) fn team(bot: u64, step: u32) -> Option<usize> {
    (bot % 9 >= 3).then(|| (bot as usize + step as usize / (30 + bot as usize)) % 2)
}
