//! Spots what is valid as written, but probably not what was meant.

use std::collections::HashMap;

use super::columns::{Field, fold};
use super::error::quoted;
use super::table::Table;

const HEIGHTS: &[&str] = &["height", "altitude", "alt", "elevation", "up"];

pub(super) fn find(table: &Table) -> Vec<String> {
    [lookalike_ids(table), unused_height(table)].into_iter().flatten().collect()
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
