//! Spreads connections over threads.

use relevancy_delivery::Retention;

use crate::ConfigError;
use crate::client::{Clients, EventLog, EventSpan, Scratch, Share};
#[cfg(feature = "parallel")]
use crate::internal::Locate;

/// Unless other threads take this much of the workload, waking them and moving the pages to their
/// caches takes longer than it saves.
const WORTH_THREADS: usize = 100_000;
/// Below this workload, prefetching takes longer than the cache misses that it saves.
const WORTH_PREFETCHING: usize = 20_000;
/// What a new connection's first tick is taken to cost.
const JOIN_WORKLOAD: usize = 4000;
/// There are more shares than threads, so that one crowded share does not leave the others idle.
const SHARES_A_THREAD: usize = 4;
/// The event logs keep room for a wave of respawns: so many of them, each with so many events.
const RESPAWNS_KEPT: usize = 128;
const EVENTS_A_RESPAWN: usize = 512;

pub(crate) struct Workers {
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
    /// 0 stands for those of rayon's global pool.
    threads: usize,
    /// By share. There is at least one.
    scratch: Vec<Scratch>,
    /// The work that the next tick is expected to have.
    workload: usize,
    always_parallel: bool,
}

impl Workers {
    pub(crate) fn new(threads: usize) -> Result<Self, ConfigError> {
        #[cfg(feature = "parallel")]
        let pool = (threads > 1).then(|| {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
            builder.thread_name(|number| format!("relevancy-{number}")).build()
        });
        Ok(Self {
            #[cfg(feature = "parallel")]
            pool: pool.transpose().map_err(|error| ConfigError::new(error).within("threads"))?,
            threads: if cfg!(feature = "parallel") { threads } else { 1 },
            scratch: vec![Scratch::new(0)],
            workload: 0,
            always_parallel: false,
        })
    }

    /// The threads that a busy tick uses.
    pub(crate) fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        if self.threads == 0 {
            return if shared_pool_runs() { rayon::current_num_threads() } else { 1 };
        }
        self.threads
    }

    /// Whether the connections' memory is too large for the cache.
    pub(crate) fn prefetches(&self) -> bool {
        self.workload >= WORTH_PREFETCHING || self.always_parallel
    }

    /// For tests: uses threads and prefetches however small the world.
    pub(crate) fn stress(&mut self) {
        self.always_parallel = true;
    }

    pub(crate) fn expect_join(&mut self) {
        self.workload += JOIN_WORKLOAD;
    }

    /// The log that holds a connection's events of the last tick.
    #[inline]
    pub(crate) fn event_log(&self, span: &EventSpan) -> &EventLog {
        &self.scratch[span.share()].output.events
    }

    /// Drops the events of the last tick.
    pub(crate) fn begin_tick(&mut self, connections: usize) {
        let kept = connections.min(RESPAWNS_KEPT) * EVENTS_A_RESPAWN / self.scratch.len();
        for scratch in &mut self.scratch {
            scratch.output.events.reset(kept);
        }
    }

    /// Collects what the shares have left.
    pub(crate) fn end_tick(&mut self, mut count: impl FnMut(Retention)) {
        self.workload = 0;
        for Scratch { output, .. } in &mut self.scratch {
            self.workload += std::mem::take(&mut output.workload);
            output.retentions.drain(..).for_each(&mut count);
            output.retentions.shrink_to(1 << 14);
        }
    }

    fn share_count(&self) -> usize {
        // Asking for the number of threads starts rayon's pool, which a small world never needs.
        let is_busy = self.workload >= WORTH_THREADS
            && self.workload - self.workload / self.threads() >= WORTH_THREADS;
        if (is_busy || self.always_parallel) && self.threads() > 1 {
            self.threads() * SHARES_A_THREAD
        } else {
            1
        }
    }

    /// Calls `work` for shares of the connections that together are all of them.
    pub(crate) fn run(
        &mut self,
        clients: &mut Clients,
        work: impl Fn(Share<'_>, &mut Scratch) + Sync,
    ) {
        let shares = self.share_count();
        self.scratch.extend((self.scratch.len()..shares).map(Scratch::new));
        #[cfg(feature = "parallel")]
        if shares > 1 {
            use rayon::prelude::*;
            let shares = clients.shares(shares).zip(&mut self.scratch).with_max_len(1);
            let caller = CallerSpan::current();
            let run = || shares.for_each(|(share, scratch)| caller.enter(|| work(share, scratch)));
            return match &self.pool {
                Some(pool) => pool.install(run),
                None => run(),
            };
        }
        work(clients.as_share(), &mut self.scratch[0]);
    }
}

/// Starts rayon's global pool unless one is at hand, and says whether it runs. Left to itself,
/// rayon panics if it cannot start a thread, as under a container's limit on processes.
#[cfg(feature = "parallel")]
fn shared_pool_runs() -> bool {
    use std::error::Error;

    static RUNS: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        match rayon::ThreadPoolBuilder::new().build_global() {
            // An error without a cause says that the pool has been started before.
            Err(error) if error.source().is_some() => {
                tracing::warn!("ticks stay on one thread, since no other can be started: {error}");
                false
            }
            _ => true,
        }
    });
    // Where there are no threads at all, rayon uses the caller's by itself.
    cfg!(target_family = "wasm") || rayon::current_thread_index().is_some() || *RUNS
}

/// The span that work was started in, so that the spans on other threads become its children.
#[cfg(feature = "parallel")]
struct CallerSpan(Option<(tracing::Dispatch, tracing::Span)>);

#[cfg(feature = "parallel")]
impl CallerSpan {
    fn current() -> Self {
        let span = tracing::Span::current();
        Self((!span.is_disabled()).then(|| (tracing::dispatcher::get_default(Clone::clone), span)))
    }

    fn enter(&self, work: impl FnOnce()) {
        match &self.0 {
            // The subscriber may be set for the calling thread alone.
            Some((dispatch, span)) => {
                tracing::dispatcher::with_default(dispatch, || span.in_scope(work));
            }
            None => work(),
        }
    }
}
