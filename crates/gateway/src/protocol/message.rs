//! The messages, and their bytes: a format version in two bytes, then postcard.

use std::borrow::Cow;

use relevancy::GroupKind;
use relevancy_index::{check_tier, check_ttl};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Layout, Life, Name, Record, State, Topic, check_name, check_position};
use crate::{Error, GlobalId, PlayerId, ServerId};

const VERSION: u16 = 1;

pub(crate) const MAX_MESSAGE: usize = 1 << 20;

/// A batch goes on in another message once it has this many bytes. Zenoh then has no need to cut
/// it into fragments, which begins at 64 KiB.
const PART_SIZE: usize = 48 << 10;

/// Ticks are added to and subtracted from without a thought of overflow.
const MAX_TICK: u64 = 1 << 62;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{0}")]
    Malformed(String),
    #[error("it has more than {MAX_MESSAGE} bytes")]
    Oversized,
    #[error("its format is version {0}, and this build reads version {VERSION}")]
    Newer(u16),
}

/// What stands before the entries of one part of a batch or a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) server: ServerId,
    pub(crate) term: u64,
    pub(crate) layout: Layout,
    pub(crate) tick: u64,
    pub(crate) is_snapshot: bool,
    pub(crate) part: u32,
    pub(crate) parts: u32,
}

/// What a stream of objects says about one of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry<'a> {
    /// It is in the stream. State comes only with its rules, or in a `Change` after them.
    Whole(Cow<'a, Record>),
    /// It has moved or has new state, and its rules are as they were.
    Change {
        id: GlobalId,
        position: Option<[f32; 3]>,
        state: Option<Cow<'a, State>>,
    },
    /// It lives on in another stream or on another server, and this is how it left.
    Left(Cow<'a, Record>),
    Ended {
        id: GlobalId,
        life: Life,
        end: End,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum End {
    Destroyed,
    TornOff(Record),
    Emitted { record: Record, ttl: u32 },
}

/// What a directory says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Notice {
    Opened(Topic),
    Closed(Topic),
    /// A group was created or changed, or with `None` destroyed with its statuses.
    Group {
        name: Name,
        settings: Option<GroupSettings>,
    },
    Status {
        group: Name,
        player: PlayerId,
        allow: Option<bool>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroupSettings {
    pub(crate) kind: GroupKind,
    pub(crate) allow_by_default: bool,
    pub(crate) tier: u8,
}

/// A message to one server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Mail {
    Request(Request),
    Offer(Offer),
    /// The ack of an offer that the process with this term made.
    Taken {
        by: ServerId,
        term: u64,
        number: u64,
    },
}

/// What a gateway wants of a server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    /// The last of the server's ticks that the gateway has heard of. A later snapshot is on its way.
    pub(crate) heard: u64,
    /// The streams to go on publishing.
    pub(crate) follows: Vec<Topic>,
    /// The streams to send a snapshot of. `None` is the directory.
    pub(crate) lacks: Vec<Option<Topic>>,
}

/// Linked objects that one server hands to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub(crate) from: ServerId,
    pub(crate) term: u64,
    pub(crate) number: u64,
    /// Every offer of this sender with a lower number has been acked, so any copy of it is a repeat.
    pub(crate) oldest_unacked: u64,
    /// Each comes after all that it follows.
    pub(crate) records: Vec<Record>,
    pub(crate) cargo: ByteBuf,
}

/// The entries of a whole batch or snapshot, not yet read.
pub(crate) struct Batch {
    pub(crate) tick: u64,
    pub(crate) is_snapshot: bool,
    pub(crate) parts: Vec<Vec<u8>>,
}

/// Collects the entries of one batch or snapshot.
#[derive(Default)]
pub(crate) struct BatchWriter {
    parts: Vec<Vec<u8>>,
}

impl Refusal {
    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}

impl Header {
    /// Returns it with the bytes of its entries.
    pub(crate) fn read(message: &[u8]) -> Result<(Self, &[u8]), Refusal> {
        let (header, entries) = read_message::<Self>(message)?;
        if header.part >= header.parts || header.tick > MAX_TICK {
            return Err(Refusal::malformed("its header is out of range"));
        }
        Ok((header, entries))
    }
}

impl Mail {
    pub(crate) fn read(message: &[u8]) -> Result<Self, Refusal> {
        match read_message(message)? {
            (mail, []) => Ok(mail),
            _ => Err(Refusal::malformed("it goes on after its end")),
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        start_message(self)
    }
}

impl Batch {
    /// Reads and checks every entry before any is used, so that a bad batch changes nothing.
    pub(crate) fn entries(&self) -> Result<Vec<Entry<'static>>, Refusal> {
        self.read(Entry::check)
    }

    pub(crate) fn notices(&self) -> Result<Vec<Notice>, Refusal> {
        self.read(Notice::check)
    }

    fn read<T: DeserializeOwned>(
        &self,
        check: impl Fn(&T) -> Result<(), Error>,
    ) -> Result<Vec<T>, Refusal> {
        let mut values = Vec::new();
        for mut rest in self.parts.iter().map(Vec::as_slice) {
            while !rest.is_empty() {
                let value;
                (value, rest) = postcard::take_from_bytes(rest).map_err(Refusal::malformed)?;
                check(&value).map_err(Refusal::malformed)?;
                values.push(value);
            }
        }
        Ok(values)
    }
}

impl Entry<'_> {
    fn check(&self) -> Result<(), Error> {
        match self {
            Self::Whole(record) | Self::Left(record) => record.check(),
            Self::Change { position, state, .. } => {
                position.map_or(Ok(()), check_position)?;
                state.as_deref().map_or(Ok(()), State::check)
            }
            Self::Ended { id, life, end } => {
                if let End::Emitted { ttl, .. } = end {
                    check_ttl(*ttl)?;
                }
                let Some(record) = end.record() else { return Ok(()) };
                let is_its_own = record.id == *id && record.epoch.life == *life;
                Error::unless(is_its_own, "an object's last record", "its own")?;
                record.check()
            }
        }
    }
}

impl End {
    /// The last state of an object that clients keep.
    pub(crate) fn record(&self) -> Option<&Record> {
        match self {
            Self::Destroyed => None,
            Self::TornOff(record) | Self::Emitted { record, .. } => Some(record),
        }
    }
}

impl Notice {
    fn check(&self) -> Result<(), Error> {
        match self {
            Self::Opened(_) | Self::Closed(_) => Ok(()),
            Self::Group { name, settings } => {
                settings.map_or(Ok(()), |settings| check_tier(settings.tier))?;
                check_name(name)
            }
            Self::Status { group, .. } => check_name(group),
        }
    }
}

impl BatchWriter {
    pub(crate) fn push(&mut self, entry: &impl Serialize) {
        match self.parts.last_mut() {
            Some(part) if part.len() < PART_SIZE => write(part, entry),
            _ => {
                let mut part = Vec::new();
                write(&mut part, entry);
                self.parts.push(part);
            }
        }
    }

    /// Empties it into messages, of which there is at least one. It fills in the header's parts.
    pub(crate) fn finish(&mut self, header: Header, mut send: impl FnMut(Vec<u8>)) {
        if self.parts.is_empty() {
            self.parts.push(Vec::new());
        }
        let parts = self.parts.len() as u32;
        for (entries, part) in self.parts.iter().zip(0..) {
            let mut message = start_message(&Header { part, parts, ..header });
            message.extend_from_slice(entries);
            debug_assert!(message.len() <= MAX_MESSAGE);
            send(message);
        }
        // The next batch is likely to be as long, and the one after a snapshot far shorter.
        self.parts.truncate(usize::from(!header.is_snapshot));
        self.parts.iter_mut().for_each(Vec::clear);
    }
}

fn start_message(first: &impl Serialize) -> Vec<u8> {
    let mut message = VERSION.to_le_bytes().to_vec();
    write(&mut message, first);
    message
}

fn write(bytes: &mut Vec<u8>, value: &impl Serialize) {
    // postcard fails only when its buffer is full, or on a sequence of unknown length.
    let written = postcard::to_io(value, bytes);
    debug_assert!(written.is_ok());
}

fn read_message<T: DeserializeOwned>(message: &[u8]) -> Result<(T, &[u8]), Refusal> {
    if message.len() > MAX_MESSAGE {
        return Err(Refusal::Oversized);
    }
    match message.split_first_chunk().map(|(version, rest)| (u16::from_le_bytes(*version), rest)) {
        Some((VERSION, rest)) => postcard::take_from_bytes(rest).map_err(Refusal::malformed),
        Some((version, _)) if version > VERSION => Err(Refusal::Newer(version)),
        _ => Err(Refusal::malformed("it has no format version")),
    }
}
