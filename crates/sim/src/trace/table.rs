//! Reads a file's rows, without yet knowing what they mean.

use std::io::Read;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::cells::Cells;
use super::columns::Field;
use super::error::quoted;
use super::header::Header;
use super::number::{Number, Numbers};
use super::preamble::{CELL_ERRORS, LineKind, Start, find_start, no_rows};
use super::{Decimal, Options, TraceError};
use crate::text::{Lines, MAX_LINE_BYTES};

/// What exports write for a value that is missing, in any letter case.
const MISSING: &[&str] = &["", "NA", "N/A", "NaN", "null", "None"];

#[derive(Debug)]
pub(super) struct Table {
    pub(super) header: Header,
    /// Never empty.
    pub(super) rows: Vec<Row>,
    /// In order of first mention.
    pub(super) ids: IndexSet<String>,
    pub(super) classes: IndexSet<String>,
    pub(super) decimal: Decimal,
}

#[derive(Debug)]
pub(super) struct Row {
    pub(super) line: u64,
    pub(super) id: usize,
    pub(super) class: Option<usize>,
    pub(super) when: Number,
    pub(super) position: [Number; 3],
}

impl Table {
    pub(super) fn read(mut lines: Lines<impl Read>, options: &Options) -> Result<Self, TraceError> {
        let Start { mut header, line: first_line, text: first_row } =
            find_start(&mut lines, options)?;
        header.validate(&options.columns)?;
        if options.delimiter.is_none() && LineKind::of(&first_row) == LineKind::Row {
            header.adopt_delimiter_of(&first_row);
        }
        let table = Self {
            header,
            rows: Vec::new(),
            ids: IndexSet::new(),
            classes: IndexSet::new(),
            // Known only once every row has been read.
            decimal: Decimal::Point,
        };
        let mut reader = RowReader {
            table,
            numbers: Numbers::new(options.decimal),
            cells: Cells::default(),
            row_line: 0,
            row_bytes: 0,
            first_width: None,
            first_with_z: None,
            first_without_z: None,
        };
        reader.read_line(&first_row, first_line)?;
        while let Some(line) = lines.next_line()? {
            reader.read_line(line.text(), line.number())?;
        }
        reader.finish()
    }
}

struct RowReader {
    table: Table,
    numbers: Numbers,
    cells: Cells,
    /// Where the current row started, and its size so far.
    row_line: u64,
    row_bytes: usize,
    first_width: Option<usize>,
    /// The lines of the first rows that have a z, and that have none.
    first_with_z: Option<u64>,
    first_without_z: Option<u64>,
}

impl RowReader {
    fn read_line(&mut self, text: &str, line: u64) -> Result<(), TraceError> {
        let delimiter = self.table.header.delimiter;
        let split = if self.cells.is_open() {
            self.row_bytes += text.len() + 1;
            self.cells.append(text, delimiter)
        } else {
            match LineKind::of(text) {
                LineKind::Blank | LineKind::Comment => return Ok(()),
                LineKind::CommentOrRow => return self.skip_comment(text, line),
                LineKind::Row => {}
            }
            self.row_line = line;
            self.row_bytes = text.len();
            self.cells.split(text, delimiter)
        };
        split.map_err(|cause| self.error(cause))?;
        if !self.cells.is_open() {
            self.read_row()
        } else if self.row_bytes > MAX_LINE_BYTES {
            Err(self.error("a quote is never closed"))
        } else {
            Ok(())
        }
    }

    /// `#7,0,1,2` may be a row that was commented out, or one whose id is `#7`.
    fn skip_comment(&self, text: &str, line: u64) -> Result<(), TraceError> {
        let header = &self.table.header;
        let mut cells = Cells::default();
        let is_numeric = |cells: &Cells, field| {
            let cell = header.column(field).map_or("", |column| cells.get(column));
            Numbers::default().parse(cell, line).is_ok() || cell.starts_with("###")
        };
        let may_be_row = cells.split(text, header.delimiter).is_ok()
            && [Field::When, Field::X, Field::Y].iter().all(|&field| is_numeric(&cells, field));
        if may_be_row {
            let cause = "this may be a row or a comment; \
                         put its first cell in quotes, or a space after the #";
            return Err(TraceError::at(line, cause));
        }
        Ok(())
    }

    fn read_row(&mut self) -> Result<(), TraceError> {
        let titles = self.table.header.titles.iter().map(|title| title.text.as_str());
        // Joining files repeats the header.
        let is_header = self.table.header.is_written && self.cells.iter().eq(titles);
        if is_header || self.cells.iter().all(str::is_empty) {
            return Ok(());
        }
        self.check_width()?;
        let when = self.number(Field::When)?;
        let position = [self.number(Field::X)?, self.number(Field::Y)?, self.z()?];
        let id = self.name(Field::Id)?.ok_or_else(|| self.bad_cell(Field::Id, ""))?;
        let id = self.table.ids.insert_full(id).0;
        let class = self.name(Field::Class)?.map(|class| self.table.classes.insert_full(class).0);
        self.table.rows.push(Row { line: self.row_line, id, class, when, position });
        Ok(())
    }

    /// A cell too many or too few would shift the others into the wrong columns.
    fn check_width(&mut self) -> Result<(), TraceError> {
        let header = &self.table.header;
        let width = self.cells.len();
        let is_empty_from = |first| (first..width).all(|column| self.cells.get(column).is_empty());
        let expected = header.titles.len();
        let is_usual = *self.first_width.get_or_insert(width) == width;
        let fits = width == expected || {
            let used = Field::ALL.iter().filter_map(|&field| header.column(field)).max();
            let lacks_none = header.titles.iter().skip(width).all(|title| title.text.is_empty());
            let spare = if is_usual { expected } else { used.map_or(0, |last| last + 1) };
            lacks_none && is_empty_from(spare)
        };
        if fits {
            return Ok(());
        }
        let hint = if width > expected {
            "put a cell that holds the separator in quotes, or check --delimiter"
        } else {
            "fill in the missing cells, or check --delimiter"
        };
        let first = if header.is_written { "header" } else { "row" };
        let header = format!("the {first} on line {} has {expected}", header.line);
        Err(self.error(format!("this row has {width} cells, but {header}; {hint}")))
    }

    fn number(&mut self, field: Field) -> Result<Number, TraceError> {
        let Some(column) = self.table.header.column(field) else { return Ok(Number::default()) };
        let parsed = self.numbers.parse(self.cells.get(column), self.row_line);
        parsed.map_err(|why| self.bad_cell(field, why))
    }

    /// A column that is empty throughout counts as absent. One with gaps is refused, since any
    /// height that filled them would move the object.
    fn z(&mut self) -> Result<Number, TraceError> {
        let cell = self.cell(Field::Z);
        let z = if MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell)) {
            self.first_without_z.get_or_insert(self.row_line);
            Number::default()
        } else {
            self.first_with_z.get_or_insert(self.row_line);
            self.number(Field::Z)?
        };
        let Some((with, without)) = self.first_with_z.zip(self.first_without_z) else {
            return Ok(z);
        };
        let cause = format!(
            "this row has no z, but line {with} has one; \
             fill it in, or leave the column out with --columns z="
        );
        Err(TraceError::at(without, cause))
    }

    fn name(&self, field: Field) -> Result<Option<String>, TraceError> {
        let text = self.cell(field);
        if CELL_ERRORS.contains(&text) {
            return Err(self.bad_cell(field, "is a spreadsheet's error"));
        }
        // Data frames write a column of whole numbers as 7.0 once it has had a gap.
        let whole = text.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok());
        Ok((!text.is_empty()).then(|| whole.unwrap_or(text).nfc().collect()))
    }

    fn cell(&self, field: Field) -> &str {
        self.table.header.column(field).map_or("", |column| self.cells.get(column))
    }

    fn bad_cell(&self, field: Field, why: &str) -> TraceError {
        let column = quoted(self.table.header.title(field).map_or("", |title| &title.text));
        self.error(match self.cell(field) {
            "" => format!("column {column} is empty"),
            text => format!("{} in column {column} {why}", quoted(text)),
        })
    }

    fn error(&self, cause: impl Into<String>) -> TraceError {
        TraceError::at(self.row_line, cause)
    }

    fn finish(mut self) -> Result<Table, TraceError> {
        if self.cells.is_open() {
            return Err(self.error("a quote is never closed"));
        }
        if self.table.rows.is_empty() {
            return Err(no_rows(&self.table.header));
        }
        if self.first_with_z.is_none() {
            self.table.header.leave_out(Field::Z);
        }
        Ok(Table { decimal: self.numbers.decimal(self.table.header.delimiter)?, ..self.table })
    }
}
