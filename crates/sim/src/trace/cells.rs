//! Splits a row into cells.
//!
//! A CSV library would not do: runs of spaces separate cells too, a quote may follow a space, and
//! a stray quote must be an error, or it would swallow the rows after it.

use super::Delimiter;

/// Far wider than a spreadsheet. It keeps a line of commas from taking much memory.
const MAX_CELLS: usize = 1 << 16;

/// The cells of one row, which spans several lines if a quoted cell does.
#[derive(Debug, Default)]
pub(crate) struct Cells {
    text: String,
    ends: Vec<usize>,
    state: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    BeforeCell,
    Bare,
    Quoted,
    /// The cell has ended, unless another quote follows at once.
    AtQuote,
    AfterQuoted,
}

impl Cells {
    /// Starts a new row.
    pub(crate) fn split(&mut self, line: &str, delimiter: Delimiter) -> Result<(), &'static str> {
        self.text.clear();
        self.ends.clear();
        self.state = State::BeforeCell;
        self.append(line, delimiter)
    }

    /// Whether the row goes on in the next line.
    pub(crate) fn is_open(&self) -> bool {
        self.state == State::Quoted
    }

    /// Adds a line to an open row.
    pub(crate) fn append(&mut self, line: &str, delimiter: Delimiter) -> Result<(), &'static str> {
        for c in line.chars() {
            self.state = self.accept(c, delimiter)?;
        }
        match self.state {
            State::Quoted => self.text.push('\n'),
            State::BeforeCell if delimiter == Delimiter::SPACES => {}
            State::BeforeCell | State::Bare | State::AtQuote | State::AfterQuoted => {
                self.state = self.end_cell()?;
            }
        }
        Ok(())
    }

    fn accept(&mut self, c: char, delimiter: Delimiter) -> Result<State, &'static str> {
        let in_runs = delimiter == Delimiter::SPACES;
        let separates = c == delimiter.0 || (in_runs && c == '\t');
        Ok(match (self.state, c) {
            (State::Quoted, '"') => State::AtQuote,
            (State::Quoted, _) | (State::AtQuote, '"') => {
                self.text.push(c);
                State::Quoted
            }
            (State::BeforeCell, _) if separates && in_runs => State::BeforeCell,
            _ if separates => self.end_cell()?,
            (State::BeforeCell, '"') => State::Quoted,
            (State::BeforeCell, _) if c.is_whitespace() => State::BeforeCell,
            (State::BeforeCell | State::Bare, _) => {
                self.text.push(c);
                State::Bare
            }
            _ if c.is_whitespace() => State::AfterQuoted,
            _ => return Err("text follows a closing quote; write a quote inside quotes twice"),
        })
    }

    fn end_cell(&mut self) -> Result<State, &'static str> {
        if self.ends.len() == MAX_CELLS {
            return Err("the row has more than 65536 cells");
        }
        self.ends.push(self.text.len());
        Ok(State::BeforeCell)
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The cell without the space around it. Empty past the end of the row.
    pub(crate) fn get(&self, index: usize) -> &str {
        let Some(&end) = self.ends.get(index) else { return "" };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text[start..end].trim()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }
}
