//! The filter, the prioritizer and the poll frequency that Iris gives each class.

use super::account::Account;
use super::classes::{Claim, Classes, Reach, Spatial};
use super::entry::{Entry, LineError};
use super::filters::{Filter, Filters};
use super::prioritizers;
use super::profiles::UNUSED;
use super::report::Reason;
use super::sections::Sections;
use super::setting::{Setting, flag};

const SECTION: &str = "IrisCore.ObjectReplicationBridgeConfig";
/// The longest `period` that a config may have.
const MAX_PERIOD: u32 = 1_000_000_000;

pub(super) fn is_configured(sections: &Sections) -> bool {
    !sections.get(SECTION).is_empty()
}

/// Reads each class's filter, and returns the one of the actors that name none, if it is set.
pub(super) fn read_filters(
    sections: &Sections,
    filters: &Filters,
    classes: &mut Classes,
    account: &mut Account,
) -> Result<Option<Filter>, LineError> {
    let section = sections.get(SECTION);
    for line in section.list("FilterConfigs") {
        let fields = line.fields()?;
        let class = classes.named_by(line.required(&fields, "ClassName")?, account);
        let mut profile = fields.get("FilterProfile");
        if let Some(none) = profile.take_if(|name| name.is_none()) {
            account.carry(&Setting::new((), none));
        }
        if let Some(profile) = profile {
            account.unless_carried(profile, "these profiles give no range or linger that applies");
        }
        let filter = fields.get("DynamicFilterName").map(|name| filters.named_by(name));
        let grids = filter.as_ref().map_or(&[][..], |filter| &filter.grids);
        if grids.is_empty() && profile.is_some() {
            class.spatial.push(Spatial { grid: None, profile: profile.cloned() });
        }
        class.spatial.extend(
            grids.iter().map(|&grid| Spatial { grid: Some(grid), profile: profile.cloned() }),
        );
        class.claims.extend(filter.map(|filter| Claim { reach: filter.reach, by_graph: false }));
    }

    let Some(name) = section.get("DefaultSpatialFilterName") else { return Ok(None) };
    let default = filters.named_by(name);
    if *default.reach.peek() == Reach::Manual {
        let why = "the default filter is not the grid, but a class that you add is Spatial unless you say otherwise";
        account.remark(name, Reason::check(why));
    }
    account.unless_carried(
        name,
        if *default.reach.peek() == Reach::Always {
            "a class that names no filter is Spatial here"
        } else {
            UNUSED
        },
    );
    // Classes get the grid by default here too, so it holds even if no class in the files needs it.
    if default.grids == [Default::default()] {
        account.carry(&default.reach);
    }
    Ok(Some(default))
}

pub(super) fn read_prioritizers(
    sections: &Sections,
    classes: &mut Classes,
    account: &mut Account,
) -> Result<(), LineError> {
    for line in sections.get(SECTION).list("PrioritizerConfigs") {
        let fields = line.fields()?;
        let class = classes.named_by(line.required(&fields, "ClassName")?, account);
        let name = line.required(&fields, "PrioritizerName")?;
        account.replace(&mut class.prioritizer, Setting::new(prioritizers::key(name), name));
    }
    Ok(())
}

pub(super) fn read_periods(
    sections: &Sections,
    tick_rate: f32,
    classes: &mut Classes,
    account: &mut Account,
) -> Result<(), LineError> {
    for line in sections.get(SECTION).list("PollConfigs") {
        let fields = line.fields()?;
        let class = classes.named_by(line.required(&fields, "ClassName")?, account);
        if let Some(period) = period(fields.get("PollFrequency"), tick_rate, account)? {
            account.replace(&mut class.period, period);
        }
        if let Some(is_inherited) = flag(fields.get("bIncludeSubclasses"))? {
            if *is_inherited.peek() {
                account.carry(&is_inherited);
            }
            account
                .pass_over(&is_inherited, "a class that extends another inherits its period here");
        }
    }
    Ok(())
}

/// The ticks between polls, rounded down so that nothing is staler than it was.
fn period(
    frequency: Option<&Entry>,
    tick_rate: f32,
    account: &mut Account,
) -> Result<Option<Setting<u32>>, LineError> {
    // A frequency of 0 polls on every frame.
    let ticks = |hertz: f32| {
        if hertz > 0.0 { ((tick_rate / hertz) as u32).clamp(1, MAX_PERIOD) } else { 1 }
    };
    Ok(account.number(frequency, 0.0..=1e15)?.map(|frequency| frequency.map(ticks)))
}
