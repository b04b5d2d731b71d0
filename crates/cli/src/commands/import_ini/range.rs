//! The cull distance and the linger of each `Spatial` class: the least that any line gives it.

use std::collections::BTreeSet;

use super::account::{Account, SHOWS_LESS};
use super::classes::Spatial;
use super::filters::{Filters, GridId};
use super::grid::CULL_DISTANCE;
use super::hysteresis::Hysteresis;
use super::report::Reason;
use super::setting::Setting;
use super::system::{NOT_IN_USE, System};

/// The ticks for which Unreal's graph keeps an actor that is no longer gathered.
const CHANNEL_TIMEOUT: u32 = 4;

pub(super) struct Range {
    pub(super) cull_distance: f32,
    pub(super) linger: u32,
    /// The grids that must all admit an object.
    pub(super) grids: BTreeSet<GridId>,
}

pub(super) struct Ranges<'a> {
    filters: &'a Filters,
    hysteresis: Hysteresis,
    system: System,
    /// False if the graph ran and Iris has no classes, so that Iris's defaults cannot have held.
    iris_may_linger: bool,
    /// The grids of a line that names none.
    default_grids: Vec<GridId>,
    /// Whether the throttle can be carried over. Unreal throttles only its hysteresis. Here the
    /// grid's frames are part of the linger too, so a class without hysteresis would stay longer.
    may_throttle: bool,
}

impl<'a> Ranges<'a> {
    pub(super) fn new(
        filters: &'a Filters,
        hysteresis: Hysteresis,
        system: System,
        has_bridge: bool,
        mut default_grids: Vec<GridId>,
    ) -> Self {
        if default_grids.is_empty() {
            default_grids.push(GridId::default());
        }
        let iris_may_linger = system != System::Graph || has_bridge;
        Self { filters, hysteresis, system, iris_may_linger, default_grids, may_throttle: true }
    }

    /// The range of a class about which there are these lines.
    pub(super) fn decide(&mut self, lines: &[Spatial], account: &mut Account) -> Range {
        let without_lines = [Spatial::default()];
        let lines = if lines.is_empty() { &without_lines } else { lines };
        let mut distance = Setting::assumed(f32::INFINITY);
        let mut linger = Setting::assumed(u32::MAX);
        let mut grids = BTreeSet::new();
        let mut has_hysteresis = true;
        for line in lines {
            let profile = line.profile.as_ref();
            let hysteresis = self.hysteresis.linger(profile);
            has_hysteresis &= *hysteresis.peek() > 0;
            for &id in line.grid.as_ref().map_or(&self.default_grids[..], std::slice::from_ref) {
                let grid = self.filters.grid(id);
                if let Some(profile) = profile
                    && !grid.defines(profile)
                    && !self.hysteresis.defines(profile)
                {
                    let why = "the files do not define these profiles, so their classes have the default range: name BaseEngine.ini first if it does";
                    account.remark(profile, Reason::check(why));
                }
                let own_distance = grid.cull_distance(profile, account);
                distance = account.lesser(distance, own_distance, SHOWS_LESS);
                let own_linger = grid.linger(profile).map(|ticks| ticks + hysteresis.peek());
                linger =
                    account.lesser(linger, own_linger.because(hysteresis.sources()), SHOWS_LESS);
                grids.insert(id);
            }
        }

        if self.system != System::Iris {
            distance = account.lesser(distance, Setting::assumed(CULL_DISTANCE), NOT_IN_USE);
        }
        if !self.iris_may_linger {
            account.pass_over(&linger, NOT_IN_USE);
            linger = Setting::assumed(CHANNEL_TIMEOUT);
        } else if self.system == System::Graph {
            linger = account.lesser(linger, Setting::assumed(CHANNEL_TIMEOUT), NOT_IN_USE);
        }
        let linger = account.carry(&linger);
        self.may_throttle &= has_hysteresis || linger == 0;
        Range { cull_distance: account.carry(&distance), linger, grids }
    }

    /// The hysteresis's throttle, once every class has its range.
    pub(super) fn throttle(self, account: &mut Account) -> Option<u32> {
        let throttle = self.hysteresis.throttle?;
        account.pass_over(&throttle, "this would keep classes without hysteresis longer");
        (self.may_throttle || *throttle.peek() == 1).then(|| account.carry(&throttle))
    }
}
