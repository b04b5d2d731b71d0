use relevancy_core::ObjectId;

/// Gives objects indices from 0 with no gaps, so that turns by index stay even as objects come and
/// go.
#[derive(Default)]
pub(super) struct Rotation {
    objects: Vec<ObjectId>,
    /// Each object's index in `objects`, by the index of its handle. It is stale for the others.
    indices: Vec<u32>,
}

impl Rotation {
    pub(super) fn len(&self) -> u32 {
        self.objects.len() as u32
    }

    /// An object's index. For an object that is not in the rotation it is any number.
    #[inline]
    pub(super) fn index_of(&self, object: ObjectId) -> u32 {
        self.indices.get(object.index()).copied().unwrap_or_default()
    }

    fn contains(&self, object: ObjectId) -> bool {
        self.objects.get(self.index_of(object) as usize) == Some(&object)
    }

    pub(super) fn add(&mut self, object: ObjectId) {
        debug_assert!(!self.contains(object), "nodes that rotate have no entries to come twice by");
        if object.index() >= self.indices.len() {
            self.indices.resize(object.index() + 1, 0);
        }
        self.indices[object.index()] = self.len();
        self.objects.push(object);
    }

    /// Removes an object, if it is there. The last one takes its index, which closes the gap.
    pub(super) fn remove(&mut self, object: ObjectId) {
        if !self.contains(object) {
            return;
        }
        let index = self.index_of(object);
        self.objects.swap_remove(index as usize);
        if let Some(moved) = self.objects.get(index as usize) {
            self.indices[moved.index()] = index;
        }
    }
}
