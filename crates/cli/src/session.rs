//! A player that reports to the user as it goes.

use std::process::ExitCode;

use relevancy_sim::play::{Failure, InputKind, PlayError, Player};

use crate::stop::{Outcome, Stop};
use crate::terminal::{Progress, print_labeled, print_line};

/// One wrong rule can fail every line of a long log.
const MAX_FAILURES_SHOWN: u64 = 20;

/// An input being played, with its progress, warnings and failed `expect` lines on standard error.
pub(crate) struct Session {
    pub(crate) player: Player<'static>,
    pub(crate) progress: Progress,
    /// What messages call the input.
    pub(crate) label: String,
    /// What tells this run from others of the same input, such as ` (under Iris)`.
    pub(crate) variant: String,
    pub(crate) shows_failures: bool,
    pub(crate) failures: u64,
}

impl Session {
    pub(crate) fn new(player: Player<'static>, label: String) -> Self {
        let progress = Progress::new(player.length());
        Self { player, progress, label, variant: String::new(), shows_failures: true, failures: 0 }
    }

    /// Refuses a tick that is known to be past the end, before any is played.
    pub(crate) fn check_reaches(&self, tick: u64) -> Outcome<()> {
        let start = self.player.replicator().world().tick();
        let last = start.saturating_add(self.player.length().unwrap_or(u64::MAX));
        if tick <= last {
            return Ok(());
        }
        let cause = match self.player.kind() {
            InputKind::Scene => {
                format!("the scene stops at {last}, unless --max-ticks says otherwise")
            }
            InputKind::Log => format!("--max-ticks stops at {last}"),
            InputKind::Trace => format!("the last is {last}"),
            // That much is true of any kind of input.
            _ => format!("the last is {last}"),
        };
        Err(Stop::in_file(&self.label, None, format!("there is no tick {tick}: {cause}")))
    }

    /// Plays the next tick. Returns false at the end.
    pub(crate) fn advance(&mut self) -> Outcome<bool> {
        let outcome = self.player.advance();
        for warning in self.player.take_warnings() {
            self.progress.clear();
            print_labeled("warning", &format!("{}: {warning}{}", self.label, self.variant));
        }
        for failure in self.player.take_failures() {
            self.report_failure(&failure);
        }
        match outcome {
            Ok(true) => self.progress.tick(),
            _ => self.progress.clear(),
        }
        outcome.map_err(|error| {
            Stop::in_file(&self.label, error.line(), format!("{}{}", error.message(), self.variant))
        })
    }

    fn report_failure(&mut self, failure: &Failure) {
        self.failures += 1;
        if !self.shows_failures || self.failures > MAX_FAILURES_SHOWN {
            return;
        }
        self.progress.clear();
        let report = failure.to_string();
        let mut lines = report.lines();
        let number = failure.line();
        let first = lines.next().unwrap_or_default();
        print_labeled("failed", &format!("{}:{number}: {first}{}", self.label, self.variant));
        for line in lines {
            print_line(line);
        }
        if self.failures == MAX_FAILURES_SHOWN {
            print_labeled("note", "further failures are counted, and not shown");
        }
    }

    /// What every answer must carry, if a part of the game's own has stood aside so far.
    pub(crate) fn caveat(&self) -> Option<String> {
        caveat(&self.player.stand_ins())
    }

    /// 1 if an `expect` line has failed, and otherwise 0.
    pub(crate) fn status(&self) -> ExitCode {
        ExitCode::from(u8::from(self.failures > 0))
    }
}

/// Says that these parts of the game's own were left out, if there are any.
pub(crate) fn caveat(parts: &[String]) -> Option<String> {
    (!parts.is_empty()).then(|| {
        format!(
            "The game's own {} stood aside (admitting everything, at priority 1), \
             which may have changed this answer.",
            parts.join(" and ")
        )
    })
}

/// Says what a recording's packet loss was, and how to play it.
pub(crate) fn unplayed_loss(share: f64) -> String {
    // A rare loss must not round to none.
    let percent = format!("{:.1}%", (100.0 * share).max(0.1));
    format!(
        "The recorded game lost {percent} of its packets, and none is lost here, so its waits may \
         have been longer. To play that, give `compare` --loss {percent} and a --delay."
    )
}

/// Puts the right file's name on an error.
pub(crate) fn locate(input: &str, error: &PlayError) -> Stop {
    match error.config_error() {
        Some(error) => error.clone().into(),
        None => Stop::in_file(input, error.line(), error.message()),
    }
}
