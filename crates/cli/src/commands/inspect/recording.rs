//! All that the page shows. `inspector/src/recording.js` reads it.

use relevancy_sim::play::{Name, Player};
use serde::Serialize;

use super::answers::Answers;
use super::connection::Connection;
use super::objects::Objects;
use super::occluders::Occluders;

/// What a frame counts for even if nothing changes, since the charts read every one.
const FRAME_SIZE: usize = 10;

/// A run of ticks, as some connections saw it. Its frames count them from 0.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Recording {
    title: String,
    driver: &'static str,
    /// A sentence that says what was left out, if anything was.
    pub(super) omissions: String,
    tick_rate: f32,
    first_tick: u64,
    pub(super) frame_count: u32,
    ground_axes: [usize; 2],
    class_names: Vec<String>,
    #[serde(flatten)]
    objects: Objects,
    pub(super) occluders: Occluders,
    answers: Answers,
    pub(super) connections: Vec<Connection>,
    /// How many times the library was asked to explain.
    #[serde(skip)]
    pub(super) questions: usize,
}

impl Recording {
    pub(super) fn new(title: String, player: &Player) -> Self {
        let net = player.replicator();
        let world = net.world();
        Self {
            title,
            driver: net.driver_name(),
            omissions: String::new(),
            tick_rate: world.config().tick_rate,
            first_tick: 0,
            frame_count: 0,
            ground_axes: world.ground([0.0, 1.0, 2.0]).map(|axis| axis as usize),
            class_names: Vec::new(),
            objects: Objects::new(),
            occluders: Occluders::new(),
            answers: Answers::default(),
            connections: Vec::new(),
            questions: 0,
        }
    }

    /// Adds the player's last tick. Before that, it starts to follow each of `newcomers` that
    /// `has_room` for, which is given the connections followed and the objects in the world.
    pub(super) fn add_frame(
        &mut self,
        player: &Player,
        newcomers: Vec<Name>,
        has_room: impl Fn(usize, usize) -> bool,
    ) {
        let frame = self.frame_count;
        if frame == 0 {
            self.first_tick = player.last_tick().number;
        }
        // A game can add classes while it runs.
        let new_classes = player.replicator().world().classes().skip(self.class_names.len());
        self.class_names.extend(new_classes.map(|(_, class)| class.name.clone()));
        self.objects.record(player, frame);
        self.occluders.record(player.replicator().world(), frame);
        let objects = self.objects.recent_count();
        for name in newcomers {
            if has_room(self.connections.len(), objects) {
                self.connections.push(Connection::new(name));
            }
        }
        for connection in &mut self.connections {
            if connection.record(player, &self.objects, &mut self.answers, frame) {
                self.questions += objects;
            }
        }
        self.frame_count += 1;
    }

    /// Its ticks, in words. It must have one.
    pub(super) fn span(&self) -> String {
        format!(
            "ticks {} to {}",
            self.first_tick,
            self.first_tick + u64::from(self.frame_count) - 1
        )
    }

    /// About how many numbers the page has to hold.
    pub(super) fn size(&self) -> usize {
        let connections: usize = self.connections.iter().map(Connection::size).sum();
        self.objects.size()
            + self.occluders.size()
            + self.answers.size()
            + connections
            + self.frame_count as usize * FRAME_SIZE
    }
}

#[cfg(test)]
mod tests {
    use relevancy_sim::play::Options;

    use super::*;

    #[test]
    fn a_class_that_is_added_in_the_log_has_its_name() {
        let log = r#"{"op":"config","classes":{"Door":{}}}
            {"op":"tick"}
            {"op":"class","name":"Gate"}
            {"op":"tick"}"#;
        let mut player = Player::open(log.as_bytes(), &Options::default()).unwrap();
        let mut recording = Recording::new(String::new(), &player);
        while player.advance().unwrap() {
            recording.add_frame(&player, Vec::new(), |_, _| true);
        }
        assert_eq!(recording.class_names, ["Door", "Gate"]);
    }
}
