//! An annotated graph as plain data, for scripts.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::annotate::Annotated;

#[derive(serde::Serialize)]
struct NodeRow<'a> {
    id: i32,
    class: &'a str,
    label: &'a str,
    kind: &'a str,
    hidden: bool,
    inlined: bool,
}

#[derive(serde::Serialize)]
struct EdgeRow<'a> {
    from: i32,
    to: i32,
    name: &'a str,
    label: Option<&'a str>,
    kind: &'a str,
    reversed: bool,
}

/// `nodes` and `edges`, the hidden ones too.
impl Serialize for Annotated<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nodes = self.nodes().map(|node| &self[node]).map(|node| NodeRow {
            id: node.id,
            class: node.class,
            label: &node.label,
            kind: node.kind.name(),
            hidden: node.hidden,
            inlined: node.inlined,
        });
        let edges = self.edges().map(|edge| &self[edge]).map(|edge| EdgeRow {
            from: self[edge.from()].id,
            to: self[edge.to()].id,
            name: &edge.name,
            label: Some(&*edge.label).filter(|label| !label.is_empty()),
            kind: edge.kind.name(),
            reversed: edge.reversed,
        });
        let mut object = serializer.serialize_struct("Annotated", 2)?;
        object.serialize_field("nodes", &nodes.collect::<Vec<_>>())?;
        object.serialize_field("edges", &edges.collect::<Vec<_>>())?;
        object.end()
    }
}
