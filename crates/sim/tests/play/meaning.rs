//! What the lines of a log, the rows of a trace and the scenes come to.

use relevancy::{Config, DriverKind};
use relevancy_core::log::Op;
use relevancy_sim::play::{Name, Options, Player};
use relevancy_sim::scene::Scene;

use crate::{DRIVERS, EVERY_OP, play};

const START: &str = r#"{"op":"config","classes":{"Thing":{"relevance":"Always"}}}
{"op":"connect","conn":"a"}
"#;

/// These logs must play for good, so only add to them.
#[test]
fn the_first_version_of_every_drivers_call_plays() {
    for log in [include_str!("iris-calls-v1.jsonl"), include_str!("repgraph-calls-v1.jsonl")] {
        assert_eq!(play(log, &Options::default()).unwrap().take_warnings(), [""; 0]);
    }
}

#[test]
fn the_first_version_of_every_op_plays() {
    let missing = |op: &&&str| !EVERY_OP.contains(&format!(r#"{{"op":"{op}""#));
    assert_eq!(Op::NAMES.iter().find(missing), None);
    let mut player = play(EVERY_OP, &Options::default()).unwrap();
    assert_eq!((player.last_tick().number, player.take_warnings()), (21, vec![]));
}

#[test]
fn a_call_for_another_driver_is_skipped_with_a_warning() {
    let options = Options::default().driver(DriverKind::RepGraph);
    let mut player = Player::open(EVERY_OP.as_bytes(), &options).unwrap();
    while player.advance().unwrap() {}
    let warnings = player.take_warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("another driver")), "{warnings:?}");
}

#[test]
fn an_integer_and_its_digits_are_two_names() {
    let log = START.to_owned()
        + r#"{"op":"spawn","obj":1,"class":"Thing"}
        {"op":"spawn","obj":"1","class":"Thing"}
        {"op":"group","group":1,"kind":"Exclusion"}
        {"op":"group","group":"1","kind":"Exclusion","default":true}
        {"op":"add","group":1,"obj":1}
        {"op":"add","group":"1","obj":"1"}
        {"op":"tick"}
        {"op":"expect","conn":"a","scope":["1"]}"#;
    let player = play(&log, &Options::default()).unwrap();
    let find = |typed| player.names().object_name(player.names().find_object(typed).unwrap());
    assert_eq!([find("1"), find(r#""1""#)], [Some(&Name::from(1_u32)), Some(&"1".into())]);
}

#[test]
fn a_name_is_free_while_its_last_holder_waits_for_a_despawn() {
    let log = START.to_owned()
        + r#"{"op":"spawn","obj":"x","class":"Thing","bytes":10}
        {"op":"tick"}
        {"op":"budget","conn":"a","bytes":0}
        {"op":"destroy","obj":"x"}
        {"op":"tick"}
        {"op":"spawn","obj":"x","class":"Thing","bytes":50}
        {"op":"budget","conn":"a","bytes":null}
        {"op":"tick"}
        {"op":"expect","conn":"a","sent":["despawn x","spawn x"],"ordered":true}"#;
    assert_eq!(play(&log, &Options::default()).unwrap().last_tick().connections[0].bytes, 54);
}

#[test]
fn each_field_of_an_expect_can_fail_and_says_why() {
    for field in [r#""scope":[]"#, r#""holds":[]"#, r#""pending":["x"]"#, r#""sent":["update x"]"#]
    {
        let spawn = r#"{"op":"spawn","obj":"x","class":"Thing"}"#;
        let log = format!(
            "{START}{spawn}\n{{\"op\":\"tick\"}}\n{{\"op\":\"expect\",\"conn\":\"a\",{field}}}"
        );
        let mut player = Player::open(log.as_bytes(), &Options::default()).unwrap();
        while player.advance().unwrap() {}
        let [failure] = &player.take_failures()[..] else { panic!("{field} did not fail") };
        assert_eq!(failure.line(), 5);
        assert!(failure.to_string().contains(r#""x": in scope"#), "{failure}");
    }
}

#[test]
fn two_numbers_are_a_point_on_the_ground() {
    let log = r#"{"op":"spawn","obj":"x","class":"Thing","pos":[1,2]}"#;
    for (axis, position) in [("Z", [1.0, 2.0, 0.0]), ("Y", [1.0, 0.0, 2.0])] {
        let config = Config::from_ron(&format!(r#"(up_axis: {axis}, classes: {{"Thing": ()}})"#));
        let player = play(log, &Options::default().config(config.unwrap())).unwrap();
        let object = player.replicator().world().objects().next().unwrap();
        assert_eq!(object.position(), Some(position));
    }
}

#[test]
fn each_id_of_a_trace_is_an_object_and_a_connection() {
    let trace = "frame,id,x,y\n1,7,0,0\n3,7,0,0\n1,bob,50,0\n2,bob,5,0\n";
    let options = Options::default().cull_distance(10.0).linger(0);
    let mut player = Player::open(trace.as_bytes(), &options).unwrap();
    let mut story = Vec::new();
    while player.advance().unwrap() {
        for each in &player.last_tick().connections {
            story.extend(each.entered.iter().map(|it| format!("{} + {}", each.name, it.name)));
            story.extend(each.left.iter().map(|it| format!("{} - {}", each.name, it.name)));
        }
    }
    let expected = ["7 + 7", r#""bob" + "bob""#, r#"7 + "bob""#, r#""bob" + 7"#, r#"7 - "bob""#];
    assert_eq!(story, expected);
}

#[test]
fn a_scene_with_rules_has_one_scope_under_every_driver() {
    let scene = Scene::named("rules").unwrap().scaled_down(50);
    let [iris, graph, legacy] = DRIVERS.map(|driver| {
        let mut player =
            Player::scene(&scene, &Options::default().driver(driver).max_ticks(20)).unwrap();
        let mut counts = Vec::new();
        while player.advance().unwrap() {
            let all = player.last_tick().connections.iter();
            counts.push(all.map(|each| each.entered.len() + each.left.len()).sum::<usize>());
        }
        counts
    });
    assert!(iris.len() == 20 && iris[0] > 0);
    assert_eq!([&iris, &graph], [&legacy; 2]);
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    let log = r#"{"op":"config","version":1.0,"classes":{"a\"1.0":{"linger":3.0,"priority":0.5}},"iris":{"hysteresis":{"throttle":2.0}}}
{"op":"connect","conn":7.0}
{"op":"budget","conn":7,"bytes":500.0}
{"op":"tick","n":1e1,"drain":false}"#;
    let player = play(log, &Options::default()).unwrap();
    let world = player.replicator().world();
    let class = world.classes().next().unwrap().1;
    assert_eq!((&*class.name, class.linger, class.priority), ("a\"1.0", 3, 0.5));
    assert_eq!((world.tick(), world.connections().next().unwrap().budget()), (10, Some(500)));
}
