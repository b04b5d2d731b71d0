//! Every call that a Rust game can make has a C function, or a stated reason to have none.

use std::collections::BTreeSet;
use std::fs;

use crate::HEADER;

/// As `Type::call`, from the lists of public items that another test keeps fresh.
fn rust_calls() -> BTreeSet<String> {
    let mut calls = BTreeSet::new();
    for folder in ["released", "added"] {
        for list in ["shared", "iris", "repgraph", "relevancy"] {
            let text = fs::read_to_string(format!("../../xtask/api/{folder}/{list}.txt"));
            let text = text.unwrap_or_default();
            for (owner, signature) in text.lines().filter_map(|line| line.split_once(": fn ")) {
                let [owner, name] =
                    [owner, signature].map(|it| it.split(['<', '(']).next().unwrap());
                calls.insert(format!("{owner}::{name}"));
            }
        }
    }
    calls
}

/// Each pattern, with the function or the reason that answers it. A `*` stands for all of a type's calls.
fn table() -> Vec<(String, &'static str)> {
    let rows =
        include_str!("coverage.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
    let rows = rows.map(|row| row.split_once(" => ").expect(row));
    let patterns = rows.flat_map(|(calls, answer)| {
        let (owner, names) = calls.split_once("::").expect(calls);
        names.split(", ").map(move |name| (format!("{owner}::{name}"), answer))
    });
    patterns.collect()
}

fn matches(pattern: &str, call: &str) -> bool {
    pattern == call || pattern.strip_suffix('*').is_some_and(|owner| call.starts_with(owner))
}

#[test]
fn each_rust_call_has_a_c_function_or_a_reason() {
    let (header, table, calls) = (fs::read_to_string(HEADER).unwrap(), table(), rust_calls());
    assert!(calls.len() > 300);
    let has_its_own = |call: &str| {
        let (owner, name) = call.split_once("::").unwrap();
        ["Replicator", "IrisControl", "RepGraphControl"].contains(&owner)
            && header.contains(&format!("RLV_CALL rlv_{name}("))
    };
    let is_answered =
        |call: &&String| has_its_own(call) || table.iter().any(|(it, _)| matches(it, call));
    let missing = Vec::from_iter(calls.iter().filter(|call| !is_answered(call)));
    assert!(
        missing.is_empty(),
        "add a function, or a line in coverage.txt, for each of {missing:#?}"
    );
}

#[test]
fn the_table_names_only_what_exists() {
    let (header, calls) = (fs::read_to_string(HEADER).unwrap(), rust_calls());
    for (pattern, answer) in table() {
        assert!(calls.iter().any(|call| matches(&pattern, call)), "there is no {pattern}");
        for word in answer.split([' ', ',', '.']) {
            let is_name = word.starts_with("rlv_") || word.starts_with("Rlv");
            assert!(!is_name || header.contains(word), "the header has no {word}");
        }
    }
}
