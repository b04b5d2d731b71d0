//! Values that change now and then. `inspector/src/series.js` reads them.

use serde::{Serialize, Serializer};

/// For each of many keys, `N` words and the frames on which they changed.
pub(super) struct Series<const N: usize> {
    /// What a key has before its first change.
    absent: [u32; N],
    /// Apart from `changes`, since nearly every call of `set` looks no further.
    latest: Vec<[u32; N]>,
    changes: Vec<Vec<(u32, [u32; N])>>,
    len: usize,
}

impl<const N: usize> Series<N> {
    pub(super) fn new(absent: [u32; N]) -> Self {
        Self { absent, latest: Vec::new(), changes: Vec::new(), len: 0 }
    }

    /// Frames must come in order.
    pub(super) fn set(&mut self, key: usize, frame: u32, value: [u32; N]) {
        if value == *self.latest.get(key).unwrap_or(&self.absent) {
            return;
        }
        if key >= self.latest.len() {
            self.latest.resize(key + 1, self.absent);
            self.changes.resize_with(key + 1, Vec::new);
        }
        self.latest[key] = value;
        self.changes[key].push((frame, value));
        self.len += 1;
    }

    /// Makes every key from `first` on absent.
    pub(super) fn clear_from(&mut self, first: usize, frame: u32) {
        for key in first..self.latest.len() {
            self.set(key, frame, self.absent);
        }
    }

    /// The numbers that the page has to hold for it.
    pub(super) fn size(&self) -> usize {
        self.len * (N + 1)
    }

    /// Steady motion has nearly equal differences, even in a float's bits, and those compress well.
    fn differences(&self, word: impl Fn(&(u32, [u32; N])) -> u32) -> Vec<i32> {
        let mut differences = Vec::with_capacity(self.len);
        let mut last = 0;
        for next in self.changes.iter().flatten().map(word) {
            differences.push(next.wrapping_sub(last).cast_signed());
            last = next;
        }
        differences
    }
}

impl<const N: usize> Serialize for Series<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Packed {
            counts: Vec<usize>,
            frames: Vec<i32>,
            columns: Vec<Vec<i32>>,
        }

        let packed = Packed {
            counts: self.changes.iter().map(Vec::len).collect(),
            frames: self.differences(|change| change.0),
            columns: (0..N).map(|column| self.differences(|change| change.1[column])).collect(),
        };
        packed.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changes_are_kept() {
        let mut series = Series::new([0]);
        for (frame, value) in (0..).zip([0, 7, 7, u32::MAX]) {
            series.set(0, frame, [value]);
            series.set(2, frame, [5]);
        }
        series.clear_from(1, 4);
        assert_eq!(
            serde_json::to_string(&series).unwrap(),
            r#"{"counts":[2,0,2],"frames":[1,2,-3,4],"columns":[[7,-8,6,-5]]}"#
        );
    }
}
