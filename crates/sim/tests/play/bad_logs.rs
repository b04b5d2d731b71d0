//! Nothing in a log is ignored, and nothing in one can crash or stall the player.

use std::io::Read;

use fastrand::Rng;
use relevancy_core::log::Op;
use relevancy_sim::play::{Options, Player};

use crate::{EVERY_OP, play};

const START: &str = r#"{"op":"config","classes":{"Pawn":{}}}
{"op":"connect","conn":"ann"}
{"op":"spawn","obj":"door","class":"Pawn"}
"#;

/// A line, and a part of its error.
const FAULTS: &str = r#"
{"op":"spwan"} => did you mean "spawn"?
{"op":"audience","obj":"door","onyl":[]} => did you mean "only"?
{"op":"dirty","obj":"door","obj":"door"} => `obj` is given twice
{"op":"tick","op":"tick"} => `op` is given twice
{"op":"owner","obj":"door"} => `conn` is missing
{"obj":"door"} => `op` is missing
{"op":"tick"} {"op":"tick"} => one JSON object
["tick"] => one JSON object
{"op":"dirty","obj":"dor"} => unknown object "dor"; did you mean "door"?
{"op":"disconnect","conn":"anne"} => did you mean "ann"?
{"op":"spawn","obj":"door","class":"Pawn"} => already exists
{"op":"spawn","obj":"x","class":"Pwan"} => did you mean "Pawn"?
{"op":"group","group":"g","kind":"Rom"} => did you mean "Room"?
{"op":"move","obj":"door","pos":[1]} => 2 or 3 numbers
{"op":"move","obj":"door","pos":[1e99,0]} => `pos`
{"op":"cull","obj":"door","distance":0} => ambiguous
{"op":"audience","obj":"door","only":[],"owner":true} => at most one
{"op":"audience","obj":"door","only":null} => `only` cannot be null
{"op":"audience","obj":"door","except":null} => `except` cannot be null
{"op":"audience","obj":"door","owner":null} => `owner` cannot be null
{"op":"expect","conn":"ann","scope":null,"sent":[]} => `scope` cannot be null
{"op":"budget","conn":"ann","bytes":500.5} => a whole number
{"op":"budget","conn":"ann","bytes":-1.0} => a whole number
{"op":"dirty","obj":9007199254740993.0} => a string, or an integer
{"op":"expect","conn":"ann"} => give `scope`
{"op":"expect","conn":"ann","sent":["spwan door"]} => did you mean "spawn"?
{"op":"ack","conn":"ann"} => either `tick` or `packet`
{"op":"call","name":"nonsense"} => no call
{"op":"config"} => first line
{"op":"resume","tick":1} => must follow `config`
{"op":"dirty","obj":1.5} => a string, or an integer
{"op":"dirty","obj":99999999999999999999999} => at most 64 bits
{"op":"tick","n":4000000000} => from 1 to 1000000
{"op":"tick","n":-1} => a whole number
{"op":"view","conn":"ann","pos":[0,0],"slot":4000000000} => limits.views
{"op":"occluder","name":"wall"} => exactly one of
{"op":"occluder","name":"wall","walls":[],"box":[0,0,0,1,1,1]} => exactly one of
{"op":"occluder","name":"wall","walls":[[0,0,1]]} => `walls`
{"op":"occluder","name":"wall","tiles":{"size":1,"rows":["..","x."]}} => row 1 has 'x'
{"op":"occluder","name":"wall","tiles":{"size":1,"rows":["..","."]}} => row 1 has 1 squares
{"op":"occluder","name":"wall","mesh":{"vertices":[],"triangles":[[0,1,2]]}} => has the vertex 0
{"op":"drop_occluder","name":"wall"} => unknown occluder "wall"
"#;

#[test]
fn each_fault_is_named_with_its_line() {
    for (line, cause) in FAULTS.trim().lines().map(|row| row.split_once(" => ").unwrap()) {
        let error = play(&format!("{START}{line}\n"), &Options::default()).expect_err(line);
        assert!(error.line() == Some(4) && error.message().contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_short_log_cannot_ask_for_endless_ticks() {
    let ticks = |n: u32, lines| format!("{{\"op\":\"tick\",\"n\":{n}}}\n").repeat(lines);
    let error = play(&ticks(1_000_000, 3), &Options::default()).unwrap_err();
    assert!(error.line() == Some(2) && error.message().contains("--max-ticks"), "{error}");

    // An idle server that writes a line a minute, and a user who says how far to go.
    for (log, limit) in [(ticks(1800, 600), None), (ticks(1_000_000, 3), Some(1_080_000))] {
        let player = play(&log, &Options::default().max_ticks(limit)).unwrap();
        assert_eq!(player.last_tick().number, 1_080_000);
    }
}

#[test]
fn a_bad_opening_is_refused() {
    for (log, cause) in [
        (r#"{"op":"config","version":2,"novelty":1}"#, "version 2"),
        (r#"{"op":"config","threads":100000}"#, "at most 256"),
        (r#"{"op":"config","budget":1,"budget":2}"#, "twice"),
        (r#"{"op":"resume","tick":18446744073709551615}"#, "at most"),
        ("// a note\n{\"op\":\"tick\"}\n", "If this is a log"),
        ("# nothing\n", "empty"),
    ] {
        let error = play(log, &Options::default()).expect_err(log);
        assert!(error.message().contains(cause), "{log}: {error}");
    }
}

#[test]
fn a_log_cut_anywhere_plays_up_to_the_cut() {
    let whole_lines = |end: usize| EVERY_OP[..end].rfind('\n').map_or(0, |at| at + 1);
    let ticks = |log: &str| {
        let mut player = Player::open(log.as_bytes(), &Options::default()).unwrap();
        let outcomes = std::iter::repeat_with(|| player.advance());
        let end = { outcomes }.find(|outcome| *outcome != Ok(true)).unwrap();
        (player.last_tick().number, end.err())
    };
    for end in EVERY_OP.find('\n').unwrap() + 1..EVERY_OP.len() {
        if whole_lines(end) < end && !EVERY_OP[end..].starts_with('\n') {
            let (played, error) = ticks(&EVERY_OP[..end]);
            assert!(error.unwrap().message().contains("cut short"), "{}", &EVERY_OP[..end]);
            assert_eq!((played, None), ticks(&EVERY_OP[..whole_lines(end)]));
        }
    }
}

#[test]
fn an_occluder_that_lacks_its_rest_is_never_added() {
    let head = r#"{"op":"occluder","name":"wall","walls":[[0,0,1,1]],"more":true}"#;
    let error = play(&format!("{head}\n{{\"op\":\"tick\"}}\n"), &Options::default()).unwrap_err();
    assert!(error.line() == Some(1) && error.message().contains("rest of it"), "{error}");

    let mut cut_short = play(head, &Options::default()).unwrap();
    assert_eq!(cut_short.take_warnings(), [error.to_string()]);
    assert_eq!(cut_short.replicator().world().occluders().count(), 0);
}

#[test]
fn a_log_is_read_no_further_than_it_is_played() {
    let head = format!("{START}{{\"op\":\"tick\"}}\n");
    let endless = head.as_bytes().chain(std::io::repeat(b' '));
    let mut player = Player::open(endless, &Options::default()).unwrap();
    assert_eq!(player.advance(), Ok(true));
    assert!(player.advance().unwrap_err().message().contains("16 MiB"));
}

const VALUES: [&str; 16] = [
    "null",
    "true",
    "0",
    "-1",
    "7",
    "2",
    "4294967295",
    "18446744073709551615",
    "3e38",
    "1e-45",
    "[]",
    "[3e38,-3e38]",
    r#""a""#,
    r#""hero""#,
    r#""inf""#,
    r#""\u001b""#,
];

fn mutate(lines: &mut Vec<String>, rng: &mut Rng) {
    let (at, other) = (rng.usize(..lines.len()), rng.usize(1..lines.len()));
    match rng.u8(..6) {
        0 => drop(lines.remove(other)),
        1 => lines.insert(other, lines[at].clone()),
        2 => lines.swap(at.max(1), other),
        3 if !lines[at].is_empty() => {
            let place = rng.usize(..lines[at].len());
            lines[at].replace_range(place..=place, &char::from(rng.u8(1..127)).to_string());
        }
        _ => {
            let Ok(serde_json::Value::Object(mut fields)) = lines[at].parse() else { return };
            let field = rng.usize(..fields.len());
            *fields.values_mut().nth(field).unwrap() = rng.choice(VALUES).unwrap().parse().unwrap();
            lines[at] = serde_json::to_string(&fields).unwrap();
        }
    }
}

#[test]
fn a_mangled_log_plays_or_is_refused_at_a_line() {
    let (mut played, mut refused) = (0, 0);
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let mut lines: Vec<_> = EVERY_OP.lines().map(str::to_owned).collect();
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut lines, &mut rng));
        lines.iter().filter_map(|line| Op::parse(line).ok()).for_each(assert_survives_rewriting);
        let log = lines.join("\n");
        let Ok(mut player) = Player::open(log.as_bytes(), &Options::default()) else { continue };
        match std::iter::repeat_with(|| player.advance()).find(|outcome| *outcome != Ok(true)) {
            Some(Err(error)) => {
                assert!(error.line().is_some(), "seed {seed}: {error}");
                refused += 1;
            }
            _ => played += 1,
        }
    }
    assert!(played > 100 && refused > 100, "{played} played, {refused} refused");
}

fn assert_survives_rewriting(op: Op) {
    let mut line = Vec::new();
    op.write(&mut line);
    let again = Op::parse(str::from_utf8(&line).unwrap()).unwrap();
    assert_eq!(format!("{again:?}"), format!("{op:?}"));
}
