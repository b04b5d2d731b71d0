//! Tables that read well on a terminal, and paste into Markdown.

use super::{Row, fastest_library, figure};

/// The results of one scene. There must be one.
pub(crate) fn scene_table(rows: &[Row]) -> String {
    let scene = rows[0].scene;
    let library = fastest_library(rows, scene);
    let versus = format!("vs {}", library.map_or("library", |row| row.contender));
    let header = [
        scene,
        "job",
        "threads",
        "mean ms",
        &versus,
        "median ms",
        "p99 ms",
        "teleport ms",
        "join ms",
        "heap MB",
        "allocations",
        "ticks with none",
    ];
    let optional = |value: Option<f64>| value.map(figure).unwrap_or_default();
    let cells = |row: &Row| {
        let if_metered = |text: String| if row.metered_ticks > 0 { text } else { String::new() };
        [
            row.contender.to_owned(),
            row.job.name().to_owned(),
            row.threads.to_string(),
            figure(row.mean_ms),
            library.map_or_else(String::new, |peer| figure(peer.mean_ms / row.mean_ms) + "×"),
            figure(row.median_ms),
            figure(row.p99_ms),
            optional(row.teleport_ms),
            optional(row.join_ms),
            figure(row.megabytes()),
            if_metered(row.allocations.to_string()),
            if_metered(format!("{} of {}", row.ticks_without_allocation, row.metered_ticks)),
        ]
    };
    table(&header, 2, &rows.iter().map(cells).collect::<Vec<_>>())
}

/// Aligns the first `labels` columns to the left, and the others to the right.
pub(super) fn table(header: &[&str], labels: usize, rows: &[impl AsRef<[String]>]) -> String {
    let header: Vec<_> = header.iter().map(|&title| title.to_owned()).collect();
    let rows = || rows.iter().map(AsRef::as_ref);
    let width = |column: usize| {
        rows().chain([&header[..]]).map(|row| row[column].chars().count()).fold(2, usize::max)
    };
    let widths: Vec<_> = (0..header.len()).map(width).collect();
    let dashes = |column| "-".repeat(width(column) - 1) + if column < labels { "-" } else { ":" };
    let rule: Vec<_> = (0..header.len()).map(dashes).collect();
    let line = |row: &[String]| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < labels {
                format!("| {cell:<width$} ")
            } else {
                format!("| {cell:>width$} ")
            }
        });
        cells.collect::<String>() + "|\n"
    };
    [&header[..], &rule[..]].into_iter().chain(rows()).map(line).collect()
}
