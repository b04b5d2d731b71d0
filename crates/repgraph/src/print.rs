//! The graph as text.

use std::fmt;

use crate::RepGraph;

/// A graph as it stands. It prints as a tree, with the number of objects in each node.
#[derive(Clone, Copy, Debug)]
pub struct GraphView<'a>(pub(crate) &'a RepGraph);

impl GraphView<'_> {
    /// The number of objects in the node with a name. One that came by two entries counts twice.
    pub fn objects_in(self, node: &str) -> Option<usize> {
        let tree = self.0.tree();
        Some(tree.object_count(tree.find(node).ok()?))
    }

    /// The graph in Graphviz's DOT language.
    pub fn to_graphviz(self) -> String {
        let tree = self.0.tree();
        let mut dot = String::from(
            "digraph replication {\n    node [shape=box];\n    top [label=\"RepGraph\"];\n",
        );
        for id in tree.ids() {
            let index = id.index();
            let name = escape_for_dot(tree.name(id));
            let kind = escape_for_dot(tree.kind(id));
            let objects = count_in_words(tree.object_count(id));
            dot += &format!("    n{index} [label=\"{name}\\n{kind}\\n{objects}\"];\n");
            dot += &match tree.parent(id) {
                Some(parent) => format!("    n{} -> n{index};\n", parent.index()),
                None => format!("    top -> n{index};\n"),
            };
        }
        dot + "}\n"
    }
}

impl fmt::Display for GraphView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tree = self.0.tree();
        for id in tree.ids() {
            let indent = "  ".repeat(tree.depth(id));
            let name = tree.name(id).escape_debug();
            let kind = tree.kind(id).escape_debug();
            writeln!(f, "{indent}{name} ({kind}): {}", count_in_words(tree.object_count(id)))?;
        }
        Ok(())
    }
}

fn count_in_words(count: usize) -> String {
    format!("{count} object{}", if count == 1 { "" } else { "s" })
}

/// Keeps a name from ending its label, or from being read as an escape or an entity.
fn escape_for_dot(text: &str) -> String {
    let visible = text.replace(char::is_control, "\u{fffd}");
    visible.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
