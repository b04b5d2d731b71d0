//! A value that knows which entries it came from.

use super::entry::{Entry, LineError};

/// A value on its way from the files to the config. [`Account::carry`] unwraps it.
///
/// [`Account::carry`]: super::account::Account::carry
#[derive(Clone, Debug)]
pub(super) struct Setting<T> {
    value: T,
    sources: Vec<Entry>,
}

impl<T> Setting<T> {
    pub(super) fn new(value: T, source: &Entry) -> Self {
        Self::assumed(value).because_of(source)
    }

    /// A default, which no entry gave.
    pub(super) fn assumed(value: T) -> Self {
        Self { value, sources: Vec::new() }
    }

    /// Adds entries that had a say in the value.
    pub(super) fn because<'a>(mut self, sources: impl IntoIterator<Item = &'a Entry>) -> Self {
        self.sources.extend(sources.into_iter().cloned());
        self
    }

    pub(super) fn because_of(self, source: &Entry) -> Self {
        self.because([source])
    }

    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Setting<U> {
        Setting { value: change(self.value), sources: self.sources }
    }

    /// The value, to decide something by. Looking does not count as carrying it over.
    pub(super) fn peek(&self) -> &T {
        &self.value
    }

    pub(super) fn sources(&self) -> &[Entry] {
        &self.sources
    }
}

pub(super) fn flag(entry: Option<&Entry>) -> Result<Option<Setting<bool>>, LineError> {
    entry.map(|entry| Ok(Setting::new(entry.flag()?, entry))).transpose()
}
