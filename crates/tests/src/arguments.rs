//! Random arguments for calls, valid or not.

use relevancy::{ConnectionId, GroupId, ObjectId};

use crate::game::Game;
use crate::setting::pick;

impl Game {
    pub(crate) fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    pub(crate) fn object(&mut self) -> ObjectId {
        self.rng.choice(&self.objects).copied().unwrap_or(ObjectId::from_bits(u64::MAX))
    }

    pub(crate) fn connection(&mut self) -> ConnectionId {
        self.rng.choice(&self.connections).copied().unwrap_or(ConnectionId::from_bits(0))
    }

    pub(crate) fn group(&mut self) -> GroupId {
        self.rng.choice(&self.groups).copied().unwrap_or(GroupId::from_bits(1 << 32 | 99))
    }

    /// Near `from` or anywhere, in steps that land on the very edge of ranges.
    pub(crate) fn position(&mut self, from: Option<[f32; 3]>) -> [f32; 3] {
        match (self.rng.u8(..100), from) {
            (0, _) => [0.0, pick(&mut self.rng, &[f32::NAN, f32::INFINITY, 1e9, -3e38]), 0.0],
            (20.., Some(from)) => {
                from.map(|at| at + pick(&mut self.rng, &[-10.0, -0.7, 0.0, 0.0, 0.7, 10.0]))
            }
            _ => [0; 3].map(|_| self.rng.i8(-7..=7) as f32 * 20.0),
        }
    }

    pub(crate) fn distance(&mut self) -> Option<f32> {
        pick(
            &mut self.rng,
            &[None, None, Some(20.0), Some(140.0), Some(f32::INFINITY), Some(0.0), Some(f32::NAN)],
        )
    }
}
