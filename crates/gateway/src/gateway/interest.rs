//! The topics that a gateway subscribes to.

use relevancy::{GroupKind, GroupRef, World};

use super::feeds::Feeds;
use super::players::Players;
use super::rights::Rights;
use crate::Network;
use crate::maps::Map;
use crate::protocol::{Channel, Layout, Topic};

/// The ticks for which a topic is kept after it was last needed, so that a player who paces along a
/// border costs no snapshots.
const LET_GO: u64 = 60;

/// A view that spans more regions than this each way subscribes only to those that have objects.
const WIDEST_AREA: u32 = 16;

pub(super) struct Interest {
    layout: Layout,
    last_needed: Map<Topic, u64>,
    /// Those that are new on this tick.
    added: Vec<Topic>,
}

impl Interest {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, last_needed: Map::default(), added: Vec::new() }
    }

    pub(super) fn contains(&self, topic: Topic) -> bool {
        self.last_needed.contains_key(&topic)
    }

    pub(super) fn added(&self) -> &[Topic] {
        &self.added
    }

    pub(super) fn update(
        &mut self,
        now: u64,
        world: &World,
        players: &Players,
        rights: &Rights,
        feeds: &Feeds,
        network: &Network,
    ) {
        self.added.clear();
        let layout = self.layout;
        let mut need = |topic| {
            if self.last_needed.insert(topic, now).is_none() {
                self.added.push(topic);
                network.set_subscribed(Channel::Objects(topic), true);
            }
        };
        need(Topic::Everywhere);

        let own_views = world.connections().flat_map(|connection| connection.views());
        for (_, view) in own_views.chain(world.groups().flat_map(GroupRef::views)) {
            let area = layout.around(&view);
            if area.side() <= WIDEST_AREA {
                area.regions().for_each(&mut need);
            } else {
                feeds.open_topics().filter(|&topic| area.contains(topic)).for_each(&mut need);
            }
        }

        let includes = |group: &GroupRef<'_>| group.kind() == Some(GroupKind::Inclusion);
        for group in world.groups().filter(includes).filter(|group| group.allows_by_default()) {
            need(Topic::group(group.name()));
        }
        for (player, connection) in players.iter() {
            need(Topic::Player(player));
            let naming = rights.groups_naming(player).filter_map(|group| world.group(group).ok());
            for group in naming.filter(includes).filter(|group| group.allows(connection)) {
                need(Topic::group(group.name()));
            }
        }

        self.last_needed.retain(|&topic, &mut needed_at| {
            let is_kept = now <= needed_at + LET_GO;
            if !is_kept {
                network.set_subscribed(Channel::Objects(topic), false);
            }
            is_kept
        });
    }
}
