//! Stands in for occlusion in a build without its feature: there is never an occluder.

use relevancy_groups::Groups;
use relevancy_index::{Error, Index, ObjectIndex, Occluder, OccluderId, Viewpoint};

use crate::{Config, World};

pub(crate) struct Occluders;

impl Occluders {
    pub(crate) const ARE_BUILT_IN: bool = false;

    pub(crate) fn new(_: &Config, _: &Index) -> Self {
        Self
    }

    pub(crate) fn add(&mut self, _: Occluder) -> Result<OccluderId, Error> {
        Err(Error::Refused(crate::config::NEEDS_OCCLUSION_FEATURE.to_owned()))
    }

    pub(crate) fn set_enabled(&mut self, id: OccluderId, _: bool) -> Result<(), Error> {
        Err(Error::StaleOccluder(id))
    }

    pub(crate) fn remove(&mut self, id: OccluderId) -> Result<(), Error> {
        Err(Error::StaleOccluder(id))
    }

    pub(crate) fn get(&self, id: OccluderId) -> Result<(&Occluder, bool), Error> {
        Err(Error::StaleOccluder(id))
    }

    pub(crate) fn find(&self, _: &str) -> Option<OccluderId> {
        None
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = OccluderId> {
        std::iter::empty()
    }

    pub(crate) fn begin_tick(&mut self, _: &Index, _: &Groups, _: &Config) {}

    pub(crate) fn end_tick(&mut self, _: &Index) {}

    pub(crate) fn bodies(&self, _: &World, _: ObjectIndex) -> Option<Bodies> {
        None
    }
}

pub(crate) enum Bodies {}

impl Bodies {
    pub(crate) fn hidden_from(&self, _: &Viewpoint) -> Option<OccluderId> {
        match *self {}
    }
}
