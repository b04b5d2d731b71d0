//! What one connection saw and was sent.

use std::f32::consts::FRAC_PI_2;

use relevancy::{ConnectionRef, View, World};
use relevancy_sim::play::{Name, Player};
use serde::{Serialize, Serializer};

use super::answers::{Answers, Finding, NO_ANSWER};
use super::objects::{NOWHERE, Objects};
use super::series::Series;

const NO_BUDGET: u32 = u32::MAX;

/// One connection of the page. It is known by name and not by handle, so a player who reconnects
/// continues in the same one.
#[derive(Serialize)]
pub(super) struct Connection {
    #[serde(serialize_with = "plain")]
    pub(super) name: Name,
    /// By object.
    answers: Series<1>,
    /// x, y, z, space, heading and field of view, by view.
    views: Series<6>,
    /// Objects in scope and bytes sent, by class.
    traffic: Series<2>,
    /// Whether it is connected, and its budget.
    link: Series<2>,
}

fn plain<S: Serializer>(name: &Name, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&name.to_plain())
}

impl Connection {
    pub(super) fn new(name: Name) -> Self {
        Self {
            name,
            answers: Series::new([NO_ANSWER]),
            views: Series::new([NOWHERE, NOWHERE, NOWHERE, 0, NOWHERE, NOWHERE]),
            traffic: Series::new([0, 0]),
            link: Series::new([0, NO_BUDGET]),
        }
    }

    /// Returns whether it is connected.
    pub(super) fn record(
        &mut self,
        player: &Player,
        objects: &Objects,
        answers: &mut Answers,
        frame: u32,
    ) -> bool {
        let net = player.replicator();
        let world = net.world();
        let Some(own) =
            player.names().connection(&self.name).and_then(|id| world.connection(id).ok())
        else {
            self.clear(frame);
            return false;
        };
        self.link.set(0, frame, [1, own.budget().unwrap_or(NO_BUDGET)]);
        let views = views_used_by(own, world);
        self.record_views(&views, world, frame);
        self.record_traffic(player, own, frame);
        for (id, number) in objects.recent() {
            let answer = net.explain(own.id(), id).map_or(NO_ANSWER, |explanation| {
                let object = world.object(id).ok();
                answers.intern(&Finding {
                    views: &views,
                    position: object.and_then(|object| object.position()),
                    dormant: explanation.in_scope
                        && object.is_some_and(|it| it.is_dormant_for(own.id())),
                    other: explanation
                        .reason
                        .other_object()
                        .and_then(|other| objects.number(other)),
                    explanation,
                })
            });
            self.answers.set(number, frame, [answer]);
        }
        true
    }

    fn clear(&mut self, frame: u32) {
        self.answers.clear_from(0, frame);
        self.views.clear_from(0, frame);
        self.traffic.clear_from(0, frame);
        self.link.clear_from(0, frame);
    }

    fn record_views(&mut self, views: &[View], world: &World, frame: u32) {
        for (number, view) in views.iter().enumerate() {
            let [x, y, z] = view.position.map(f32::to_bits);
            let facing = view.direction.map(|direction| world.ground(direction));
            let heading = facing.map_or(NOWHERE, |[x, y]| y.atan2(x).to_bits());
            // Without a field of view, a narrow cone shows the direction alone.
            let fov = view.fov.map_or(FRAC_PI_2 / 10.0, f32::to_radians);
            self.views.set(number, frame, [x, y, z, view.space, heading, fov.to_bits()]);
        }
        self.views.clear_from(views.len(), frame);
    }

    fn record_traffic(&mut self, player: &Player, own: ConnectionRef, frame: u32) {
        let net = player.replicator();
        let world = net.world();
        let mut by_class = vec![[0u32; 2]; world.classes().count()];
        for object in net.scope(own.id()).into_iter().flatten().flat_map(|id| world.object(id)) {
            by_class[object.class_id().index()][0] += 1;
        }
        for sent in player.last_tick().connection(own.id()).iter().flat_map(|tick| &tick.sent) {
            let [_, bytes] = &mut by_class[sent.item.class.index()];
            *bytes = bytes.saturating_add(sent.bytes);
        }
        for (class, totals) in by_class.into_iter().enumerate() {
            self.traffic.set(class, frame, totals);
        }
    }

    pub(super) fn size(&self) -> usize {
        self.answers.size() + self.views.size() + self.traffic.size() + self.link.size()
    }
}

/// Its own first, then those of its children or, for a replay, of everyone.
fn views_used_by(own: ConnectionRef, world: &World) -> Vec<View> {
    let others: Vec<_> = if own.is_replay() {
        world.connections().filter(|other| other.id() != own.id()).collect()
    } else {
        own.children().flat_map(|child| world.connection(child)).collect()
    };
    [own].into_iter().chain(others).flat_map(ConnectionRef::views).map(|(_, view)| view).collect()
}
