//! What the user is told: each reason once, with the lines that it applies to.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::Location;

/// The most pressing comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// The config may show too much until the user has looked.
    Check,
    /// The config shows too little, or lacks a part, until the user acts.
    ToDo,
    Changed,
    NotCarried,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reason(Level, String);

impl Reason {
    pub(super) fn check(text: impl Into<String>) -> Self {
        Self(Level::Check, text.into())
    }

    pub(super) fn to_do(text: impl Into<String>) -> Self {
        Self(Level::ToDo, text.into())
    }

    pub(super) fn changed(text: impl Into<String>) -> Self {
        Self(Level::Changed, text.into())
    }

    pub(super) fn not_carried(text: impl Into<String>) -> Self {
        Self(Level::NotCarried, text.into())
    }
}

#[derive(Default)]
pub(super) struct Report {
    subjects: BTreeMap<Reason, BTreeSet<(Option<Location>, String)>>,
    /// The keys that are not about selection, by their lower case.
    folded: BTreeMap<String, String>,
}

impl Report {
    pub(super) fn add(&mut self, reason: Reason, location: Option<&Location>, subject: String) {
        self.subjects.entry(reason).or_default().insert((location.cloned(), subject));
    }

    pub(super) fn fold(&mut self, key: &str) {
        self.folded.entry(key.to_lowercase()).or_insert_with(|| key.to_owned());
    }

    /// The text, in which what the user wrote is yet to be escaped.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (Reason(level, why), subjects) in &self.subjects {
            let label = match level {
                Level::Check => "check",
                Level::ToDo => "to do",
                Level::Changed => "changed",
                Level::NotCarried => "not carried over",
            };
            lines.push(format!("{label}: {why}"));
            lines.extend(subjects.iter().map(|(location, subject)| match location {
                Some(location) => format!("  {location}: {subject}"),
                None => format!("  {subject}"),
            }));
        }
        if !self.folded.is_empty() {
            let keys: Vec<_> = self.folded.values().map(String::as_str).collect();
            lines.push(format!("not about selection: {}", keys.join(", ")));
        }
        lines
    }
}
