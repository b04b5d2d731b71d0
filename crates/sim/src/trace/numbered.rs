//! Finds where a table starts when `--columns` gives every column by number, so that it needs no
//! header.

use std::io::Read;

use super::cells::Cells;
use super::header::Header;
use super::number::Numbers;
use super::preamble::{LineKind, MAX_PREAMBLE_BYTES, Start, no_rows};
use super::{Delimiter, Options, TraceError};
use crate::text::Lines;

/// `numeric` has the columns of the time, x and y, counted from 0.
pub(super) fn find_start(
    lines: &mut Lines<impl Read>,
    options: &Options,
    numeric: [usize; 3],
) -> Result<Start, TraceError> {
    // The lines before the first row, of which one may be a header after all.
    let mut preamble: Vec<(u64, String)> = Vec::new();
    let mut bytes = 0;
    while let Some(line) = lines.next_line()?.filter(|_| bytes <= MAX_PREAMBLE_BYTES) {
        let (number, text) = (line.number(), line.text());
        let kind = LineKind::of(text);
        if kind == LineKind::Blank {
            continue;
        }
        let row = split_row(text, options, numeric).filter(|_| kind != LineKind::Comment);
        let Some((delimiter, cells)) = row else {
            bytes += text.len();
            preamble.push((number, text.to_owned()));
            continue;
        };
        if is_header_of_numbers(&cells, options) {
            let header = Header::written(number, delimiter, cells.iter(), &options.columns);
            let first = lines.next_line()?.ok_or_else(|| no_rows(&header))?;
            return Ok(Start { header, line: first.number(), text: first.text().to_owned() });
        }
        refuse_open_quote(&preamble, delimiter)?;
        let same_delimiter = options.clone().delimiter(delimiter);
        let headers = preamble
            .iter()
            .rev()
            .filter_map(|(line, text)| Header::guess(text, *line, &same_delimiter));
        let header = headers
            .filter(|header| !header.titles.iter().any(|title| Numbers::is_number(&title.text)))
            .find(|header| header.titles.len() == cells.len())
            .unwrap_or_else(|| Header::absent(number, delimiter, cells.len(), &options.columns));
        return Ok(Start { header, line: number, text: text.to_owned() });
    }
    let [when, x, y] = numeric.map(|column| column + 1);
    Err(TraceError::new(format!(
        "found no row with numbers in the columns {when}, {x} and {y}; \
         check --columns, which counts from 1, and --delimiter"
    )))
}

/// Two numbers of the three make a row, so that a first row with one bad cell is refused and not
/// skipped as a title.
fn split_row(text: &str, options: &Options, numeric: [usize; 3]) -> Option<(Delimiter, Cells)> {
    let readings = options.delimiters().iter().filter_map(|&delimiter| {
        let mut cells = Cells::default();
        cells.split(text, delimiter).ok()?;
        let count = numeric.iter().filter(|&&at| Numbers::is_number(cells.get(at))).count();
        (count >= 2).then_some((count, delimiter, cells))
    });
    readings.rev().max_by_key(|reading| reading.0).map(|(_, delimiter, cells)| (delimiter, cells))
}

/// A first row with a line break in a cell would pass for a title, and be lost.
fn refuse_open_quote(preamble: &[(u64, String)], delimiter: Delimiter) -> Result<(), TraceError> {
    let mut cells = Cells::default();
    for (line, text) in preamble.iter().filter(|(_, text)| LineKind::of(text) == LineKind::Row) {
        if cells.split(text, delimiter).is_ok() && cells.is_open() {
            let cause = "a quote is not closed in this line; if it is a row, put a header above it \
                         and name the columns";
            return Err(TraceError::at(*line, cause));
        }
    }
    Ok(())
}

/// A data frame with unnamed columns is saved under the header `0,1,2,…`. If that has every name
/// that `--columns` gives, they are its titles and not places.
fn is_header_of_numbers(cells: &Cells, options: &Options) -> bool {
    let titles: Vec<_> = cells.iter().skip_while(|cell| cell.is_empty()).collect();
    let counts_up = |first: usize| (first..).zip(&titles).all(|(n, title)| n.to_string() == *title);
    (counts_up(0) || counts_up(1)) && options.columns.names().all(|name| titles.contains(&name))
}
