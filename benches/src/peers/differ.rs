//! Finds what changed between two lists of ids.

use crate::job::Events;

/// A stamp-array diff behind a filter. An index returns ids in nearly the same order each tick,
/// so most pair off in a linear walk and only the leftovers touch the stamp array.
#[derive(Default)]
pub(super) struct Differ {
    stamps: Vec<u32>,
    clock: u32,
    old_rest: Vec<u32>,
    new_rest: Vec<u32>,
}

impl Differ {
    /// After this many mismatches in a row the orders are taken to be unrelated.
    const PATIENCE: u32 = 8;

    /// Makes room for ids below `bound`.
    pub(super) fn with_id_bound(bound: usize) -> Self {
        Self { stamps: vec![0; bound], ..Self::default() }
    }

    /// Appends what is only in `new` as entered, and what is only in `old` as left.
    #[inline]
    pub(super) fn diff(&mut self, viewer: u32, mut old: &[u32], mut new: &[u32], out: &mut Events) {
        self.old_rest.clear();
        self.new_rest.clear();
        let mut misses = 0;
        while misses < Self::PATIENCE {
            let same = common_prefix(old, new);
            old = &old[same..];
            new = &new[same..];
            misses = if same >= 4 { 0 } else { misses + 1 };
            let (Some(&was), Some(&is)) = (old.first(), new.first()) else {
                break;
            };
            let soon = |ids: &[u32], id| ids.iter().take(4).any(|&other| other == id);
            let keep_old = soon(new, was);
            if !keep_old {
                self.old_rest.push(was);
                old = &old[1..];
            }
            if keep_old || !soon(old, is) {
                self.new_rest.push(is);
                new = &new[1..];
            }
        }
        self.old_rest.extend_from_slice(old);
        self.new_rest.extend_from_slice(new);
        self.diff_leftovers(viewer, out);
    }

    #[inline]
    fn diff_leftovers(&mut self, viewer: u32, out: &mut Events) {
        self.clock += 2;
        let was_seen = self.clock;
        let is_seen = self.clock + 1;
        let stamps = &mut self.stamps[..];
        for &id in &self.old_rest {
            stamps[id as usize] = was_seen;
        }
        for &id in &self.new_rest {
            if std::mem::replace(&mut stamps[id as usize], is_seen) != was_seen {
                out.entered.push((viewer, id));
            }
        }
        let gone = self.old_rest.iter().filter(|&&id| stamps[id as usize] == was_seen);
        out.left.extend(gone.map(|&id| (viewer, id)));
    }
}

#[inline]
fn common_prefix(a: &[u32], b: &[u32]) -> usize {
    let chunks = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let n = 8 * chunks.take_while(|(a, b)| a == b).count();
    n + a[n..].iter().zip(&b[n..]).take_while(|(a, b)| a == b).count()
}
