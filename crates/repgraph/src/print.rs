//! The graph as text.

use std::fmt::{self, Write};

use crate::RepGraph;

/// A graph as it stands. It prints as a tree, with the number of objects in each node.
#[derive(Clone, Copy, Debug)]
pub struct GraphView<'a>(pub(crate) &'a RepGraph);

impl GraphView<'_> {
    /// The number of objects in the node with a name. One that came by two entries counts twice.
    pub fn objects_in(self, node: &str) -> Option<usize> {
        Some(self.0.nodes[self.0.find_node(node).ok()?].objects)
    }

    /// The graph in Graphviz's DOT language.
    pub fn to_graphviz(self) -> String {
        let mut dot = String::from(
            "digraph replication {\n    node [shape=box];\n    top [label=\"RepGraph\"];\n",
        );
        for (at, vertex) in self.0.nodes.iter().enumerate() {
            let (name, kind) = (dot_text(&vertex.name), dot_text(&vertex.kind));
            let parent = vertex.parent.map_or("top".to_owned(), |parent| format!("n{parent}"));
            let _ = writeln!(
                dot,
                "    n{at} [label=\"{name}\\n{kind}\\n{}\"];",
                objects(vertex.objects)
            );
            let _ = writeln!(dot, "    {parent} -> n{at};");
        }
        dot + "}\n"
    }
}

impl fmt::Display for GraphView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, vertex) in self.0.nodes.iter().enumerate() {
            let indent = "  ".repeat(self.0.ancestry(at).count() - 1);
            let (name, kind) = (vertex.name.escape_debug(), vertex.kind.escape_debug());
            writeln!(f, "{indent}{name} ({kind}): {}", objects(vertex.objects))?;
        }
        Ok(())
    }
}

fn objects(count: usize) -> String {
    format!("{count} object{}", if count == 1 { "" } else { "s" })
}

/// Keeps a name from ending its label, or from being read as an escape or an entity.
fn dot_text(text: &str) -> String {
    let visible = text.replace(char::is_control, "\u{fffd}");
    visible.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
