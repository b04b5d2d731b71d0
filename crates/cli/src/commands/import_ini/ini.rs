//! Unreal's dialect of INI.

use std::collections::BTreeMap;
use std::io::Read;

use relevancy_sim::text::Lines;

use super::entry::{Entry, Location, Remark, Table, unquoted};

/// The values that one key may have. Adding one compares it with all the others.
const MAX_VALUES: usize = 4096;

/// Every section whose name ends like this is filed under it.
pub(super) const GRAPH_SECTION: &str = "replicationgraphsettings";
pub(super) const NET_DRIVER_SECTION: &str = "onlinesubsystemutils.ipnetdriver";

/// The replication settings of some files, each laid over those before it.
#[derive(Debug, Default)]
pub(super) struct Ini {
    /// Every section, by [`section_name`]. Those about something else are empty.
    sections: BTreeMap<String, Table>,
    /// Structs that a later line without a `+` has replaced, which is often a slip.
    pub(super) replaced: Vec<Entry>,
}

impl Ini {
    pub(super) fn read(&mut self, file: &str, source: impl Read) -> Result<(), Remark> {
        let mut lines = Lines::new(source);
        let mut location = Location { file: file.into(), line: 1 };
        let mut section = None;
        while let Some(text) = next_statement(&mut lines, &mut location)? {
            if let Some(header) = text.strip_prefix('[') {
                let (name, _) = header
                    .split_once(']')
                    .ok_or_else(|| location.remark("the section's name has no closing `]`"))?;
                let name = section_name(name);
                self.sections.entry(name.clone()).or_default();
                section = Some(name);
            } else if let Some(section) = &section {
                self.apply(section, &text, &location)?;
            } else if text.contains('=') && !text.starts_with(['#', '/']) {
                return Err(location.remark("this setting is in no [section]"));
            }
        }
        if section.is_none() {
            return Err(location.remark("there is no [section], so this is not an INI file"));
        }
        Ok(())
    }

    fn apply(&mut self, section: &str, text: &str, location: &Location) -> Result<(), Remark> {
        let (key, value) = text.split_once('=').unwrap_or((text, ""));
        let name = key.trim_start_matches(['+', '.', '-', '!']).trim();
        if !is_about_replication(section, name) {
            return Ok(());
        }
        let entry = Entry {
            location: location.clone(),
            key: name.to_owned(),
            value: value.trim().to_owned(),
        };
        let list = self.sections.entry(section.to_owned()).or_default().list_mut(name);
        let identity = entry.identity();
        // In Unreal `!` clears a list, `-` removes a value, `+` adds one unless it is there, `.`
        // adds one anyway, and a bare key replaces the list.
        match key.chars().next() {
            Some('!') => list.clear(),
            Some('-') => list.retain(|other| other.identity() != identity),
            Some('+') if list.iter().any(|other| other.identity() == identity) => {}
            Some('+' | '.') if list.len() == MAX_VALUES => {
                return Err(
                    entry.remark(format_args!("a list may have at most {MAX_VALUES} values"))
                );
            }
            Some('+' | '.') => list.push(entry),
            _ => {
                let before = std::mem::replace(list, vec![entry]).into_iter();
                self.replaced.extend(
                    before.filter(|old| old.value.starts_with('(') && old.identity() != identity),
                );
            }
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sections.values().all(Table::is_empty)
    }

    pub(super) fn has_section(&self, name: &str) -> bool {
        self.sections.contains_key(&section_name(name))
    }

    pub(super) fn take(&mut self, section: &str) -> Table {
        self.sections.get_mut(&section_name(section)).map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn into_rest(self) -> impl Iterator<Item = Entry> {
        self.sections.into_values().flat_map(Table::into_rest)
    }
}

/// The next line that says something, without its comment, and with those that a `\` joins to it.
fn next_statement(
    lines: &mut Lines<impl Read>,
    location: &mut Location,
) -> Result<Option<String>, Remark> {
    let mut statement = String::new();
    loop {
        let unreadable = |error: relevancy_sim::text::TextError| {
            Location { line: error.line(), ..location.clone() }.remark(error.kind())
        };
        let Some(line) = lines.next_line().map_err(unreadable)? else {
            return Ok(Some(statement).filter(|statement| !statement.is_empty()));
        };
        let text = line.text();
        let end = unquoted(text)
            .find(|&(_, letter)| letter == ';')
            .map_or(text.len(), |(offset, _)| offset);
        let text = text[..end].trim();
        let continued = !statement.is_empty();
        if !continued {
            location.line = line.number();
        }
        statement += text.trim_end_matches('\\');
        // A path may end in a backslash too, so only a struct goes on.
        let goes_on = text.ends_with('\\') && (continued || text.contains("=("));
        if !goes_on && !statement.is_empty() {
            return Ok(Some(statement));
        }
    }
}

fn section_name(written: &str) -> String {
    let name = written.trim().to_lowercase();
    let name = name.strip_prefix("/script/").unwrap_or(&name);
    if name.ends_with(GRAPH_SECTION) { GRAPH_SECTION } else { name }.to_owned()
}

fn is_about_replication(section: &str, key: &str) -> bool {
    let others = [NET_DRIVER_SECTION, "engine.netdriver", "engine.gamenetworkmanager"];
    let key = key.to_lowercase();
    section.starts_with("iriscore.")
        || section.contains("replicationgraph")
        || others.contains(&section)
        || key.starts_with("net.")
        || key.starts_with("irisnetdriver")
}
