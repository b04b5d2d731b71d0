use std::cmp::Reverse;
use std::collections::BinaryHeap;

use relevancy_index::{Map, ObjectIndex};

/// This many cancelled timers are never worth rebuilding the queue for.
const SPARE_TIMERS: usize = 12;

/// A deadline, which may be far off, for each of some objects. Only starting, cancelling and
/// expiring cost anything.
#[derive(Clone, Debug, Default)]
pub struct Timers {
    /// Holds cancelled timers too, until they surface or outnumber the others.
    queue: BinaryHeap<Reverse<(u64, ObjectIndex)>>,
    deadlines: Map<ObjectIndex, u64>,
}

impl Timers {
    /// Makes an object expire on a tick, in place of any earlier deadline.
    pub fn start(&mut self, object: ObjectIndex, deadline: u64) {
        self.deadlines.insert(object, deadline);
        if self.queue.len() >= 2 * self.deadlines.len() + SPARE_TIMERS {
            self.queue.clear();
            self.queue.extend(self.deadlines.iter().map(|(&object, &at)| Reverse((at, object))));
        } else {
            self.queue.push(Reverse((deadline, object)));
        }
    }

    /// Stops an object's timer, if it has one.
    pub fn cancel(&mut self, object: ObjectIndex) {
        self.deadlines.remove(&object);
    }

    /// The tick on which an object expires.
    pub fn deadline(&self, object: ObjectIndex) -> Option<u64> {
        self.deadlines.get(&object).copied()
    }

    /// Whether no timer runs.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.deadlines.is_empty()
    }

    /// Takes the next object whose deadline is `now` or earlier.
    #[inline]
    pub fn pop_expired(&mut self, now: u64) -> Option<ObjectIndex> {
        while !self.is_empty() {
            let &Reverse((deadline, object)) = self.queue.peek().filter(|next| next.0.0 <= now)?;
            self.queue.pop();
            if self.deadline(object) == Some(deadline) {
                self.deadlines.remove(&object);
                return Some(object);
            }
        }
        if self.queue.capacity() > 64 * SPARE_TIMERS {
            *self = Self::default();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn timers_expire_as_a_scan_would(calls in prop::collection::vec(((0..9usize).prop_map(ObjectIndex::new), 0..60u64), 0..400)) {
            let (mut timers, mut naive, mut now) = (Timers::default(), BTreeMap::new(), 0);
            for (object, delay) in calls {
                if delay < 10 {
                    now += 1;
                    let mut expired: Vec<_> = std::iter::from_fn(|| timers.pop_expired(now)).collect();
                    expired.sort_unstable();
                    let due: Vec<_> = naive.keys().copied().filter(|key| naive[key] <= now).collect();
                    prop_assert_eq!(expired, due);
                    naive.retain(|_, deadline| *deadline > now);
                } else if delay < 20 {
                    timers.cancel(object);
                    naive.remove(&object);
                } else {
                    timers.start(object, now + delay - 19);
                    naive.insert(object, now + delay - 19);
                }
                prop_assert_eq!(timers.deadline(object), naive.get(&object).copied());
                prop_assert!(timers.queue.len() <= 18 + SPARE_TIMERS);
            }
        }
    }
}
