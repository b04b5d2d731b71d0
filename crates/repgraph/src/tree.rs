//! The nodes that a config has made, and the paths that an object takes through them.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use relevancy_core::driver::{Registry, Setup, unknown_name};
use relevancy_core::internal::Locate;
use relevancy_core::{Class, ConfigError, Error, Named, ObjectRef};
use smallvec::SmallVec;

use crate::{Arrival, Node, NodeConfig};

const MAX_NODES: usize = 1024;

/// An index into a [`NodeTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(usize);

impl NodeId {
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

/// A node, and the entry by which an object comes into it: what `"node/entry"` names in a route.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeEntry {
    pub(crate) node: NodeId,
    pub(crate) entry: Option<Arc<str>>,
}

impl NodeEntry {
    /// A node that an object passes on its way to or from a route's target. Only the target itself
    /// sees the route's entry.
    fn without_entry(node: NodeId) -> Self {
        Self { node, entry: None }
    }

    fn arrival<'a>(&'a self, object: ObjectRef<'a>) -> Arrival<'a> {
        Arrival { object, entry: self.entry.as_deref() }
    }
}

/// The nodes that an object passes, from the top of the graph to one that hands it to no child.
pub(crate) type NodePath = SmallVec<[NodeEntry; 3]>;

/// All of one object's paths. Most objects have one.
pub(crate) type NodePaths = SmallVec<[NodePath; 1]>;

struct TreeNode {
    name: String,
    kind: String,
    node: Box<dyn Node>,
    parent: Option<NodeId>,
    children: Vec<NodeId>,
    /// The indices of all the nodes above it.
    ancestors: FixedBitSet,
    /// Its own index, and those of all the nodes below it.
    subtree: FixedBitSet,
    /// Whether every object goes on to its one child, whatever the node says.
    hands_on_all: bool,
    /// An object that came by two entries counts twice.
    object_count: usize,
}

/// Every node, in depth-first order, so that each comes after its parent. The shape never changes.
#[derive(Default)]
pub(crate) struct NodeTree(Vec<TreeNode>);

impl NodeTree {
    pub(crate) fn new(
        top: &Named<NodeConfig>,
        kinds: &Registry<dyn Node>,
        setup: &Setup<'_>,
    ) -> Result<Self, ConfigError> {
        let mut tree = Self::default();
        tree.add_children(None, top, kinds, setup)?;
        Ok(tree)
    }

    fn add_children(
        &mut self,
        parent: Option<NodeId>,
        children: &Named<NodeConfig>,
        kinds: &Registry<dyn Node>,
        setup: &Setup<'_>,
    ) -> Result<(), ConfigError> {
        for (name, config) in children.iter() {
            let about_node = |error: ConfigError| error.about("node", name);
            self.check_new_node(name).map_err(about_node)?;
            let node =
                kinds.make(&config.kind, &config.settings, setup.config).map_err(about_node)?;
            let id = self.push(name, &config.kind, node, parent);
            self.add_children(Some(id), &config.children, kinds, setup).map_err(about_node)?;
            self.0[id.0].hands_on_all = self.must_hand_on_all(id);
        }
        Ok(())
    }

    /// See [`Node::only_sorts`].
    fn must_hand_on_all(&self, id: NodeId) -> bool {
        let TreeNode { node, children, .. } = &self.0[id.0];
        let [only_child] = children[..] else { return false };
        let mut below = self.0[only_child.0].subtree.ones();
        node.only_sorts() && below.any(|below| !self.0[below].node.gathers_all(None))
    }

    fn check_new_node(&self, name: &str) -> Result<(), ConfigError> {
        // A route could not name such a node, since a `/` there starts the entry.
        if name.is_empty() || name.contains('/') {
            return Err(ConfigError::new("a node's name cannot be empty or hold a `/`"));
        }
        if self.0.iter().any(|other| other.name == name) {
            return Err(ConfigError::new("another node has this name"));
        }
        ConfigError::unless(self.0.len() < MAX_NODES, "nodes", "at most 1024")
    }

    fn push(
        &mut self,
        name: &str,
        kind: &str,
        node: Box<dyn Node>,
        parent: Option<NodeId>,
    ) -> NodeId {
        let id = NodeId(self.0.len());
        let mut ancestors = FixedBitSet::new();
        if let Some(parent) = parent {
            self.0[parent.0].children.push(id);
            ancestors.clone_from(&self.0[parent.0].ancestors);
            ancestors.grow_and_insert(parent.0);
        }
        for ancestor in ancestors.ones() {
            self.0[ancestor].subtree.grow_and_insert(id.0);
        }
        self.0.push(TreeNode {
            name: name.to_owned(),
            kind: kind.to_owned(),
            node,
            parent,
            children: Vec::new(),
            ancestors,
            subtree: FixedBitSet::from_iter([id.0]),
            hands_on_all: false,
            object_count: 0,
        });
        id
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.0.len()).map(NodeId)
    }

    pub(crate) fn find(&self, name: &str) -> Result<NodeId, Error> {
        let found = self.ids().find(|&id| self.name(id) == name);
        found.ok_or_else(|| unknown_name("node", name, self.ids().map(|id| self.name(id))))
    }

    #[inline]
    pub(crate) fn get(&self, id: NodeId) -> &dyn Node {
        &*self.0[id.0].node
    }

    pub(crate) fn get_mut(&mut self, id: NodeId) -> &mut dyn Node {
        &mut *self.0[id.0].node
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn Node> {
        self.0.iter_mut().map(|tree_node| &mut *tree_node.node)
    }

    pub(crate) fn name(&self, id: NodeId) -> &str {
        &self.0[id.0].name
    }

    pub(crate) fn kind(&self, id: NodeId) -> &str {
        &self.0[id.0].kind
    }

    pub(crate) fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.0[id.0].parent
    }

    /// The number of nodes above one.
    pub(crate) fn depth(&self, id: NodeId) -> usize {
        self.0[id.0].ancestors.count_ones(..)
    }

    pub(crate) fn object_count(&self, id: NodeId) -> usize {
        self.0[id.0].object_count
    }

    /// Reads `"node"` or `"node/entry"`, and checks it as a target for a class's objects.
    pub(crate) fn parse_target(&self, text: &str, class: &Class) -> Result<NodeEntry, Error> {
        let (name, entry) = match text.split_once('/') {
            None => (text, None),
            Some((_, "")) => {
                let message = format!("the route {text:?} has no entry after its `/`");
                return Err(Error::Refused(message));
            }
            Some((name, entry)) => (name, Some(Arc::from(entry))),
        };
        let target = NodeEntry { node: self.find(name)?, entry };
        self.check_target(&target, class)?;
        Ok(target)
    }

    /// The reverse of [`parse_target`](Self::parse_target).
    pub(crate) fn format_target(&self, target: &NodeEntry) -> String {
        let name = self.name(target.node);
        match &target.entry {
            Some(entry) => format!("{name}/{entry}"),
            None => name.to_owned(),
        }
    }

    /// Asks each node that a class's objects may pass whether it accepts them.
    pub(crate) fn check_target(&self, target: &NodeEntry, class: &Class) -> Result<(), Error> {
        for NodeEntry { node, entry } in self.nodes_around(target) {
            if let Err(reason) = self.get(node).check_route(class, entry.as_deref()) {
                let message = format!("the node {:?} refuses the route: {reason}", self.name(node));
                return Err(Error::Refused(message));
            }
        }
        Ok(())
    }

    /// Every node that an object routed to a target may pass, from the top down: those above the
    /// target, the target, and those below it.
    pub(crate) fn nodes_around(&self, target: &NodeEntry) -> impl Iterator<Item = NodeEntry> {
        let TreeNode { ancestors, subtree, .. } = &self.0[target.node.0];
        ancestors.union(subtree).map(NodeId).map(|node| {
            if node == target.node { target.clone() } else { NodeEntry::without_entry(node) }
        })
    }

    /// The paths that an object takes through its targets now. They may change with its dormancy.
    pub(crate) fn paths(&self, object: ObjectRef<'_>, targets: &[NodeEntry]) -> NodePaths {
        let mut paths = NodePaths::new();
        for target in targets {
            // A parent's index is below its child's, so the ancestors come from the top down.
            let ancestors = self.0[target.node.0].ancestors.ones().map(NodeId);
            let above = ancestors.map(NodeEntry::without_entry).collect();
            self.descend(object, above, target.clone(), &mut paths);
        }
        paths
    }

    /// Adds to `paths` each way in which `path` goes on through the node `next`.
    fn descend(
        &self,
        object: ObjectRef<'_>,
        mut path: NodePath,
        next: NodeEntry,
        paths: &mut NodePaths,
    ) {
        let TreeNode { node, parent, children, hands_on_all, .. } = &self.0[next.node.0];
        debug_assert_eq!(path.last().map(|above| above.node), *parent, "a path skips no node");
        path.push(next.clone());
        let mut ends_here = true;
        for (index, &child) in children.iter().enumerate() {
            if *hands_on_all || node.hands_to(index, next.arrival(object)) {
                self.descend(object, path.clone(), NodeEntry::without_entry(child), paths);
                ends_here = false;
            }
        }
        if ends_here {
            paths.push(path);
        }
    }

    /// Tells the nodes that gain or lose an object. If one refuses it, every node is left as it was.
    pub(crate) fn move_object(
        &mut self,
        object: ObjectRef<'_>,
        old: &[NodeEntry],
        new: &[NodeEntry],
    ) -> Result<(), Error> {
        // Adding goes first, since only that can fail.
        let gaining = || new.iter().filter(|into| !old.contains(into));
        for (accepted, into) in gaining().enumerate() {
            if let Err(refusal) = self.add_object(object, into) {
                for from in gaining().take(accepted) {
                    self.remove_object(object, from);
                }
                return Err(refusal);
            }
        }
        for from in old.iter().filter(|from| !new.contains(from)) {
            self.remove_object(object, from);
        }
        Ok(())
    }

    fn add_object(&mut self, object: ObjectRef<'_>, into: &NodeEntry) -> Result<(), Error> {
        debug_assert!(object.parent().is_none(), "no node sees a subobject");
        let TreeNode { name, node, object_count, .. } = &mut self.0[into.node.0];
        if let Err(reason) = node.add_object(into.arrival(object)) {
            return Err(Error::Refused(format!("the node {name:?} refuses the object: {reason}")));
        }
        *object_count += 1;
        Ok(())
    }

    pub(crate) fn remove_object(&mut self, object: ObjectRef<'_>, from: &NodeEntry) {
        let TreeNode { node, object_count, .. } = &mut self.0[from.node.0];
        debug_assert!(*object_count > 0, "a node loses only objects that it has");
        node.remove_object(from.arrival(object));
        *object_count -= 1;
    }
}
