use std::ops::Range;

use relevancy_index::{PageId, PooledVec, Pools, Relocation, Slot, prefetch_lines};

/// Up to this many new timers are quicker to insert than all are to sort.
const MAX_INSERTED: usize = 32;

struct Timer {
    page: PageId,
    lanes: u32,
    deadline: u64,
}

/// The deadlines of one connection's lingering objects.
///
/// They are short, and often begin for much of a page at once. So they are kept as masks, in one
/// list that is cheaper to scan than a heap and a map are to fetch.
#[derive(Default)]
pub struct Lingers {
    /// A lane is in at most one.
    timers: PooledVec<Timer>,
    /// The first so many are sorted by page. The rest have just been started.
    sorted: usize,
    /// No timer expires, and none is empty, before this tick.
    earliest: u64,
}

impl Lingers {
    /// Makes a slot that has no deadline expire on a tick. Reading or cancelling that deadline
    /// has to wait for the next [`sort`](Self::sort).
    #[inline]
    pub fn start(&mut self, slot: Slot, deadline: u64) {
        let (page, lanes) = (slot.page(), slot.bit());
        match self.timers[self.sorted..].last_mut() {
            Some(last) if (last.page, last.deadline) == (page, deadline) => last.lanes |= lanes,
            _ => self.timers.push(Timer { page, lanes, deadline }),
        }
        self.earliest = self.earliest.min(deadline);
    }

    /// Sorts the timers that have been started in among the others.
    #[inline]
    pub fn sort(&mut self) {
        if self.sorted < self.timers.len() {
            self.sort_new();
        }
    }

    fn sort_new(&mut self) {
        let new = self.sorted..self.timers.len();
        self.sorted = self.timers.len();
        if new.len() > MAX_INSERTED {
            self.timers.sort_unstable_by_key(|timer| timer.page);
            return;
        }
        for at in new {
            let page = self.timers[at].page;
            let position = self.timers[..at].partition_point(|timer| timer.page <= page);
            self.timers[position..=at].rotate_right(1);
        }
    }

    /// Where a page's timers are.
    fn of(&self, page: PageId) -> Range<usize> {
        let sorted = &self.timers[..self.sorted];
        let first = sorted.partition_point(|timer| timer.page < page);
        first..first + sorted[first..].iter().take_while(|timer| timer.page == page).count()
    }

    /// Takes away the deadlines of some lanes.
    pub fn cancel(&mut self, page: PageId, lanes: u32) {
        let range = self.of(page);
        for timer in &mut self.timers[range] {
            timer.lanes &= !lanes;
            if timer.lanes == 0 {
                self.earliest = 0;
            }
        }
    }

    /// Follows an object to another page.
    pub fn relocate(&mut self, Relocation { from, to }: Relocation) {
        if let Some(deadline) = self.deadline(from) {
            self.cancel(from.page(), from.bit());
            self.start(to, deadline);
        }
    }

    /// The tick on which a slot expires.
    pub fn deadline(&self, slot: Slot) -> Option<u64> {
        let mut timers = self.timers[self.of(slot.page())].iter();
        timers.find(|timer| timer.lanes & slot.bit() != 0).map(|timer| timer.deadline)
    }

    /// Whether nothing is left to expire.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.timers.is_empty()
    }

    /// Prefetches the memory that [`expire`](Self::expire) reads.
    #[inline]
    pub fn prefetch(&self) {
        prefetch_lines(&self.timers, 8);
    }

    /// Takes the lanes whose deadline is `now` or earlier, page by page.
    #[inline]
    pub fn expire(&mut self, now: u64, pools: &Pools, mut expired: impl FnMut(PageId, u32)) {
        self.sort();
        if now < self.earliest {
            return;
        }
        self.earliest = u64::MAX;
        self.timers.retain(|&Timer { page, lanes, deadline }| {
            let runs = lanes != 0 && deadline > now;
            if runs {
                self.earliest = self.earliest.min(deadline);
            } else if lanes != 0 {
                expired(page, lanes);
            }
            runs
        });
        self.sorted = self.timers.len();
        self.timers.fit(pools);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn many_timers_that_start_at_once_are_all_found() {
        let (mut lingers, slot) =
            (Lingers::default(), |n: u32| Slot::new(PageId::new(n as usize * 37 % 100), 3));
        (0..100).for_each(|n| lingers.start(slot(n), n.into()));
        lingers.sort();
        assert!((0..100).all(|n| lingers.deadline(slot(n)) == Some(n.into())));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn lanes_expire_as_a_scan_would(
            calls in prop::collection::vec((0..4u8, [0..12usize, 0..12], 1..6u64), 0..300),
        ) {
            let (mut lingers, mut naive, mut now) = (Lingers::default(), BTreeMap::new(), 0);
            let (pools, slot) = (Pools::default(), |n: usize| Slot::new(PageId::new(n / 4), n % 4));
            for (call, slots, delay) in calls {
                let [first, second] = slots.map(slot);
                match call {
                    0 if !naive.contains_key(&first) => {
                        lingers.start(first, now + delay);
                        naive.insert(first, now + delay);
                    }
                    1 => {
                        lingers.cancel(first.page(), first.bit());
                        naive.remove(&first);
                    }
                    2 if !naive.contains_key(&second) => {
                        lingers.relocate(Relocation { from: first, to: second });
                        naive.remove(&first).map(|deadline| naive.insert(second, deadline));
                    }
                    _ => {
                        now += 1;
                        lingers.expire(now, &pools, |page, lanes| {
                            for lane in (0..4).filter(|lane| lanes >> lane & 1 != 0) {
                                assert_eq!(naive.remove(&Slot::new(page, lane)), Some(now));
                            }
                        });
                        prop_assert!(naive.values().all(|&deadline| deadline > now));
                        prop_assert_eq!(lingers.is_empty(), naive.is_empty());
                    }
                }
                lingers.sort();
                for slot in (0..12).map(slot) {
                    prop_assert_eq!(lingers.deadline(slot), naive.get(&slot).copied());
                }
            }
        }
    }
}
