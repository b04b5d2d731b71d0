use relevancy_index::COARSE_TIERS;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::Error;

const MAX_STATE: usize = 128 << 10;

/// The game's bytes for each tier, finest first. The last serves every coarser tier too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct State(SmallVec<[Tier; 1]>);

/// A few dozen bytes are kept in place, which saves a cache miss for each item.
#[derive(Clone, Debug, Default, PartialEq)]
struct Tier(SmallVec<[u8; 48]>);

impl State {
    /// Overwrites the bytes in place, since this happens to every moving object on every tick.
    pub(crate) fn set(&mut self, tiers: &[impl AsRef<[u8]>]) -> Result<(), Error> {
        check_tiers(tiers)?;
        self.overwrite(tiers);
        Ok(())
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.overwrite(&other.0);
    }

    fn overwrite(&mut self, tiers: &[impl AsRef<[u8]>]) {
        self.0.resize_with(tiers.len(), Tier::default);
        for (Tier(own), new) in self.0.iter_mut().zip(tiers) {
            own.clear();
            own.extend_from_slice(new.as_ref());
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_tiers(&self.0)
    }

    pub(crate) fn at_tier(&self, tier: u8) -> &[u8] {
        self.0.get(usize::from(tier)).or(self.0.last()).map_or(&[], Tier::as_ref)
    }

    /// The coarsest tier whose bytes differ between two states.
    pub(crate) fn coarsest_change(&self, other: &Self) -> Option<u8> {
        (0..=COARSE_TIERS as u8).rev().find(|&tier| self.at_tier(tier) != other.at_tier(tier))
    }
}

fn check_tiers(tiers: &[impl AsRef<[u8]>]) -> Result<(), Error> {
    Error::unless_within("an object's tiers", tiers.len(), COARSE_TIERS + 1)?;
    let bytes = tiers.iter().map(|tier| tier.as_ref().len()).fold(0, usize::saturating_add);
    Error::unless_within("the bytes of an object's state", bytes, MAX_STATE)
}

impl AsRef<[u8]> for Tier {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Tier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Tier {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(SmallVec::from_slice(bytes)))
    }
}
