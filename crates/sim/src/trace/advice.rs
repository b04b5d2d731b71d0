//! Says all that is wrong with a header at once, with the flag that mends it.

use super::Columns;
use super::axes::two_positions;
use super::columns::Field;
use super::error::quoted;
use super::header::Header;

/// How to read a table that has no header.
pub(super) const BY_NUMBER: &str = "say which column is which by number, counted from 1, \
                                    as in --columns frame=1,id=2,x=3,y=4 (or time=1)";

/// Why some fields lack the one column that they need, if any do.
pub(super) fn faults(header: &Header, chosen: &Columns) -> Option<String> {
    let mut causes = Vec::new();
    let mut missing = Vec::new();
    let mut open = Vec::new();
    for field in Field::ALL {
        let name = chosen.name_of(field).filter(|name| !name.is_empty());
        match (header.candidates(field), name) {
            ([], Some(name)) => {
                causes.push(format!("--columns names {}, which is not there", quoted(name)));
            }
            ([], None) if field.is_required() => missing.push(field.key()),
            (&[first, second, ..], _) => {
                let [first, second] = [first, second].map(|at| quoted(&header.titles[at].text));
                let fix = if first == second { ", so give its number" } else { "" };
                causes.push(format!("both {first} and {second} could be the {}{fix}", field.key()));
            }
            _ => continue,
        }
        open.push(field);
    }
    if open.is_empty() {
        return None;
    }
    let spare: Vec<_> = (0..header.titles.len()).filter(|&at| header.is_spare(at)).collect();
    if let Some(cause) = wide_table(header) {
        // Or else the ids are in a column with an unknown name, and the pairs are one object's.
        let may_have_ids = spare.iter().any(|&at| header.titles[at].axis.is_none());
        let other_fix = format!(". If it has one, give {}", flag(chosen, &open, &[]));
        return Some(cause + if may_have_ids { &other_fix } else { "" });
    }
    if !missing.is_empty() {
        causes.insert(0, format!("found no column for {}", missing.join(", ")));
    }
    // Tables put the id and the time in either order, and swapping them may still play.
    let is_order_usual = !(open.contains(&Field::Id) && open.contains(&Field::When));
    let fix = if is_order_usual && open.len() == missing.len() && open.len() == spare.len() {
        let names: Vec<_> = spare.iter().map(|&at| name_in_flag(header, at)).collect();
        format!("If this matches them up rightly, give {}", flag(chosen, &open, &names))
    } else {
        format!("Give {}", flag(chosen, &open, &[]))
    };
    let frames = if open.contains(&Field::When) { " (frame= if it counts frames)" } else { "" };
    Some(format!("{}. The columns are {}. {fix}{frames}", causes.join("; "), list(header)))
}

fn wide_table(header: &Header) -> Option<String> {
    let titles = two_positions(&header.titles).filter(|_| header.column(Field::Id).is_none())?;
    Some(format!(
        "the table is wide, with a pair of columns for each player ({}), and no id column; \
         reshape it to one row for each player and moment, with the columns time, id, x and y",
        titles.map(|title| quoted(&title.text)).join(", ")
    ))
}

/// The whole flag: what the user has given already, and the `open` fields with their `names`.
fn flag(chosen: &Columns, open: &[Field], names: &[String]) -> String {
    let entries = Field::ALL.into_iter().filter_map(|field| {
        let name = match open.iter().position(|&it| it == field) {
            Some(at) => names.get(at).map_or("NAME", String::as_str),
            None => chosen.name_of(field)?,
        };
        let is_frame = field == Field::When && chosen.counts_frames;
        Some(format!("{}={name}", if is_frame { "frame" } else { field.key() }))
    });
    let value = entries.collect::<Vec<_>>().join(",");
    if value.chars().all(|c| is_plain(c) || "=,".contains(c)) {
        format!("--columns {value}")
    } else {
        format!("--columns {value:?}")
    }
}

/// A column's title, or its number where a shell or the flag itself would misread the title.
fn name_in_flag(header: &Header, column: usize) -> String {
    let title = &header.titles[column].text;
    if title.chars().all(is_plain) { title.clone() } else { (column + 1).to_string() }
}

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || "_.-/".contains(c)
}

fn list(header: &Header) -> String {
    const MAX_SHOWN: usize = 24;
    let titles: Vec<_> = header.titles.iter().take(MAX_SHOWN).map(|it| quoted(&it.text)).collect();
    titles.join(", ") + if header.titles.len() > MAX_SHOWN { ", …" } else { "" }
}
