//! The replication settings that remain once each line is laid over those before it.

use std::collections::{BTreeMap, HashSet};

use super::account::{Account, REPLACED};
use super::entry::{Entry, LineError, Table, normal_path};
use super::ini::{Edit, Ini, Statement};
use super::report::Reason;
use super::topic;

/// The values that one key may have. Adding one compares it with all the others.
const MAX_VALUES: usize = 4096;

/// Every section whose name ends like this is filed under it.
pub(super) const GRAPH: &str = "replicationgraphsettings";
/// Every section that sets console variables for the game is filed under this.
pub(super) const CONSOLE_VARIABLES: &str = "consolevariables";

#[derive(Default)]
pub(super) struct Sections {
    tables: BTreeMap<String, Table>,
    empty: Table,
}

impl Sections {
    /// Gathers the settings, and enters each in the account.
    pub(super) fn gather(ini: &Ini, account: &mut Account) -> Result<Self, LineError> {
        let config_classes = config_classes(ini);
        let mut sections = Self::default();
        for statement in ini.statements() {
            let Statement { section, entry, .. } = statement;
            if topic::is_replication(section, entry) || config_classes.contains(&**section) {
                sections.apply(statement, account)?;
            }
        }
        for (name, table) in sections.iter() {
            for entry in table.entries() {
                account.enter(entry, name);
            }
        }
        Ok(sections)
    }

    fn apply(&mut self, statement: &Statement, account: &mut Account) -> Result<(), LineError> {
        let Statement { section, edit, entry } = statement;
        let list = self.tables.entry(filed_under(section)).or_default().list_mut(&entry.key);
        let identity = entry.identity();
        let is_same = |other: &Entry| other.identity() == identity;
        match edit {
            Edit::Clear => list.clear(),
            Edit::Remove if list.iter().any(is_same) => list.retain(|other| !is_same(other)),
            Edit::Remove => {
                account.enter(entry, section);
                if topic::is_selection(section, entry) {
                    account.unless_carried(entry, "the files have no such value for `-` to remove");
                }
            }
            Edit::AddOnce if list.iter().any(is_same) => {}
            Edit::AddOnce | Edit::Add if list.len() == MAX_VALUES => {
                return Err(
                    entry.error(format_args!("a list may have at most {MAX_VALUES} values"))
                );
            }
            Edit::AddOnce | Edit::Add => list.push(entry.clone()),
            Edit::Replace => {
                // Overriding a number is what later files are for. Losing a struct is often a slip.
                for old in std::mem::replace(list, vec![entry.clone()]) {
                    if old.value.starts_with('(') && !is_same(&old) {
                        let why = format!("{REPLACED}: start that one with `+` to keep both");
                        account.remark(&old, Reason::to_do(why));
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tables.values().all(Table::is_empty)
    }

    /// The section of a class. It is empty if the files have none.
    pub(super) fn get(&self, class_path: &str) -> &Table {
        self.tables.get(&filed_under(&normal_path(class_path))).unwrap_or(&self.empty)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Table)> {
        self.tables.iter().map(|(name, table)| (name.as_str(), table))
    }
}

fn filed_under(section: &str) -> String {
    match section {
        "systemsettings" | "startup" | "engine.networksettings" => CONSOLE_VARIABLES,
        _ if section.ends_with(GRAPH) => GRAPH,
        _ => section,
    }
    .to_owned()
}

/// The sections that filters and prioritizers take their settings from, which can have any name.
fn config_classes(ini: &Ini) -> HashSet<String> {
    let iris = ini.statements().iter().filter(|line| line.section.starts_with("iriscore."));
    let structs = iris.filter_map(|line| line.entry.fields().ok());
    structs
        .filter_map(|fields| Some(normal_path(fields.get("ConfigClassName")?.class_path())))
        .collect()
}
