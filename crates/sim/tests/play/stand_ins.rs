//! A log plays without the game's own filters, prioritizers and nodes.

use relevancy::Config;
use relevancy_sim::play::Options;

use crate::{DRIVERS, play};

const WORLD: &str = r#"{"op":"connect","conn":0}
{"op":"view","conn":0,"pos":[0,0]}
{"op":"spawn","obj":"near","class":"Pawn","pos":[5,0]}
{"op":"spawn","obj":"far","class":"Pawn","pos":[500,0]}
{"op":"spawn","obj":"secret","class":"Pawn","pos":[5,0]}
{"op":"audience","obj":"secret","only":[]}"#;

const NEAR: &str = r#"["near"]"#;
const BOTH: &str = r#"["near","far"]"#;

fn log(section: &str, lines: &str, scope: &str) -> String {
    format!(
        r#"{{"op":"config",{section}"classes":{{"Pawn":{{"cull_distance":100}}}}}}
{WORLD}
{lines}
{{"op":"tick"}}
{{"op":"expect","conn":0,"scope":{scope}}}"#
    )
}

fn allowed() -> Options {
    Options::default().stand_ins(true)
}

#[test]
fn a_part_admits_everything_wherever_it_is_named() {
    for (section, lines, scope, part) in [
        (
            r#""iris":{"filters":{"mist":{"kind":"Fog","settings":{"depth":3}}},"classes":{"Pawn":{"filters":["Grid","mist"],"profile":"Thick"}}},"#,
            r#"{"op":"call","name":"thicken","target":"mist","obj":"near"}"#,
            NEAR,
            r#"filter "Fog""#,
        ),
        (r#""iris":"(classes: {\"Pawn\": (filters: [\"Fog\"])})","#, "", BOTH, r#"filter "Fog""#),
        (
            r#""iris":{"classes":{"Pawn":{"prioritizer":"Threat"}}},"#,
            "",
            NEAR,
            r#"prioritizer "Threat""#,
        ),
        (
            "",
            r#"{"op":"call","name":"thicken","target":"Fog","obj":"near"}"#,
            NEAR,
            r#"filter "Fog""#,
        ),
        (
            "",
            r#"{"op":"call","name":"choice","obj":"far","value":true,"names":["Thick","Fog"]}"#,
            BOTH,
            r#"filter "Fog""#,
        ),
        (
            "",
            r#"{"op":"call","name":"prioritizer","obj":"far","names":["Threat"]}"#,
            NEAR,
            r#"prioritizer "Threat""#,
        ),
        (
            "",
            r#"{"op":"class","name":"Bat","settings":{"iris":{"filters":["Fog"],"profile":"Thick"}}}
{"op":"spawn","obj":"bat","class":"Bat","pos":[90000,0]}"#,
            r#"["near","bat"]"#,
            r#"filter "Fog""#,
        ),
        (
            r#""driver":"RepGraph","repgraph":{"nodes":{"rooms":{"kind":"Rooms"}}},"#,
            r#"{"op":"call","name":"route","obj":"far","names":["rooms/attic"]}
{"op":"call","name":"open","target":"rooms"}"#,
            BOTH,
            r#"node "Rooms""#,
        ),
        (
            r#""driver":"RepGraph","repgraph":{"nodes":{"rooms":{"kind":"Rooms"},"grid":{"kind":"GridSpatialization2D","children":{"inner":{"kind":"Rooms"}}}}},"#,
            "",
            NEAR,
            r#"node "Rooms""#,
        ),
    ] {
        let log = log(section, lines, scope);
        assert!(play(&log, &Options::default()).is_err(), "{log}");
        let mut player = play(&log, &allowed()).unwrap_or_else(|error| panic!("{log}: {error}"));
        assert_eq!(player.stand_ins(), [part]);
        assert!(matches!(&player.take_warnings()[..], [only] if only.contains(part)));
    }
}

#[test]
fn only_what_the_log_names_stands_aside_under_any_driver_or_config() {
    let log = log(r#""iris":{"classes":{"Pawn":{"filters":["Grid","Fog"]}}},"#, "", NEAR);
    for driver in DRIVERS {
        assert_eq!(play(&log, &allowed().driver(driver)).unwrap().stand_ins().len(), 1);
    }
    let with = |filter: &str| {
        let text = format!(
            r#"(classes: {{"Pawn": (cull_distance: 100, iris: (filters: ["Grid", "{filter}"]))}})"#
        );
        play(&log, &allowed().config(Config::from_ron(&text).unwrap()))
            .map(|it| it.stand_ins().len())
    };
    assert_eq!([with("Fog"), with("Nop")], [Ok(1), Ok(0)]);
    assert!(with("Fgo").unwrap_err().message().contains("unknown filter"));
}

#[test]
fn the_games_sends_are_followed_unless_a_stand_in_widens_the_scope() {
    let sent = |class: &str| {
        let section = format!(r#""iris":{{"classes":{{"Pawn":{class}}}}},"#);
        let log = log(&section, "", NEAR).replace(r#""tick""#, r#""tick","drain":false"#);
        play(&log, &allowed()).unwrap().last_tick().connections[0].sent.len()
    };
    assert_eq!(
        [sent(r#"{"prioritizer":"Threat"}"#), sent(r#"{"filters":["Grid","Fog"]}"#)],
        [0, 1]
    );
}
