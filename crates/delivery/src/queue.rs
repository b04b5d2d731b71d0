//! Picks the first few of the due items, without sorting them all.

use std::cell::Cell;

use relevancy_bitset::ones;
use relevancy_index::lanes::{self, Across, Kernel, LANES, Lanes, max};
use relevancy_index::{Flag, sort_distinct};

use crate::row::{Place, Wait};
use crate::stack::{Entry, SHORT};
use crate::{Backlog, Context, Ledger};

/// The kinds of item, in the order in which they go.
#[derive(Clone, Copy)]
enum Tier {
    Despawn,
    Target,
    Forced,
    TearOff,
    Escorted,
    Ordinary,
}

/// A tier, a score and a place in one number. The least goes first.
type Rank = i64;

const PLACE_BITS: u32 = 29;

#[inline(always)]
fn rank(tier: Tier, score: f32, place: Place) -> Rank {
    let bits = score.to_bits();
    let descending = if bits >> 31 == 0 { !bits & !(1 << 31) } else { bits };
    (tier as i64 - 4) << 61 | i64::from(descending) << PLACE_BITS | i64::from(place.0)
}

#[inline]
fn place_in(rank: Rank) -> Place {
    Place(rank as u32 & ((1 << PLACE_BITS) - 1))
}

#[derive(Default)]
struct Scratch {
    ranks: Vec<Rank>,
    scores: Vec<Lanes>,
    maxima: Vec<Lanes>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

impl Ledger {
    /// Puts at least the first `wanted` due items on the stack, or all if there are few more.
    pub(crate) fn fill_stack(&mut self, cx: &Context<'_>, wanted: usize) {
        let mut scratch = SCRATCH.take();
        let due = rank_due(cx, self.backlog(cx.clock.now()), wanted, &mut scratch);
        let ranks = &mut scratch.ranks;
        if ranks.len() > 2 * wanted {
            ranks.select_nth_unstable(wanted);
            ranks.truncate(wanted);
        }
        sort_distinct(cx.settings.instructions, ranks);
        self.offer.more = due > ranks.len();
        let (waits, rows) = (&*self.waits, &self.rows);
        let any_kind = ranks.len() <= SHORT && !self.acked;
        self.offer.stack.extend(ranks.iter().rev().map(|&rank| {
            let place = place_in(rank);
            let wait = &waits[place.wait()];
            Entry::new(place, wait, &rows[wait.row as usize], any_kind)
        }));
        SCRATCH.set(scratch);
    }
}

/// Every due item, in the order of its rank.
pub(crate) fn in_order(
    cx: &Context<'_>,
    backlog: Backlog<'_>,
) -> impl Iterator<Item = Place> + use<> {
    let mut scratch = Scratch::default();
    rank_due(cx, backlog, usize::MAX / 2, &mut scratch);
    scratch.ranks.sort_unstable();
    scratch.ranks.into_iter().map(place_in)
}

/// Ranks a set of due items that holds the first `wanted`, and returns how many are due in all.
fn rank_due(cx: &Context<'_>, backlog: Backlog<'_>, wanted: usize, scratch: &mut Scratch) -> usize {
    let Scratch { ranks, scores, maxima } = scratch;
    ranks.clear();
    if scores.len() < backlog.waits.len() {
        scores.resize(2 * backlog.waits.len(), [0.0; LANES]);
    }
    let mut ordinary = 0;
    for (at, &Wait { due, special, .. }) in backlog.waits.iter().enumerate() {
        for lane in ones(due & special) {
            ranks.push(rank_special(cx, &backlog, Place::new(at, lane)));
        }
        ordinary += (due & !special).count_ones() as usize;
    }
    cx.judge.score(Backlog { waits: backlog.waits, ..backlog }, scores);
    let due = ranks.len() + ordinary;
    let groups = if ordinary > 2 * wanted { (2 * wanted).div_ceil(LANES) } else { 0 };
    maxima.clear();
    maxima.resize(groups, [f32::NEG_INFINITY; LANES]);
    let pick = Pick { waits: backlog.waits, scores, maxima, wanted, ranks };
    lanes::run(cx.settings.instructions, pick);
    due
}

fn rank_special(cx: &Context<'_>, backlog: &Backlog<'_>, place: Place) -> Rank {
    let wait = &backlog.waits[place.wait()];
    let masks = &backlog.rows[wait.row as usize].masks;
    let is = |mask: u32| mask & place.bit() != 0;
    if is(!masks.scope & !masks.torn) {
        let page = &cx.index.store[wait.page];
        let depth = is(page.flagged(Flag::Follows))
            .then(|| cx.index.data(page.object(place.lane())).depth());
        return rank(Tier::Despawn, depth.unwrap_or(0) as f32, place);
    }
    let tiers =
        [(masks.torn, Tier::TearOff), (wait.targets, Tier::Target), (masks.forced, Tier::Forced)];
    let tier =
        tiers.into_iter().find(|(mask, _)| is(*mask)).map_or(Tier::Escorted, |found| found.1);
    rank(tier, backlog.now.wrapping_sub(wait.began[place.lane()]) as f32, place)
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
/// Lanes are dealt into groups, and the threshold is the `wanted`th highest of the groups' maxima.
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
                let (lanes, maxima) = (wait.due & !wait.special, &mut self.maxima[group]);
                let finite = higher(scores, &[f32::MIN; LANES]);
                *scores = across.select(lanes, &finite, &[f32::NEG_INFINITY; LANES]);
                *maxima = higher(scores, maxima);
                group = if group + 1 == self.maxima.len() { 0 } else { group + 1 };
            }
            let maxima = self.maxima.as_flattened_mut();
            threshold = *maxima.select_nth_unstable_by(self.wanted, |a, b| b.total_cmp(a)).1;
        }
        let (threshold, enough) = ([threshold; LANES], self.ranks.len() + self.wanted);
        for (at, (wait, scores)) in self.waits.iter().zip(self.scores.iter()).enumerate() {
            let mut lanes = wait.due & !wait.special;
            if !self.maxima.is_empty() {
                // Ties go in order, so once there are enough, one can win only by scoring higher.
                lanes &= match self.ranks.len() < enough {
                    true => across.at_most(&threshold, scores),
                    false => !across.at_most(scores, &threshold),
                };
            }
            for lane in ones(lanes) {
                // Adding 0 makes -0 rank as 0 does, as the threshold has it.
                let score = max(scores[lane], f32::MIN) + 0.0;
                self.ranks.push(rank(Tier::Ordinary, score, Place::new(at, lane)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use relevancy_index::lanes::InstructionSet;

    use super::*;

    fn first(
        pages: &[(u32, Lanes)],
        wanted: usize,
        groups: usize,
        with: InstructionSet,
    ) -> Vec<Place> {
        let waits: Vec<_> =
            pages.iter().map(|page| Wait { due: page.0, ..Wait::default() }).collect();
        let scores = &mut pages.iter().map(|page| page.1).collect::<Vec<_>>();
        let (maxima, mut ranks) = (&mut vec![[f32::NEG_INFINITY; LANES]; groups], Vec::new());
        lanes::run(with, Pick { waits: &waits, scores, maxima, wanted, ranks: &mut ranks });
        ranks.sort_unstable();
        ranks.into_iter().take(wanted).map(place_in).collect()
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
            let score = |place: &Place| max(pages[place.wait()].1[place.lane()], f32::MIN);
            let mut sorted: Vec<_> = (0..pages.len())
                .flat_map(|at| ones(pages[at].0).map(move |lane| Place::new(at, lane)))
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
