//! Each stage of a tick has a span. It is alone in its program, since `tracing` caches globally.

use std::sync::Mutex;

use iris::{Config, Object, Replicator, View};
use relevancy_core::internal::ReplicatorInternals;
use tracing::Subscriber;
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

/// Each span, with the names of those around it.
static OPENED: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Recorder {
    fn on_new_span(&self, span: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let path = context.span_scope(id).unwrap().from_root();
        let path = Vec::from_iter(path.map(|span| span.name())).join("/");
        assert!(!path.ends_with("/connection") || span.fields().field("id").is_some());
        OPENED.lock().unwrap().push(path);
    }
}

#[test]
fn the_stages_open_their_spans_in_order_and_keep_their_parents_on_other_threads() {
    let _guard = tracing::subscriber::set_default(tracing_subscriber::registry().with(Recorder));
    let config = Config::from_ron(r#"(threads: 2, classes: {"Pawn": ()})"#).unwrap();
    let mut net = Replicator::new(&config).unwrap();
    net.stress();
    let player = net.connect().unwrap();
    net.set_view(player, View::at([0.0; 3])).unwrap();
    let pawn = net.spawn(Object::new(net.class("Pawn").unwrap()).at([0.0; 3])).unwrap();
    net.tick();
    assert_eq!(net.relevant(), [pawn]);

    assert_eq!(
        *OPENED.lock().unwrap(),
        [
            "tick",
            "tick/place",
            "tick/prepare",
            "tick/connections",
            "tick/connections/connection",
            "tick/connections/connection/changes",
            "tick/connections/connection/select",
            "tick/connections/connection/select/filter",
            "tick/connections/connection/scope",
            "tick/connections/connection/deliver",
            "tick/connections/connection/deliver/prioritize",
            "tick/finish",
            "tick/validate",
            "relevant",
        ]
    );
}
