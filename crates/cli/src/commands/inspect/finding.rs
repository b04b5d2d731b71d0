//! Turns one of the library's explanations into what the page shows of it.
//!
//! Most differ only in a distance, which changes on every tick. Where the page can print that very
//! number from the positions that it has anyway, it is left as a gap in the sentence.

use std::mem::{self, Discriminant};

use relevancy::{
    ConnectionId, Explanation, ItemKind, ObjectId, ObjectRef, Range, Reason, SendStatus, View,
};
use relevancy_index::Map;
use relevancy_sim::play::Names;
use serde::{Serialize, Serializer};

use super::objects::Objects;
use super::occluders::Occluders;
use super::views::UsedView;

/// In the order of `STATES` in `inspector/src/states.js`. The first four are in scope.
#[derive(Clone, Copy)]
pub(super) enum State {
    UpToDate,
    Lingering,
    Waiting,
    Dormant,
    Forbidden,
    Occluded,
    OutOfRange,
    NotWanted,
}

/// A piece of a sentence.
#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Part {
    Text(String),
    /// The name of the object with this number.
    Object(usize),
    /// The distance from the view with this number.
    Distance(usize),
}

/// A reason without its distances and countdowns, which change on every tick.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Cause {
    rule: Discriminant<Reason>,
    /// The reason in words, which tell one group, occluder or carrier from another.
    words: Option<String>,
    tier: u8,
}

/// The cull distance that an object was tested against, which the page draws around a view.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Ring {
    view: usize,
    /// The bits of an `f32`, so that it can be hashed. Infinity is written as null.
    #[serde(serialize_with = "as_float")]
    radius: u32,
}

fn as_float<S: Serializer>(bits: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f32(f32::from_bits(*bits))
}

/// One connection on one tick.
pub(super) struct Observer<'a> {
    pub(super) connection: ConnectionId,
    pub(super) views: &'a [UsedView],
    pub(super) sent: Map<ObjectId, ItemKind>,
    pub(super) names: &'a Names,
    pub(super) objects: &'a Objects,
    pub(super) occluders: &'a Occluders,
}

/// What the library said of one object to one connection.
pub(super) struct Finding<'a> {
    pub(super) observer: &'a Observer<'a>,
    pub(super) id: ObjectId,
    /// None once it is destroyed.
    pub(super) object: Option<ObjectRef<'a>>,
    pub(super) explanation: Explanation,
}

impl Finding<'_> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "few reasons have a state of their own")]
    pub(super) fn state(&self) -> State {
        let Explanation { in_scope, ref reason, delivery, .. } = self.explanation;
        let Some(object) = self.object else { return State::NotWanted };
        // The library is asked where it can be, so that a new reason is sorted rightly too.
        match reason {
            Reason::Lingering { .. } => State::Lingering,
            _ if in_scope && delivery.is_some_and(SendStatus::is_waiting) => State::Waiting,
            _ if in_scope && object.is_dormant_for(self.observer.connection) => State::Dormant,
            _ if in_scope => State::UpToDate,
            Reason::OutOfRange(_) | Reason::OutsideShape | Reason::BeyondOwnRange { .. } => {
                State::OutOfRange
            }
            Reason::Occluded { .. } => State::Occluded,
            _ if reason.is_forbidden() => State::Forbidden,
            _ => State::NotWanted,
        }
    }

    pub(super) fn cause(&self) -> Cause {
        let Explanation { ref reason, tier, .. } = self.explanation;
        let is_measured = self.range().is_some() || matches!(reason, Reason::Lingering { .. });
        let words = (!is_measured).then(|| reason.to_string());
        Cause { rule: mem::discriminant(reason), words, tier }
    }

    pub(super) fn occluder(&self) -> Option<usize> {
        let Reason::Occluded { occluder, .. } = self.explanation.reason else { return None };
        self.observer.occluders.number(occluder)
    }

    /// The library's sentence, with names for its handles, and with the item that it speaks of.
    pub(super) fn sentence(&self) -> Vec<Part> {
        let mut verdict = self.explanation.clone();
        let status = verdict.delivery.take();
        let mut parts = self.reason_parts(verdict.to_string());
        if let Some(status) = status.filter(|&status| status != SendStatus::Absent) {
            let text = match self.item(status) {
                Some(item) => format!("; {item} {status}"),
                None => format!("; {status}"),
            };
            if let SendStatus::WaitingFor { object, .. } = status {
                parts.extend(self.naming(text, object));
            } else {
                parts.push(Part::Text(text));
            }
        }
        parts
    }

    fn reason_parts(&self, text: String) -> Vec<Part> {
        let reason = &self.explanation.reason;
        if let Some(other) = reason.other_object() {
            self.naming(text, other)
        } else if matches!(reason, Reason::Spectating { .. }) {
            vec![Part::Text(self.observer.names.translate(&text))]
        } else if let Some((ring, range)) = self.plain_range() {
            let printed = range.to_string();
            let distance = printed.split(' ').next().unwrap_or_default();
            let start = text.find(&printed);
            with_gap(text, start, distance.len(), Part::Distance(ring.view))
        } else {
            vec![Part::Text(text)]
        }
    }

    /// Leaves a gap for an object's name where the text has its handle.
    fn naming(&self, text: String, object: ObjectId) -> Vec<Part> {
        let Some(number) = self.observer.objects.number(object) else {
            return vec![Part::Text(self.observer.names.translate(&text))];
        };
        let handle = object.to_string();
        let start = text.find(&handle);
        with_gap(text, start, handle.len(), Part::Object(number))
    }

    /// What a status is about. Without it, "hidden; sent on this tick" would read like a leak.
    fn item(&self, status: SendStatus) -> Option<String> {
        if status == SendStatus::Sent {
            return self.observer.sent.get(&self.id).map(|kind| kind.name().replace('_', "-"));
        }
        let is_pending = status.is_waiting() || status == SendStatus::Unacked;
        let names_its_item = matches!(status, SendStatus::Queued { .. });
        // The library does not say whether a pending removal is a despawn or a tear-off.
        (is_pending && !names_its_item && !self.explanation.in_scope).then(|| "removal".to_owned())
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "most reasons have no range")]
    fn range(&self) -> Option<Range> {
        match self.explanation.reason {
            Reason::OutOfRange(range) | Reason::InRange(range) | Reason::InMargin(range) => {
                Some(range)
            }
            Reason::Lingering { range, .. } | Reason::BeyondOwnRange { range, .. } => range,
            _ => None,
        }
    }

    /// The explanation's range, around the view that it was measured from.
    ///
    /// The library does not name that view. It is in the object's space, at exactly that distance.
    /// Where several are, as with a sniper's scope, the scale and then the shape tell them apart.
    pub(super) fn ring(&self) -> Option<Ring> {
        let range = self.range()?;
        let object = self.object?;
        let views = self.observer.views.iter().map(|used| &used.view).enumerate();
        let candidates = views.filter(|(_, view)| {
            view.space == object.space()
                && object.distance_from(view.position) == Some(range.distance)
        });
        let misfit = |view: &View| {
            let own = object.cull_distance_for(self.observer.connection);
            let cull = own.unwrap_or_else(|| object.cull_distance());
            let has_other_scale = cull * view.scale != range.cull_distance;
            (has_other_scale, !object.is_in_range(view, f32::INFINITY))
        };
        let (view, _) = candidates.min_by(|(_, a), (_, b)| misfit(a).cmp(&misfit(b)))?;
        Some(Ring { view, radius: range.cull_distance.to_bits() })
    }

    /// The range, if the page can print its distance. A radius or `ignore_height` rules that out.
    fn plain_range(&self) -> Option<(Ring, Range)> {
        let range = self.range().filter(is_printed_plainly)?;
        let ring = self.ring()?;
        let squared =
            self.observer.views[ring.view].view.distance_squared(self.object?.position()?);
        (squared.sqrt() == range.distance).then_some((ring, range))
    }

    /// Its ring, if that is all that tells it from other objects that are out of range.
    pub(super) fn plainly_out_of_range(&self) -> Option<Ring> {
        let Explanation { ref reason, delivery, .. } = self.explanation;
        let is_silent = matches!(delivery, None | Some(SendStatus::Absent));
        if !is_silent || !matches!(reason, Reason::OutOfRange(_)) {
            return None;
        }
        self.plain_range().map(|(ring, _)| ring)
    }
}

/// Puts `gap` in place of so many bytes of the text, if there is a `start`.
fn with_gap(text: String, start: Option<usize>, length: usize, gap: Part) -> Vec<Part> {
    let Some(start) = start else { return vec![Part::Text(text)] };
    let [before, after] = [&text[..start], &text[start + length..]].map(str::to_owned);
    vec![Part::Text(before), gap, Part::Text(after)]
}

/// Near the cull distance the library adds digits, and JavaScript spells huge numbers its own way.
fn is_printed_plainly(range: &Range) -> bool {
    let rounding = if range.distance >= 1000.0 { 1.0 } else { 0.01 };
    (range.distance - range.cull_distance).abs() > rounding && range.distance < 1.6e7
}
