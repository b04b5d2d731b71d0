//! The library's explanations, each stored once.

use relevancy_index::{Map, OrderedSet};
use serde::{Serialize, Serializer};

use super::finding::{Cause, Finding, Part, Ring};

/// Stands for a pair that the library cannot be asked about.
pub(super) const NO_ANSWER: u32 = 0;

#[derive(PartialEq, Eq, Hash, Serialize)]
struct Answer {
    state: u8,
    /// Answers with the same number differ only in their measurements and in delivery.
    cause: usize,
    tier: u8,
    parts: Vec<Part>,
    ring: Option<Ring>,
    /// The number of the outline that hides the object.
    occluder: Option<usize>,
}

#[derive(Default)]
pub(super) struct Answers {
    all: OrderedSet<Answer>,
    causes: OrderedSet<Cause>,
    /// Nearly every pair is plainly out of range, and looking those up saves printing them.
    out_of_range: Map<Ring, u32>,
}

impl Answers {
    /// The number under which the page finds it.
    pub(super) fn intern(&mut self, finding: &Finding) -> u32 {
        let mut insert = || {
            let answer = Answer {
                state: finding.state() as u8,
                cause: self.causes.insert_full(finding.cause()).0,
                tier: finding.explanation.tier,
                parts: finding.sentence(),
                ring: finding.ring(),
                occluder: finding.occluder(),
            };
            self.all.insert_full(answer).0 as u32 + 1
        };
        match finding.plainly_out_of_range() {
            Some(ring) => *self.out_of_range.entry(ring).or_insert_with(insert),
            None => insert(),
        }
    }

    /// About as many numbers as would take the same memory in the page.
    pub(super) fn size(&self) -> usize {
        self.all.len() * 50
    }
}

impl Serialize for Answers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq([None].into_iter().chain(self.all.iter().map(Some)))
    }
}
