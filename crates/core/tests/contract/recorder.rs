//! The lines that a recording writes. That they replay is tested in `relevancy-sim`.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use relevancy_core::Config;

use crate::stage::{ACKED, Replicator, on_each_driver};

/// A file in memory, which can be read while a replicator has a clone of it.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    /// The lines after the first, which holds the config.
    fn ops(&self) -> Vec<String> {
        let text = String::from_utf8(self.0.lock().unwrap().clone()).unwrap();
        assert!(text.starts_with(r#"{"op":"config""#), "{text}");
        text.lines().skip(1).map(str::to_owned).collect()
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_recording_opens_with_the_world_and_then_has_each_accepted_call_and_each_send() {
    on_each_driver(ACKED, |game| {
        let prop = game.add_at("prop", "Prop", 5.0);
        let log = Log::default();
        game.record(log.clone()).unwrap();
        game.set_position(prop, [7.0, 0.0, 0.0]).unwrap();
        game.set_position(prop, [f32::NAN; 3]).unwrap_err();
        game.step_acked();
        game.destroy(prop).unwrap();
        game.stop_recording().unwrap();
        game.tick();
        assert_eq!(
            log.ops(),
            [
                r#"{"op":"connect","conn":0}"#,
                r#"{"op":"spawn","obj":0,"class":"Prop","pos":[5.0,0.0,0.0]}"#,
                r#"{"op":"view","conn":0,"pos":[0.0,0.0,0.0]}"#,
                r#"{"op":"move","obj":0,"pos":[7.0,0.0,0.0]}"#,
                r#"{"op":"tick","drain":false}"#,
                r#"{"op":"send","conn":0,"items":[["spawn",0,32]],"peek":true,"close":true}"#,
                r#"{"op":"ack","conn":0,"packet":0}"#,
                r#"{"op":"destroy","obj":0}"#,
            ]
        );
    });
}

#[test]
fn each_tick_hands_the_writer_the_lines_so_far() {
    on_each_driver("", |game| {
        let log = Log::default();
        game.record(log.clone()).unwrap();
        let opening = log.ops().len();
        game.add("prop", "Prop");
        assert_eq!(log.ops().len(), opening);
        game.tick();
        assert_eq!(log.ops().len(), opening + 2);
    });
}

#[test]
fn a_writer_need_not_be_sync() {
    fn shareable(_: &(impl Send + Sync)) {}
    let mut net = Replicator::new(&Config::default()).unwrap();
    net.record(Box::new(io::sink()) as Box<dyn Write + Send>).unwrap();
    shareable(&net);
    assert!(net.is_recording());
}
