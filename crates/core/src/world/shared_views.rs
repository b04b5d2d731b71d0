//! What is in range of each group's views. It is tested once a tick, for all whom the group allows.

use relevancy_grid::{InRange, Probe};
use relevancy_groups::Group;
use relevancy_index::{Connections, Dirty, GroupId, Map, PageId, Viewpoint};

use super::World;

#[derive(Default)]
struct GroupRange {
    /// It covers every route that has cells, since any source may ask.
    probe: Probe,
    /// The pages whose answer may differ from the last tick's. Every connection that the group
    /// allows is woken if there are any, so none can miss one.
    changed: Vec<PageId>,
}

/// As of the last tick.
#[derive(Default)]
pub(crate) struct SharedViews {
    by_group: Map<GroupId, GroupRange>,
    for_replays: Vec<Viewpoint>,
}

impl SharedViews {
    /// The lanes of a page that are in range of a group's views.
    #[inline]
    pub(crate) fn get(&self, group: GroupId, page: PageId) -> InRange {
        self.by_group.get(&group).map(|range| range.probe.get(page)).unwrap_or_default()
    }

    /// The pages in which a group has anything in range.
    pub(crate) fn pages(&self, group: GroupId) -> impl Iterator<Item = PageId> {
        let probe = self.by_group.get(&group).map(|range| &range.probe);
        probe.into_iter().flat_map(Probe::iter).map(|(page, _)| page)
    }

    /// The pages in which that may have changed on this tick.
    pub(crate) fn changed(&self, group: GroupId) -> &[PageId] {
        self.by_group.get(&group).map_or(&[], |range| &range.changed)
    }

    /// The views that serve any connection. There are none while there is no replay.
    pub(crate) fn for_replays(&self) -> &[Viewpoint] {
        &self.for_replays
    }

    pub(super) fn update(&mut self, world: &mut World) {
        let has_views = |group| !world.groups[group].viewpoints().is_empty();
        self.by_group.retain(|&id, _| world.groups.resolve(id).is_ok_and(has_views));
        self.for_replays.clear();
        // Any change of a status may have changed which views serve somebody.
        world.index.connections_mut().notify_replays(Dirty::VIEWS);

        for at in 0..world.groups.with_views().len() {
            let group = world.groups.with_views()[at];
            let mut dirty = world.groups.take_dirty_views(group);
            let GroupRange { probe, changed } =
                self.by_group.entry(world.groups.id(group)).or_default();
            let group = &world.groups[group];

            changed.clear();
            let has_cells = |route| world.plan.route(route).cells().is_some();
            probe.update(&world.query(group.viewpoints(), true), has_cells, changed);
            dirty.set(Dirty::WAKE, !dirty.is_empty() || !changed.is_empty());
            if !dirty.is_empty() {
                group.notify_allowed(world.index.connections_mut(), dirty);
            }
            if world.index.connections().any_replay()
                && serves_any(group, world.index.connections())
            {
                self.for_replays.extend(group.viewpoints());
            }
        }
    }
}

fn serves_any(group: &Group, all: &Connections) -> bool {
    let mut heads = all.iter().filter(|(_, connection)| connection.parent().is_none());
    group.allowed_by_status().next().is_some()
        || group.allows_by_default() && heads.any(|(head, _)| group.allows(all, head))
}
