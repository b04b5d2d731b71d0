//! The streams that a server publishes, and the snapshots that gateways ask of them.

use std::borrow::Cow;

use super::groups::Groups;
use super::objects::Objects;
use crate::maps::{Map, Set};
use crate::protocol::{
    BatchWriter, Channel, Entry, Header, LEASE, Notice, RETRY, Record, Request, Topic,
};
use crate::{GlobalId, Network, Stats};

/// The ticks for which an empty stream stays open, so that its last batches can still be read.
const CLOSING: u64 = 64;

pub(super) struct Streams {
    tick: u64,
    open: Map<Topic, Stream>,
    directory: Snapshots,
    /// The topics of which a snapshot is owed, each once.
    owed: Vec<Topic>,
    budget: i64,
    /// What is left of the budget. A snapshot goes whole, so this may fall below 0.
    credit: i64,
    snapshots_sent: u64,
}

struct Stream {
    members: Set<GlobalId>,
    batch: BatchWriter,
    opened_at: u64,
    last_left_at: u64,
    /// After this tick nothing is written or published, until a gateway asks for the stream.
    followed_until: u64,
    snapshots: Snapshots,
}

#[derive(Default)]
struct Snapshots {
    last_at: Option<u64>,
    is_owed: bool,
}

impl Snapshots {
    /// Whether to send one now: it is owed, and the last was not just a moment ago.
    fn take_turn(&mut self, tick: u64) -> bool {
        let is_due = self.is_owed && self.last_at.is_none_or(|last| tick >= last + RETRY / 2);
        if is_due {
            *self = Self { last_at: Some(tick), is_owed: false };
        }
        is_due
    }
}

impl Streams {
    pub(super) fn new(snapshot_bytes: u32) -> Self {
        Self {
            tick: 0,
            open: Map::default(),
            directory: Snapshots::default(),
            owed: Vec::new(),
            budget: snapshot_bytes.into(),
            credit: 0,
            snapshots_sent: 0,
        }
    }

    pub(super) fn start_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.credit = self.budget.min(self.credit + self.budget);
    }

    /// It must come before the tick's first entry, or a stream that it resumes would have half a batch.
    pub(super) fn answer(&mut self, request: &Request) {
        for topic in request.follows.iter().chain(request.lacks.iter().flatten()) {
            if let Some(stream) = self.open.get_mut(topic) {
                stream.followed_until = self.tick + LEASE;
            }
        }
        for &topic in &request.lacks {
            let Some(snapshots) = self.snapshots(topic) else { continue };
            let is_on_its_way = snapshots.last_at.is_some_and(|tick| tick > request.heard);
            if !is_on_its_way && !snapshots.is_owed {
                snapshots.is_owed = true;
                // The directory has no topic, and does not queue behind the regions.
                self.owed.extend(topic);
            }
        }
    }

    fn snapshots(&mut self, topic: Option<Topic>) -> Option<&mut Snapshots> {
        match topic {
            Some(topic) => Some(&mut self.open.get_mut(&topic)?.snapshots),
            None => Some(&mut self.directory),
        }
    }

    /// Puts an object in a stream, unless it is there, and writes all of it.
    pub(super) fn join(&mut self, topic: Topic, record: &Record) {
        self.stream(topic).members.insert(record.id);
        self.write(topic, &Entry::Whole(Cow::Borrowed(record)));
    }

    pub(super) fn leave(&mut self, topic: Topic, id: GlobalId, entry: &Entry<'_>) {
        let tick = self.tick;
        let stream = self.stream(topic);
        stream.members.remove(&id);
        stream.last_left_at = tick;
        self.write(topic, entry);
    }

    pub(super) fn write(&mut self, topic: Topic, entry: &Entry<'_>) {
        let tick = self.tick;
        let stream = self.stream(topic);
        if stream.followed_until >= tick {
            stream.batch.push(entry);
        }
    }

    /// A new stream counts as followed, since gateways may be subscribed to its topic already.
    fn stream(&mut self, topic: Topic) -> &mut Stream {
        self.open.entry(topic).or_insert_with(|| Stream {
            members: Set::default(),
            batch: BatchWriter::default(),
            opened_at: self.tick,
            last_left_at: self.tick,
            followed_until: self.tick + LEASE,
            snapshots: Snapshots::default(),
        })
    }

    /// Sends the tick's batches and snapshots. The directory's go last, so that on an ordered link a
    /// gateway never has a tick's directory without its objects.
    pub(super) fn publish(
        &mut self,
        header: Header,
        objects: &Objects,
        groups: &mut Groups,
        network: &Network,
    ) {
        let tick = self.tick;
        debug_assert_eq!(header.tick, tick, "a batch has the tick on which it was written");
        let mut directory = BatchWriter::default();
        self.open.retain(|&topic, stream| {
            // A stream that is in `owed` stays open. If it were closed and opened again, its topic
            // could be queued there twice.
            let is_idle = stream.members.is_empty() && !stream.snapshots.is_owed;
            if is_idle && tick > stream.last_left_at + CLOSING {
                directory.push(&Notice::Closed(topic));
                return false;
            }
            // The first batch has every member whole, which makes it a snapshot.
            let is_snapshot = stream.opened_at == tick;
            if is_snapshot {
                directory.push(&Notice::Opened(topic));
                stream.snapshots.last_at = Some(tick);
            }
            if stream.followed_until >= tick {
                send(
                    &mut stream.batch,
                    Header { is_snapshot, ..header },
                    Channel::Objects(topic),
                    network,
                );
            }
            true
        });
        groups.write_changes(&mut directory);

        let snapshot = Header { is_snapshot: true, ..header };
        self.send_snapshots(snapshot, objects, network);
        // Players are paused for want of this one, so it waits for no budget.
        if self.directory.take_turn(tick) {
            let mut whole = BatchWriter::default();
            for &topic in self.open.keys() {
                whole.push(&Notice::Opened(topic));
            }
            groups.write_all(&mut whole);
            send(&mut whole, snapshot, Channel::Directory, network);
            self.snapshots_sent += 1;
        }
        send(&mut directory, header, Channel::Directory, network);
    }

    fn send_snapshots(&mut self, header: Header, objects: &Objects, network: &Network) {
        for topic in std::mem::take(&mut self.owed) {
            let Some(stream) = self.open.get_mut(&topic) else { continue };
            if self.credit <= 0 || !stream.snapshots.take_turn(self.tick) {
                self.owed.push(topic);
                continue;
            }
            let mut snapshot = BatchWriter::default();
            for live in stream.members.iter().filter_map(|&id| objects.get(id).ok()) {
                snapshot.push(&Entry::Whole(Cow::Borrowed(&live.record)));
            }
            self.credit -= send(&mut snapshot, header, Channel::Objects(topic), network) as i64;
            self.snapshots_sent += 1;
        }
    }

    pub(super) fn add_to(&self, stats: &mut Stats) {
        let followed = self.open.values().filter(|stream| stream.followed_until >= self.tick);
        stats.streams += followed.count() + 1;
        stats.snapshots += self.snapshots_sent;
    }
}

/// Returns the bytes that it took.
fn send(batch: &mut BatchWriter, header: Header, channel: Channel, network: &Network) -> usize {
    let mut bytes = 0;
    batch.finish(header, |message| {
        bytes += message.len();
        network.publish(channel, message);
    });
    bytes
}
