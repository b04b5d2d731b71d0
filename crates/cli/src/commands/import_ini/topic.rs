//! What a setting is about, judged by the words in its key and in its section's name.
//!
//! Games add sections and keys of their own, so no list of whole names would be complete. All words
//! are in lower case.

use super::entry::Entry;

/// Words of the sections that choose who gets what, and when.
const SELECTION_SECTIONS: &[&str] =
    &["replicationgraph", "repgraph", "replicationbridge", "filter", "prioritiz", "countlimiter"];
const REPLICATION_SECTIONS: &[&str] = &[
    "iriscore.",
    "replication",
    "repgraph",
    "netobject",
    "countlimiter",
    "gamenetworkmanager",
    "engine.networksettings",
];
/// Words of the keys that are about replication in any section.
const REPLICATION_KEYS: &[&str] = &[
    "repgraph.",
    "netdriver",
    "replicat",
    "netcull",
    "relevant",
    "relevancy",
    "netupdatefrequency",
    "netpriority",
    "netdormancy",
    "internetspeed",
    "lanspeed",
    "clientrate",
    "maxtickrate",
];
const SELECTION_KEYS: &[&str] = &[
    "repgraph",
    "replicationdriver",
    "irisreplication",
    "relevan",
    "cull",
    "filter",
    "priorit",
    "dorman",
    "hysteresis",
    "poll",
    "frequency",
    "bandwidth",
    "internetspeed",
    "lanspeed",
    "clientrate",
    "tickrate",
];
/// Words of the keys that are about something else, even in a section about selection.
const OTHER_KEYS: &[&str] =
    &["rpc", "serializ", "compression", "critical", "typestats", "channelclass"];

pub(super) fn is_replication(section: &str, entry: &Entry) -> bool {
    let key = subject(entry).to_lowercase();
    has_any(section, REPLICATION_SECTIONS)
        || section.ends_with("netdriver")
        || has_any(&key, REPLICATION_KEYS)
        || key.starts_with("net.")
}

/// Whether a replication setting could bear on who gets what, and when.
pub(super) fn is_selection(section: &str, entry: &Entry) -> bool {
    let key = subject(entry).to_lowercase();
    // A section that is not about replication by its name is a filter's or a prioritizer's own.
    let is_config_class = entry.field.is_none() && !is_replication(section, entry);
    (has_any(section, SELECTION_SECTIONS) || has_any(&key, SELECTION_KEYS) || is_config_class)
        && !has_any(&key, OTHER_KEYS)
}

/// The key, or the variable that a device profile sets with `CVars=Name=Value`.
pub(super) fn subject(entry: &Entry) -> &str {
    if entry.key.eq_ignore_ascii_case("CVars") {
        entry.text().split('=').next().unwrap_or_default()
    } else {
        &entry.key
    }
}

fn has_any(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.contains(word))
}
