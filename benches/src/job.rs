//! The work that is timed: take a tick's changes, and say what each viewer is to learn.

pub use relevancy_sim::Placement;
use relevancy_sim::scene::World;

/// How much a contender does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Job {
    /// List what entered and left each viewer's range.
    Scope,
    /// Also rank what has changed, and send each viewer 64 items.
    Full,
    /// The full job in packets, over a link with delay and loss.
    Acked,
}

impl Job {
    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scope => "scope",
            Self::Full => "full",
            Self::Acked => "acked",
        }
    }
}

/// A new object.
#[derive(Clone, Copy, Debug)]
pub struct Spawn {
    /// Below [`Setup::id_bound`], and not that of a living object or one destroyed this tick.
    pub id: u32,
    /// Where it starts.
    pub position: [f32; 3],
    /// How far away it can be seen. Finite, and above 0.
    pub cull_distance: f32,
    /// Whether it may ever move.
    pub moves: bool,
}

/// The world before the first tick.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The objects that exist from the start.
    pub objects: Vec<Spawn>,
    /// A number above every object's id, now and later.
    pub id_bound: usize,
    /// The whole world, if it has rules other than range. No peer can follow those.
    pub rules: Option<World>,
}

/// One tick's input, to be applied in the order of the fields.
#[derive(Clone, Copy, Debug)]
pub struct Changes<'a> {
    /// Viewers that have gone for good. They get no more events.
    pub disconnected: &'a [u32],
    /// Objects that have gone. Each leaves the range of whoever saw it.
    pub destroyed: &'a [u32],
    /// New objects.
    pub spawned: &'a [Spawn],
    /// Objects that have moved.
    pub moves: &'a [Placement],
    /// Every viewer there is, moved or not. An id not seen before is a new viewer.
    pub views: &'a [Placement],
    /// The whole world, if it has rules other than range.
    pub rules: Option<&'a World>,
}

/// Something that does the job.
pub trait Contender {
    /// Applies `changes`, then appends what entered and left since the last call.
    fn tick(&mut self, changes: &Changes, out: &mut Events);

    /// Whether every viewer has been told of all that it can see. This is not timed.
    fn has_caught_up(&self) -> bool {
        true
    }
}

/// One tick's output, as (viewer, object) pairs in any order.
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// The pairs that came into range.
    pub entered: Vec<(u32, u32)>,
    /// The pairs that went out of range.
    pub left: Vec<(u32, u32)>,
    /// In the full and acked jobs, a sum over the items that were sent, in place of the lists.
    pub sent: u64,
}

impl Events {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.entered.clear();
        self.left.clear();
        self.sent = 0;
    }

    /// A hash that ignores order. A run's checksum is the wrapping sum over its ticks, from 0.
    pub fn checksum(&self, tick: u64) -> u64 {
        let sum = |list: &[(u32, u32)], kind: u64| {
            let salt = mix(2 * tick + kind);
            list.iter()
                .map(|&(viewer, id)| mix(salt ^ (u64::from(viewer) << 32 | u64::from(id))))
                .fold(0, u64::wrapping_add)
        };
        sum(&self.entered, 1).wrapping_add(sum(&self.left, 2)).wrapping_add(mix(self.sent))
    }
}

/// The finalizer of SplitMix64.
fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
