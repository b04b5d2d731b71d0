//! The streams of one server, read in step with its directory.

use super::claims::{Claims, Source};
use super::interest::Interest;
use super::rights::Rights;
use super::stream::Stream;
use crate::maps::{Map, Set};
use crate::protocol::{Channel, Header, Mail, Notice, RENEWAL, Request, Topic};
use crate::{Network, ServerId, Stats};

/// With this many topics in each of its lists, a request still fits in a message.
const TOPICS_PER_REQUEST: usize = 16_384;

pub(super) struct Feed {
    server: ServerId,
    term: u64,
    directory: Stream,
    /// The topics on which the server has a stream, as of its directory.
    open: Set<Topic>,
    /// One for each topic that is both open and of interest, or that is about to open.
    streams: Map<Topic, Stream>,
    /// The gateway's tick on which the directory last moved on, or the feed began.
    advanced_at: u64,
    renewed_at: u64,
}

impl Feed {
    pub(super) fn new(now: u64, header: &Header) -> Self {
        Self {
            server: header.server,
            term: header.term,
            directory: Stream::default(),
            open: Set::default(),
            streams: Map::default(),
            advanced_at: now,
            renewed_at: now,
        }
    }

    pub(super) fn term(&self) -> u64 {
        self.term
    }

    pub(super) fn open_topics(&self) -> impl Iterator<Item = Topic> {
        self.open.iter().copied()
    }

    /// `topic` is `None` for the directory.
    pub(super) fn receive(
        &mut self,
        now: u64,
        topic: Option<Topic>,
        header: &Header,
        entries: &[u8],
    ) {
        let stream = match topic {
            Some(topic) => self.streams.entry(topic).or_default(),
            None => &mut self.directory,
        };
        stream.receive(now, header, entries);
    }

    pub(super) fn read_directory(
        &mut self,
        now: u64,
        interest: &Interest,
        rights: &mut Rights,
        stats: &mut Stats,
    ) {
        let mut opened = interest.added().to_vec();
        while let Some(batch) = self.directory.next(u64::MAX) {
            let Ok(notices) = batch.notices().inspect_err(|refusal| stats.count(refusal)) else {
                continue;
            };
            if batch.is_snapshot {
                self.open.clear();
                rights.start_over(self.server, batch.tick);
            }
            for notice in notices {
                match notice {
                    Notice::Opened(topic) => {
                        self.open.insert(topic);
                        opened.push(topic);
                    }
                    Notice::Closed(topic) => drop(self.open.remove(&topic)),
                    Notice::Group { name, settings } => {
                        rights.define(self.server, batch.tick, name, settings)
                    }
                    Notice::Status { group, player, allow } => {
                        rights.set_status(self.server, batch.tick, group, player, allow);
                    }
                }
            }
            self.directory.applied(batch.tick);
            self.advanced_at = now;
        }
        for topic in opened {
            if self.open.contains(&topic) && interest.contains(topic) {
                self.streams.entry(topic).or_default();
            }
        }
    }

    /// Reads each stream as far as the directory has come, and no farther.
    pub(super) fn read_streams(
        &mut self,
        interest: &Interest,
        claims: &mut Claims,
        stats: &mut Stats,
    ) {
        let cut = self.directory.through();
        self.streams.retain(|&topic, stream| {
            let source = Source { server: self.server, topic };
            let is_open = self.open.contains(&topic);
            let is_kept = interest.contains(topic) && (is_open || stream.latest_waiting() > cut);
            if !is_kept {
                claims.drop_stream(source);
                return false;
            }
            while let Some(batch) = cut.filter(|_| is_open).and_then(|cut| stream.next(cut)) {
                match batch.entries() {
                    Ok(entries) => {
                        claims.apply(source, self.term, &batch, entries);
                        stream.applied(batch.tick);
                    }
                    Err(refusal) => stats.count(&refusal),
                }
            }
            true
        });
    }

    /// Asks for the snapshots that are needed, and now and then says which streams are followed.
    pub(super) fn request(&mut self, now: u64, network: &Network, stats: &mut Stats) {
        let cut = self.directory.through();
        let mut lacks = Vec::new();
        if self.directory.should_ask(now, self.has_gap()) {
            lacks.push(None);
        }
        for (&topic, stream) in &mut self.streams {
            if stream.should_ask(now, stream.through() != cut && self.open.contains(&topic)) {
                lacks.push(Some(topic));
            }
        }
        let mut follows = Vec::new();
        if now >= self.renewed_at + RENEWAL {
            self.renewed_at = now;
            follows.extend(self.streams.keys());
        }
        stats.snapshots += lacks.len() as u64;

        let heard = self.directory.latest_waiting().max(cut).unwrap_or(0);
        let send = |request| {
            network.publish(Channel::Server(self.server), Mail::Request(request).to_bytes())
        };
        for lacks in lacks.chunks(TOPICS_PER_REQUEST) {
            send(Request { heard, follows: Vec::new(), lacks: lacks.to_vec() });
        }
        for follows in follows.chunks(TOPICS_PER_REQUEST) {
            send(Request { heard, follows: follows.to_vec(), lacks: Vec::new() });
        }
    }

    /// Whether the directory lacks a batch, though a later one has come.
    pub(super) fn has_gap(&self) -> bool {
        let Some(through) = self.directory.through() else { return true };
        self.directory.latest_waiting() > Some(through + 1)
    }

    /// The gateway's ticks since the directory last moved on.
    pub(super) fn silence(&self, now: u64) -> u64 {
        now - self.advanced_at
    }

    /// The streams that have not come as far as the directory.
    pub(super) fn behind(&self) -> impl Iterator<Item = Source> {
        let behind =
            self.streams.iter().filter(|(_, stream)| stream.through() != self.directory.through());
        behind.map(|(&topic, _)| Source { server: self.server, topic })
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Source> {
        self.streams.keys().map(|&topic| Source { server: self.server, topic })
    }

    pub(super) fn all_streams(&mut self) -> impl Iterator<Item = &mut Stream> {
        self.streams.values_mut().chain([&mut self.directory])
    }
}
