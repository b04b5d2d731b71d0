//! Recognizes the header, and finds each field's column in it.

use super::cells::Cells;
use super::columns::{Field, Title};
use super::error::quoted;
use super::{Columns, Delimiter, Options, TraceError};

/// A line read as a header, which it may turn out not to be.
#[derive(Debug)]
pub(super) struct Header {
    pub(super) line: u64,
    pub(super) delimiter: Delimiter,
    pub(super) titles: Vec<Title>,
    /// For each field, the columns that could hold it.
    candidates: [Vec<usize>; Field::ALL.len()],
}

impl Header {
    /// Reads `text` with the delimiter that finds the most fields.
    pub(super) fn guess(text: &str, line: u64, options: &Options) -> Option<Self> {
        let text = text.trim_start_matches(' ').trim_start_matches('#');
        let delimiters =
            options.delimiter.as_ref().map_or(&Delimiter::USUAL[..], std::slice::from_ref);
        let readings = delimiters.iter().filter_map(|&delimiter| {
            let titles = titles(text, delimiter)?;
            let candidates = Field::ALL.map(|field| candidates(field, &titles, &options.columns));
            Some(Self { line, delimiter, titles, candidates })
        });
        // `max_by_key` takes the last of equals, and on a tie the first delimiter should win.
        readings.rev().max_by_key(Self::fields_found)
    }

    /// A header typed by hand, as in a comment, need not have the separator of the rows.
    pub(super) fn adopt_delimiter_of(&mut self, row: &str) {
        let width = |delimiter| {
            let mut cells = Cells::default();
            if cells.split(row, delimiter).is_ok() { cells.len() } else { 0 }
        };
        if width(self.delimiter) == 1 {
            let fitting = Delimiter::USUAL.into_iter().find(|&d| width(d) == self.titles.len());
            self.delimiter = fitting.unwrap_or(self.delimiter);
        }
    }

    /// How many of the required fields have a column.
    pub(super) fn fields_found(&self) -> usize {
        let found = |field: &Field| field.is_required() && self.column(*field).is_some();
        Field::ALL.into_iter().filter(found).count()
    }

    pub(super) fn is_complete(&self) -> bool {
        Field::ALL.into_iter().all(|field| !field.is_required() || self.column(field).is_some())
    }

    pub(super) fn column(&self, field: Field) -> Option<usize> {
        self.candidates[field as usize].first().copied()
    }

    pub(super) fn title(&self, field: Field) -> Option<&Title> {
        self.column(field).map(|column| &self.titles[column])
    }

    /// Checks that each field has the one column it needs.
    pub(super) fn validate(&self, chosen: &Columns) -> Result<(), TraceError> {
        for field in Field::ALL {
            let key = field.key();
            let name = chosen.name_of(field).filter(|name| !name.is_empty());
            let flag = if field == Field::When {
                "--columns time=NAME or --columns frame=NAME".to_owned()
            } else {
                format!("--columns {key}=NAME")
            };
            let cause = match (&self.candidates[field as usize][..], name) {
                ([], Some(name)) => {
                    format!("--columns names {}, which is not among {}", quoted(name), self.list())
                }
                ([], None) if field.is_required() => {
                    format!("found no {key} column among {}; name it with {flag}", self.list())
                }
                (&[first, second, ..], _) => {
                    let [first, second] =
                        [first, second].map(|column| quoted(&self.titles[column].text));
                    let fix = if first == second { "rename one, or choose" } else { "choose" };
                    format!("both {first} and {second} could be the {key}; {fix} with {flag}")
                }
                _ => continue,
            };
            return Err(TraceError::at(self.line, cause));
        }
        self.check_lengths_agree()
    }

    fn check_lengths_agree(&self) -> Result<(), TraceError> {
        let axes = [Field::X, Field::Y, Field::Z].into_iter().filter_map(|axis| self.title(axis));
        let with_unit: Vec<_> = axes.filter(|title| title.unit.is_some()).collect();
        let Some(pair) = with_unit.windows(2).find(|pair| pair[0].unit != pair[1].unit) else {
            return Ok(());
        };
        let first = quoted(&pair[0].text);
        let second = quoted(&pair[1].text);
        Err(TraceError::at(self.line, format!("{first} and {second} have different units")))
    }

    fn list(&self) -> String {
        const MAX_SHOWN: usize = 12;
        let titles: Vec<_> = self.titles.iter().take(MAX_SHOWN).map(|t| quoted(&t.text)).collect();
        titles.join(", ") + if self.titles.len() > MAX_SHOWN { ", …" } else { "" }
    }
}

fn titles(text: &str, delimiter: Delimiter) -> Option<Vec<Title>> {
    let mut cells = Cells::default();
    cells.split(text, delimiter).ok()?;
    let mut texts: Vec<String> = Vec::new();
    for cell in cells.iter() {
        // Between spaces, `x (m)` is still one title.
        let is_unit = delimiter == Delimiter::SPACES && cell.starts_with(['(', '[']);
        match texts.last_mut() {
            Some(last) if is_unit => last.extend([" ", cell]),
            _ => texts.push(cell.to_owned()),
        }
    }
    Some(texts.iter().map(|text| Title::new(text)).collect())
}

fn candidates(field: Field, titles: &[Title], chosen: &Columns) -> Vec<usize> {
    let holds_field = |title: &Title| match (chosen.name_of(field), chosen.field_of(title)) {
        (None, None) => title.usual_field() == Some(field),
        (_, chosen_field) => chosen_field == Some(field),
    };
    let mut columns: Vec<_> =
        (0..titles.len()).filter(|&column| holds_field(&titles[column])).collect();
    if columns.iter().any(|&column| !titles[column].is_second_choice()) {
        columns.retain(|&column| !titles[column].is_second_choice());
    }
    columns
}
