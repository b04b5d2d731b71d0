//! The rows of the table: a contender, a job and a number of threads.

use relevancy::DriverKind;

use crate::job::{Contender, Job, Setup};
use crate::ours::Ours;
use crate::peers::{PEERS, Peer};

/// The drivers that the targets are for.
pub(crate) const DRIVERS: [&str; 2] = ["iris", "repgraph"];
pub(crate) const LEGACY: &str = "legacy";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) contender: &'static str,
    pub(crate) job: Job,
    pub(crate) threads: usize,
    maker: Maker,
}

#[derive(Clone, Copy, Debug)]
enum Maker {
    Ours(DriverKind),
    Peer(Peer),
}

impl Case {
    pub(crate) fn all() -> Vec<Self> {
        let ours = |contender, driver, job, threads| Self {
            contender,
            job,
            threads,
            maker: Maker::Ours(driver),
        };
        let peer = |peer: Peer| Self {
            contender: peer.name,
            job: Job::Scope,
            threads: 1,
            maker: Maker::Peer(peer),
        };
        let drivers = [(DRIVERS[0], DriverKind::Iris), (DRIVERS[1], DriverKind::RepGraph)];
        let mut cases = Vec::from(PEERS.map(peer));
        for job in [Job::Scope, Job::Full] {
            cases.push(ours(LEGACY, DriverKind::Legacy, job, 1));
            for (name, driver) in drivers {
                cases.extend([1, 2].map(|threads| ours(name, driver, job, threads)));
            }
        }
        for (name, driver) in drivers {
            cases.push(ours(name, driver, Job::Acked, 1));
        }
        cases
    }

    pub(crate) fn build(&self, setup: &Setup) -> Box<dyn Contender> {
        match self.maker {
            Maker::Ours(driver) => Box::new(Ours::new(driver, self.job, self.threads, setup)),
            Maker::Peer(peer) => (peer.build)(setup),
        }
    }

    pub(crate) fn is_peer(&self) -> bool {
        matches!(self.maker, Maker::Peer(_))
    }

    /// Whether, in all but the tiniest worlds, it takes long and decides no target.
    pub(crate) fn is_slow(&self) -> bool {
        match self.maker {
            Maker::Ours(driver) => driver == DriverKind::Legacy,
            Maker::Peer(peer) => peer.is_slow,
        }
    }

    /// Whether both must give the same output. Each driver ranks items in its own way.
    pub(crate) fn must_agree_with(&self, other: &Self) -> bool {
        self.job == other.job && (self.job == Job::Scope || self.contender == other.contender)
    }
}
