//! The benchmark's options, and running what they ask for.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::value_parser;
use relevancy_sim::scene::Scene;
use relevancy_sim::trace::{Options, Trace};

use crate::case::Case;
use crate::feed::{Feed, SceneFeed, TraceFeed};
use crate::job::Job;
use crate::ours::USUAL_CULL_DISTANCE;
use crate::race::{Length, race};
use crate::report::{self, Row};

/// Times Relevancy against its peers, and checks the targets.
#[derive(Debug, clap::Parser)]
#[command(bin_name = "cargo xtask bench")]
#[command(after_help = "Examples:
  cargo xtask bench
  cargo xtask bench --all
  cargo xtask bench royale crowd --job full,acked
  cargo xtask bench mmo --contender iris --job acked --ticks 2000
  cargo xtask bench --trace match.csv --scale 100")]
pub struct Bench {
    /// The scenes to run. By default all, unless there is a trace.
    #[arg(value_name = "SCENE", value_parser = PossibleValuesParser::new(crate::scenes().map(Scene::name)))]
    scenes: Vec<String>,
    /// Runs a movement trace, with Z up and a cull distance of 15000.
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Multiplies the trace's coordinates.
    #[arg(long, requires = "trace")]
    scale: Option<f64>,
    /// Adds the rows with two threads, and the slow contenders (rstar, grid-hashset and legacy),
    /// which otherwise run only on small and players.
    #[arg(long)]
    all: bool,
    /// Runs only these contenders, which may be slow ones.
    #[arg(long, value_delimiter = ',', value_parser = contender_names())]
    contender: Vec<String>,
    /// Runs only these jobs.
    #[arg(long, value_delimiter = ',')]
    job: Vec<Job>,
    /// Runs only with these numbers of threads. By default 1.
    #[arg(long, value_delimiter = ',', value_parser = value_parser!(u8).range(1..=2))]
    threads: Vec<u8>,
    /// Times this many ticks, in place of each scene's own number.
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    ticks: Option<u32>,
    /// Prints a line of JSON for each result, in place of the tables.
    #[arg(long)]
    json: bool,
    /// Draws the times on one thread.
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
}

impl Bench {
    /// Measures, and writes the results as they come. A missed target is not an error.
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let trace = self.trace.as_deref().map(|path| self.read_trace(path)).transpose()?;
        let mut rows = Vec::new();
        for scene in crate::scenes().filter(|scene| self.includes_scene(scene)) {
            let name = scene.name();
            let feed = || Box::new(SceneFeed::new(scene)) as _;
            rows.extend(self.measure(
                name,
                Length::of_scene(name),
                scene.has_rules(),
                feed,
                out,
            )?);
        }
        if let Some(trace) = &trace {
            let feed = || Box::new(TraceFeed::new(trace, USUAL_CULL_DISTANCE)) as _;
            let length = Length::of_trace(trace.tick_count());
            rows.extend(self.measure("trace", length, false, feed, out)?);
        }
        ensure!(!rows.is_empty(), "no contender does that job on that scene with those threads");
        if !self.json {
            write!(out, "{}", report::summary(&rows))?;
            write!(out, "{}", report::targets(&rows))?;
        }
        if let Some(path) = &self.chart {
            fs::write(path, report::chart(&rows)).with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn measure<'a>(
        &self,
        scene: &'static str,
        length: Length,
        has_rules: bool,
        feed: impl Fn() -> Box<dyn Feed + 'a>,
        out: &mut dyn Write,
    ) -> Result<Vec<Row>> {
        let length = self.ticks.map_or(length, |ticks| length.exactly(ticks as usize));
        let mut cases = Case::all();
        cases.retain(|case| self.includes(case, length) && length.of(case) > 0);
        cases.retain(|case| !(has_rules && case.is_peer()));
        let rows = Row::summarize(scene, &race(&cases, length, feed).context(scene)?);
        if self.json {
            for row in &rows {
                writeln!(out, "{}", serde_json::to_string(row)?)?;
            }
        } else if !rows.is_empty() {
            writeln!(out, "{}", report::scene_table(&rows))?;
        }
        Ok(rows)
    }

    fn includes_scene(&self, scene: &Scene) -> bool {
        let everything = self.scenes.is_empty() && self.trace.is_none();
        everything || self.scenes.iter().any(|name| name == scene.name())
    }

    fn includes(&self, case: &Case, length: Length) -> bool {
        let has_contender = if self.contender.is_empty() {
            self.all || length.is_tiny || !case.is_slow()
        } else {
            self.contender.iter().any(|name| name == case.contender)
        };
        let has_threads = if self.threads.is_empty() {
            self.all || case.threads == 1
        } else {
            self.threads.iter().any(|&threads| usize::from(threads) == case.threads)
        };
        has_contender && has_threads && (self.job.is_empty() || self.job.contains(&case.job))
    }

    fn read_trace(&self, path: &Path) -> Result<Trace> {
        let options = Options::default().scale(self.scale.unwrap_or(1.0));
        let read = || anyhow::Ok(Trace::read(File::open(path)?, &options)?);
        let trace = read().with_context(|| path.display().to_string())?;
        for warning in trace.warnings() {
            eprintln!("warning: {warning}");
        }
        Ok(trace)
    }
}

fn contender_names() -> PossibleValuesParser {
    let mut names: Vec<_> = Case::all().iter().map(|case| case.contender).collect();
    names.sort_unstable();
    names.dedup();
    PossibleValuesParser::new(names)
}
