//! What is traced as a warning. It is alone in its program, since `tracing` caches globally.

use std::fs;
use std::sync::Arc;

use repgraph::{Config, Group, Object, RepGraphControl, Replicator};

#[test]
fn a_level_without_a_group_is_warned_of_once_with_the_nearest_name() {
    let log = tempfile::NamedTempFile::new().unwrap();
    tracing_subscriber::fmt().with_writer(Arc::new(log.reopen().unwrap())).init();
    let text = r#"(
        classes: {"Door": (relevance: Manual)}, repgraph: (nodes: {"levels": (kind: "ActorList")}),
    )"#;
    let mut net = Replicator::new(&Config::from_ron(text).unwrap()).unwrap();
    net.create_group(Group::new(None).name("Castle")).unwrap();
    for route in ["levels/Castle", "levels/Castel", "levels/Castel"] {
        let door = net.spawn(Object::new(net.class("Door").unwrap())).unwrap();
        net.set_route(door, &[route]).unwrap();
        net.tick();
    }
    let log = fs::read_to_string(log).unwrap();
    assert_eq!(log.lines().count(), 1, "{log}");
    assert!(log.contains(r#"the level "Castel""#) && log.contains(r#""Castle""#), "{log}");
}
