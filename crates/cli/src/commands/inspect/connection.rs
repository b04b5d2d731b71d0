//! What one connection saw and was sent.

use relevancy::{ConnectionId, Replicator};
use relevancy_sim::play::{Name, Player, Sent};
use serde::Serialize;

use super::answers::{Answers, NO_ANSWER};
use super::finding::{Finding, Observer};
use super::objects::Objects;
use super::occluders::Occluders;
use super::series::Series;
use super::views::{self, Views};

const NO_BUDGET: u32 = u32::MAX;
const NO_ROUND_TRIP: u32 = 0;

/// One connection of the page. It is known by name and not by handle, so a player who reconnects
/// continues in the same one.
#[derive(Serialize)]
pub(super) struct Connection {
    #[serde(skip)]
    pub(super) name: Name,
    /// Whether it is connected.
    presence: Series<1>,
    /// By object.
    answers: Series<1>,
    #[serde(flatten)]
    views: Views,
    /// Objects in scope and bytes sent, by class.
    traffic: Series<2>,
    /// The budget, the round trip, the loss, the bytes in flight and whether it is stalled.
    link: Series<5>,
}

impl Connection {
    pub(super) fn new(name: Name) -> Self {
        Self {
            name,
            presence: Series::new([0]),
            answers: Series::new([NO_ANSWER]),
            views: Views::new(),
            traffic: Series::new([0, 0]),
            link: Series::new([NO_BUDGET, NO_ROUND_TRIP, 0, 0, 0]),
        }
    }

    /// Returns whether it is connected.
    pub(super) fn record(
        &mut self,
        player: &Player,
        objects: &Objects,
        occluders: &Occluders,
        answers: &mut Answers,
        frame: u32,
    ) -> bool {
        let net = player.replicator();
        let world = net.world();
        let own = player.names().connection(&self.name).and_then(|id| world.connection(id).ok());
        self.presence.set(0, frame, [u32::from(own.is_some())]);
        let views = own.map(|own| views::used_by(own, world)).unwrap_or_default();
        self.views.record(&views, world, frame);
        let Some(own) = own else {
            self.answers.clear_from(0, frame);
            self.traffic.clear_from(0, frame);
            self.link.clear_from(0, frame);
            return false;
        };

        let connection = own.id();
        let sent = player.last_tick().connection(connection).map_or(&[][..], |tick| &tick.sent);
        self.record_link(net, connection, frame);
        self.record_traffic(net, connection, sent, frame);
        let observer = Observer {
            connection,
            views: &views,
            sent: sent.iter().map(|sent| (sent.item.object, sent.item.kind)).collect(),
            names: player.names(),
            objects,
            occluders,
        };
        for (id, number) in objects.recent() {
            let answer = net.explain(connection, id).map_or(NO_ANSWER, |explanation| {
                let object = world.object(id).ok();
                answers.intern(&Finding { observer: &observer, id, object, explanation })
            });
            self.answers.set(number, frame, [answer]);
        }
        true
    }

    fn record_link(&mut self, net: &Replicator, connection: ConnectionId, frame: u32) {
        // A split-screen child has no link of its own.
        let link = net.link(connection).unwrap_or_default();
        let measures = [
            link.budget.unwrap_or(NO_BUDGET),
            link.round_trip.map_or(NO_ROUND_TRIP, f32::to_bits),
            link.loss.to_bits(),
            u32::try_from(link.bytes_in_flight).unwrap_or(u32::MAX),
            u32::from(net.is_stalled(connection).unwrap_or_default()),
        ];
        self.link.set(0, frame, measures);
    }

    fn record_traffic(
        &mut self,
        net: &Replicator,
        connection: ConnectionId,
        sent: &[Sent],
        frame: u32,
    ) {
        let world = net.world();
        let mut by_class = vec![[0u32; 2]; world.classes().count()];
        for object in net.scope(connection).into_iter().flatten().flat_map(|id| world.object(id)) {
            by_class[object.class_id().index()][0] += 1;
        }
        for sent in sent {
            let [_, bytes] = &mut by_class[sent.item.class.index()];
            *bytes = bytes.saturating_add(sent.bytes);
        }
        for (class, totals) in by_class.into_iter().enumerate() {
            self.traffic.set(class, frame, totals);
        }
    }

    pub(super) fn size(&self) -> usize {
        self.presence.size()
            + self.answers.size()
            + self.views.size()
            + self.traffic.size()
            + self.link.size()
    }
}
