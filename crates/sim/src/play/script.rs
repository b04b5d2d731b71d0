//! An input as a stream of ops.

use std::collections::VecDeque;
use std::io::Read;

use relevancy_core::log::{Op, Point};

use super::scene::SceneOps;
use super::trace::TraceOps;
use super::{Name, PlayError};
use crate::text::Lines;

/// The most bytes of a log that are read ahead of the op being played.
const MAX_BYTES_AHEAD: usize = 64 << 20;

/// What a player is playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// A log of calls.
    Log,
    /// A movement trace.
    Trace,
    /// A built-in scene.
    Scene,
}

pub(super) enum Source<'a> {
    Log(Lines<Box<dyn Read + 'a>>),
    Trace(TraceOps),
    Scene(SceneOps),
}

/// An op and its line, if it has one.
pub(super) type Entry = (Option<u64>, Op);

pub(super) struct Script<'a> {
    source: Source<'a>,
    ahead: VecDeque<Entry>,
    /// The fault that follows the ops in `ahead`.
    fault: Option<PlayError>,
    bytes_read: usize,
}

impl<'a> Script<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, ahead: VecDeque::new(), fault: None, bytes_read: 0 }
    }

    pub(super) fn kind(&self) -> InputKind {
        match self.source {
            Source::Log(_) => InputKind::Log,
            Source::Trace(_) => InputKind::Trace,
            Source::Scene(_) => InputKind::Scene,
        }
    }

    pub(super) fn peek(&mut self) -> Option<&Op> {
        if self.ahead.is_empty() {
            self.read_more();
        }
        self.ahead.front().map(|(_, op)| op)
    }

    pub(super) fn next(&mut self) -> Result<Option<Entry>, PlayError> {
        if self.ahead.is_empty() {
            self.read_more();
        }
        if let Some(entry) = self.ahead.pop_front() {
            return Ok(Some(entry));
        }
        match self.fault.take() {
            Some(fault) => Err(fault),
            None => Ok(None),
        }
    }

    /// The ops from here to the next tick, which stay to be played.
    pub(super) fn until_tick(&mut self) -> impl Iterator<Item = &Op> {
        let is_tick = |(_, op): &Entry| matches!(op, Op::Tick { .. });
        let limit = self.bytes_read.saturating_add(MAX_BYTES_AHEAD);
        while !self.ahead.back().is_some_and(is_tick) && self.bytes_read < limit {
            if !self.read_more() {
                break;
            }
        }
        self.ahead.iter().take_while(move |entry| !is_tick(entry)).map(|(_, op)| op)
    }

    /// Returns whether that gave any op.
    fn read_more(&mut self) -> bool {
        if self.fault.is_some() {
            return false;
        }
        let before = self.ahead.len();
        let mut emit = |op| self.ahead.push_back((None, op));
        match &mut self.source {
            Source::Trace(trace) => trace.next_tick(&mut emit),
            Source::Scene(scene) => scene.next_tick(&mut emit),
            Source::Log(lines) => match read_op(lines, &mut self.bytes_read) {
                Ok(Some(entry)) => self.ahead.push_back(entry),
                Ok(None) => {}
                Err(fault) => self.fault = Some(fault),
            },
        }
        self.ahead.len() > before
    }
}

fn read_op(lines: &mut Lines<impl Read>, bytes: &mut usize) -> Result<Option<Entry>, PlayError> {
    while let Some(line) = lines.next_line()? {
        let text = line.text().trim();
        let number = Some(line.number());
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        *bytes = bytes.saturating_add(text.len());
        return match Op::parse(text) {
            Ok(op) => Ok(Some((number, op))),
            Err(_) if line.is_cut_short() && is_unfinished(text) => {
                Err(PlayError::new("the log is cut short in this line").at(number))
            }
            Err(cause) => Err(PlayError::new(cause).at(number)),
        };
    }
    Ok(None)
}

fn is_unfinished(json: &str) -> bool {
    // A digit completes a number that was cut after its sign, point or exponent mark.
    [json, &format!("{json}0")].into_iter().any(|json| {
        serde_json::from_str::<serde_json::Value>(json).is_err_and(|error| error.is_eof())
    })
}

pub(super) const TICK: Op = Op::Tick { n: None, drain: None };

pub(super) fn connect(conn: Name) -> Op {
    Op::Connect { conn, parent: None, replay: None }
}

pub(super) fn view(conn: Name, position: [f32; 3], target: Option<Name>) -> Op {
    let pos = Some(Point::Space(position));
    Op::View {
        conn,
        pos,
        target,
        slot: None,
        dir: None,
        fov: None,
        scale: None,
        space: None,
        r#box: None,
        cone: None,
    }
}

pub(super) fn move_to(obj: Name, position: [f32; 3]) -> Op {
    Op::Move { obj, pos: Point::Space(position), space: None }
}
