//! Each stage of a tick has a span. It is alone in its program, since `tracing` caches globally.

use std::sync::Mutex;

use iris::{Config, Object, Replicator, View};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

static OPENED: Mutex<Vec<&str>> = Mutex::new(Vec::new());

struct Recorder;

impl Subscriber for Recorder {
    fn enabled(&self, _metadata: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        OPENED.lock().unwrap().push(span.metadata().name());
        Id::from_u64(1)
    }

    fn record(&self, _span: &Id, _values: &Record<'_>) {}
    fn record_follows_from(&self, _span: &Id, _follows: &Id) {}
    fn event(&self, _event: &Event<'_>) {}
    fn enter(&self, _span: &Id) {}
    fn exit(&self, _span: &Id) {}
}

#[test]
fn the_stages_open_their_spans_in_order() {
    tracing::subscriber::set_global_default(Recorder).unwrap();
    let mut net =
        Replicator::new(&Config::from_ron(r#"(classes: {"Pawn": ()})"#).unwrap()).unwrap();
    let player = net.connect().unwrap();
    net.set_view(player, View::at([0.0; 3])).unwrap();
    let pawn = net.spawn(Object::new(net.class("Pawn").unwrap()).at([0.0; 3])).unwrap();
    net.tick();
    assert_eq!(net.relevant(), [pawn]);

    let stages = ["connections", "changes", "filter", "scope", "prioritize", "relevant"];
    let mut opened = OPENED.lock().unwrap().clone();
    opened.retain(|name| stages.contains(name));
    assert_eq!(opened, stages);
}
