//! Picks the first few of the due items, without sorting them all.

use std::cell::Cell;

use relevancy_bitset::ones;
use relevancy_index::Flag;
use relevancy_index::lanes::{self, Across, InstructionSet, Kernel, LANES, Lanes, max};

use super::counting;
use crate::state::{Rows, State, Wait, WaitIndex, WaitLane};
use crate::{Backlog, Context};

/// The kinds of item, in the order in which they go.
#[derive(Clone, Copy)]
enum Precedence {
    Despawn,
    Target,
    Forced,
    TearOff,
    Follower,
    Ordinary,
}

/// A precedence, a score and a lane in one number, so that sorting needs no comparator. The least
/// goes first. It is signed because AVX2 compares only signed 64-bit numbers.
type Rank = i64;

/// With the 32 bits of a score and three of precedence, that makes 64.
const LANE_BITS: u32 = 29;

#[inline(always)]
fn rank(precedence: Precedence, score: f32, at: WaitLane) -> Rank {
    debug_assert!(at.number() < 1 << LANE_BITS && !score.is_nan());
    let descending = reverse_positive(score.to_bits());
    (precedence as i64 - 4) << 61 | i64::from(descending) << LANE_BITS | i64::from(at.number())
}

/// As integers, the bits of positive floats rise with their value, and those of negative ones fall.
/// This makes them all fall, and undoes itself.
#[inline(always)]
fn reverse_positive(bits: u32) -> u32 {
    if bits >> 31 == 0 { !bits & !(1 << 31) } else { bits }
}

#[inline(always)]
fn score_of(rank: Rank) -> f32 {
    f32::from_bits(reverse_positive((rank >> LANE_BITS) as u32))
}

#[inline]
fn lane_of(rank: Rank) -> WaitLane {
    WaitLane::from_number(rank as u32 & ((1 << LANE_BITS) - 1))
}

#[derive(Default)]
struct Scratch {
    ranks: Vec<Rank>,
    scores: Vec<Lanes>,
    maxima: Vec<Lanes>,
}

/// The first few due items.
pub(crate) struct Ranked<'a> {
    ranks: &'a [Rank],
    due: usize,
}

impl Ranked<'_> {
    /// The items, most urgent first.
    #[inline]
    pub(crate) fn items(&self) -> impl DoubleEndedIterator<Item = WaitLane> + ExactSizeIterator {
        self.ranks.iter().map(|&rank| lane_of(rank))
    }

    /// Whether other items are due as well.
    pub(crate) fn has_more(&self) -> bool {
        self.due > self.ranks.len()
    }
}

/// Gives `take` at least the first `wanted` due items, or all if there are few more.
#[inline]
pub(crate) fn first_few(
    state: &mut State,
    cx: &Context<'_>,
    wanted: usize,
    take: impl FnOnce(&State, Ranked<'_>),
) {
    thread_local!(static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SCRATCH.take().unwrap_or_default();
    let (waits, rows) = state.waits_mut();
    let due = rank_due(cx, waits, rows, wanted, &mut scratch);
    let ranks = &mut scratch.ranks;
    sort_first(ranks, wanted, cx.settings.instructions);
    take(state, Ranked { ranks, due });
    SCRATCH.set(Some(scratch));
}

/// Sorts some ranks, and drops all but the first `wanted` if there are far more. The ordinary ones
/// come last, in the order of their lanes.
#[inline]
fn sort_first(ranks: &mut Vec<Rank>, wanted: usize, instructions: InstructionSet) {
    /// So few are quicker to compare than to count.
    const FEW: usize = 8;
    let kept = if ranks.len() > 2 * wanted { wanted } else { ranks.len() };
    let urgent =
        ranks.iter().take_while(|&&rank| rank >> 61 < Precedence::Ordinary as i64 - 4).count();
    let (urgent, ordinary) = ranks.split_at_mut(urgent);
    if (FEW + 1..=counting::MAX_SORTED).contains(&ordinary.len()) {
        urgent.sort_unstable();
        lanes::run(instructions, counting::Sort { items: ordinary, score: score_of });
    } else {
        if kept < ranks.len() {
            ranks.select_nth_unstable(kept);
        }
        ranks[..kept].sort_unstable();
    }
    ranks.truncate(kept);
}

/// Every due item, most urgent first.
pub(crate) fn all(cx: &Context<'_>, waits: &mut [Wait], rows: &Rows) -> Vec<WaitLane> {
    let mut scratch = Scratch::default();
    rank_due(cx, waits, rows, usize::MAX / 2, &mut scratch);
    scratch.ranks.sort_unstable();
    scratch.ranks.into_iter().map(lane_of).collect()
}

/// Ranks a set of due items that holds the first `wanted`, and returns how many are due in all.
fn rank_due(
    cx: &Context<'_>,
    waits: &mut [Wait],
    rows: &Rows,
    wanted: usize,
    Scratch { ranks, scores, maxima }: &mut Scratch,
) -> usize {
    ranks.clear();
    if scores.len() < waits.len() {
        scores.resize(2 * waits.len(), [0.0; LANES]);
    }
    let mut ordinary = 0;
    for (at, wait) in waits.iter().enumerate() {
        for lane in ones(wait.schedule().due() & wait.schedule().urgent()) {
            ranks.push(rank_urgent(cx, wait, rows, WaitLane::new(WaitIndex::new(at), lane)));
        }
        ordinary += wait.schedule().ordinary().count_ones() as usize;
    }
    cx.policy.score(Backlog::new(waits, rows, cx), scores);
    let due = ranks.len() + ordinary;
    let groups = if ordinary > 2 * wanted { (2 * wanted).div_ceil(LANES) } else { 0 };
    maxima.clear();
    maxima.resize(groups, [f32::NEG_INFINITY; LANES]);
    lanes::run(cx.settings.instructions, Pick { waits, scores, maxima, wanted, ranks });
    due
}

fn rank_urgent(cx: &Context<'_>, wait: &Wait, rows: &Rows, at: WaitLane) -> Rank {
    let masks = rows.masks(wait.row());
    if !at.is_in(masks.scope() | masks.torn_off()) {
        // The deepest go first, so that each subobject is despawned before its parent.
        let page = cx.page(wait.page());
        let may_be_deep = at.is_in(page.flagged(Flag::Follows));
        let depth = if may_be_deep { cx.index.data(page.object(at.lane())).depth() } else { 0 };
        return rank(Precedence::Despawn, depth as f32, at);
    }
    let precedence = if at.is_in(masks.torn_off()) {
        Precedence::TearOff
    } else if at.is_in(wait.schedule().targets()) {
        Precedence::Target
    } else if at.is_in(masks.forced()) {
        Precedence::Forced
    } else {
        Precedence::Follower
    };
    rank(precedence, wait.waited(at.lane(), cx.clock.now()) as f32, at)
}

#[inline(always)]
fn higher(a: &Lanes, b: &Lanes) -> Lanes {
    let mut highest = [0.0; LANES];
    for lane in 0..LANES {
        highest[lane] = max(a[lane], b[lane]);
    }
    highest
}

/// Ranks the ordinary lanes that score at least a threshold.
///
/// Lanes are dealt into groups, and the threshold is one that `wanted` of the groups' maxima reach.
/// At least `wanted` lanes reach it and few more do, and finding it takes no branch on a score.
struct Pick<'a> {
    waits: &'a [Wait],
    scores: &'a mut [Lanes],
    /// Empty to rank every lane.
    maxima: &'a mut [Lanes],
    wanted: usize,
    ranks: &'a mut Vec<Rank>,
}

impl Kernel for Pick<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, across: impl Across) {
        let mut threshold = f32::NEG_INFINITY;
        if !self.maxima.is_empty() {
            let mut group = 0;
            for (wait, scores) in self.waits.iter().zip(self.scores.iter_mut()) {
                // A NaN or −∞ becomes the least finite score, so −∞ marks the lanes that are not due.
                let finite = higher(scores, &[f32::MIN; LANES]);
                let due = wait.schedule().ordinary();
                *scores = across.select(due, &finite, &[f32::NEG_INFINITY; LANES]);
                self.maxima[group] = across.greater(scores, &self.maxima[group]);
                group = if group + 1 == self.maxima.len() { 0 } else { group + 1 };
            }
            threshold = counting::threshold(across, self.maxima, self.wanted);
        }
        let threshold = [threshold; LANES];
        let enough = self.ranks.len() + self.wanted;
        for (at, (wait, scores)) in self.waits.iter().zip(self.scores.iter()).enumerate() {
            let mut lanes = wait.schedule().ordinary();
            if !self.maxima.is_empty() {
                // Ties go in order, so once there are enough, one can win only by scoring higher.
                lanes &= if self.ranks.len() < enough {
                    across.at_most(&threshold, scores)
                } else {
                    !across.at_most(scores, &threshold)
                };
            }
            for lane in ones(lanes) {
                // Adding 0 makes -0 rank as 0 does, as the threshold has it.
                let score = max(scores[lane], f32::MIN) + 0.0;
                self.ranks.push(rank(
                    Precedence::Ordinary,
                    score,
                    WaitLane::new(WaitIndex::new(at), lane),
                ));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::schedule::Schedule;

    fn first(
        pages: &[(u32, Lanes)],
        wanted: usize,
        groups: usize,
        with: InstructionSet,
    ) -> Vec<WaitLane> {
        let mut waits = vec![Wait::default(); pages.len()];
        for (wait, &(due, _)) in waits.iter_mut().zip(pages) {
            *wait.schedule_mut() = Schedule::with_due(due);
        }
        let scores = &mut pages.iter().map(|page| page.1).collect::<Vec<_>>();
        let maxima = &mut vec![[f32::NEG_INFINITY; LANES]; groups];
        let mut ranks = Vec::new();
        lanes::run(with, Pick { waits: &waits, scores, maxima, wanted, ranks: &mut ranks });
        sort_first(&mut ranks, wanted, with);
        ranks.into_iter().take(wanted).map(lane_of).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn picking_gives_the_start_of_a_full_sort(
            pages in prop::collection::vec((any::<u32>(), prop::array::uniform32(prop_oneof![
                9 => (-40..40).prop_map(|n| n as f32 / 4.0),
                1 => prop::sample::select(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0]),
            ])), 0..30),
            wanted in 1..70usize,
        ) {
            let score = |at: &WaitLane| max(pages[at.wait().get()].1[at.lane()], f32::MIN);
            let mut sorted: Vec<_> = (0..pages.len())
                .flat_map(|at| ones(pages[at].0).map(move |lane| WaitLane::new(WaitIndex::new(at), lane)))
                .collect();
            sorted.sort_by(|a, b| score(b).partial_cmp(&score(a)).unwrap());
            sorted.truncate(wanted);
            for instructions in InstructionSet::available() {
                for groups in [0, (2 * wanted).div_ceil(LANES)] {
                    prop_assert_eq!(&first(&pages, wanted, groups, instructions), &sorted);
                }
            }
        }
    }
}
