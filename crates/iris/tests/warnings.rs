//! What is traced as a warning. It is alone in its program, since `tracing` caches globally.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use iris::{Config, Group, Object, Replicator};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

static WARNINGS: AtomicUsize = AtomicUsize::new(0);

struct Counter;

impl Subscriber for Counter {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() == Level::WARN
    }

    fn event(&self, _event: &Event<'_>) {
        WARNINGS.fetch_add(1, Relaxed);
    }

    fn new_span(&self, _span: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _span: &Id, _values: &Record<'_>) {}
    fn record_follows_from(&self, _span: &Id, _follows: &Id) {}
    fn enter(&self, _span: &Id) {}
    fn exit(&self, _span: &Id) {}
}

#[test]
fn each_trap_is_warned_of_once() {
    tracing::subscriber::set_global_default(Counter).unwrap();
    being_in_over_128_groups();
    WARNINGS.store(0, Relaxed);
    a_cull_distance_that_is_ignored();
}

fn a_cull_distance_that_is_ignored() {
    let text = r#"(classes: {
        "Pawn": (), "Bag": (), "Ring": (cull_distance: 5, own_range: true), "Hat": (cull_distance: 5),
    })"#;
    let mut net = Replicator::new(&Config::from_ron(text).unwrap()).unwrap();
    let pawn = net.spawn(Object::new(net.class("Pawn").unwrap())).unwrap();
    for (class, warnings) in [("Bag", 0), ("Ring", 0), ("Hat", 1), ("Hat", 1)] {
        net.spawn(Object::new(net.class(class).unwrap()).parent(pawn)).unwrap();
        assert_eq!(WARNINGS.load(Relaxed), warnings, "after a {class}");
    }
}

fn being_in_over_128_groups() {
    let mut net =
        Replicator::new(&Config::from_ron(r#"(classes: {"Pawn": ()})"#).unwrap()).unwrap();
    let pawns = [(); 2].map(|()| net.spawn(Object::new(net.class("Pawn").unwrap())).unwrap());
    for groups in 1..=200 {
        let group = net.create_group(Group::new(None)).unwrap();
        pawns.iter().for_each(|&pawn| net.add_to_group(group, pawn).unwrap());
        assert_eq!(WARNINGS.load(Relaxed), usize::from(groups > 128), "in {groups} groups");
    }
}
