//! Small inputs that ask for something huge, under a cap on memory and on processor time.

#![cfg(unix)]

use std::fs;
use std::process::Command;

/// 1 GiB of address space, and 20 seconds, which a busy machine does not use up as it would a timeout.
const CAPPED: &str = r#"ulimit -v 1048576; ulimit -t 20; exec "$0" "$@""#;

const WORLD: &str = r#"{"op":"connect","conn":"a"}
{"op":"view","conn":"a","pos":[0,0]}
{"op":"spawn","obj":"near","class":"Pawn","pos":[1,1]}
{"op":"spawn","obj":"far","class":"Pawn","pos":[1e9,-1e9]}
{"op":"tick"}
{"op":"dirty","obj":"near"}
"#;

/// Runs the command on a file called `input`. It must succeed, or be refused with a cause.
#[track_caller]
fn expect(arguments: &str, input: &str, refusal: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", CAPPED, env!("CARGO_BIN_EXE_relevancy")]).args(arguments.split(' '));
    // Each thread reserves address space, and machines differ in their cores.
    command.env("RAYON_NUM_THREADS", "2").env_remove("RUST_LOG").current_dir(&folder);
    let output = command.output().unwrap();
    let (status, said) = (output.status.code(), String::from_utf8_lossy(&output.stderr));
    assert_eq!(status, Some(if refusal.is_some() { 2 } else { 0 }), "{arguments}: {said}");
    assert!(said.contains(refusal.unwrap_or_default()), "{arguments}: {said}");
}

fn log(config: &str, line: &str) -> String {
    let config = if config.contains("classes") {
        config
    } else {
        &format!(r#"{config}"classes":{{"Pawn":{{}}}}"#)
    };
    format!("{{\"op\":\"config\",{config}}}\n{WORLD}{line}\n{{\"op\":\"tick\",\"n\":3}}\n")
}

#[test]
fn huge_numbers_in_a_log() {
    let last_slot = r#"{"op":"view","conn":"a","pos":[0,0],"slot":4000000000}"#;
    for (config, line, refusal) in [
        (
            "",
            r#"{"op":"spawn","obj":18446744073709551615,"class":"Pawn","space":4294967295,"pos":[0,0]}"#,
            None,
        ),
        ("", r#"{"op":"connect","conn":18446744073709551615}"#, None),
        ("", r#"{"op":"spawn","obj":1e30,"class":"Pawn"}"#, Some("at most 64 bits")),
        ("", last_slot, Some("limits.views")),
        (r#""limits":{"views":4294967295},"#, last_slot, None),
        ("", r#"{"op":"tick","n":4000000000}"#, Some("from 1 to 1000000")),
        (r#""threads":4000000000,"#, "", Some("at most 256")),
        (r#""delivery":"Acked","ack_timeout":1048576,"#, "", None),
        (
            r#""classes":{"Pawn":{"linger":4294967295}}"#,
            r#"{"op":"move","obj":"near","pos":[1e9,0]}"#,
            None,
        ),
    ] {
        expect("run input", &log(config, line), refusal);
    }
}

#[test]
fn huge_ratios_and_counts_in_a_drivers_section() {
    let iris = |mode| {
        format!(
            r#""iris":"(filters: {{\"Grid\": (kind: \"Grid\", settings: (mode: {mode}, cell_size: (0.000001, 0.000001)))}})""#
        )
    };
    let graph = r#""driver":"RepGraph","repgraph":{"nodes":{"grid":{"kind":"GridSpatialization2D","settings":{"cell_size":0.000001},"children":{"buckets":{"kind":"FrequencyBuckets","settings":{"buckets":4294967295}}}}}}"#;
    for section in [&iris("Exact"), &iris("Cells"), graph] {
        for distance in ["1e-30", "15000", "1e30"] {
            let config =
                format!(r#"{section},"classes":{{"Pawn":{{"cull_distance":{distance}}}}}"#);
            expect(
                "run input",
                &log(&config, r#"{"op":"view","conn":"a","pos":[0,0],"scale":1e6}"#),
                None,
            );
        }
    }
}

#[test]
fn huge_numbers_in_a_trace() {
    let trace = |rows: &str| format!("frame,id,x,y\n{rows}");
    let crowd = |ids, frame| (0..ids).map(|id| format!("{frame},{id},0,0\n")).collect::<String>();
    expect("run input", &trace("1,99999999999999999999999,0,0\n"), None);
    expect("run input", &trace("4000000000000,a,0,0\n4000000000001,a,0,0\n"), None);
    expect("run input", &trace("1,a,0,0\n4000000000,a,0,0\n"), Some("ticks pass"));
    expect("run input", &trace(&crowd(10_000, 1)), Some("--viewers"));
    expect("run input --viewers 2", &trace(&crowd(10_000, 1)), None);
    let long = trace(&(crowd(300, 1) + &crowd(300, 60_000)));
    expect("run input", &long, Some("--max-ticks"));
    expect("run input --max-ticks 2", &long, None);
}

#[test]
fn huge_numbers_in_flags() {
    let long = "frame,id,x,y\n".to_owned()
        + &(0..40).map(|id| format!("1,{id},0,0\n500000,{id},9,9\n")).collect::<String>();
    for (arguments, cause) in [
        ("run --scene small --threads 4000000000", "256"),
        ("inspect --scene small -o page --ticks 4000000000..4000000001", "--max-ticks"),
        ("inspect --scene planet -o page --ticks 301..", "--max-ticks"),
        ("explain --scene planet --tick 301 --conn 0 --obj 0", "--max-ticks"),
        ("explain input --tick 500001 --conn 0 --obj 0", "the last is 500000"),
        ("inspect input -o page --ticks 500001..", "the last is 500000"),
    ] {
        expect(arguments, &long, Some(cause));
    }
}
