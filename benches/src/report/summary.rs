//! The tables that set the scenes side by side, as the manual prints them.

use super::table::table;
use super::{Row, figure, mean};
use crate::case::{Case, DRIVERS};
use crate::job::Job;

/// A line's label, and how to read its value from a row.
type Detail = (&'static str, fn(&Row) -> Option<String>);

const DETAILS: [Detail; 7] = [
    ("median, ms", |row| Some(figure(row.median_ms))),
    ("99th percentile, ms", |row| Some(figure(row.p99_ms))),
    ("100 views teleport, ms", |row| row.teleport_ms.map(figure)),
    ("100 connections join, ms", |row| row.join_ms.map(figure)),
    ("heap, MB", |row| Some(figure(row.megabytes()))),
    ("allocations in 20 ticks", |row| Some(row.allocations.to_string())),
    ("of those ticks, with none", |row| Some(row.ticks_without_allocation.to_string())),
];

/// Empty for a single scene, whose own table says it all.
pub(crate) fn summary(rows: &[Row]) -> String {
    let scenes: Vec<_> = rows.chunk_by(|a, b| a.scene == b.scene).collect();
    if scenes.len() < 2 {
        return String::new();
    }
    let mut text = String::new();
    for job in [Job::Acked, Job::Full, Job::Scope] {
        let cases = Case::all().into_iter().filter(|case| case.job == job);
        let lines = cases.filter_map(|case| {
            let threads = if case.threads == 1 { "" } else { ", 2 threads" };
            let label = format!("{}{threads}", case.contender);
            line(&label, &scenes, &case, |row| Some(figure(row.mean_ms)))
        });
        text += &by_scene(&format!("{}, mean ms", job.name()), &scenes, lines);
    }
    if let Some(case) = Case::all().iter().find(|case| case.job == Job::Acked) {
        let lines = DETAILS.iter().filter_map(|&(label, read)| line(label, &scenes, case, read));
        text += &by_scene(&format!("{}, acked", case.contender), &scenes, lines);
    }
    text + &overall(rows)
}

/// A label and a cell for each scene, or `None` if the case ran on no scene.
fn line(
    label: &str,
    scenes: &[&[Row]],
    case: &Case,
    read: fn(&Row) -> Option<String>,
) -> Option<Vec<String>> {
    let is_of_case = |row: &&Row| {
        (row.contender, row.job, row.threads) == (case.contender, case.job, case.threads)
    };
    let mut cells = vec![label.to_owned()];
    for rows in scenes {
        cells.push(rows.iter().find(is_of_case).and_then(read).unwrap_or_default());
    }
    cells[1..].iter().any(|cell| !cell.is_empty()).then_some(cells)
}

fn by_scene(title: &str, scenes: &[&[Row]], lines: impl Iterator<Item = Vec<String>>) -> String {
    let lines: Vec<_> = lines.collect();
    let mut header = vec![title];
    header.extend(scenes.iter().map(|rows| rows[0].scene));
    if lines.is_empty() { String::new() } else { table(&header, 1, &lines) + "\n" }
}

/// One figure by which to put whole runs in order. Every scene weighs the same in it.
fn overall(rows: &[Row]) -> String {
    let ours = rows.iter().filter(|row| DRIVERS.contains(&row.contender) && row.threads == 1);
    let logarithms: Vec<_> = ours.map(|row| row.mean_ms.ln()).collect();
    if logarithms.is_empty() {
        return String::new();
    }
    let time = mean(&logarithms).exp();
    format!("The geometric mean of the drivers' times on one thread is {time:.4} ms.\n\n")
}
