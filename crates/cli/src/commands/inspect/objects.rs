//! Every object of a recording, and where it was.

use relevancy::{ObjectId, ObjectRef};
use relevancy_sim::play::Player;
use serde::Serialize;

use super::series::Series;

/// Stands for each coordinate of an object that has no position.
pub(super) const NOWHERE: u32 = f32::NAN.to_bits();

/// Objects are numbered in order of appearance, since names and handle indices are used again.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Objects {
    object_names: Vec<String>,
    object_classes: Vec<usize>,
    /// x, y, z and space.
    places: Series<4>,
    /// By the index of its handle, the latest object and its number.
    #[serde(skip)]
    numbers: Vec<Option<(ObjectId, usize)>>,
    /// The objects whose index another took on this frame.
    #[serde(skip)]
    replaced: Vec<(ObjectId, usize)>,
}

impl Objects {
    pub(super) fn new() -> Self {
        Self {
            object_names: Vec::new(),
            object_classes: Vec::new(),
            places: Series::new([NOWHERE, NOWHERE, NOWHERE, 0]),
            numbers: Vec::new(),
            replaced: Vec::new(),
        }
    }

    pub(super) fn record(&mut self, player: &Player, frame: u32) {
        self.replaced.clear();
        for object in player.replicator().world().objects() {
            let number = self.number(object.id()).unwrap_or_else(|| self.add(object, player));
            let [x, y, z] = object.position().map_or([NOWHERE; 3], |at| at.map(f32::to_bits));
            self.places.set(number, frame, [x, y, z, object.space()]);
        }
    }

    fn add(&mut self, object: ObjectRef, player: &Player) -> usize {
        let id = object.id();
        let number = self.object_names.len();
        let name = player.names().object_name(id);
        self.object_names.push(name.map_or_else(|| id.to_string(), |name| name.to_plain()));
        self.object_classes.push(object.class_id().index());
        self.numbers.resize(self.numbers.len().max(id.index() + 1), None);
        if let Some(former) = self.numbers[id.index()].replace((id, number)) {
            self.replaced.push(former);
        }
        number
    }

    pub(super) fn number(&self, id: ObjectId) -> Option<usize> {
        let (known, number) = (*self.numbers.get(id.index())?)?;
        (known == id).then_some(number)
    }

    /// Every object that exists, or did on the frame before, and some that have long gone.
    pub(super) fn recent(&self) -> impl Iterator<Item = (ObjectId, usize)> {
        self.numbers.iter().flatten().chain(&self.replaced).copied()
    }

    pub(super) fn recent_count(&self) -> usize {
        self.numbers.iter().flatten().count()
    }

    pub(super) fn size(&self) -> usize {
        self.places.size() + self.object_names.len() * 4
    }
}
