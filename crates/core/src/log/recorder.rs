//! Writes a live game's calls as a log.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use relevancy_index::{Blueprint, ObjectId, ObjectIndex};

use super::namer::{Namer, ObjectNames};
use super::{Op, Tape, snapshot};
use crate::World;

/// Lines are handed to the writer at each tick, or once there are this many bytes.
const BUFFER_BYTES: usize = 64 << 10;

pub(crate) struct Recorder {
    sink: Sink,
    objects: ObjectNames,
    pub(crate) tape: Tape,
}

impl Recorder {
    /// Writes the opening ops, and then whatever the world holds.
    pub(crate) fn start(
        writer: Box<dyn Write + Send>,
        opening: impl IntoIterator<Item = Op>,
        calls: &[crate::driver::Call],
        world: &World,
    ) -> io::Result<Self> {
        let mut sink = Sink { writer: Mutex::new(writer), buffer: Vec::new(), error: None };
        let mut objects = ObjectNames::default();
        for object in world.objects() {
            objects.add(object);
        }
        for op in opening {
            sink.put(&op);
        }
        snapshot::restate(Namer { world, objects: &objects }, calls, &mut |op| sink.put(&op));
        sink.flush();
        match sink.error {
            Some(error) => Err(error),
            None => Ok(Self { sink, objects, tape: Tape::default() }),
        }
    }

    pub(crate) fn note(&mut self, world: &World, op: impl FnOnce(Namer<'_>) -> Op) {
        self.write(&op(Namer { world, objects: &self.objects }));
    }

    pub(crate) fn note_spawn(&mut self, world: &World, object: ObjectId, new: &Blueprint) {
        // The sends so far may name the last holder of its index.
        self.write_sends();
        self.objects.add(world.object_at(ObjectIndex::of(object)));
        self.note(world, |names| names.spawn(object, new));
    }

    fn write(&mut self, op: &Op) {
        self.write_sends();
        self.sink.put(op);
        if matches!(op, Op::Tick { .. }) {
            self.sink.flush();
        }
    }

    fn write_sends(&mut self) {
        self.tape.drain(|object| self.objects.get(object), |op| self.sink.put(&op));
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.sink.error.is_some()
    }

    /// Writes what is left, and returns the first failure.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.write_sends();
        self.sink.flush();
        // What follows a hole would replay wrongly, so the sink stays broken for `drop`.
        match self.sink.error.replace(io::ErrorKind::Other.into()) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.write_sends();
        self.sink.flush();
    }
}

/// A buffered writer that writes nothing after its first failure.
struct Sink {
    /// Never locked: the mutex only makes a writer `Sync`.
    writer: Mutex<Box<dyn Write + Send>>,
    buffer: Vec<u8>,
    error: Option<io::Error>,
}

impl Sink {
    fn put(&mut self, op: &Op) {
        op.write(&mut self.buffer);
        if self.buffer.len() >= BUFFER_BYTES {
            self.hand_over(|_| Ok(()));
        }
    }

    fn flush(&mut self) {
        self.hand_over(|writer| writer.flush());
    }

    fn hand_over(&mut self, then: fn(&mut dyn Write) -> io::Result<()>) {
        if self.error.is_none() {
            let writer = self.writer.get_mut().unwrap_or_else(PoisonError::into_inner);
            self.error = writer.write_all(&self.buffer).and_then(|()| then(writer)).err();
        }
        self.buffer.clear();
    }
}
