//! From parsed text to a graph, through the same builder and [`Cfg`](crate::Cfg) trait that any
//! other compiler uses.

mod body;
mod calls;
mod operands;

use irlens_input::{Error, ErrorKind, Place, Result};
use operands::Operands;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::model::{Llvm, Operation, SymbolId, SymbolKind, TypeId};
use super::module::{AccessedPointer, Function, Module};
use super::read::{Body, Content, Operand, Syntax};
use crate::{BodyBuilder, Graph, NodeId, RegionId, TooLarge, ValueId};

/// How many aliases of aliases are looked through.
const MAX_ALIAS_CHAIN: usize = 16;

pub(super) fn import(language: Llvm, syntax: Syntax, text: &str) -> Result<Module> {
    let targets =
        (0..syntax.definitions.len() as u32).map(|id| target(SymbolId(id), &language, &syntax));
    let mut importer = Importer {
        targets: targets.collect(),
        values: vec![None; syntax.definitions.len()],
        graph: Graph::new(language),
        functions: Vec::new(),
        syntax,
    };
    importer.graph.reserve(importer.syntax.instruction_count());
    for group in importer.groups() {
        importer.add_group(&group).map_err(|(symbol, error)| {
            let place = Place::in_text(text, importer.syntax.definitions[symbol.index()].offset);
            Error::new(ErrorKind::Limit, error.to_string()).at(place)
        })?;
    }
    let Importer { mut graph, mut functions, values, syntax, .. } = importer;
    let symbols: Vec<ValueId> = values.into_iter().flatten().collect();
    for (index, definition) in syntax.definitions.iter().enumerate() {
        let is_defined = !matches!(definition.content, Content::External);
        if is_defined && !graph.language().symbols[index].is_private {
            graph.add_result(RegionId::ROOT, symbols[index]);
        }
    }
    functions.sort_by_key(|function| syntax.definitions[function.symbol.index()].offset);
    Ok(Module { graph, functions })
}

/// The symbol that an alias stands for, if nothing can come between; otherwise `symbol` itself.
fn target(symbol: SymbolId, language: &Llvm, syntax: &Syntax) -> SymbolId {
    let aliasee = |alias: &SymbolId| {
        let about = &language.symbols[alias.index()];
        let definition = &syntax.definitions[alias.index()];
        let Content::Value(Operand::Symbol(aliasee)) = definition.content else { return None };
        let is_fixed = about.kind == SymbolKind::Alias && !about.is_interposable;
        (is_fixed && syntax.definitions[aliasee.index()].ty == definition.ty).then_some(aliasee)
    };
    std::iter::successors(Some(symbol), aliasee).take(MAX_ALIAS_CHAIN).last().unwrap_or(symbol)
}

struct Importer {
    syntax: Syntax,
    graph: Graph<Llvm>,
    /// For each symbol, the one that naming it gives.
    targets: Vec<SymbolId>,
    /// The value of each symbol in the root region, once it is there.
    values: Vec<Option<ValueId>>,
    functions: Vec<Function>,
}

/// Where the symbols of one group go, and the values that symbols have there.
struct Group {
    phi: Option<NodeId>,
    inner_values: FxHashMap<SymbolId, ValueId>,
}

impl Importer {
    fn dependencies(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        let references = self.syntax.definitions[symbol.index()].references.iter();
        references.map(|reference| self.targets[reference.index()])
    }

    /// The sets of symbols that refer to each other, each after those that it refers to.
    fn groups(&self) -> Vec<Vec<SymbolId>> {
        let mut references = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = self.targets.iter().map(|_| references.add_node(())).collect();
        for (user, &node) in (0..).zip(&nodes) {
            for used in self.dependencies(SymbolId(user)) {
                references.add_edge(node, nodes[used.index()], ());
            }
        }
        let symbols = |nodes: Vec<_>| {
            nodes
                .into_iter()
                .map(|n: petgraph::graph::NodeIndex| SymbolId(n.index() as u32))
                .collect()
        };
        kosaraju_scc(&references).into_iter().map(symbols).collect()
    }

    fn add_group(&mut self, members: &[SymbolId]) -> Result<(), (SymbolId, TooLarge)> {
        let mut group = Group { phi: None, inner_values: FxHashMap::default() };
        if members.len() > 1 || self.dependencies(members[0]).any(|used| used == members[0]) {
            let types: Vec<TypeId> =
                members.iter().map(|m| self.syntax.definitions[m.index()].ty).collect();
            let phi = self.graph.add_phi(RegionId::ROOT, &types);
            let recursion_variables = self.graph.arguments(self.graph.body(phi)).iter().copied();
            group = Group {
                phi: Some(phi),
                inner_values: members.iter().copied().zip(recursion_variables).collect(),
            };
        }
        for (index, &member) in members.iter().enumerate() {
            let node = self.add_symbol(member, &mut group).map_err(|error| (member, error))?;
            let mut value = self.graph.outputs(node)[0];
            if let Some(phi) = group.phi {
                self.graph.add_result(self.graph.body(phi), value);
                value = self.graph.outputs(phi)[index];
            }
            self.values[member.index()] = Some(value);
        }
        Ok(())
    }

    fn add_symbol(&mut self, symbol: SymbolId, group: &mut Group) -> Result<NodeId, TooLarge> {
        let region = group.phi.map_or(RegionId::ROOT, |phi| self.graph.body(phi));
        let definition = &mut self.syntax.definitions[symbol.index()];
        let (operation, ty) = (Operation::Symbol(symbol), definition.ty);
        // Taking a body out frees it as soon as it is in the graph.
        match std::mem::replace(&mut definition.content, Content::NotYetSeen) {
            Content::Body(mut body) => {
                let parameters = body.locals.types().take(body.parameter_count);
                let parameters: Vec<TypeId> =
                    parameters.chain([TypeId::MEMORY, TypeId::IO]).collect();
                let lambda = self.graph.add_lambda(region, operation, &parameters, ty);
                let (mut builder, operands) = self.open(symbol, lambda, group);
                let lowered = body::lower(&mut body, lambda, operands, &mut builder)?;
                let function = self.describe(symbol, lambda, *body, lowered);
                self.functions.push(function);
                Ok(lambda)
            }
            Content::Value(operand) => {
                let delta = self.graph.add_delta(region, operation, ty);
                let (mut builder, mut operands) = self.open(symbol, delta, group);
                let value = operands.value(operand, &mut builder);
                self.graph.add_result(self.graph.body(delta), value);
                Ok(delta)
            }
            external => {
                definition.content = external;
                Ok(self.graph.add_simple(region, operation, &[], &[crate::Type::Data(ty)]))
            }
        }
    }

    /// Gives a lambda or delta its context variables, and starts on its body.
    fn open(
        &mut self,
        symbol: SymbolId,
        node: NodeId,
        group: &mut Group,
    ) -> (BodyBuilder<'_, Llvm>, Operands<'_>) {
        let mut context = Vec::new();
        for &reference in &self.syntax.definitions[symbol.index()].references {
            let target = self.targets[reference.index()];
            let outer =
                || self.values[target.index()].expect("what a group refers to comes before it");
            let origin = match group.phi {
                Some(phi) => *group
                    .inner_values
                    .entry(target)
                    .or_insert_with(|| self.graph.add_context(phi, outer())),
                None => outer(),
            };
            context.push((reference, self.graph.add_context(node, origin)));
        }
        let region = self.graph.body(node);
        let mut builder = BodyBuilder::new(&mut self.graph, region);
        let operands = Operands::new(&self.syntax, &context, &mut builder);
        (builder, operands)
    }

    fn describe(
        &self,
        symbol: SymbolId,
        lambda: NodeId,
        body: Body,
        lowered: body::Lowered,
    ) -> Function {
        let language = self.graph.language();
        let mut numbers = FxHashMap::default();
        numbers.reserve(body.accesses.len());
        let mut pointers: Vec<AccessedPointer> = Vec::with_capacity(body.accesses.len());
        for (position, &(pointer, ty, instruction)) in body.accesses.iter().enumerate() {
            let number = *numbers.entry((pointer, ty)).or_insert(pointers.len());
            if number == pointers.len() {
                let size = language.types.layout(ty).map(|layout| layout.store_size);
                pointers.push(AccessedPointer {
                    first_access: position,
                    size,
                    nodes: SmallVec::new(),
                    operand: pointer,
                });
            }
            pointers[number].nodes.extend(lowered.nodes[instruction]);
        }
        Function {
            name: language.symbol_name(symbol).to_owned(),
            symbol,
            lambda,
            blocks: body.blocks.len(),
            instructions: body.instruction_count,
            locals: body.locals,
            values: lowered.values,
            lines: lowered.lines,
            pointers,
        }
    }
}
