//! The views that serve one connection.

use relevancy_index::{ConnectionIndex, Dirty, Features, GroupId, Viewpoint};

use crate::World;
use crate::driver::Viewer;

/// As of the connection's last tick. It is empty for one that has only its own views.
#[derive(Default)]
pub(crate) struct Views(Option<Box<Merged>>);

#[derive(Default)]
struct Merged {
    /// Its own and its children's, or a replay's. Those of its groups come last.
    viewpoints: Vec<Viewpoint>,
    /// The number of those that are not its groups'.
    unshared: usize,
    /// The groups whose views serve it, sorted. A replay tests every view by itself, and has none.
    groups: Vec<GroupId>,
}

impl Views {
    /// Gathers a connection's views for this tick.
    #[inline]
    pub(super) fn update(&mut self, world: &World, connection: ConnectionIndex, dirty: Dirty) {
        let own = &world.index.connections()[connection];
        let may_have_new_groups = dirty.contains(Dirty::GROUPS)
            && world.index.features().contains(Features::SHARED_VIEWS);
        if self.0.is_some() || own.is_replay() || !own.children().is_empty() || may_have_new_groups
        {
            self.merge(world, connection, may_have_new_groups);
        }
    }

    fn merge(&mut self, world: &World, connection: ConnectionIndex, may_have_new_groups: bool) {
        let all = world.index.connections();
        let Merged { viewpoints, unshared, groups } = &mut **self.0.get_or_insert_default();
        // A shared view counts as the connection's own.
        let adopt = |viewpoint: &Viewpoint| Viewpoint { holder: connection, ..*viewpoint };
        viewpoints.clear();
        if all[connection].is_replay() {
            viewpoints.extend(all.iter().flat_map(|(_, other)| other.viewpoints()));
            viewpoints.extend(world.shared_views.for_replays().iter().map(adopt));
            *unshared = viewpoints.len();
            return;
        }

        if may_have_new_groups {
            groups.clear();
            groups
                .extend(world.groups.serving(all, connection).map(|group| world.groups.id(group)));
            groups.sort_unstable();
            groups.dedup();
        }
        viewpoints
            .extend(all.with_children(connection).flat_map(|member| all[member].viewpoints()));
        *unshared = viewpoints.len();
        for group in groups.iter().flat_map(|&group| world.groups.resolve(group)) {
            viewpoints.extend(world.groups[group].viewpoints().iter().map(adopt));
        }
        if groups.is_empty() && all[connection].children().is_empty() {
            self.0 = None;
        }
    }

    /// A connection with these views, whose output goes to `recipient`.
    #[inline]
    pub(super) fn viewer<'a>(
        &'a self,
        world: &'a World,
        connection: ConnectionIndex,
        recipient: ConnectionIndex,
    ) -> Viewer<'a> {
        let viewpoints = match &self.0 {
            Some(merged) => &merged.viewpoints,
            None => world.index.connections()[connection].viewpoints(),
        };
        Viewer { world, connection, recipient, viewpoints }
    }

    /// The groups whose views are among them.
    #[inline]
    pub(crate) fn groups(&self) -> &[GroupId] {
        self.0.as_ref().map_or(&[], |merged| &merged.groups)
    }

    /// Those of its viewer's views that are not those groups'.
    #[inline]
    pub(crate) fn unshared<'a>(&self, viewer: Viewer<'a>) -> &'a [Viewpoint] {
        match &self.0 {
            Some(merged) => &viewer.viewpoints[..merged.unshared],
            None => viewer.viewpoints,
        }
    }
}
