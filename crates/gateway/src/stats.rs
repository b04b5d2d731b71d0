use crate::protocol::Refusal;

/// What a server or a gateway holds now, and what it has counted since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The objects that it holds.
    pub objects: usize,
    /// The objects that a gateway's replicator refuses, as for a class that its config lacks. No
    /// client is sent them.
    pub refused_objects: usize,
    /// The streams that a server publishes, or a gateway follows.
    pub streams: usize,
    /// The streams in which a gateway is behind, or hears nothing. It withholds their objects.
    pub late_streams: usize,
    /// The hand-overs that a server still repeats, for want of an ack.
    pub hand_overs: usize,
    /// The bytes that wait in its queues, which are bounded.
    pub queued_bytes: usize,
    /// The bytes of the messages that it has published. Zenoh sends a copy to each subscriber.
    pub bytes_sent: u64,
    /// The bytes of the messages that it has received.
    pub bytes_received: u64,
    /// The snapshots that a server has sent on request, or a gateway has asked for.
    pub snapshots: u64,
    /// The messages that it dropped because a queue was full.
    pub dropped: u64,
    /// The messages that it refused as unreadable, or as made for other regions or classes.
    pub malformed: u64,
    /// The messages that it refused as too long.
    pub oversized: u64,
    /// The messages that it refused as being of a newer format.
    pub newer: u64,
}

impl Stats {
    pub(crate) fn count(&mut self, refusal: &Refusal) {
        let count = match refusal {
            Refusal::Malformed(_) => &mut self.malformed,
            Refusal::Oversized => &mut self.oversized,
            Refusal::Newer(_) => &mut self.newer,
        };
        *count += 1;
        // A peer that is set up wrongly sends thousands of such messages a second.
        if count.is_power_of_two() {
            tracing::warn!("refused a message ({count} of its kind so far): {refusal}");
        }
    }
}
