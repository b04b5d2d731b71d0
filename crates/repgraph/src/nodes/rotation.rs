use relevancy_core::ObjectId;

/// Objects numbered from 0 with no gaps, so that turns by number stay even as they come and go.
#[derive(Default)]
pub(super) struct Rotation {
    objects: Vec<ObjectId>,
    /// By an object's index.
    numbers: Vec<u32>,
}

impl Rotation {
    pub(super) fn len(&self) -> u32 {
        self.objects.len() as u32
    }

    #[inline]
    pub(super) fn number(&self, object: ObjectId) -> u32 {
        self.numbers.get(object.index()).copied().unwrap_or_default()
    }

    pub(super) fn add(&mut self, object: ObjectId) {
        self.numbers.resize(self.numbers.len().max(object.index() + 1), 0);
        self.numbers[object.index()] = self.len();
        self.objects.push(object);
    }

    /// The last object takes the number.
    pub(super) fn remove(&mut self, object: ObjectId) {
        let number = self.number(object);
        if self.objects.get(number as usize) == Some(&object) {
            self.objects.swap_remove(number as usize);
            self.objects.get(number as usize).inspect(|moved| self.numbers[moved.index()] = number);
        }
    }
}
