//! The syntax of Unreal's dialect of INI.

use std::io::Read;
use std::rc::Rc;

use relevancy_sim::text::{Lines, TextError};

use super::entry::{Entry, LineError, Location, normal_path, unquoted};

/// What a line does to the list of values that its key has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    /// A bare key.
    Replace,
    /// `+`, which adds a value unless it is there.
    AddOnce,
    /// `.`
    Add,
    /// `-`
    Remove,
    /// `!`
    Clear,
}

#[derive(Debug)]
pub(super) struct Statement {
    /// As [`normal_path`] gives it.
    pub(super) section: Rc<str>,
    pub(super) edit: Edit,
    pub(super) entry: Entry,
}

/// Every statement of some files, in order.
#[derive(Debug, Default)]
pub(super) struct Ini {
    statements: Vec<Statement>,
    files: usize,
}

impl Ini {
    pub(super) fn read(&mut self, file: &str, source: impl Read) -> Result<(), LineError> {
        let mut lines = Lines::new(source);
        let mut location = Location { file_index: self.files, file: file.into(), line: 1 };
        self.files += 1;
        let mut section = None::<Rc<str>>;
        while let Some(text) = next_statement(&mut lines, &mut location)? {
            if let Some(header) = text.strip_prefix('[') {
                let (name, _) = header
                    .split_once(']')
                    .ok_or_else(|| location.error("the section's name has no closing `]`"))?;
                section = Some(normal_path(name).into());
            } else if let Some(section) = &section {
                self.statements.push(Statement::parse(section, &text, &location));
            } else if text.contains('=') && !text.starts_with('/') {
                return Err(location.error("this setting is in no [section]"));
            }
        }
        if section.is_none() {
            return Err(location.error("there is no [section], so this is not an INI file"));
        }
        Ok(())
    }

    pub(super) fn statements(&self) -> &[Statement] {
        &self.statements
    }
}

impl Statement {
    fn parse(section: &Rc<str>, text: &str, location: &Location) -> Self {
        let (key, value) = text.split_once('=').unwrap_or((text, ""));
        let edit = match key.chars().next() {
            Some('+') => Edit::AddOnce,
            Some('.') => Edit::Add,
            Some('-') => Edit::Remove,
            Some('!') => Edit::Clear,
            _ => Edit::Replace,
        };
        let entry = Entry {
            location: location.clone(),
            field: None,
            key: key.trim_start_matches(['+', '.', '-', '!']).trim().into(),
            value: value.trim().into(),
        };
        Self { section: section.clone(), edit, entry }
    }
}

/// The next line that says something, without its comment, and with those that a `\` joins to it.
fn next_statement(
    lines: &mut Lines<impl Read>,
    location: &mut Location,
) -> Result<Option<String>, LineError> {
    let mut statement = String::new();
    loop {
        let unreadable = |error: TextError| {
            Location { line: error.line(), ..location.clone() }.error(error.kind())
        };
        let Some(line) = lines.next_line().map_err(unreadable)? else {
            return Ok(Some(statement).filter(|statement| !statement.is_empty()));
        };
        let text = without_comment(line.text());
        let continued = !statement.is_empty();
        if !continued {
            location.line = line.number();
        }
        statement += text.trim_end_matches('\\');
        // A path may end in a backslash too, so only a struct goes on.
        let is_struct =
            text.split_once('=').is_some_and(|(_, value)| value.trim().starts_with('('));
        let goes_on = text.ends_with('\\') && (continued || is_struct);
        if !goes_on && !statement.is_empty() {
            return Ok(Some(statement));
        }
    }
}

/// Unreal's comments start with `;`. People also start them with `#` or `//`, as a word of its own.
fn without_comment(line: &str) -> &str {
    let starts_comment = |&(offset, letter): &(usize, char)| {
        let (before, rest) = line.split_at(offset);
        let starts_word = before.chars().next_back().is_none_or(char::is_whitespace);
        letter == ';' || (starts_word && (letter == '#' || rest.starts_with("//")))
    };
    let end = unquoted(line).find(starts_comment).map_or(line.len(), |(offset, _)| offset);
    line[..end].trim()
}
