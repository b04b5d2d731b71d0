//! Lets a budget follow a link.
//!
//! A link that is offered too much shows it in one of two ways. If it has a long queue, round trips
//! grow. If it has a short one, it loses far more packets than a poor radio does. Either way it is
//! busy just then, so the rate at which it delivers is its capacity.
//!
//! | Phase | Budget | Follows |
//! |---|---|---|
//! | Draining | a quarter of the capacity | a queue |
//! | Holding | just under it | the end of that queue, or heavy loss |
//! | Probing | just over it | a while of holding |
//! | Growing | rises to `max` | a probe that met neither a queue nor heavy loss |
//!
//! A queue is heard of only a round trip after it has formed. A budget that grew meanwhile would
//! lengthen it ever faster, which is why a probe is flat.
//!
//! Nothing changes on a tick without a report. So the budget depends on the ticks and the reports
//! alone, and not on which ticks an idle connection was left out of.

use relevancy_index::BudgetControl;

/// The link is judged in rounds of so many seconds. After a cut they last at least one round trip,
/// so that it can show.
const ROUND_SECONDS: f32 = 0.2;
/// If no round trip of a round is within so many seconds of the shortest, there is a queue.
const QUEUE_SECONDS: f32 = 0.05;
/// Round trips are counted in whole ticks, so a smaller difference means nothing.
const MIN_QUEUE_TICKS: u64 = 2;
/// The shortest round trip is forgotten after once to twice this long, since routes change.
const SHORTEST_SECONDS: f32 = 5.0;
/// A share of losses up to this is put down to chance.
const RANDOM_LOSS: f32 = 0.12;
/// So many losses beyond that share are a sign of too much traffic. At 5% random loss, chance gives
/// that many less than once in 100,000 packets.
const EXCESS_LOSSES: f32 = 6.0;
/// The shares of the capacity that are sent while a queue drains, and afterwards.
const DRAINING_SHARE: f32 = 0.25;
const HOLDING_SHARE: f32 = 0.85;
const HOLDING_SECONDS: f32 = 1.2;
const PROBING_SHARE: f32 = 1.25;
/// A probe lasts so long, for a queue to form, and three rounds more, for that to be seen.
const PROBING_SECONDS: f32 = 0.5;
/// A game that has little to send delivers little, whatever the link could carry. So one round never
/// puts the capacity below this share of the budget.
const MIN_CAPACITY_SHARE: f32 = 0.25;
/// In a second, a budget grows by this share of itself or that share of `max`, whichever is more.
const GROWTH: f32 = 1.0;
const MIN_GROWTH: f32 = 1.0 / 6.0;

/// What became of one packet.
pub(super) enum Feedback {
    Arrived { bytes: u32, round_trip: Option<u64> },
    Lost,
}

#[derive(Clone, Copy)]
enum Phase {
    Growing,
    /// It has the shortest round trip of the last round.
    Draining {
        round_trip: u64,
    },
    Holding {
        until: u64,
    },
    Probing {
        until: u64,
    },
}

/// The reports since the link was last judged.
#[derive(Clone, Copy, Default)]
struct Round {
    /// The tick after which they came. The first round starts with the first report.
    began: Option<u64>,
    bytes: u64,
    shortest: Option<u64>,
}

/// The shortest round trip of the last few seconds, which is that of an empty queue.
#[derive(Clone, Copy)]
struct Shortest {
    /// Those of this stretch of time, and of the one before.
    ticks: [u64; 2],
    stretch_began: u64,
}

impl Shortest {
    fn get(self) -> u64 {
        self.ticks[0].min(self.ticks[1])
    }

    fn add(&mut self, round_trip: u64, now: u64, stretch: u64) {
        if now - self.stretch_began >= stretch {
            *self = Self { ticks: [u64::MAX, self.ticks[0]], stretch_began: now };
        }
        self.ticks[0] = self.ticks[0].min(round_trip);
    }
}

#[derive(Clone)]
pub(super) struct Controller {
    tick_rate: f32,
    budget: f32,
    /// The bytes a tick that the link delivered when it was last found to be full.
    capacity: f32,
    phase: Phase,
    round: Round,
    shortest: Shortest,
    /// The losses beyond [`RANDOM_LOSS`], summed since that sum was last 0.
    excess_losses: f32,
    has_news: bool,
    /// The last tick that had news.
    heard_on: u64,
    bounds: BudgetControl,
}

impl Controller {
    pub(super) fn new(bounds: BudgetControl, tick_rate: f32) -> Self {
        Self {
            tick_rate,
            budget: bounds.max as f32,
            capacity: bounds.max as f32,
            phase: Phase::Growing,
            round: Round::default(),
            shortest: Shortest { ticks: [u64::MAX; 2], stretch_began: 0 },
            excess_losses: 0.0,
            has_news: false,
            heard_on: 0,
            bounds,
        }
    }

    /// The bytes for this tick.
    pub(super) fn budget(&self) -> u32 {
        // A large bound may have been rounded on its way through an `f32`.
        (self.budget as u32).max(self.bounds.min).min(self.bounds.max)
    }

    pub(super) fn hear(&mut self, feedback: Feedback) {
        self.has_news = true;
        match feedback {
            Feedback::Arrived { bytes, round_trip } => {
                self.round.bytes += u64::from(bytes);
                self.round.shortest = self.round.shortest.into_iter().chain(round_trip).min();
                self.excess_losses = (self.excess_losses - RANDOM_LOSS).max(0.0);
            }
            Feedback::Lost => self.excess_losses += 1.0 - RANDOM_LOSS,
        }
    }

    /// Sets the budget for a tick, from what it has heard since the last.
    pub(super) fn tick(&mut self, bounds: BudgetControl, now: u64) {
        self.bounds = bounds;
        if std::mem::take(&mut self.has_news) {
            if let Some(round_trip) = self.round.shortest {
                self.shortest.add(round_trip, now, self.ticks(SHORTEST_SECONDS));
            }
            self.grow(now);
            let began = *self.round.began.get_or_insert(now - 1);
            let length = match self.phase {
                Phase::Growing | Phase::Probing { .. } => self.ticks(ROUND_SECONDS),
                Phase::Draining { .. } | Phase::Holding { .. } => self.round_ticks(),
            };
            if now - began >= length {
                self.judge(now - began, now);
            }
            self.heard_on = now;
        }
        self.budget = self.budget.max(bounds.min as f32).min(bounds.max as f32);
    }

    fn ticks(&self, seconds: f32) -> u64 {
        ((seconds * self.tick_rate + 0.5) as u64).max(1)
    }

    fn round_ticks(&self) -> u64 {
        let round_trip = Some(self.shortest.get()).filter(|&ticks| ticks != u64::MAX);
        self.ticks(ROUND_SECONDS).max(round_trip.unwrap_or(0))
    }

    fn grow(&mut self, now: u64) {
        match self.phase {
            Phase::Holding { until } if now >= until => {
                let ticks = self
                    .ticks(PROBING_SECONDS)
                    .saturating_add(self.round_ticks().saturating_mul(3));
                self.phase = Phase::Probing { until: now.saturating_add(ticks) };
                self.budget = self.capacity * PROBING_SHARE;
            }
            Phase::Probing { until } if now >= until => self.phase = Phase::Growing,
            Phase::Growing
            | Phase::Draining { .. }
            | Phase::Holding { .. }
            | Phase::Probing { .. } => {}
        }
        if matches!(self.phase, Phase::Growing) && self.round.bytes > 0 {
            let seconds = (now - self.heard_on).min(self.round_ticks()) as f32 / self.tick_rate;
            self.budget +=
                (self.budget * GROWTH).max(self.bounds.max as f32 * MIN_GROWTH) * seconds;
        }
    }

    /// Ends a round of so many ticks.
    fn judge(&mut self, ticks: u64, now: u64) {
        let round =
            std::mem::replace(&mut self.round, Round { began: Some(now), ..Round::default() });
        let delivered = (round.bytes as f32 / ticks as f32)
            .max(self.budget * MIN_CAPACITY_SHARE)
            .min(self.bounds.max as f32);
        let tolerance = self.ticks(QUEUE_SECONDS).max(MIN_QUEUE_TICKS);
        let queued =
            round.shortest.filter(|&ticks| ticks > self.shortest.get().saturating_add(tolerance));
        let is_lossy = self.excess_losses > EXCESS_LOSSES;
        let was_draining = matches!(self.phase, Phase::Draining { .. });

        // A delay that stays as it is may be a longer route, and then says nothing of the capacity.
        let has_grown = queued.is_some_and(|ticks| match self.phase {
            Phase::Draining { round_trip } => ticks > round_trip,
            Phase::Growing | Phase::Holding { .. } | Phase::Probing { .. } => true,
        });
        if has_grown || is_lossy {
            self.capacity = delivered;
            self.excess_losses = 0.0;
        }

        if let Some(round_trip) = queued {
            self.phase = Phase::Draining { round_trip };
            self.budget = self.budget.min(self.capacity * DRAINING_SHARE);
        } else if is_lossy || was_draining {
            self.phase = Phase::Holding { until: now.saturating_add(self.ticks(HOLDING_SECONDS)) };
            self.budget = self.capacity * HOLDING_SHARE;
        }
    }
}
