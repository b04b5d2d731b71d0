use relevancy_index::ObjectId;

/// Gives objects indices from 0 with no gaps, so that turns by index stay even as objects come and
/// go.
#[derive(Default)]
pub struct Rotation {
    objects: Vec<ObjectId>,
    /// Each object's index in `objects`, by the index of its handle. It is stale for the others.
    indices: Vec<u32>,
    /// The index of the first object whose turn it is.
    first: u32,
}

impl Rotation {
    /// The number of objects.
    pub fn count(&self) -> u32 {
        self.objects.len() as u32
    }

    /// An object's index. For an object that is not in the rotation it is any number.
    #[inline]
    pub fn index_of(&self, object: ObjectId) -> u32 {
        self.indices.get(object.index()).copied().unwrap_or_default()
    }

    fn contains(&self, object: ObjectId) -> bool {
        self.objects.get(self.index_of(object) as usize) == Some(&object)
    }

    /// Gives the turn to the next `count` objects.
    pub fn advance(&mut self, count: u32) {
        self.first = self.first.saturating_add(count) % self.count().max(1);
    }

    /// Whether an object has had a turn in the last so many ticks, this one included, if each tick
    /// has advanced by `count`.
    #[inline]
    pub fn had_turn(&self, object: ObjectId, count: u32, ticks: u32) -> bool {
        let len = u64::from(self.count().max(1));
        let last = u64::from(self.first) + u64::from(count) - 1;
        let behind = (last + len - u64::from(self.index_of(object)) % len) % len;
        behind < u64::from(count) * u64::from(ticks)
    }

    /// Adds an object at the end, unless it is there.
    pub fn add(&mut self, object: ObjectId) {
        if self.contains(object) {
            return;
        }
        if object.index() >= self.indices.len() {
            self.indices.resize(object.index() + 1, 0);
        }
        self.indices[object.index()] = self.count();
        self.objects.push(object);
    }

    /// Removes an object, if it is there. The last one takes its index, which closes the gap.
    pub fn remove(&mut self, object: ObjectId) {
        if !self.contains(object) {
            return;
        }
        let index = self.index_of(object);
        self.objects.swap_remove(index as usize);
        if let Some(moved) = self.objects.get(index as usize) {
            self.indices[moved.index()] = index;
        }
        // An empty one must act like a new one, since that is what a recording begun now replays.
        if self.objects.is_empty() {
            self.first = 0;
        }
    }
}
