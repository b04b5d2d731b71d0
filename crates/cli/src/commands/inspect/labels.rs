//! The names of objects or connections, as the page spells them.

use std::collections::HashSet;

use relevancy_index::OrderedSet;
use relevancy_sim::play::Name;
use serde::{Serialize, Serializer};

/// Numbers names in order of appearance.
#[derive(Default)]
pub(super) struct Labels(OrderedSet<Name>);

impl Labels {
    /// A name that has been seen before keeps its number.
    pub(super) fn number(&mut self, name: Name) -> usize {
        self.0.insert_full(name).0
    }
}

impl Serialize for Labels {
    /// A page's address names what is selected, so `"7"` keeps its quotes where there is a `7` too.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let integers: HashSet<String> =
            self.0.iter().filter(|name| name.as_str().is_none()).map(Name::to_plain).collect();
        serializer.collect_seq(self.0.iter().map(|name| match name.as_str() {
            Some(text) if !integers.contains(text) => text.to_owned(),
            _ => name.to_string(),
        }))
    }
}
