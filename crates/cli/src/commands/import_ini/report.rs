//! What was not carried over, and the readers of values that may end up there.

use std::fmt;
use std::ops::RangeInclusive;

use super::entry::{Entry, Remark, Table};

#[derive(Default)]
pub(super) struct Report(Vec<Remark>);

impl Report {
    pub(super) fn add(&mut self, entry: &Entry, why: impl fmt::Display) {
        self.0.push(entry.remark(why));
    }

    pub(super) fn add_unread(&mut self, entries: impl Iterator<Item = Entry>) {
        self.0.extend(entries.map(|entry| entry.remark("not read")));
    }

    /// Reads each struct of a list, and reports the fields that `read` leaves.
    pub(super) fn each_struct<T>(
        &mut self,
        list: Vec<Entry>,
        mut read: impl FnMut(&Entry, &mut Table, &mut Self) -> Result<T, Remark>,
    ) -> Result<Vec<T>, Remark> {
        let read_one = |entry: Entry| {
            let mut fields = entry.fields()?;
            let value = read(&entry, &mut fields, self)?;
            self.add_unread(fields.into_rest());
            Ok(value)
        };
        list.into_iter().map(read_one).collect()
    }

    /// A number, brought into a range.
    pub(super) fn number(
        &mut self,
        entry: Option<Entry>,
        range: RangeInclusive<f32>,
    ) -> Result<Option<f32>, Remark> {
        let Some(entry) = entry else { return Ok(None) };
        let written = entry.number()?;
        let number = written.clamp(*range.start(), *range.end());
        if number != written {
            self.add(&entry, format_args!("out of range, so {number} is used"));
        }
        Ok(Some(number))
    }

    pub(super) fn count(
        &mut self,
        entry: Option<Entry>,
        range: RangeInclusive<u16>,
    ) -> Result<Option<u32>, Remark> {
        let range = f32::from(*range.start())..=f32::from(*range.end());
        Ok(self.number(entry, range)?.map(|count| count as u32))
    }

    /// A distance or a size, where 0 stands for none.
    pub(super) fn length(&mut self, entry: Option<Entry>) -> Result<Option<f32>, Remark> {
        let length = self.number(entry, 0.0..=1e15)?;
        Ok(length.filter(|&length| length > 0.0).map(|length| length.max(1e-6)))
    }

    /// Everything, in the order of the files.
    pub(super) fn finish(mut self) -> Vec<Remark> {
        self.0.sort();
        self.0.dedup();
        self.0
    }
}

/// A field that its struct cannot do without.
pub(super) fn required(entry: &Entry, fields: &mut Table, key: &str) -> Result<Entry, Remark> {
    let field = fields.take(key).filter(|field| !field.class_path().is_empty());
    field.ok_or_else(|| entry.remark(format_args!("it has no {key}")))
}
