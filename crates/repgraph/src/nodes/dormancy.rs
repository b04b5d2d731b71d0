use crate::{Arrival, Node};

/// Holds dormant objects, and hands awake ones to its first child. Further children get the dormant.
///
/// It keeps nothing for a connection. Delivery marks a pair only while it has something to send, so
/// a dormant object is not visited for a connection that has its last state.
#[derive(Default)]
pub(super) struct Dormancy;

impl Node for Dormancy {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn hands_to(&self, child: usize, arrival: Arrival<'_>) -> bool {
        (child == 0) != arrival.object.is_dormant()
    }
}
