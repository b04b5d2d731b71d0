//! Calls that record the others as a log.

use std::io::{self, Write};

use super::Replicator;
use crate::driver::Driver;
use crate::log::{Namer, Op, Recorder, Tape};
use crate::{DriverKind, World};

#[derive(Default)]
pub(super) struct Recording {
    recorder: Option<Box<Recorder>>,
    error: Option<io::Error>,
}

impl Recording {
    pub(super) fn tape(&self) -> Option<&Tape> {
        self.recorder.as_ref().map(|recorder| &recorder.tape)
    }

    #[inline]
    pub(super) fn if_on(&mut self, world: &World, write: impl FnOnce(&mut Recorder, &World)) {
        if self.recorder.is_some() {
            self.write(world, write);
        }
    }

    #[cold]
    #[inline(never)]
    fn write(&mut self, world: &World, write: impl FnOnce(&mut Recorder, &World)) {
        if let Some(recorder) = &mut self.recorder {
            write(recorder, world);
        }
        self.stop_if_broken();
    }

    fn stop_if_broken(&mut self) {
        if let Some(Err(error)) = self.recorder.take_if(|it| it.is_broken()).map(|it| it.finish()) {
            tracing::warn!("the recording has stopped: {error}");
            self.error = Some(error);
        }
    }
}

impl<D: Driver> Replicator<D> {
    /// Writes every call from now on to `writer`, as a log for the `relevancy` command.
    ///
    /// A recording made from the start, with built-in filters and nodes, replays exactly. One begun
    /// later opens with the present world, as if every client had just joined. That lacks what
    /// lingered, and which preplaced objects had changed or been destroyed.
    ///
    /// Lines are buffered, and written and flushed by each [`tick`](Self::tick) on its thread. If
    /// that fails, the recording stops and the game goes on: see
    /// [`recording_error`](Self::recording_error). An earlier recording is ended first.
    pub fn record(&mut self, writer: impl Write + Send + 'static) -> io::Result<()> {
        self.recording = Recording::default();
        let world = self.world();
        let mut config = world.config.clone();
        let kinds = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];
        config.driver = kinds.into_iter().find(|kind| format!("{kind:?}") == self.driver_name());
        // The machine that replays it may be another.
        config.threads = 0;
        let empty = world.objects().next().is_none() && world.connections().next().is_none();
        let resume = (world.tick() > 0)
            .then(|| Op::Resume { tick: world.tick(), empty: empty.then_some(true) });
        let opening = [Op::Config(Box::new(config))].into_iter().chain(resume);
        self.recording.recorder = Some(Box::new(Recorder::start(
            Box::new(writer),
            opening,
            &self.driver.restate(world),
            world,
        )?));
        Ok(())
    }

    /// Ends the recording, if there is one, and drops its writer. The error is the one that kept
    /// it from being complete. Dropping the replicator ends it too, and reports no error.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        match self.recording.recorder.take() {
            Some(recorder) => recorder.finish(),
            None => match self.recording.error.take() {
                Some(error) => Err(error),
                None => Ok(()),
            },
        }
    }

    /// Whether calls are being recorded.
    pub fn is_recording(&self) -> bool {
        self.recording.recorder.is_some()
    }

    /// Why the recording stopped by itself, until it is stopped or another is begun.
    pub fn recording_error(&self) -> Option<&io::Error> {
        self.recording.error.as_ref()
    }

    /// Records a call that has been accepted.
    #[inline]
    pub(super) fn note(&mut self, op: impl FnOnce(Namer<'_>) -> Op) {
        self.recording.if_on(&self.engine.world, move |recorder, world| recorder.note(world, op));
    }
}
