//! What takes the place of a game's own part: it admits everything, at priority 1, and accepts any
//! settings, route and call.

use relevancy::iris::{Batch, Filter, Lanes, Prioritizer, Profile, Selection, Viewer};
use relevancy::repgraph::Node;
use relevancy::{Call, Class, Error, Named, Relevance, World};

#[derive(Clone, Default)]
pub(super) struct StandIn {
    /// As a filter, the profiles that the game's may have defined. They replace nothing.
    pub(super) profiles: Named<Profile>,
    /// As a node, the classes that it takes when they have no route.
    pub(super) meant_for: Vec<Relevance>,
}

impl Filter for StandIn {
    fn filter(&self, selection: &mut Selection<'_>) {
        selection.retain(|_| true);
    }

    fn constant(&self) -> Option<bool> {
        Some(true)
    }

    fn profiles(&self) -> Named<Profile> {
        self.profiles.clone()
    }

    fn call(&mut self, _call: &Call, _world: &World) -> Result<(), Error> {
        Ok(())
    }
}

impl Prioritizer for StandIn {
    /// Every priority starts at 1.
    fn prioritize(&self, _viewer: Viewer<'_>, _batch: Batch<'_>, _priorities: &mut Lanes) {}

    fn call(&mut self, _call: &Call, _world: &World) -> Result<(), Error> {
        Ok(())
    }
}

impl Node for StandIn {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn is_meant_for(&self, class: &Class) -> bool {
        self.meant_for.contains(&class.relevance)
    }

    fn check_route(&self, _class: &Class, _entry: Option<&str>) -> Result<(), String> {
        Ok(())
    }

    fn call(&mut self, _call: &Call, _world: &World) -> Result<(), Error> {
        Ok(())
    }
}
