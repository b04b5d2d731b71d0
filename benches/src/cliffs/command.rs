//! The options of the cliffs benchmark, and the tables that it prints.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::value_parser;
use relevancy::DriverKind;

use super::extremes::{self, EXTREMES};
use super::trial::{Cost, Trial};
use super::{CLIFFS, Cliff, Comparison};
use crate::case::DRIVERS;
use crate::report::{Bound, figure};

/// Times each cliff against its control and checks its limit, then times the extremes.
#[derive(Debug, clap::Parser)]
#[command(bin_name = "cargo bench -p relevancy-benches --bench cliffs --")]
pub struct Cliffs {
    /// Runs only the cliff of this name, or else all that have the word in theirs.
    #[arg(default_value = "", hide_default_value = true)]
    word: String,
    /// Runs only under this driver.
    #[arg(long, value_parser = DRIVERS)]
    driver: Option<String>,
    /// Plays the cliffs with this many players or spaces, in place of each one's own number.
    #[arg(long, value_parser = value_parser!(u16).range(10..))]
    size: Option<u16>,
}

impl Cliffs {
    /// Measures, and writes the results as they come. A missed limit is not an error.
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let is_name = CLIFFS.iter().any(|cliff| cliff.name == self.word);
        let is_wanted =
            |name: &str| if is_name { name == self.word } else { name.contains(&self.word) };
        let mut cliffs = Vec::new();
        for cliff in CLIFFS.iter().filter(|cliff| is_wanted(cliff.name)) {
            let drivers = self.drivers().filter(|(_, driver)| cliff.drivers.contains(driver));
            cliffs.extend(drivers.map(|driver| (cliff, driver)));
        }
        let extremes: Vec<_> = EXTREMES.iter().filter(|each| is_wanted(each.name)).collect();
        ensure!(
            !cliffs.is_empty() || !extremes.is_empty(),
            "no cliff of that name runs under those drivers. The cliffs are: {}",
            CLIFFS.map(|cliff| cliff.name).join(", ")
        );

        if !cliffs.is_empty() {
            writeln!(out, "| cliff | driver | measure | cost | control | goal | ratio |")?;
            writeln!(out, "|---|---|---|--:|--:|--:|--:|")?;
            for (cliff, driver) in cliffs {
                self.compare(cliff, driver, out)?;
            }
            writeln!(out)?;
        }
        if !extremes.is_empty() {
            writeln!(out, "| extreme | driver | mean, ms | median, ms | longest, ms |")?;
            writeln!(out, "|---|---|--:|--:|--:|")?;
        }
        for extreme in extremes {
            for (name, driver) in self.drivers() {
                let times = extremes::measure(extreme, driver)?.map(figure).join(" | ");
                writeln!(out, "| {} | {name} | {times} |", extreme.name)?;
            }
        }
        Ok(())
    }

    fn drivers(&self) -> impl Iterator<Item = (&'static str, DriverKind)> {
        let all = DRIVERS.into_iter().zip([DriverKind::Iris, DriverKind::RepGraph]);
        all.filter(|(name, _)| self.driver.as_ref().is_none_or(|wanted| wanted == name))
    }

    fn compare(
        &self,
        cliff: &Cliff,
        (driver_name, driver): (&str, DriverKind),
        out: &mut dyn Write,
    ) -> Result<()> {
        let size = self.size.map_or(cliff.size, usize::from);
        let control = (cliff.play)(Trial { driver, size, is_control: true })?.into_cost();
        let own = (cliff.play)(Trial { driver, size, is_control: false })?.into_cost();
        let goal = Bound::AtMost(cliff.limit);
        for (measure, read) in measures(cliff.comparison) {
            let costs = [own, control].map(|cost| figure(read(cost))).join(" | ");
            let verdict = goal.judge(read(own) / read(control));
            let name = cliff.name;
            writeln!(
                out,
                "| {name} {size} | {driver_name} | {measure} | {costs} | {goal} | {verdict} |"
            )?;
        }
        Ok(())
    }
}

/// What a line of the table is called, and how to read it from a cost.
type Measure = (&'static str, fn(Cost) -> f64);

fn measures(comparison: Comparison) -> &'static [Measure] {
    const TICK: Measure = ("ms a tick", |cost| cost.tick_ms);
    const WHOLE_RUN: Measure = ("ms in all", |cost| cost.whole_ms);
    const HEAP: Measure = ("heap, MB", |cost| cost.heap_megabytes);
    match comparison {
        Comparison::Everything => &[TICK, WHOLE_RUN, HEAP],
        Comparison::WholeRun => &[WHOLE_RUN, HEAP],
        Comparison::Tick => &[TICK],
        Comparison::Calls => &[("ms for a tick's calls", |cost| cost.tick_ms)],
        Comparison::PerObjectInScope => {
            &[("ns an object in scope", |cost| cost.tick_ms * 1e6 / cost.objects_in_scope as f64)]
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn cliffs(arguments: &str) -> Result<String> {
        let mut out = Vec::new();
        Cliffs::try_parse_from(arguments.split(' '))?.run(&mut out)?;
        Ok(String::from_utf8(out)?)
    }

    #[test]
    fn one_cliff_runs_alone() {
        let text = cliffs("cliffs rooms --size 20 --driver iris").unwrap();
        assert_eq!(text.trim().lines().count(), 5, "{text}");
        assert_eq!(text.matches("| rooms 20 | iris |").count(), 3, "{text}");
        assert_eq!(cliffs("cliffs cells --size 10").unwrap().trim().lines().count(), 3);
        assert!(cliffs("cliffs levels --driver iris").is_err());
    }
}
