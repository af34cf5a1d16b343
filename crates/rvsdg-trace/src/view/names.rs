use rustc_hash::FxHashMap;

use crate::{Definition, Graph, Language, NodeId, NodeKind, RegionId, Type, ValueId, Visit};

/// One node of a graph, usually a lambda, ready to be shown with the caller's names for its values.
pub struct View<'g, L: Language> {
    pub(super) graph: &'g Graph<L>,
    pub(super) node: NodeId,
    /// Whether the edges that only order effects are shown. Off at first.
    pub shows_states: bool,
    names: FxHashMap<ValueId, String>,
    /// For each argument that only brings a value into a region, the value.
    copies: FxHashMap<ValueId, ValueId>,
}

impl<'g, L: Language> View<'g, L> {
    /// A view in which values have these names. Where one has several, the first counts.
    pub fn new(
        graph: &'g Graph<L>,
        node: NodeId,
        names: impl IntoIterator<Item = (ValueId, String)>,
    ) -> Self {
        let mut view = View {
            graph,
            node,
            shows_states: false,
            names: FxHashMap::default(),
            copies: FxHashMap::default(),
        };
        for (value, name) in names {
            view.names.entry(value).or_insert(name);
        }
        for visit in view.visits() {
            if let Visit::Enter(region) = visit {
                view.note_copies(region);
            }
        }
        view
    }

    /// A value's name, or else its number with the name of what it carries: `v12(%p)`.
    pub fn name(&self, value: ValueId) -> String {
        let carried = self.copies.get(&value).and_then(|original| self.names.get(original));
        match (self.names.get(&value), carried) {
            (Some(name), _) => name.clone(),
            (None, Some(name)) => format!("{value}({name})"),
            (None, None) => value.to_string(),
        }
    }

    /// What makes a value, in a few words.
    pub fn describe(&self, value: ValueId) -> String {
        let graph = self.graph;
        match graph.definition(value) {
            Definition::Output(node, _) => match graph.kind(node) {
                NodeKind::Gamma | NodeKind::Theta | NodeKind::Phi => {
                    format!("output of {}", self.label(node))
                }
                _ => self.label(node),
            },
            Definition::Argument(region, index) => match graph
                .owner(region)
                .map(|n| (n, graph.kind(n)))
            {
                Some((node, NodeKind::Theta)) => format!("loop variable of {}", self.label(node)),
                Some((node, NodeKind::Gamma)) => {
                    format!(
                        "argument of {}, branch {}",
                        self.label(node),
                        graph.branch_number(region)
                    )
                }
                _ if graph.argument_source(region, index).is_some() => {
                    "context variable".to_owned()
                }
                Some((_, NodeKind::Phi)) => "recursion variable".to_owned(),
                _ => format!("parameter {index}"),
            },
        }
    }

    /// The name of a value's type.
    pub fn type_label(&self, value: ValueId) -> String {
        match self.graph.type_of(value) {
            Type::Control => "control".to_owned(),
            Type::Data(ty) => self.graph.language().type_label(ty),
        }
    }

    /// What a node is, in a few words.
    pub fn label(&self, node: NodeId) -> String {
        let language = self.graph.language();
        match self.graph.kind(node) {
            NodeKind::Simple(operation) => language.operation_label(operation),
            NodeKind::Control(number) => format!("control {number}"),
            NodeKind::Within(range) if range.len() == 1 => format!("is {}", range.start),
            NodeKind::Within(range) => format!("within {range:?}"),
            NodeKind::Unset => "unset".to_owned(),
            NodeKind::Gamma => format!("gamma {node}"),
            NodeKind::Theta => format!("theta {node}"),
            NodeKind::Lambda(operation) => {
                format!("lambda {}", language.operation_label(operation))
            }
            NodeKind::Delta(operation) => format!("delta {}", language.operation_label(operation)),
            NodeKind::Phi => format!("phi {node}"),
        }
    }

    /// Whether a value is shown.
    pub fn shows(&self, value: ValueId) -> bool {
        self.shows_states || !self.graph.is_state(value)
    }

    pub(super) fn visits(&self) -> impl Iterator<Item = Visit> + use<'g, L> {
        let (graph, node) = (self.graph, self.node);
        let inside = graph.subregions(node).flat_map(move |region| graph.walk(region));
        [Visit::Node(node)].into_iter().chain(inside).chain([Visit::Close(node)])
    }

    fn note_copies(&mut self, region: RegionId) {
        let graph = self.graph;
        let is_theta =
            graph.owner(region).is_some_and(|n| matches!(graph.kind(n), NodeKind::Theta));
        for (index, &argument) in graph.arguments(region).iter().enumerate() {
            let is_copy = !is_theta || graph.results(region)[index + 1] == argument;
            if let Some(outer) = graph.argument_source(region, index).filter(|_| is_copy) {
                let further = self.copies.get(&outer).filter(|_| !self.names.contains_key(&outer));
                self.copies.insert(argument, *further.unwrap_or(&outer));
            }
        }
    }
}
