//! All that the page shows. `inspector/src/recording.js` reads it.

use relevancy::{Class, Delivery};
use relevancy_sim::play::{Name, Player};
use serde::Serialize;

use super::answers::Answers;
use super::connection::Connection;
use super::labels::Labels;
use super::objects::Objects;
use super::occluders::Occluders;

/// What a frame counts for even if nothing changes, since the charts read every one.
const FRAME_SIZE: usize = 10;

/// What the page needs of a class.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClassSummary {
    name: String,
    /// The distance at which each coarser tier starts.
    tier_bounds: Vec<f32>,
    ignores_view_scale: bool,
}

impl ClassSummary {
    fn new(class: &Class) -> Self {
        Self {
            name: class.name.clone(),
            tier_bounds: class.tiers.iter().map(|tier| tier.beyond).collect(),
            ignores_view_scale: class.ignore_view_scale,
        }
    }
}

/// A run of ticks, as some connections saw it. Its frames count them from 0.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Recording {
    title: String,
    driver: &'static str,
    /// A sentence that says what was left out, if anything was.
    pub(super) omissions: String,
    /// Sentences that stand above the map on every tick, as plain text.
    pub(super) notices: Vec<String>,
    /// Whether packets are acked, without which the link is not measured.
    is_acked: bool,
    tick_rate: f32,
    first_tick: u64,
    pub(super) frame_count: u32,
    ground_axes: [usize; 2],
    classes: Vec<ClassSummary>,
    #[serde(flatten)]
    objects: Objects,
    pub(super) occluders: Occluders,
    answers: Answers,
    connection_names: Labels,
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
            notices: Vec::new(),
            is_acked: world.config().delivery == Delivery::Acked,
            tick_rate: world.config().tick_rate,
            first_tick: 0,
            frame_count: 0,
            ground_axes: world.ground([0.0, 1.0, 2.0]).map(|axis| axis as usize),
            classes: Vec::new(),
            objects: Objects::new(),
            occluders: Occluders::new(),
            answers: Answers::default(),
            connection_names: Labels::default(),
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
        let new_classes = player.replicator().world().classes().skip(self.classes.len());
        self.classes.extend(new_classes.map(|(_, class)| ClassSummary::new(class)));
        self.objects.record(player, frame);
        self.occluders.record(player.replicator().world(), frame);
        let objects = self.objects.recent_count();
        for name in newcomers {
            if has_room(self.connections.len(), objects) {
                self.connection_names.number(name.clone());
                self.connections.push(Connection::new(name));
            }
        }
        for connection in &mut self.connections {
            if connection.record(player, &self.objects, &self.occluders, &mut self.answers, frame) {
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
        let names: Vec<_> = recording.classes.iter().map(|class| &class.name).collect();
        assert_eq!(names, ["Door", "Gate"]);
    }
}
