//! What became of each replication setting.
//!
//! Every line is entered here before anything reads it, and the report lists each line and field
//! that was not then carried over. So code that forgets a setting, or reads it and has no use for
//! it, makes the report longer and cannot lose the setting in silence.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::entry::{Entry, LineError, Location};
use super::report::{Reason, Report};
use super::setting::Setting;
use super::topic;

pub(super) const REPLACED: &str = "a later line replaces each of these";
pub(super) const SHOWS_LESS: &str = "another line shows less";
const UNKNOWN: &str = "the importer has no counterpart for these";

/// A line, or one of its fields.
type Place = (Location, Option<usize>);

fn place(entry: &Entry) -> Place {
    (entry.location.clone(), entry.field)
}

#[derive(Default)]
pub(super) struct Account {
    /// Each line, with its section.
    lines: Vec<(Entry, String)>,
    /// What is in the config or in the report. A line stands for all of its fields.
    settled: BTreeSet<Place>,
    /// What to say of an entry that is never settled.
    explanations: BTreeMap<Place, &'static str>,
    report: Report,
}

impl Account {
    pub(super) fn enter(&mut self, line: &Entry, section: &str) {
        self.lines.push((line.clone(), section.to_owned()));
    }

    /// The value of a setting that is about to be written to the config.
    pub(super) fn carry<T: Clone>(&mut self, setting: &Setting<T>) -> T {
        self.settled.extend(setting.sources().iter().map(place));
        setting.peek().clone()
    }

    pub(super) fn carry_some<T: Clone>(&mut self, setting: Option<Setting<T>>) -> Option<T> {
        setting.map(|setting| self.carry(&setting))
    }

    /// Reports an entry, whether or not it is carried over.
    pub(super) fn remark(&mut self, entry: &Entry, reason: Reason) {
        self.settled.insert(place(entry));
        self.report.add(reason, Some(&entry.location), entry.to_string());
    }

    /// Reports a class, at the first line that names it.
    pub(super) fn remark_on_class(&mut self, name: &str, mention: Option<&Entry>, reason: Reason) {
        self.report.add(reason, mention.map(|entry| &entry.location), name.to_owned());
    }

    /// Says why an entry was left out, in case it is. A later explanation replaces an earlier one.
    pub(super) fn unless_carried(&mut self, entry: &Entry, why: &'static str) {
        self.explanations.insert(place(entry), why);
    }

    /// Does the same for each source of a setting.
    pub(super) fn pass_over<T>(&mut self, setting: &Setting<T>, why: &'static str) {
        for source in setting.sources() {
            self.unless_carried(source, why);
        }
    }

    /// The smaller of two settings. Equal ones both count as its source.
    pub(super) fn lesser<T: PartialOrd>(
        &mut self,
        first: Setting<T>,
        second: Setting<T>,
        why: &'static str,
    ) -> Setting<T> {
        let (less, more) =
            if second.peek() < first.peek() { (second, first) } else { (first, second) };
        if less.peek() == more.peek() {
            return less.because(more.sources());
        }
        self.pass_over(&more, why);
        less
    }

    /// The entry that ranks highest, where several sections can set one thing.
    pub(super) fn highest<'a>(
        &mut self,
        rising: Vec<&'a Entry>,
        why: &'static str,
    ) -> Option<&'a Entry> {
        let (&winner, others) = rising.split_last()?;
        for other in others {
            if other.identity() == winner.identity() {
                // What becomes of the winner is said once, for both.
                self.settled.insert(place(other));
            } else {
                self.unless_carried(other, why);
            }
        }
        Some(winner)
    }

    /// Stores a setting, and reports a different one that an earlier line gave.
    pub(super) fn replace<T: PartialEq>(&mut self, slot: &mut Option<Setting<T>>, new: Setting<T>) {
        *slot = Some(match slot.take() {
            Some(old) if old.peek() == new.peek() => old.because(new.sources()),
            Some(old) => {
                for source in old.sources() {
                    self.remark(source, Reason::not_carried(REPLACED));
                }
                new
            }
            None => new,
        });
    }

    /// A number, brought into a range.
    pub(super) fn number(
        &mut self,
        entry: Option<&Entry>,
        range: RangeInclusive<f32>,
    ) -> Result<Option<Setting<f32>>, LineError> {
        let Some(entry) = entry else { return Ok(None) };
        let written = entry.number()?;
        let number = written.clamp(*range.start(), *range.end());
        if number != written {
            self.remark(entry, Reason::changed(format!("out of range, so {number} is used")));
        }
        Ok(Some(Setting::new(number, entry)))
    }

    pub(super) fn count(
        &mut self,
        entry: Option<&Entry>,
        range: RangeInclusive<u16>,
    ) -> Result<Option<Setting<u32>>, LineError> {
        let range = f32::from(*range.start())..=f32::from(*range.end());
        Ok(self.number(entry, range)?.map(|count| count.map(|count| count as u32)))
    }

    /// A distance, a size or a rate, where 0 stands for none.
    pub(super) fn positive(
        &mut self,
        entry: Option<&Entry>,
    ) -> Result<Option<Setting<f32>>, LineError> {
        let Some(number) = self.number(entry, 0.0..=1e15)? else { return Ok(None) };
        if *number.peek() == 0.0 {
            self.pass_over(&number, "0 stands for none, so the default is used");
            return Ok(None);
        }
        Ok(Some(number.map(|number| number.max(1e-6))))
    }

    /// Reports all that is not settled.
    pub(super) fn close(mut self) -> Report {
        for (line, section) in std::mem::take(&mut self.lines) {
            for entry in self.unsettled_parts(&line) {
                let why = match self.explanation(&entry) {
                    Some(why) => why,
                    None if topic::is_selection(&section, &entry) => UNKNOWN,
                    None => {
                        self.report.fold(topic::subject(&entry));
                        continue;
                    }
                };
                self.report.add(Reason::not_carried(why), Some(&entry.location), entry.to_string());
            }
        }
        self.report
    }

    /// A line is explained by one of its fields if that has more to say than the line itself.
    fn explanation(&self, entry: &Entry) -> Option<&'static str> {
        let of = |entry: &Entry| self.explanations.get(&place(entry)).copied();
        let own = of(entry);
        let fields = entry.fields().ok().filter(|_| entry.field.is_none()).unwrap_or_default();
        fields.entries().filter_map(of).find(|&why| Some(why) != own).or(own)
    }

    /// The whole line if none of it is settled, and otherwise the fields that are not.
    fn unsettled_parts(&self, line: &Entry) -> Vec<Entry> {
        let is_settled = |entry: &Entry| self.settled.contains(&place(entry));
        if is_settled(line) {
            return Vec::new();
        }
        match line.fields() {
            Ok(fields) if fields.entries().any(is_settled) => {
                fields.entries().filter(|field| !is_settled(field)).cloned().collect()
            }
            _ => vec![line.clone()],
        }
    }
}
