//! Tables and numbers for people to read.

use std::io::{self, Write};
use std::time::Duration;

use crate::terminal::printable;

/// Writes rows in columns. The first column is aligned left, and the others right if asked.
pub(crate) fn write(out: &mut impl Write, rows: &[Vec<String>], right: bool) -> io::Result<()> {
    let rows: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let length = |cell: &String| cell.chars().count();
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(length).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    for row in &rows {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - length(cell));
            if right && column > 0 { padding + cell } else { format!("{cell}{padding}") }
        });
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("   ").trim_end())?;
    }
    Ok(())
}

/// A count with commas between its thousands.
pub(crate) fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A count and its noun.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A time in milliseconds, so that those in one table compare at a glance.
pub(crate) fn time(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1e3)
}
