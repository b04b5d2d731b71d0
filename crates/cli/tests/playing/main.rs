//! The commands that play an input or check a config, as a user runs them.

mod recordings;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

const DOOR: &str = r#"{"op":"config","classes":{"Door":{"cull_distance":100,"linger":0}}}
{"op":"connect","conn":"ann"}
{"op":"view","conn":"ann","pos":[0,0]}
{"op":"spawn","obj":"door","class":"Door","pos":[50,0]}
{"op":"spawn","obj":1,"class":"Door","pos":[500,0]}
{"op":"tick"}
{"op":"dirty","obj":"door"}
{"op":"tick","n":2}
{"op":"group","group":"Level2","kind":"Exclusion"}
{"op":"add","group":"Level2","obj":"door"}
{"op":"move","obj":1,"pos":[0,0]}
{"op":"tick"}
"#;

struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn start(arguments: &[&str], input: impl AsRef<[u8]>) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relevancy"));
    command.args(arguments).env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // Bad usage ends the command before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child
}

fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

fn relevancy(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    finish(start(&arguments.split(' ').collect::<Vec<_>>(), input))
}

fn config_file(text: &str) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

/// The cells of the table's row with a title.
fn row<'a>(table: &'a str, title: &str) -> Vec<&'a str> {
    let cells = table.lines().find_map(|line| line.strip_prefix(title));
    cells.unwrap_or_else(|| panic!("no {title} in {table}")).split_whitespace().collect()
}

#[test]
fn json_has_a_line_for_each_tick_on_which_something_happened() {
    let expected = r#"{"tick":1,"conn":"ann","entered":["door"],"left":[],"sent":[{"kind":"spawn","obj":"door"}],"bytes":32}
{"tick":2,"conn":"ann","entered":[],"left":[],"sent":[{"kind":"update","obj":"door","since":1}],"bytes":32}
{"tick":4,"conn":"ann","entered":[1],"left":["door"],"sent":[{"kind":"despawn","obj":"door"},{"kind":"spawn","obj":1}],"bytes":36}
"#;
    let ran = relevancy("run - --json", DOOR);
    assert_eq!((ran.status, &*ran.out, &*ran.err), (0, expected, ""));
}

const WALLED: &str = r#"(
    occlusion: (view_speed: 100, view_climb: 0),
    classes: {"Pawn": (linger: 0, occluded: (radius: 10, below: 0, above: 50, speed: 100, climb: 0))},
)"#;
/// Two who stand on either side of the line x = 5.
const STANDOFF: &str =
    "frame,id,class,x,y\n1,a,Pawn,0,0\n1,b,Pawn,10,0\n2,a,Pawn,0,0\n2,b,Pawn,10,0\n";

fn run_on_level(level: &str, flags: &str) -> Ran {
    let [config, level] = [WALLED, level].map(config_file);
    let [config, level] = [&config, &level].map(|file| file.path().display());
    relevancy(&format!("run - --config {config} --level {level} --scale 100{flags}"), STANDOFF)
}

#[test]
fn a_level_is_scaled_with_its_trace_and_the_summary_says_what_it_hid() {
    let low_wall = "v 5 -9 -9\nv 5 9 -9\nv 5 9 1\nv 5 -9 1\nf 1 2 3 4\n";
    for (level, flags, hidden) in [
        ("x1,y1,x2,y2\n5,-9,5,9\n", "", "100.0%"),
        ("x1,y1,x2,y2\n5,1,5,9\n", "", "0.0%"),
        (low_wall, "", "100.0%"),
        (low_wall, " --eye-height 300", "0.0%"),
    ] {
        let ran = run_on_level(level, flags);
        assert_eq!((ran.status, &*ran.err), (0, ""));
        assert!(row(&ran.out, "  hidden by occluders").contains(&hidden), "{level}{}", ran.out);
    }
}

#[test]
fn a_bad_level_is_refused_with_its_line_and_a_useless_one_gets_a_warning() {
    let ran = run_on_level("x1,y1,x2,y2\n5,-9,5,north\n", "");
    assert!(ran.status == 2 && ran.err.contains(":2: y2 is \"north\""), "{}", ran.err);

    let level = config_file("5,-9,5,9");
    let ran = relevancy(&format!("run - --level {}", level.path().display()), STANDOFF);
    assert!(ran.status == 0 && ran.err.contains("no class is `occluded`"), "{}", ran.err);
}

#[test]
fn the_shooter_has_one_scope_for_any_driver_threads_and_instructions() {
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/../../configs/tactical-shooter.ron");
    let scopes = |flags: &str| {
        let start_of = ["run", "--scene", "shooter", "--json", "--config", config];
        let ran = finish(start(&Vec::from_iter(start_of.into_iter().chain(flags.split(' '))), ""));
        assert_eq!((ran.status, &*ran.err), (0, ""));
        let events = ran.out.lines().map(|line| line.split(r#","sent""#).next().unwrap());
        Vec::from_iter(events.filter(|it| !it.ends_with(r#"[],"left":[]"#)).map(str::to_owned))
    };
    let expected = scopes("--threads 1");
    assert!(expected.len() > 50, "{}", expected.len());
    for flags in ["--threads 3 --scalar", "--driver repgraph", "--driver legacy"] {
        assert!(scopes(flags) == expected, "{flags}");
    }
}

#[test]
fn json_is_the_same_for_any_threads_and_instructions() {
    let json =
        |flags| relevancy(&format!("run --scene rules --max-ticks 4 --json {flags}"), "").out;
    let expected = json("--threads 1");
    assert!(expected.lines().count() > 400);
    assert!(json("--threads 3") == expected && json("--threads 2 --scalar") == expected);
}

#[test]
fn the_summary_adds_up_and_names_the_instruction_set() {
    let out = relevancy("run - --scalar", DOOR).out;
    assert!(out.starts_with("<stdin>: 4 ticks") && out.contains("instruction set scalar"), "{out}");
    assert_eq!([row(&out, "items"), row(&out, "bytes  ")], [["4"], ["100"]]);
}

#[test]
fn a_failed_expect_is_status_1_with_the_reason() {
    let ran =
        relevancy("run -", format!(r#"{DOOR}{{"op":"expect","conn":"ann","scope":["door"]}}"#));
    assert_eq!(ran.status, 1);
    for part in ["<stdin>:13", r#"expected: ["door"]"#, "found:    [1]", r#"group "Level2""#] {
        assert!(ran.err.contains(part), "{}", ran.err);
    }
}

#[test]
fn a_cut_log_plays_up_to_the_cut_and_is_status_2() {
    let ran = relevancy("run - --json", &DOOR[..DOOR.len() - 5]);
    assert_eq!((ran.status, ran.out.lines().count()), (2, 2));
    assert_eq!(ran.err, "error: <stdin>:12: the log is cut short in this line\n");
}

#[test]
fn bad_usage_is_status_2_with_the_cause() {
    for (arguments, cause) in [
        ("run", "FILE"),
        ("run no-such-file", "no-such-file: cannot be read"),
        ("run --scene royal", "royale"),
        ("run - --threads 9999", "256"),
        ("run - --scale 2", "not a movement trace"),
        ("run - --driver iris --driver legacy", "only `compare`"),
        ("explain - --tick 9 --conn ann --obj door", "the last is 4"),
        ("explain - --tick 1 --conn ann --obj dor", r#"did you mean "door"?"#),
    ] {
        let ran = relevancy(arguments, DOOR);
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {}", ran.err);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start(&["run", "--scene", "small", "--json"], "");
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = finish(child);
    assert_eq!((ran.status, &*ran.err), (0, ""));
}

#[test]
fn names_cannot_act_on_a_terminal() {
    let log = DOOR.replace("Level2", r"\u001b[2J").replace("Door", r"\u009b\u202e");
    let out = relevancy("explain - --tick 4 --conn ann --obj door", &log).out;
    assert!(out.is_ascii() && out.contains("[2J") && !out.contains('\x1b'), "{out}");
}

#[test]
fn explain_gives_the_deciding_rule_on_that_tick() {
    let explain = |tick| relevancy(&format!("explain - --tick {tick} --conn ann --obj door"), DOOR);
    assert!(explain(2).out.contains("sent on this tick: update, 32 bytes"));
    assert!(explain(3).out.contains("in scope"));
    assert!(explain(4).out.contains(r#"hidden: exclusion group "Level2""#));
}

#[test]
fn compare_finds_flicker_and_the_first_difference() {
    let trace = "frame,id,x,y\n1,a,0,0\n4,a,0,0\n1,b,5,0\n2,b,50,0\n3,b,5,0\n4,b,5,0\n";
    let files = [0, 4].map(|linger| {
        config_file(&format!(r#"(classes: {{"Pawn": (cull_distance: 10, linger: {linger})}})"#))
    });
    let [brief, long] = files.each_ref().map(|file| file.path().to_str().unwrap());
    let out = finish(start(&["compare", "-", "--config", brief, "--config", long], trace)).out;
    assert_eq!(row(&out, "flicker (back within 1 s)"), ["2", "0"]);
    assert!(out.contains(r#"first differ on tick 2, for connection "a" and object "b""#), "{out}");
}

#[test]
fn the_demo_shows_one_scope_under_three_drivers() {
    let ran = relevancy("demo --max-ticks 2", "");
    assert!(ran.status == 0 && ran.out.contains("the same scope"), "{}", ran.out);
    assert_eq!(row(&ran.out, "scope size, mean").len(), 3);
}

#[test]
fn check_resolves_classes_and_places_a_fault() {
    let check = |text| {
        let file = config_file(text);
        finish(start(&["check", file.path().to_str().unwrap()], ""))
    };
    let good = check(r#"(classes: {"Bot": (extends: "Pawn"), "Pawn": (linger: 30)})"#);
    assert_eq!((good.status, row(&good.out, "  linger")), (0, vec!["30"]));
    let bad = check("(classes: {\n\"Pawn\": (lingre: 30)})");
    assert!(
        bad.status == 2 && bad.err.contains(":2: ") && bad.err.contains("linger"),
        "{}",
        bad.err
    );
}

#[test]
fn check_shows_what_a_profile_replaces() {
    let file = config_file(
        r#"(classes: {"Pawn": (cull_distance: 100, linger: 8)}, iris: (classes: {"Pawn": (profile: "LongRange")}))"#,
    );
    let check = |driver| {
        finish(start(&["check", file.path().to_str().unwrap(), "--driver", driver], "")).out
    };
    let (iris, legacy) = (check("iris"), check("legacy"));
    assert_eq!(row(&iris, "  cull_distance").join(" "), "30000 (the iris section replaces 100)");
    assert_eq!([row(&iris, "  linger"), row(&iris, "  iris profile")], [["8"], [r#""LongRange""#]]);
    assert_eq!(row(&legacy, "  cull_distance"), ["100"]);
}

/// The ticks on which `a` stops seeing `b`, and the number of lines for the connection `b`.
fn departures(flags: &str, trace: &str) -> (Vec<u64>, usize) {
    let ran = relevancy(format!("run - --json {flags}").trim_end(), trace);
    let is_quiet = ran.err.lines().all(|line| line.contains("fits inside the cull distance"));
    assert!(ran.status == 0 && is_quiet, "{flags}: {}", ran.err);
    let lines: Vec<serde_json::Value> = ran.out.lines().map(|line| line.parse().unwrap()).collect();
    let left = lines.iter().filter(|line| line["conn"] == "a" && line["left"][0] == "b");
    let ticks = left.map(|line| line["tick"].as_u64().unwrap()).collect();
    (ticks, lines.iter().filter(|line| line["conn"] == "b").count())
}

#[test]
fn flags_set_a_traces_viewers_and_classes() {
    let trace = "frame,id,x,y\n1,a,0,0\n9,a,0,0\n1,b,5,0\n2,b,50,0\n9,b,50,0\n";
    assert_eq!(departures("", trace), (vec![], 2));
    assert_eq!(departures("--viewers 1", trace), (vec![], 0));
    assert_eq!(departures("--cull-distance 10", trace).0, [6]);
    assert_eq!(departures("--cull-distance 10 --linger 1", trace).0, [3]);
}

#[test]
fn a_trace_that_fits_inside_the_cull_distance_gets_a_warning() {
    let trace = "frame,id,x,y\n0,a,0,0\n0,b,120,160\n";
    let warning = relevancy("run -", trace).err;
    assert!(
        warning.contains("200.0 across and fits inside the cull distance of 15000"),
        "{warning}"
    );
    assert!(warning.contains("--scale, which is 100 for metres"), "{warning}");
    for flags in ["--scale 100", "--cull-distance 199", "--cull-distance inf"] {
        let ran = relevancy(&format!("run - {flags}"), trace);
        assert_eq!((ran.status, &*ran.err), (0, ""), "{flags}");
    }
}

#[test]
fn flags_settle_how_a_trace_is_read() {
    let clean = "time,id,x,y\n0,a,0,0\n1,a,0,0\n0,b,0,0\n1,b,30.000,0\n";
    for (flag, trace) in [
        ("--columns id=who,x=east", clean.replace("id,x", "who,east")),
        ("--delimiter ~", clean.replace(',', "~")),
        ("--decimal comma", clean.replace(',', "\t").replace("30.000", "30,000")),
        ("--time-unit ms", clean.replace("\n1,", "\n1000,")),
    ] {
        let run = |flag: &str, trace| {
            relevancy(format!("run - --json --cull-distance 10.5 {flag}").trim_end(), trace).out
        };
        let expected = run("", clean);
        assert!(
            expected.contains(r#"{"tick":16,"conn":"a","entered":[],"left":["b"]"#),
            "{expected}"
        );
        assert_eq!(run(flag, &trace), expected, "{flag}");
        assert_ne!(run("", &trace), expected, "{flag}");
    }
}

#[test]
fn a_busy_tick_goes_on_with_one_thread_where_no_other_can_start() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relevancy"));
    command.args(["run", "--scene", "crowd", "--max-ticks", "2"]).env_remove("RUST_LOG");
    // No system can give a thread so large a stack.
    let ran = command.env("RUST_MIN_STACK", "900000000000000").output().unwrap();
    let warnings = String::from_utf8(ran.stderr).unwrap();
    assert!(ran.status.success() && warnings.contains("stay on one thread"), "{warnings}");
}
