use serde::{Deserialize, Serialize};

/// Bounds on a world's size. A call that would pass one fails. None reserves memory, so raising
/// one costs nothing until it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Live objects, subobjects included. Default 4,194,304; at most 33,554,432.
    pub objects: u32,
    /// Connections, children included. Default 65,536.
    pub connections: u32,
    /// Groups. Default 1,048,576.
    pub groups: u32,
    /// Levels of subobjects below a root. Default 64.
    pub nesting: u32,
    /// Views of one connection; slots are numbered below it. Default 256.
    pub views: u32,
    /// Despawns that a client may leave unacked before it counts as stalled. Default 16,384.
    /// Each one keeps a destroyed object's record alive.
    pub unacked_despawns: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            objects: 1 << 22,
            connections: 1 << 16,
            groups: 1 << 20,
            nesting: 64,
            views: 256,
            unacked_despawns: 1 << 14,
        }
    }
}
