//! The ops about occluders.

use relevancy::{Geometry, Occluder, OccluderId};
use relevancy_core::log::GeometryFields;

use super::{Name, PlayError, Player};

/// What a level that the options give is called.
const LEVEL: &str = "level";

/// An occluder whose last line has said that more follows.
pub(super) struct Unfinished {
    name: Name,
    geometry: Geometry,
}

impl Player<'_> {
    pub(super) fn add_level(&mut self, level: Geometry) -> Result<(), PlayError> {
        let world = self.net.world();
        if world.classes().all(|(_, class)| class.occluded.is_none()) {
            self.warn(
                "no class is `occluded`, so the level hides nothing; give a --config that has one",
            );
        }
        self.add_occluder(LEVEL.into(), Occluder::new(level))
    }

    pub(super) fn read_occluder(
        &mut self,
        name: Name,
        fields: GeometryFields,
        more: bool,
        describe: impl FnOnce(Geometry) -> Occluder,
    ) -> Result<(), PlayError> {
        let before = self.unfinished.take_if(|unfinished| unfinished.name == name);
        self.check_no_occluder_is_unfinished()?;
        let geometry = fields.read(before.map(|it| it.geometry)).map_err(PlayError::new)?;
        if more {
            self.unfinished = Some(Unfinished { name, geometry });
            return Ok(());
        }
        self.add_occluder(name, describe(geometry))
    }

    pub(super) fn check_no_occluder_is_unfinished(&self) -> Result<(), PlayError> {
        match &self.unfinished {
            Some(Unfinished { name, .. }) => Err(PlayError::new(format!(
                "the occluder {name} has `more`, and the rest of it is missing"
            ))),
            None => Ok(()),
        }
    }

    fn add_occluder(&mut self, name: Name, occluder: Occluder) -> Result<(), PlayError> {
        self.names.occluders.check_free(&name, self.net.world())?;
        // The replicator's names are all strings, and `1` and `"1"` may both be in use.
        let mut label = name.to_plain();
        while self.net.world().find_occluder(&label).is_some() {
            label.push('\'');
        }
        let id = self.net.add_occluder(occluder.name(label))?;
        self.names.occluders.insert(name, id);
        Ok(())
    }

    pub(super) fn occluder(&self, name: &Name) -> Result<OccluderId, PlayError> {
        self.names.occluders.live(name, self.net.world())
    }
}
