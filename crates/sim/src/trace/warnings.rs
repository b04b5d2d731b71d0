//! Spots what is valid as written, but probably not what was meant.

use std::collections::HashMap;

use super::columns::{Field, fold};
use super::error::quoted;
use super::number::Numbers;
use super::table::Table;

const HEIGHTS: &[&str] = &["height", "altitude", "alt", "elevation", "up"];

pub(super) fn find(table: &Table) -> Vec<String> {
    let all = [header_of_numbers(table), lookalike_ids(table), unused_height(table)];
    all.into_iter().flatten().collect()
}

fn header_of_numbers(table: &Table) -> Option<String> {
    let header = &table.header;
    let is_number = |field| header.title(field).is_some_and(|it| Numbers::is_number(&it.text));
    (header.is_written && [Field::When, Field::X, Field::Y].into_iter().all(is_number)).then(|| {
        format!(
            "line {} is taken as the header, since it has the numbers that --columns gives; \
             if it is a row, put a header above it and name the columns",
            header.line
        )
    })
}

fn lookalike_ids(table: &Table) -> Option<String> {
    let mut seen = HashMap::new();
    table.ids.iter().find_map(|id| {
        let folded = fold(id);
        let bare = folded.trim_end_matches('.').trim_start_matches('0');
        let other = seen.insert(bare.to_owned(), id)?;
        Some(format!("ids {} and {} look alike, but are two objects", quoted(other), quoted(id)))
    })
}

fn unused_height(table: &Table) -> Option<String> {
    let header = &table.header;
    let is_used = |column| Field::ALL.iter().any(|&field| header.column(field) == Some(column));
    let (_, title) = header
        .titles
        .iter()
        .enumerate()
        .find(|&(column, title)| HEIGHTS.contains(&title.stem.as_str()) && !is_used(column))?;
    header.column(Field::Z).is_none().then(|| {
        format!("column {} is not used; if it is z, give --columns z=NAME", quoted(&title.text))
    })
}
