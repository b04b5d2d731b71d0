//! The order in which ops, ticks and sends are played.

use std::fmt;
use std::io::Read;
use std::time::Instant;

use relevancy::{Config, Drivers, InstructionSet, Replicator};
use relevancy_core::internal::ReplicatorInternals;
use relevancy_core::log::{Op, RecordedItem};

use super::losses::Losses;
use super::occluders::Unfinished;
use super::scene::{self, SceneOps};
use super::script::{Script, Source};
use super::stand_ins::StandIns;
use super::trace::{self, TraceOps};
use super::transport::Transport;
use super::{Failure, InputKind, Name, Names, Options, PlayError, Tick};
use crate::scene::Scene;
use crate::text::Lines;
use crate::trace::is_trace;

const SCENE_TICKS: u64 = 300;
const MAX_TICKS_PER_LINE: u32 = 1_000_000;
/// A log may ask for `MAX_TICKS_PER_LINE` ticks in all, plus this many for each `tick` line. That
/// keeps playing time in proportion to its size.
const EXTRA_TICKS_PER_LINE: u64 = 10_000;
/// A thousand ticks a second for thirty years.
const MAX_RESUME_TICK: u64 = 1 << 40;

/// An input being played. A log is streamed, so memory follows its world and not its length.
pub struct Player<'a> {
    script: Script<'a>,
    pub(super) net: Replicator,
    pub(super) names: Names,
    pub(super) transport: Transport,
    pub(super) tick: Tick,
    /// Absent unless the options allow them, and the input is a log.
    pub(super) stand_ins: Option<StandIns>,
    /// What the reports that were not played say.
    pub(super) losses: Losses,
    /// The line being played.
    pub(super) line: Option<u64>,
    /// Whether a recording's sends and acks still apply. If not, outboxes are drained.
    pub(super) replays_sends: bool,
    /// Whether the driver is the one that the input was written for.
    pub(super) own_driver: bool,
    /// Whether the options replace the input's config.
    pub(super) has_other_config: bool,
    /// The ticks that the current `tick` line still asks for.
    ticks_left: u32,
    /// Whether that line has the player drain the outboxes. If not, the game's sends follow it.
    line_drains: bool,
    /// Whether the last tick's packets are the player's to ack.
    owes_acks: bool,
    played: u64,
    /// The ticks that the lines so far may ask for in all.
    tick_limit: u64,
    length: Option<u64>,
    stopped: bool,
    pub(super) expectations: u64,
    pub(super) failures: Vec<Failure>,
    warnings: Vec<String>,
    pub(super) has_skipped_call: bool,
    pub(super) unfinished: Option<Unfinished>,
}

impl<'a> Player<'a> {
    /// Starts on a log or a movement trace, which are told apart by their content.
    pub fn open(input: impl Read + 'a, options: &Options) -> Result<Self, PlayError> {
        let mut lines = Lines::new(Box::new(input) as Box<dyn Read + 'a>);
        if !is_trace(&mut lines) {
            return Self::log(Script::new(Source::Log(lines)), options);
        }
        let trace = trace::read(lines, options)?;
        let config = trace::config(&trace, options);
        let ticks = trace.tick_count();
        let mut warnings = trace.warnings().to_vec();
        warnings.extend(trace::scale_warning(&trace, &options.resolve(&config), options));
        let eye = trace::eye_offset(options)?;
        let script = Script::new(Source::Trace(TraceOps::new(trace, eye)));
        let mut player = Self::new(script, &config, None, options)?;
        player.length = Some(ticks.min(options.max_ticks.unwrap_or(ticks)));
        player.warnings.extend(warnings);
        Ok(player)
    }

    /// Starts on a built-in scene.
    pub fn scene(scene: &Scene, options: &Options) -> Result<Self, PlayError> {
        let script = Script::new(Source::Scene(SceneOps::new(scene)));
        let length = options.max_ticks.or(Some(SCENE_TICKS));
        Ok(Self { length, ..Self::new(script, &scene::config(scene), None, options)? })
    }

    fn log(mut script: Script<'a>, options: &Options) -> Result<Self, PlayError> {
        let (line, config) = match script.peek() {
            Some(Op::Config(_)) | None => match script.next()? {
                Some((line, Op::Config(config))) => (line, *config),
                _ => return Err(PlayError::new("there is nothing to play: the input is empty")),
            },
            Some(_) => (None, Config::default()),
        };
        let mut player = Self::new(script, &config, line, options)?;
        if let Some(&Op::Resume { tick, empty }) = player.script.peek() {
            player.line = player.script.next()?.and_then(|(line, _)| line);
            // Clients that have just joined are offered other items than the game's were.
            player.replays_sends &= empty == Some(true);
            player.resume(tick).map_err(|e| e.at(player.line))?;
        }
        Ok(player)
    }

    fn new(
        script: Script<'a>,
        own: &Config,
        config_line: Option<u64>,
        options: &Options,
    ) -> Result<Self, PlayError> {
        let config = options.resolve(own);
        let allows_stand_ins = options.stand_ins && script.kind() == InputKind::Log;
        let stand_ins = allows_stand_ins.then(|| StandIns::new(own, &config));
        let drivers = stand_ins.as_ref().map_or_else(Drivers::new, StandIns::drivers);
        let mut net =
            Replicator::with_driver(&config, drivers).map_err(|error| match options.config {
                Some(_) => error.into(),
                None => PlayError::new(error.message()).at(config_line),
            })?;
        if options.scalar {
            net.set_instruction_set(InstructionSet::scalar());
        }
        let mut player = Self {
            replays_sends: !options.drain
                && options.link.is_none()
                && options.level.is_none()
                && comparable_text(&config) == comparable_text(own),
            own_driver: config.driver.unwrap_or_default() == own.driver.unwrap_or_default(),
            has_other_config: options.config.is_some(),
            script,
            net,
            names: Names::default(),
            transport: Transport::new(options.link),
            stand_ins,
            losses: Losses::default(),
            tick: Tick::default(),
            line: None,
            ticks_left: 0,
            line_drains: true,
            owes_acks: false,
            played: 0,
            tick_limit: MAX_TICKS_PER_LINE.into(),
            length: options.max_ticks,
            stopped: false,
            expectations: 0,
            failures: Vec::new(),
            warnings: Vec::new(),
            has_skipped_call: false,
            unfinished: None,
        };
        player.note_stand_ins();
        if let Some(level) = &options.level {
            player.add_level(level.clone())?;
        }
        Ok(player)
    }

    fn resume(&mut self, tick: u64) -> Result<(), PlayError> {
        if tick > MAX_RESUME_TICK {
            return Err(PlayError::new(format!("`tick` must be at most {MAX_RESUME_TICK}")));
        }
        while self.net.world().tick() < tick {
            self.net.skip_ticks(u32::try_from(tick - self.net.world().tick()).unwrap_or(u32::MAX));
        }
        Ok(())
    }

    /// Plays through the next tick and its sends. Returns false at the end, and after an error.
    pub fn advance(&mut self) -> Result<bool, PlayError> {
        let outcome = if self.stopped { Ok(false) } else { self.play_to_tick() };
        self.stopped = outcome != Ok(true);
        outcome
    }

    fn play_to_tick(&mut self) -> Result<bool, PlayError> {
        // A log is played on up to its next `tick` line, so that its last `expect` lines are checked.
        if self.length == Some(self.played) && self.kind() != InputKind::Log {
            return Ok(false);
        }
        if std::mem::take(&mut self.owes_acks) {
            self.transport.return_acks(&mut self.net)?;
        }
        while self.ticks_left == 0 {
            if !self.play_op()? {
                return Ok(false);
            }
        }
        if self.length == Some(self.played) {
            return Ok(false);
        }
        self.run_tick()?;
        Ok(true)
    }

    fn play_op(&mut self) -> Result<bool, PlayError> {
        let next = self.script.next()?;
        let Some((line, op)) = next else {
            // A server that stops while it records a level leaves such a log, which is right so far.
            if let Err(error) = self.check_no_occluder_is_unfinished() {
                self.unfinished = None;
                self.warn(error.message());
            }
            return Ok(false);
        };
        if !matches!(op, Op::Occluder { .. }) {
            self.check_no_occluder_is_unfinished().map_err(|error| error.at(self.line))?;
        }
        self.line = line;
        self.apply(op)
            .map_err(|error| PlayError::new(self.names.translate(error.message())).at(line))?;
        Ok(true)
    }

    pub(super) fn begin_ticks(&mut self, count: u32, drain: bool) -> Result<(), PlayError> {
        if !(1..=MAX_TICKS_PER_LINE).contains(&count) {
            return Err(PlayError::new(format!("`n` must be from 1 to {MAX_TICKS_PER_LINE}")));
        }
        self.tick_limit += EXTRA_TICKS_PER_LINE;
        if self.length.is_none() && self.played + u64::from(count) > self.tick_limit {
            return Err(PlayError::new(format!(
                "a log may ask for {MAX_TICKS_PER_LINE} ticks plus {EXTRA_TICKS_PER_LINE} for each `tick` line; to play more, give --max-ticks"
            )));
        }
        self.ticks_left = count;
        self.line_drains = drain;
        Ok(())
    }

    fn run_tick(&mut self) -> Result<(), PlayError> {
        let began = Instant::now();
        self.net.tick();
        self.tick.begin(&self.net, &self.names, began.elapsed());
        self.played += 1;
        self.ticks_left -= 1;
        let recorded = !self.line_drains;
        if recorded && self.ticks_left == 0 {
            self.play_sends()?;
        }
        if !(recorded && self.replays_sends) {
            self.transport.drain(&mut self.net, &self.names, &mut self.tick);
            self.owes_acks = recorded || self.kind() != InputKind::Log || self.transport.has_link();
        }
        Ok(())
    }

    /// A game may make other calls before it has sent everything, so this plays as far as the last
    /// send before the next tick. If the sends no longer apply, it only takes their sizes.
    fn play_sends(&mut self) -> Result<(), PlayError> {
        let mut through_last_send = 0;
        for (index, op) in self.script.until_tick().enumerate() {
            if let Op::Send { items, .. } = op {
                self.transport.learn_sizes(items, &self.names);
                through_last_send = if self.replays_sends { index + 1 } else { 0 };
            }
        }
        for _ in 0..through_last_send {
            self.play_op()?;
        }
        Ok(())
    }

    pub(super) fn send(
        &mut self,
        conn: &Name,
        items: &[RecordedItem],
        peek: bool,
        close: bool,
    ) -> Result<(), PlayError> {
        let connection = self.connection(conn)?;
        if self.line_drains && self.played > 0 {
            return Err(PlayError::new(r#"`send` must follow a `tick` that has "drain":false"#));
        }
        if !self.replays_sends {
            return Ok(());
        }
        let mut outbox = self.net.outbox(connection)?;
        self.replays_sends = self.transport.replay(&mut outbox, items, &self.names, &mut self.tick);
        if peek {
            outbox.next_item();
        }
        if close {
            outbox.close_packet();
        }
        if !self.replays_sends {
            self.warn("the game sent an item that is not on offer here, so from now on outboxes are drained instead");
        }
        Ok(())
    }

    /// Whether the log's packet ids mean the player's packets. After a plain `tick` they do under any
    /// driver, since the player itself makes them. A link of the player's has its own acks.
    pub(super) fn knows_packet_ids(&self) -> bool {
        (self.replays_sends || self.line_drains) && !self.transport.has_link()
    }

    /// Warns of the parts that have newly stood aside.
    pub(super) fn note_stand_ins(&mut self) {
        let Some(stand_ins) = &mut self.stand_ins else { return };
        let warnings = stand_ins.take_warnings();
        // The game never sent what only a stand-in admits, so that would wait for ever.
        self.replays_sends &= !stand_ins.widen_scopes();
        for warning in warnings {
            self.warn(&warning);
        }
    }

    pub(super) fn warn(&mut self, warning: &str) {
        self.warnings.push(PlayError::new(warning).at(self.line).to_string());
    }

    /// What happened on the last tick.
    pub fn last_tick(&self) -> &Tick {
        &self.tick
    }

    /// The replicator as it was after the last tick's sends, for questions such as `explain`.
    pub fn replicator(&self) -> &Replicator {
        &self.net
    }

    /// The input's names for the replicator's handles.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// What kind of input this is.
    pub fn kind(&self) -> InputKind {
        self.script.kind()
    }

    /// The most ticks that will be played, if that is known.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// The game's own parts that have [stood aside](Options::stand_ins) so far, each as in
    /// `filter "Fog"`. If there are any, results may differ from the game's.
    pub fn stand_ins(&self) -> Vec<String> {
        self.stand_ins.as_ref().map(StandIns::describe).unwrap_or_default()
    }

    /// The share of its packets that the recorded game lost so far, if it lost any while its acks
    /// were not being played.
    pub fn unplayed_loss(&self) -> Option<f64> {
        self.losses.share()
    }

    /// How many `expect` lines have been checked.
    pub fn expectations(&self) -> u64 {
        self.expectations
    }

    /// The `expect` lines that have failed since this was last called.
    pub fn take_failures(&mut self) -> Vec<Failure> {
        std::mem::take(&mut self.failures)
    }

    /// What the user should be told, since this was last called.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}

/// Everything in a config that can change a result.
fn comparable_text(config: &Config) -> String {
    let mut config = config.clone();
    config.driver = Some(config.driver.unwrap_or_default());
    config.threads = 0;
    config.to_ron()
}

impl fmt::Debug for Player<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("replicator", &self.net).finish_non_exhaustive()
    }
}
