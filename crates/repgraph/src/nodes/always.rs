use relevancy_core::{Class, Relevance};

use crate::Node;

/// Every object of its classes, for everyone.
#[derive(Default)]
pub(super) struct AlwaysRelevant;

impl Node for AlwaysRelevant {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn is_meant_for(&self, class: &Class) -> bool {
        class.relevance == Relevance::Always
    }
}
