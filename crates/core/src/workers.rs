//! Spreads connections over threads.

use crate::ConfigError;
use crate::client::{Client, Scratch, Status};
#[cfg(feature = "parallel")]
use crate::internal::Locate;

/// Unless other threads take this much of the workload, waking them and moving the pages to their
/// caches takes longer than it saves.
const WORTH_THREADS: usize = 100_000;
/// Below this workload, asking for memory ahead takes longer than waiting for it.
const WORTH_PREFETCHING: usize = 20_000;
/// More shares than threads, so that one crowded share does not leave the others idle.
const SHARES_A_THREAD: usize = 4;

/// A run of connections, and the index of the first.
pub(crate) type Share<'a> = (u32, &'a mut [Client], &'a mut [Status]);

pub(crate) struct Workers {
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
    threads: usize,
    pub(crate) scratch: Vec<Scratch>,
    /// The work that the next tick is expected to have.
    pub(crate) workload: usize,
    pub(crate) always_parallel: bool,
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
            scratch: vec![Scratch::default()],
            workload: 0,
            always_parallel: false,
        })
    }

    /// The threads that a busy tick uses.
    pub(crate) fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        if self.threads == 0 {
            return rayon::current_num_threads();
        }
        self.threads
    }

    pub(crate) fn outgrows_cache(&self) -> bool {
        self.workload >= WORTH_PREFETCHING || self.always_parallel
    }

    /// Calls `work` for runs of connections that together are all of them.
    pub(crate) fn run(
        &mut self,
        clients: &mut [Client],
        statuses: &mut [Status],
        work: impl Fn(Share<'_>, &mut Scratch) + Sync,
    ) {
        // Asking for the number of threads starts rayon's pool, which a small world never needs.
        let saved = || self.workload - self.workload / self.threads();
        let busy =
            self.workload >= WORTH_THREADS && saved() >= WORTH_THREADS || self.always_parallel;
        let shares = if busy && self.threads() > 1 { self.threads() * SHARES_A_THREAD } else { 1 };
        self.scratch.extend((self.scratch.len()..shares).map(Scratch::numbered));
        #[cfg(feature = "parallel")]
        if shares > 1 {
            use rayon::prelude::*;
            let size = clients.len().div_ceil(shares).max(1);
            let shares = clients.par_chunks_mut(size).zip(statuses.par_chunks_mut(size));
            let shares = shares.zip(&mut self.scratch).enumerate().with_max_len(1);
            let run = || {
                shares.for_each(|(at, ((clients, statuses), scratch))| {
                    work(((at * size) as u32, clients, statuses), scratch);
                });
            };
            return match &self.pool {
                Some(pool) => pool.install(run),
                None => run(),
            };
        }
        work((0, clients, statuses), &mut self.scratch[0]);
    }
}
