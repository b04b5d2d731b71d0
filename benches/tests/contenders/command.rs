//! What `cargo xtask bench` prints.

use std::collections::BTreeSet;

use clap::Parser;
use relevancy_benches::Bench;
use serde_json::Value;

fn bench(arguments: &str) -> anyhow::Result<String> {
    let mut out = Vec::new();
    Bench::try_parse_from(arguments.split(' '))?.run(&mut out)?;
    Ok(String::from_utf8(out)?)
}

#[test]
fn json_has_a_line_for_each_case_and_one_scope_checksum() {
    let text = bench("bench small --ticks 12 --json").unwrap();
    let rows: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), 15);
    assert!(rows.iter().all(|row| row["scene"] == "small" && row["timed_ticks"] == 12));
    let scope = rows.iter().filter(|row| row["job"] == "scope");
    assert_eq!(scope.map(|row| row["checksum"].as_str()).collect::<BTreeSet<_>>().len(), 1);
}

#[test]
fn filters_choose_the_cases_and_targets() {
    let text =
        bench("bench small --ticks 1 --job scope --threads 1 --contender iris,kiddo").unwrap();
    let first_cells = text.lines().filter_map(|line| Some(line.split('|').nth(1)?.trim()));
    let named: Vec<_> = first_cells.filter(|cell| !cell.starts_with('-')).collect();
    assert_eq!(
        named,
        ["small", "kiddo", "iris", "target", "scope, speed-up on the fastest library"]
    );
    assert!(bench("bench small --job full --contender kiddo").is_err());
}
