//! One contender at work, and the instruments on it.

use std::time::Instant;

use relevancy_sim::scene::World;

use crate::case::Case;
use crate::feed::Feed;
use crate::heap::Meter;
use crate::job::{Changes, Contender, Events};

/// A contender with a feed of its own, so that it can run ahead of the others.
pub(crate) struct Runner<'a> {
    feed: Box<dyn Feed + 'a>,
    contender: Box<dyn Contender>,
    events: Events,
    /// What the spikes added to the contender's heap.
    spike_bytes: isize,
    readings: Readings,
}

/// All that was measured of one case. Times are in milliseconds.
#[derive(Clone, Debug)]
pub(crate) struct Readings {
    pub(crate) case: Case,
    /// One for every tick played, timed or not.
    pub(crate) checksums: Vec<u64>,
    pub(crate) times: Vec<f64>,
    pub(crate) allocations: Vec<usize>,
    pub(crate) teleport: Option<f64>,
    pub(crate) join: Option<f64>,
    pub(crate) heap_bytes: usize,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(case: Case, feed: Box<dyn Feed + 'a>) -> Self {
        let readings = Readings {
            case,
            checksums: Vec::new(),
            times: Vec::new(),
            allocations: Vec::new(),
            teleport: None,
            join: None,
            heap_bytes: 0,
        };
        let contender = case.build(&feed.setup());
        Self { feed, contender, events: Events::default(), spike_bytes: 0, readings }
    }

    pub(crate) fn readings(&self) -> &Readings {
        &self.readings
    }

    pub(crate) fn played(&self) -> usize {
        self.readings.checksums.len()
    }

    pub(crate) fn has_caught_up(&self) -> bool {
        self.contender.has_caught_up()
    }

    /// Plays ticks that are not measured, until `ticks` have been played in all.
    pub(crate) fn skip_to(&mut self, ticks: usize) {
        for _ in self.played()..ticks {
            self.play(timed);
        }
        // So that the list's growth is not taken for the contender's.
        self.events.left.reserve(self.events.entered.capacity());
    }

    pub(crate) fn time(&mut self, ticks: usize) {
        for _ in 0..ticks {
            if let Some(time) = self.play(timed) {
                self.readings.times.push(time);
            }
        }
    }

    pub(crate) fn count_allocations(&mut self, ticks: usize) {
        for _ in 0..ticks {
            let count = self.play(|contender, changes, events| {
                let meter = Meter::start();
                contender.tick(changes, events);
                meter.allocations()
            });
            if let Some(count) = count {
                self.readings.allocations.push(count);
            }
        }
    }

    /// Times a tick on which many views jump, and one on which as many connections join.
    pub(crate) fn time_spikes(&mut self, connections: u16) {
        self.readings.teleport = self.spike(|world| world.teleport(connections));
        // The views that jumped still linger where they were, which is no part of a join.
        for _ in 0..5 {
            self.spike(|_| {});
        }
        self.readings.join = self.spike(|world| world.join(connections));
    }

    /// Ends the run. The heap is what dropping the contender frees, as of before the spikes.
    pub(crate) fn finish(self) -> Readings {
        let meter = Meter::start();
        drop(self.contender);
        let heap_bytes = (-meter.live_bytes() - self.spike_bytes).max(0).unsigned_abs();
        Readings { heap_bytes, ..self.readings }
    }

    /// The meter runs too, so a spike's time includes two atomic additions for each allocation.
    fn spike(&mut self, cause: impl FnOnce(&mut World)) -> Option<f64> {
        cause(self.feed.world_mut()?);
        let (time, bytes) = self.play(|contender, changes, events| {
            let meter = Meter::start();
            let before = heap_bytes_of(events);
            let time = timed(contender, changes, events);
            (time, meter.live_bytes() - (heap_bytes_of(events) - before))
        })?;
        self.spike_bytes += bytes;
        Some(time)
    }

    /// Making the moves and the checksum stays outside `measure`.
    fn play<T>(
        &mut self,
        measure: impl FnOnce(&mut dyn Contender, &Changes, &mut Events) -> T,
    ) -> Option<T> {
        let tick = self.played() as u64;
        let changes = self.feed.next_tick()?;
        self.events.clear();
        let measured = measure(self.contender.as_mut(), &changes, &mut self.events);
        self.readings.checksums.push(self.events.checksum(tick));
        Some(measured)
    }
}

fn timed(contender: &mut dyn Contender, changes: &Changes, events: &mut Events) -> f64 {
    let start = Instant::now();
    contender.tick(changes, events);
    start.elapsed().as_secs_f64() * 1e3
}

fn heap_bytes_of(events: &Events) -> isize {
    ((events.entered.capacity() + events.left.capacity()) * size_of::<(u32, u32)>()) as isize
}
