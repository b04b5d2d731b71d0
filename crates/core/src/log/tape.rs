//! What a game does with its outboxes, kept until it can be written in a fixed order.

use std::sync::{Mutex, PoisonError};

use relevancy_delivery::Item;
use relevancy_index::{ConnectionIndex, Map, ObjectId};

use super::{Name, Op, RecordedItem, SentKind};

/// Keeps a line far below the longest that can be read.
const MAX_ITEMS_A_LINE: usize = 10_000;

/// One use of an outbox.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Offer(Option<Item>),
    /// The item on offer was sent in so many bytes, or skipped.
    Answer(Option<u32>),
    Close,
    Charge(u32),
}

/// The steps since the last call. Outboxes on several threads add to it.
#[derive(Default)]
pub(crate) struct Tape {
    steps: Mutex<Vec<(ConnectionIndex, Step)>>,
    /// Each connection's item on offer, which may be answered after other calls.
    offered: Map<ConnectionIndex, (SentKind, ObjectId)>,
}

impl Tape {
    #[cold]
    pub(crate) fn push(&self, connection: ConnectionIndex, step: Step) {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner).push((connection, step));
    }

    /// Turns the steps into `send` and `charge` ops, by connection, so that threads leave no mark.
    pub(super) fn drain(&mut self, name: impl Fn(ObjectId) -> Name, mut emit: impl FnMut(Op)) {
        let steps = self.steps.get_mut().unwrap_or_else(PoisonError::into_inner);
        steps.sort_by_key(|&(connection, _)| connection);
        let same_line = |a: &(ConnectionIndex, Step), b: &(ConnectionIndex, Step)| {
            a.0 == b.0
                && !matches!(a.1, Step::Close | Step::Charge(_))
                && !matches!(b.1, Step::Charge(_))
        };
        for line in steps.chunk_by(same_line).flat_map(|run| run.chunks(2 * MAX_ITEMS_A_LINE)) {
            let conn = (line[0].0.get() as u32).into();
            if let [(_, Step::Charge(bytes))] = *line {
                emit(Op::Charge { conn, bytes });
                continue;
            }
            let mut items = Vec::<RecordedItem>::new();
            let mut peek = None;
            let mut close = None;
            for &(connection, step) in line {
                match step {
                    Step::Offer(item) => {
                        if let Some(item) = item {
                            self.offered.insert(connection, (item.kind.into(), item.object));
                        }
                        peek = Some(true);
                    }
                    Step::Answer(bytes) => {
                        if let Some(&(kind, object)) = self.offered.get(&connection) {
                            items.push((kind, name(object), bytes));
                        }
                        peek = None;
                    }
                    Step::Close => close = Some(true),
                    Step::Charge(_) => debug_assert!(false, "a charge is a line by itself"),
                }
            }
            emit(Op::Send { conn, items, peek, close });
        }
        steps.clear();
    }
}
