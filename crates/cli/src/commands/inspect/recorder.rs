//! Decides which ticks and connections go into the page, and keeps track of what does not.

use std::collections::HashSet;

use relevancy_sim::play::{Name, Player};

use super::recording::Recording;
use super::ticks::Ticks;

/// Bounds that keep the command quick and the page light.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Unless connections are named: how many are followed, and the pairs of one and an object.
    connections: usize,
    pairs: usize,
    /// Unless a last tick is named: how many times the library is asked to explain.
    questions: usize,
    /// Always: the numbers that the page holds.
    size: usize,
}

impl Limits {
    pub(super) const USUAL: Self =
        Self { connections: 16, pairs: 120_000, questions: 40_000_000, size: 24_000_000 };
}

pub(super) struct Recorder<'a> {
    ticks: Ticks,
    /// With none, the first to appear are followed.
    wanted: &'a [String],
    limits: Limits,
    recording: Recording,
    last_played: u64,
    /// Each connection met on a recorded tick.
    met: HashSet<Name>,
    /// What was left out of the ticks.
    omissions: Vec<String>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        recording: Recording,
        ticks: Ticks,
        wanted: &'a [String],
        limits: Limits,
    ) -> Self {
        Self {
            ticks,
            wanted,
            limits,
            recording,
            last_played: 0,
            met: HashSet::new(),
            omissions: Vec::new(),
        }
    }

    /// Considers the player's last tick. Returns whether later ones are of any use.
    pub(super) fn take(&mut self, player: &Player) -> bool {
        let tick = player.last_tick().number;
        self.last_played = tick;
        if tick < self.ticks.first {
            self.omissions = vec![format!("ticks before {}", self.ticks.first)];
            return true;
        }
        if let Some(reason) = self.reason_to_stop(tick) {
            self.omissions.push(format!("ticks after {}{reason}", tick - 1));
            return false;
        }
        let newcomers = self.newcomers(player);
        let limits = self.limits;
        self.recording.add_frame(player, newcomers, |followed, objects| {
            let fits = followed < limits.connections && (followed + 1) * objects <= limits.pairs;
            fits || followed == 0 || !self.wanted.is_empty()
        });
        true
    }

    fn reason_to_stop(&self, tick: u64) -> Option<&'static str> {
        let too_long = self.recording.questions >= self.limits.questions;
        match self.ticks.last {
            Some(last) if tick > last => Some(""),
            _ if self.recording.size() >= self.limits.size => Some(" (the page is full)"),
            None if too_long => Some(" (choose with --ticks)"),
            _ => None,
        }
    }

    /// The connections that are new on this tick, and may be followed.
    fn newcomers(&mut self, player: &Player) -> Vec<Name> {
        let mut newcomers = Vec::new();
        for connection in player.replicator().world().connections() {
            let Some(name) = player.names().connection_name(connection.id()) else { continue };
            let is_named = || self.wanted.iter().any(|wanted| *wanted == name.to_plain());
            // A split-screen child's views are shown with its parent, which gets its output.
            let counts = connection.parent().is_none() || is_named();
            if counts && self.met.insert(name.clone()) && (self.wanted.is_empty() || is_named()) {
                newcomers.push(name.clone());
            }
        }
        newcomers
    }

    /// Notes that the input broke off.
    pub(super) fn cut_short(&mut self) {
        self.omissions
            .push(format!("ticks after {} (the input has a fault there)", self.last_played));
    }

    /// The recording, or why it would not show what was asked for.
    pub(super) fn finish(mut self) -> Result<Recording, String> {
        let Recording { frame_count, ref connections, .. } = self.recording;
        if frame_count == 0 {
            return Err(match self.last_played {
                0 => "the input has no tick to show".to_owned(),
                last if last < self.ticks.first => {
                    format!("the input ends on tick {last}, before --ticks starts")
                }
                first => format!("the input starts on tick {first}, after --ticks ends"),
            });
        }
        let span = self.recording.span();
        let is_followed =
            |name: &&String| connections.iter().any(|own| own.name.to_plain() == **name);
        if let Some(missing) = self.wanted.iter().find(|name| !is_followed(name)) {
            return Err(format!("there is no connection {missing:?} on {span}"));
        }
        let all = self.met.len();
        let left_out = all - connections.len();
        if all == 0 {
            return Err(format!("there is no connection on {span}"));
        }
        if left_out > 0 {
            let hint = if self.wanted.is_empty() { " (choose with --conns)" } else { "" };
            self.omissions.push(format!("{left_out} of {all} connections{hint}"));
        }
        self.omissions.extend(self.recording.occluders.omission());
        if !self.omissions.is_empty() {
            self.recording.omissions = format!("Left out: {}.", self.omissions.join("; "));
        }
        Ok(self.recording)
    }
}

#[cfg(test)]
mod tests {
    use relevancy_sim::play::Options;
    use relevancy_sim::scene::Scene;

    use super::*;

    /// On ten ticks of 16 connections and 500 objects.
    fn left_out(limits: Limits, ticks: &str, wanted: &[&str]) -> String {
        let options = Options::default().max_ticks(10);
        let mut player = Player::scene(&Scene::named("small").unwrap(), &options).unwrap();
        let wanted: Vec<_> = wanted.iter().map(|&name| name.to_owned()).collect();
        let recording = Recording::new(String::new(), &player);
        let mut recorder = Recorder::new(recording, ticks.parse().unwrap(), &wanted, limits);
        while player.advance().unwrap() && recorder.take(&player) {}
        recorder.finish().map_or_else(|error| error, |done| done.omissions)
    }

    #[test]
    fn limits_give_way_to_what_is_asked_for() {
        assert_eq!(left_out(Limits::USUAL, "..", &[]), "");
        let tight = Limits { pairs: 1_000, questions: 3_000, ..Limits::USUAL };
        assert_eq!(
            left_out(tight, "..", &[]),
            "Left out: ticks after 3 (choose with --ticks); 14 of 16 connections (choose with --conns)."
        );
        assert_eq!(
            left_out(tight, "2..10", &["1", "5", "9"]),
            "Left out: ticks before 2; 13 of 16 connections."
        );
        let tiny = Limits { size: 1, ..Limits::USUAL };
        assert_eq!(left_out(tiny, "..10", &[]), "Left out: ticks after 1 (the page is full).");
    }

    #[test]
    fn asking_for_what_is_not_there_is_an_error() {
        let error = |ticks, wanted| left_out(Limits::USUAL, ticks, wanted);
        assert_eq!(error("11..", &[]), "the input ends on tick 10, before --ticks starts");
        assert_eq!(error("..2", &["1", "x"]), r#"there is no connection "x" on ticks 1 to 2"#);
    }
}
