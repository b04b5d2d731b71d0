//! The servers that a gateway hears, and which of them it can believe.

use super::claims::{Claims, Source};
use super::feed::Feed;
use super::interest::Interest;
use super::rights::Rights;
use crate::maps::{Map, Set};
use crate::network::MAX_QUEUED;
use crate::protocol::{Channel, Header, Layout, Refusal, Topic};
use crate::{Network, ServerId, Settings, Stats};

pub(super) struct Feeds {
    all: Map<ServerId, Feed>,
    layout: Layout,
    silence: u64,
    grace: u64,
    /// The streams that are behind their server's directory.
    behind: Set<Source>,
    /// The servers whose grace ran out on this tick.
    just_died: Vec<ServerId>,
    stats: Stats,
}

impl Feeds {
    pub(super) fn new(layout: Layout, settings: &Settings) -> Self {
        Self {
            all: Map::default(),
            layout,
            silence: settings.silence.into(),
            grace: settings.grace.into(),
            behind: Set::default(),
            just_died: Vec::new(),
            stats: Stats::default(),
        }
    }

    /// Reads all that has come, and asks for what is missing.
    pub(super) fn read(
        &mut self,
        now: u64,
        network: &Network,
        interest: &Interest,
        claims: &mut Claims,
        rights: &mut Rights,
    ) {
        for (channel, message) in network.receive() {
            if let Err(refusal) = self.receive(now, channel, &message, claims) {
                self.stats.count(&refusal);
            }
        }

        self.just_died.clear();
        let mut in_doubt = Set::default();
        self.behind.clear();
        self.all.retain(|&server, feed| {
            feed.read_directory(now, interest, rights, &mut self.stats);
            if feed.silence(now) > self.grace {
                feed.sources().for_each(|source| claims.drop_stream(source));
                rights.forget_server(server);
                self.just_died.push(server);
                return false;
            }
            feed.read_streams(interest, claims, &mut self.stats);
            feed.request(now, network, &mut self.stats);
            if feed.has_gap() || feed.silence(now) > self.silence {
                in_doubt.insert(server);
            }
            self.behind.extend(feed.behind());
            true
        });
        self.stats.late_streams = in_doubt.len() + self.behind.len();
        rights.set_in_doubt(in_doubt);
        self.bound_memory(now);
    }

    fn receive(
        &mut self,
        now: u64,
        channel: Channel,
        message: &[u8],
        claims: &mut Claims,
    ) -> Result<(), Refusal> {
        let (header, entries) = Header::read(message)?;
        if header.layout != self.layout {
            let (server, theirs, ours) = (header.server, header.layout, self.layout);
            return Err(Refusal::Malformed(format!(
                "{server} has {theirs:?}, and this gateway {ours:?}"
            )));
        }
        let topic = match channel {
            Channel::Objects(topic) => Some(topic),
            Channel::Directory | Channel::Server(_) => None,
        };
        let feed = self.all.entry(header.server).or_insert_with(|| Feed::new(now, &header));
        if header.term > feed.term() {
            // The old process's groups stay, in doubt, until the new one's directory replaces them.
            feed.sources().for_each(|source| claims.drop_stream(source));
            *feed = Feed::new(now, &header);
        }
        if header.term == feed.term() {
            feed.receive(now, topic, &header, entries);
        }
        Ok(())
    }

    /// Batches pile up behind a gap. Any of them can be dropped, since a snapshot replaces it.
    fn bound_memory(&mut self, now: u64) {
        let streams = self.all.values_mut().flat_map(Feed::all_streams);
        self.stats.queued_bytes = streams.map(|stream| stream.expire(now)).sum();
        if self.stats.queued_bytes > MAX_QUEUED {
            let streams = self.all.values_mut().flat_map(Feed::all_streams);
            self.stats.dropped += streams.map(|stream| stream.discard()).sum::<u64>();
            self.stats.queued_bytes = 0;
        }
    }

    pub(super) fn just_died(&self) -> &[ServerId] {
        &self.just_died
    }

    pub(super) fn open_topics(&self) -> impl Iterator<Item = Topic> {
        self.all.values().flat_map(Feed::open_topics)
    }

    pub(super) fn is_any_behind(&self) -> bool {
        !self.behind.is_empty()
    }

    pub(super) fn is_behind(&self, source: Source) -> bool {
        self.behind.contains(&source)
    }

    pub(super) fn stats(&self) -> Stats {
        let streams = self.all.values().map(|feed| feed.sources().count() + 1).sum();
        Stats { streams, ..self.stats }
    }
}
