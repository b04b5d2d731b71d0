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
    let text = bench("bench small --all --ticks 12 --json").unwrap();
    let rows: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), 17);
    assert!(rows.iter().all(|row| row["scene"] == "small" && row["timed_ticks"] == 12));
    let has_time = |row: &Value, field| row[field].as_f64().is_some_and(|time| time > 0.0);
    assert!(rows.iter().all(|row| has_time(row, "mean_ms") && has_time(row, "median_ms")));
    let scope = rows.iter().filter(|row| row["job"] == "scope");
    assert_eq!(scope.map(|row| row["checksum"].as_str()).collect::<BTreeSet<_>>().len(), 1);
}

#[test]
fn slow_contenders_and_two_threads_run_only_when_asked_for() {
    let cases = |arguments: &str| -> Vec<String> {
        let text = bench(&format!("bench {arguments} --ticks 1 --json")).unwrap();
        let rows = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        rows.map(|row| format!("{} {}", row["contender"].as_str().unwrap(), row["threads"]))
            .collect()
    };
    let plain = ["flat_spatial 1", "kiddo 1", "grid-packed 1", "iris 1", "repgraph 1"];
    assert_eq!(cases("royale --job scope"), plain);
    assert_eq!(cases("players --job scope").len(), plain.len() + 3);
    assert_eq!(cases("royale --job scope --contender rstar"), ["rstar 1"]);
    assert_eq!(cases("players --job full --threads 2"), ["iris 2", "repgraph 2"]);
    assert_eq!(cases("players --job full --threads 1,2 --contender iris"), ["iris 1", "iris 2"]);
    assert_eq!(cases("players --job acked --contender repgraph"), ["repgraph 1"]);
}

#[test]
fn several_scenes_end_in_a_summary() {
    let text = bench("bench small players --ticks 1 --job full,acked").unwrap();
    for expected in ["| acked, mean ms ", "| iris, acked ", "geometric mean", "over that of full"] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn filters_choose_the_cases_and_targets() {
    let text =
        bench("bench players --ticks 1 --job scope --threads 1 --contender iris,kiddo").unwrap();
    let first_cells = text.lines().filter_map(|line| Some(line.split('|').nth(1)?.trim()));
    let named: Vec<_> = first_cells.filter(|cell| !cell.starts_with('-')).collect();
    assert_eq!(
        named,
        ["players", "kiddo", "iris", "target", "scope, speed-up on the fastest library"]
    );
    assert!(bench("bench small --job full --contender kiddo").is_err());
}
