//! The library's explanations, each stored once.
//!
//! Most differ only in a distance, which changes on every tick. Where the page can print that very
//! number from the positions that it has anyway, it is left as a gap in the sentence.

use relevancy::{Explanation, Range, Reason, SendStatus, View};
use relevancy_index::{Map, OrderedSet};
use serde::{Serialize, Serializer};

/// Stands for a pair that the library cannot be asked about.
pub(super) const NO_ANSWER: u32 = 0;

/// In the order of `STATES` in `inspector/src/states.js`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    InScope,
    Lingering,
    Waiting,
    Dormant,
    Forbidden,
    Occluded,
    OutOfRange,
    NotWanted,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct Answer {
    state: u8,
    parts: Vec<Part>,
    ring: Option<Ring>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Part {
    Text(String),
    /// The name of the object with this number.
    Object(usize),
    /// The distance from the view with this number.
    Distance(usize),
}

/// The cull distance that an object was tested against, which the page draws around a view.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
struct Ring {
    view: usize,
    /// The bits of an `f32`, so that it can be hashed.
    #[serde(serialize_with = "as_float")]
    radius: u32,
}

fn as_float<S: Serializer>(bits: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f32(f32::from_bits(*bits))
}

/// What the library said of one object to one connection, and where both were.
pub(super) struct Finding<'a> {
    pub(super) explanation: Explanation,
    pub(super) views: &'a [View],
    pub(super) position: Option<[f32; 3]>,
    pub(super) dormant: bool,
    /// The number of the other object that the explanation names.
    pub(super) other: Option<usize>,
}

#[derive(Default)]
pub(super) struct Answers {
    all: OrderedSet<Answer>,
    /// Nearly every pair is plainly out of range, and looking those up saves printing them.
    out_of_range: Map<Ring, u32>,
}

impl Answers {
    /// The number under which the page finds it.
    pub(super) fn intern(&mut self, finding: &Finding) -> u32 {
        let mut insert = || self.all.insert_full(finding.answer()).0 as u32 + 1;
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

impl Finding<'_> {
    fn answer(&self) -> Answer {
        let text = self.explanation.to_string();
        let parts = match self.gap(&text) {
            Some((span, gap)) => {
                let [before, after] = [&text[..span.start], &text[span.end..]].map(str::to_owned);
                vec![Part::Text(before), gap, Part::Text(after)]
            }
            None => vec![Part::Text(text)],
        };
        Answer { state: self.state() as u8, parts, ring: self.ring().map(|(ring, _)| ring) }
    }

    /// The span of the sentence that the page can fill in, and what it is to put there.
    fn gap(&self, text: &str) -> Option<(std::ops::Range<usize>, Part)> {
        if let Some(other) = self.explanation.reason.other_object() {
            let handle = other.to_string();
            let start = text.find(&handle)?;
            return Some((start..start + handle.len(), Part::Object(self.other?)));
        }
        let (ring, range) = self.ring().filter(|(_, range)| is_printed_plainly(range))?;
        let printed = range.to_string();
        let start = text.find(&printed)?;
        Some((start..start + printed.find(' ')?, Part::Distance(ring.view)))
    }

    fn state(&self) -> State {
        let Explanation { in_scope, ref reason, delivery, .. } = self.explanation;
        // Only three reasons have a state of their own. For the others the library is asked, so that
        // a new reason is sorted rightly too.
        if matches!(reason, Reason::OutOfRange(_)) {
            State::OutOfRange
        } else if matches!(reason, Reason::Lingering { .. }) {
            State::Lingering
        } else if matches!(reason, Reason::Occluded { .. }) {
            State::Occluded
        } else if reason.is_forbidden() {
            State::Forbidden
        } else if !in_scope {
            State::NotWanted
        } else if delivery.is_some_and(SendStatus::is_waiting) {
            State::Waiting
        } else if self.dormant {
            State::Dormant
        } else {
            State::InScope
        }
    }

    /// The explanation's range, if one of the views is at exactly its distance.
    fn ring(&self) -> Option<(Ring, Range)> {
        let (Reason::OutOfRange(range)
        | Reason::InRange(range)
        | Reason::InMargin(range)
        | Reason::Lingering { range: Some(range), .. }) = self.explanation.reason
        else {
            return None;
        };
        let position = self.position.filter(|_| range.cull_distance.is_finite())?;
        let measured_it = |view: &View| view.distance_squared(position).sqrt() == range.distance;
        let view = self.views.iter().position(measured_it)?;
        Some((Ring { view, radius: range.cull_distance.to_bits() }, range))
    }

    fn plainly_out_of_range(&self) -> Option<Ring> {
        let Explanation { ref reason, delivery, .. } = self.explanation;
        let silent = matches!(delivery, None | Some(SendStatus::Absent));
        let (ring, range) = self.ring()?;
        (silent && matches!(reason, Reason::OutOfRange(_)) && is_printed_plainly(&range))
            .then_some(ring)
    }
}

/// Near the cull distance the library adds digits, and JavaScript spells huge numbers its own way.
fn is_printed_plainly(range: &Range) -> bool {
    let rounding = if range.distance >= 1000.0 { 1.0 } else { 0.01 };
    (range.distance - range.cull_distance).abs() > rounding && range.distance < 1.6e7
}
