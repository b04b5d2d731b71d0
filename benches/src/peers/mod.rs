//! What a Rust user would pick or write instead, tuned as a skilled user would tune it.
//!
//! Every peer keeps a 2D index for each cull distance. All but `grid-hashset` also visit viewers
//! in cell order, diff results without hashing, and skip a still viewer in a still world. The
//! libraries keep objects that never move apart from those that do.

mod differ;
mod flat_spatial;
mod geometry;
mod grid_hashset;
mod grid_packed;
mod hits;
mod index;
mod kiddo;
mod roster;
mod rstar;
mod trees;
mod viewers;

use crate::job::{Contender, Setup};
use trees::Trees;
use viewers::Diffed;

/// One of the peers.
#[derive(Clone, Copy, Debug)]
pub struct Peer {
    /// Its name in results.
    pub name: &'static str,
    /// Whether it is a published library, as opposed to a hand-written grid.
    pub is_library: bool,
    /// Whether it is far behind the others in all but the tiniest worlds.
    pub is_slow: bool,
    /// Builds it for a world.
    pub build: fn(&Setup) -> Box<dyn Contender>,
}

/// Every peer.
pub const PEERS: [Peer; 5] = [
    Peer {
        name: "flat_spatial",
        is_library: true,
        is_slow: false,
        build: Diffed::<flat_spatial::Grids>::boxed,
    },
    Peer {
        name: "kiddo",
        is_library: true,
        is_slow: false,
        build: Diffed::<Trees<kiddo::Kiddo>>::boxed,
    },
    Peer {
        name: "rstar",
        is_library: true,
        is_slow: true,
        build: Diffed::<Trees<rstar::Rstar>>::boxed,
    },
    Peer {
        name: "grid-hashset",
        is_library: false,
        is_slow: true,
        build: grid_hashset::GridHashSet::boxed,
    },
    Peer {
        name: "grid-packed",
        is_library: false,
        is_slow: false,
        build: Diffed::<grid_packed::Grid>::boxed,
    },
];
