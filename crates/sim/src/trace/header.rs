//! Recognizes the header, and finds each field's column in it.

use super::cells::Cells;
use super::columns::{Field, Title};
use super::error::quoted;
use super::number::Numbers;
use super::{Columns, Delimiter, Options, TraceError, advice, axes};

/// For each field, the columns that could hold it.
type Candidates = [Vec<usize>; Field::ALL.len()];

/// A line read as a header, which it may turn out not to be.
#[derive(Debug)]
pub(super) struct Header {
    pub(super) line: u64,
    pub(super) delimiter: Delimiter,
    pub(super) titles: Vec<Title>,
    /// If not, `line` is that of the first row, and the titles are the columns' numbers.
    pub(super) is_written: bool,
    candidates: Candidates,
}

impl Header {
    /// Reads `text` with the delimiter that finds the most fields.
    pub(super) fn guess(text: &str, line: u64, options: &Options) -> Option<Self> {
        let text = text.trim_start_matches(' ').trim_start_matches('#');
        let readings = options.delimiters().iter().filter_map(|&delimiter| {
            let titles = titles(text, delimiter)?;
            Some(Self::written(line, delimiter, titles.iter(), &options.columns))
        });
        // `max_by_key` takes the last of equals, and on a tie the first delimiter should win.
        readings.rev().max_by_key(|header| (header.fields_found(), header.is_wide_enough()))
    }

    pub(super) fn written(
        line: u64,
        delimiter: Delimiter,
        titles: impl Iterator<Item = impl AsRef<str>>,
        chosen: &Columns,
    ) -> Self {
        let titles: Vec<_> = titles.map(|text| Title::new(text.as_ref())).collect();
        Self { line, delimiter, candidates: candidates(&titles, chosen), titles, is_written: true }
    }

    /// Stands for the header of a table that has none.
    pub(super) fn absent(line: u64, delimiter: Delimiter, width: usize, chosen: &Columns) -> Self {
        let numbers = (1..=width).map(|number| number.to_string());
        Self { is_written: false, ..Self::written(line, delimiter, numbers, chosen) }
    }

    /// Whether it has room for the four fields that a trace needs.
    fn is_wide_enough(&self) -> bool {
        self.titles.len() >= 4
    }

    /// Whether it has the numbers of a time and a position, and so is a row.
    pub(super) fn is_data(&self) -> bool {
        self.titles.iter().filter(|title| Numbers::is_number(&title.text)).count() >= 3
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

    pub(super) fn candidates(&self, field: Field) -> &[usize] {
        &self.candidates[field as usize]
    }

    /// Whether a column has a title, and no field could be in it.
    pub(super) fn is_spare(&self, column: usize) -> bool {
        !self.titles[column].text.is_empty() && !is_taken(&self.candidates, column)
    }

    pub(super) fn leave_out(&mut self, field: Field) {
        self.candidates[field as usize].clear();
    }

    /// Checks that each field has the one column it needs.
    pub(super) fn validate(&self, chosen: &Columns) -> Result<(), TraceError> {
        if let Some(cause) = advice::faults(self, chosen) {
            return Err(TraceError::at(self.line, cause));
        }
        let mut columns: Vec<_> = self.candidates.concat();
        columns.sort_unstable();
        if let Some(twice) = columns.windows(2).find(|pair| pair[0] == pair[1]) {
            let title = quoted(&self.titles[twice[0]].text);
            return Err(TraceError::at(
                self.line,
                format!("--columns gives {title} to two fields"),
            ));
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
}

fn titles(text: &str, delimiter: Delimiter) -> Option<Vec<String>> {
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
    Some(texts)
}

fn is_taken(candidates: &Candidates, column: usize) -> bool {
    // Each list is in order, and a line may have tens of thousands of cells.
    candidates.iter().any(|columns| columns.binary_search(&column).is_ok())
}

/// The user's choices come first, then the usual names, and looser ones for what is still open.
fn candidates(titles: &[Title], chosen: &Columns) -> Candidates {
    let mut found = Field::ALL.map(|field| chosen.find(field, titles).unwrap_or_default());
    let is_open = |found: &Candidates, field: Field| {
        chosen.name_of(field).is_none() && found[field as usize].is_empty()
    };
    let free = |found: &Candidates, fits: &dyn Fn(&Title) -> bool| -> Vec<usize> {
        (0..titles.len()).filter(|&at| fits(&titles[at]) && !is_taken(found, at)).collect()
    };

    for field in Field::ALL {
        if is_open(&found, field) {
            let mut columns = free(&found, &|title| title.usual_field() == Some(field));
            if columns.iter().any(|&column| !titles[column].is_second_choice()) {
                columns.retain(|&column| !titles[column].is_second_choice());
            }
            found[field as usize] = columns;
        }
    }
    if is_open(&found, Field::Id) {
        found[Field::Id as usize] = free(&found, &Title::is_rarer_id);
    }

    if is_open(&found, Field::X) && is_open(&found, Field::Y) {
        let [xs, ys, zs] = [Field::X, Field::Y, Field::Z]
            .map(|field| free(&found, &|title| title.is_on_axis(field)));
        // One of each must be a pair. Several are left for the user to choose from.
        if let ([x], [y]) = (&xs[..], &ys[..]) {
            let goes_with_x = |&other: &usize| axes::belong_together(&titles[*x], &titles[other]);
            if !goes_with_x(y) {
                return found;
            }
            if is_open(&found, Field::Z) {
                found[Field::Z as usize] = zs.into_iter().filter(goes_with_x).collect();
            }
        } else if xs.is_empty() || ys.is_empty() {
            return found;
        }
        found[Field::X as usize] = xs;
        found[Field::Y as usize] = ys;
    }
    found
}
