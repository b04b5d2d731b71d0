use crate::{Arrival, Node};

/// Hands awake objects to its first child, and dormant ones to any further children.
///
/// It keeps nothing for a connection. Delivery marks a pair only while it has something to send, so
/// a dormant object is not visited for a connection that has its last state.
#[derive(Default)]
pub(super) struct Dormancy;

impl Node for Dormancy {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn only_sorts(&self) -> bool {
        true
    }

    fn hands_to(&self, child: usize, arrival: Arrival<'_>) -> bool {
        let is_dormant = arrival.object.is_dormant();
        if child == 0 { !is_dormant } else { is_dormant }
    }
}
