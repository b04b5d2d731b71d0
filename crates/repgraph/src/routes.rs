//! The routes and sources that the objects' paths need, which is all that a tick reads.
//!
//! Both are made when the first object needs them, so a node that no object is in is never run.

use relevancy_core::Error;
use relevancy_core::driver::{Plan, Reach, Route, Selector, Source};
use relevancy_index::Map;

use crate::membership::MembershipKey;
use crate::send_settings::SharedSendSettings;
use crate::tree::{NodeEntry, NodeId, NodePath, NodeTree};

/// One node, gathering from what the nodes above it have gathered.
///
/// A node can have several, since a node above it may narrow some entries and not others.
struct NodeSource {
    node: NodeId,
    /// The source of the nearest node above it that does not gather everything.
    parent: Option<Source>,
    source: Source,
}

/// A path through the graph, reduced to the nodes that a tick has to call.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct RoutePath {
    /// The source of the last node that does not gather everything, or `None` if all of them do.
    pub(crate) source: Option<Source>,
    /// The nodes that pace, from the top down.
    pub(crate) pacers: Vec<NodeId>,
}

/// What a tick needs to know of a route. Objects for which it is the same share the route.
///
/// Entries play no part in it, so that all teams share one route, and with it their pages.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct RouteInfo {
    pub(crate) paths: Vec<RoutePath>,
    pub(crate) send: SharedSendSettings,
}

impl RouteInfo {
    #[inline]
    pub(crate) fn is_paced(&self) -> bool {
        self.send.fast_shared || self.paths.iter().any(|path| !path.pacers.is_empty())
    }
}

#[derive(Default)]
pub(crate) struct Routes {
    /// Each comes after its parent, which is the order in which they must run.
    sources: Vec<NodeSource>,
    /// By the index of the route.
    infos: Vec<RouteInfo>,
    by_info: Map<RouteInfo, Route>,
    /// Lets a tick skip the walk over each backlog when no route is paced.
    any_paced: bool,
}

impl Routes {
    #[inline]
    pub(crate) fn info(&self, route: Route) -> &RouteInfo {
        &self.infos[route.index()]
    }

    #[inline]
    pub(crate) fn any_paced(&self) -> bool {
        self.any_paced
    }

    /// The nodes that a tick asks to gather. One with several sources comes more than once.
    pub(crate) fn gathering_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.sources.iter().map(|source| source.node)
    }

    /// Brings each source of one connection up to date.
    #[inline]
    pub(crate) fn select(&self, selector: &mut Selector<'_>, tree: &NodeTree) {
        for &NodeSource { node, source, .. } in &self.sources {
            selector.run(source, |selection| tree.get(node).gather(selection));
        }
    }

    /// The route of the objects with a membership.
    pub(crate) fn find_or_add(
        &mut self,
        key: &MembershipKey,
        tree: &NodeTree,
        plan: &mut Plan,
    ) -> Result<Route, Error> {
        let mut info = RouteInfo { paths: Vec::new(), send: key.send };
        for path in &key.paths {
            let path = self.reduce(path, tree, plan);
            if !info.paths.contains(&path) {
                info.paths.push(path);
            }
        }
        if let Some(&route) = self.by_info.get(&info) {
            return Ok(route);
        }

        let sources: Vec<_> = info.paths.iter().map(|path| path.source).collect();
        let route = plan.add_route(&sources)?;
        debug_assert_eq!(route.index(), self.infos.len(), "only this adds routes");
        self.any_paced |= info.is_paced();
        self.infos.push(info.clone());
        self.by_info.insert(info, route);
        Ok(route)
    }

    fn reduce(&mut self, path: &NodePath, tree: &NodeTree, plan: &mut Plan) -> RoutePath {
        let mut source = None;
        let mut pacers = Vec::new();
        for NodeEntry { node, entry } in path {
            if !tree.get(*node).gathers_all(entry.as_deref()) {
                source = Some(self.node_source(*node, source, tree, plan));
            }
            if tree.get(*node).paces() {
                pacers.push(*node);
            }
        }
        RoutePath { source, pacers }
    }

    fn node_source(
        &mut self,
        node: NodeId,
        parent: Option<Source>,
        tree: &NodeTree,
        plan: &mut Plan,
    ) -> Source {
        let is_same = |known: &&NodeSource| known.node == node && known.parent == parent;
        if let Some(known) = self.sources.iter().find(is_same) {
            return known.source;
        }
        let reach = tree.get(node).cells().map_or(Reach::Listed, Reach::Grid);
        let source = plan.add_source(&format!("the node {:?}", tree.name(node)), parent, reach);
        self.sources.push(NodeSource { node, parent, source });
        source
    }
}
