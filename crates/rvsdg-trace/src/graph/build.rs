//! Adding nodes and ports. Nothing is checked here: [`Graph::verify`] does that.

use std::ops::Range;

use super::{
    Graph, Language, List, LoopVariable, Node, NodeId, NodeKind, Region, RegionId, Type, Value,
    ValueId,
};

impl<L: Language> Graph<L> {
    /// Makes room for what a real program of this many operations needs, so that the tables are
    /// not copied as they grow.
    pub fn reserve(&mut self, operations: usize) {
        self.nodes.reserve(2 * operations);
        self.regions.reserve(operations / 2);
        self.values.reserve(6 * operations);
        self.ports.reserve(16 * operations);
        self.members.reserve(4 * operations);
    }

    /// Adds a node that applies `operation` to `inputs`, with an output of each of the `types`.
    pub fn add_simple(
        &mut self,
        region: RegionId,
        operation: L::Operation,
        inputs: &[ValueId],
        types: &[Type<L::Type>],
    ) -> NodeId {
        let node = self.add_node(region, NodeKind::Simple(operation), inputs, 0);
        let first = self.values.len();
        self.values.extend((0..).zip(types).map(|(index, &ty)| Value { owner: node.0, index, ty }));
        self.nodes[node.index()].outputs =
            self.ports.add((first..self.values.len()).map(ValueId::from_index));
        node
    }

    /// Adds a simple node with one output, and gives that output.
    pub fn add_value(
        &mut self,
        region: RegionId,
        operation: L::Operation,
        inputs: &[ValueId],
        ty: L::Type,
    ) -> ValueId {
        let node = self.add_node(region, NodeKind::Simple(operation), inputs, 0);
        self.add_output(node, Type::Data(ty))
    }

    /// Adds a control constant.
    pub fn add_control(&mut self, region: RegionId, number: u32) -> ValueId {
        let node = self.add_node(region, NodeKind::Control(number), &[], 0);
        self.add_output(node, Type::Control)
    }

    /// Adds a [`NodeKind::Within`] test of `control`.
    pub fn add_within(&mut self, control: ValueId, range: Range<u32>) -> ValueId {
        let node = self.add_node(self.region_of(control), NodeKind::Within(range), &[control], 0);
        self.add_output(node, Type::Control)
    }

    /// Adds a [`NodeKind::Unset`] value.
    pub fn add_unset(&mut self, region: RegionId, ty: Type<L::Type>) -> ValueId {
        let node = self.add_node(region, NodeKind::Unset, &[], 0);
        self.add_output(node, ty)
    }

    /// Adds a gamma with empty regions, in the region of its predicate.
    pub fn add_gamma(&mut self, predicate: ValueId, branches: usize) -> NodeId {
        self.add_node(self.region_of(predicate), NodeKind::Gamma, &[predicate], branches)
    }

    /// Makes `origin` available inside a gamma, lambda, delta or phi, as an entry or context
    /// variable. Gives the index of the new argument in each of the node's regions.
    pub fn add_entry(&mut self, node: NodeId, origin: ValueId) -> usize {
        self.add_input(node, origin);
        let ty = self.type_of(origin);
        for region in self.subregions(node) {
            self.add_argument(region, ty);
        }
        self.arguments(self.body(node)).len() - 1
    }

    /// [`Graph::add_entry`] for a node with one region. Gives the new argument.
    pub fn add_context(&mut self, node: NodeId, origin: ValueId) -> ValueId {
        let index = self.add_entry(node, origin);
        self.arguments(self.body(node))[index]
    }

    /// Adds an output to a gamma, given a value in each of its regions.
    ///
    /// # Panics
    /// If there is not one result for each region.
    pub fn add_exit(&mut self, gamma: NodeId, results: &[ValueId]) -> ValueId {
        assert_eq!(results.len(), self.subregions(gamma).len(), "one result for each region");
        for (region, &origin) in self.subregions(gamma).zip(results) {
            self.add_result(region, origin);
        }
        self.add_output(gamma, self.type_of(results[0]))
    }

    /// Adds a theta with an empty body. Finish it with [`Graph::set_repeat`].
    pub fn add_theta(&mut self, region: RegionId) -> NodeId {
        let theta = self.add_node(region, NodeKind::Theta, &[], 1);
        self.add_result(self.body(theta), ValueId::PENDING);
        theta
    }

    /// Adds a loop variable that the body leaves alone, until [`Graph::set_post`] says otherwise.
    pub fn add_loop_variable(&mut self, theta: NodeId, input: ValueId) -> LoopVariable {
        let pre = self.add_context(theta, input);
        self.add_result(self.body(theta), pre);
        let output = self.add_output(theta, self.type_of(input));
        LoopVariable { input, pre, post: pre, output }
    }

    /// Adds a function, whose one output has type `ty`. Finish it with [`Graph::add_result`].
    pub fn add_lambda(
        &mut self,
        region: RegionId,
        operation: L::Operation,
        parameters: &[L::Type],
        ty: L::Type,
    ) -> NodeId {
        let lambda = self.add_node(region, NodeKind::Lambda(operation), &[], 1);
        for &parameter in parameters {
            self.add_argument(self.body(lambda), Type::Data(parameter));
        }
        self.add_output(lambda, Type::Data(ty));
        lambda
    }

    /// Adds a global, whose one output has type `ty`. Finish it with [`Graph::add_result`].
    pub fn add_delta(&mut self, region: RegionId, operation: L::Operation, ty: L::Type) -> NodeId {
        let delta = self.add_node(region, NodeKind::Delta(operation), &[], 1);
        self.add_output(delta, Type::Data(ty));
        delta
    }

    /// Adds a recursive group with a recursion variable of each type. Finish it with one
    /// [`Graph::add_result`] for each.
    pub fn add_phi(&mut self, region: RegionId, members: &[L::Type]) -> NodeId {
        let phi = self.add_node(region, NodeKind::Phi, &[], 1);
        for &member in members {
            self.add_argument(self.body(phi), Type::Data(member));
            self.add_output(phi, Type::Data(member));
        }
        phi
    }

    /// Adds a result to the region of a lambda, delta or phi, or an export to the root.
    pub fn add_result(&mut self, region: RegionId, origin: ValueId) {
        self.ports.push(&mut self.regions[region.index()].results, origin);
    }

    pub(crate) fn add_output(&mut self, node: NodeId, ty: Type<L::Type>) -> ValueId {
        let value = ValueId::from_index(self.values.len());
        let outputs = &mut self.nodes[node.index()].outputs;
        self.values.push(Value { owner: node.0, index: outputs.len() as i32, ty });
        self.ports.push(outputs, value);
        value
    }

    fn add_argument(&mut self, region: RegionId, ty: Type<L::Type>) {
        let value = ValueId::from_index(self.values.len());
        let arguments = &mut self.regions[region.index()].arguments;
        self.values.push(Value { owner: region.0, index: !(arguments.len() as i32), ty });
        self.ports.push(arguments, value);
    }

    fn add_input(&mut self, node: NodeId, origin: ValueId) {
        self.ports.push(&mut self.nodes[node.index()].inputs, origin);
        self.note_dependence(node, origin);
    }

    fn add_node(
        &mut self,
        region: RegionId,
        kind: NodeKind<L::Operation>,
        origins: &[ValueId],
        subregions: usize,
    ) -> NodeId {
        let node = NodeId::from_index(self.nodes.len());
        let first = RegionId::from_index(self.regions.len()).0;
        for _ in 0..subregions {
            let depth = self.regions[region.index()].depth + 1;
            self.regions.push(Region { owner: Some(node), depth, ..Region::default() });
        }
        let subregions = first..RegionId::from_index(self.regions.len()).0;

        let inputs = self.ports.add(origins.iter().copied());
        self.nodes.push(Node { kind, region, inputs, outputs: List::default(), subregions });
        self.members.push(&mut self.regions[region.index()].nodes, node);
        node
    }
}
