use std::borrow::Cow;

use irlens_input::{Error, ErrorKind, Result, demangle};
use smallvec::SmallVec;

use super::model::{Llvm, Locals, Name, Operation, SymbolId, TypeId};
use super::read::Operand;
use crate::{Graph, NodeId, ValueId};

/// An LLVM module as an RVSDG, with the names that its text gave.
#[derive(Debug)]
pub struct Module {
    pub(super) graph: Graph<Llvm>,
    pub(super) functions: Vec<Function>,
}

/// A function that a [`Module`] defines.
#[derive(Debug)]
pub struct Function {
    /// Its name, without the `@` or quotes.
    pub name: String,
    /// Its node. The last two parameters and results are the memory and I/O states.
    pub lambda: NodeId,
    /// How many blocks its text has.
    pub blocks: usize,
    /// How many instructions its text has, not counting debug intrinsics.
    pub instructions: usize,
    /// Each distinct pair of a pointer and a type that is loaded or stored, in the text's order.
    /// These are the locations that `opt -passes=aa-eval` asks about.
    pub pointers: Vec<AccessedPointer>,
    pub(super) symbol: SymbolId,
    pub(super) locals: Locals,
    /// For each local.
    pub(super) values: Vec<Option<ValueId>>,
    /// In order of the nodes.
    pub(super) lines: Vec<(NodeId, u32)>,
}

/// A pointer through which a function loads or stores one type.
#[derive(Debug)]
pub struct AccessedPointer {
    /// Which of the function's loads and stores is the first such, counting from 0.
    pub first_access: usize,
    /// The store size of the type, if that is fixed.
    pub size: Option<u64>,
    pub(super) nodes: SmallVec<[NodeId; 4]>,
    pub(super) operand: Operand,
}

/// How many functions an error lists, of those that a name could mean.
const LISTED_FUNCTIONS: usize = 5;

impl Module {
    /// Reads the text form of LLVM IR, as LLVM 14 to 22 write it, and builds its graph.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Module> {
        let bytes = text.as_ref();
        if bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b") {
            let cause = "this is LLVM bitcode; make text with `llvm-dis`, `clang -S -emit-llvm` or `rustc --emit=llvm-ir`";
            return Err(Error::new(ErrorKind::Foreign, cause).at_offset(0));
        }
        let text = irlens_input::text(bytes)?;
        let (language, syntax) = super::read::parse(text)?;
        super::import::import(language, syntax, text)
    }

    /// The graph.
    pub fn graph(&self) -> &Graph<Llvm> {
        &self.graph
    }

    /// The graph alone, to be edited.
    pub fn into_graph(self) -> Graph<Llvm> {
        self.graph
    }

    /// The functions that are defined, in the order of the text.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The function with this symbol; the `@` is optional. Failing that, the one with this demangled
    /// name, whose template arguments and parameters may be left out. Failing that, the one whose
    /// symbol or demangled name holds it.
    pub fn function(&self, name: &str) -> Result<&Function> {
        let name = name.strip_prefix('@').unwrap_or(name).trim_matches('"');
        if let Some(function) = self.functions.iter().find(|function| function.name == name) {
            return Ok(function);
        }
        let readable: Vec<_> = self.functions.iter().map(|f| (f, f.readable_name())).collect();
        let all_that = |test: &dyn Fn(&str) -> bool| -> Vec<&Function> {
            readable.iter().filter(|(f, own)| test(&f.name) || test(own)).map(|(f, _)| *f).collect()
        };
        let mut found = all_that(&|own| {
            own.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '<']))
        });
        if found.is_empty() {
            if self.graph.language().symbols.iter().any(|symbol| symbol.name == name) {
                let cause = format!("`@{name}` is not a function with a body here");
                return Err(Error::new(ErrorKind::NotFound, cause));
            }
            found = all_that(&|own| own.contains(name));
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(Error::no_match("function", name, readable.iter().map(|(_, own)| own))),
            _ => Err(ambiguous(name, &found)),
        }
    }

    /// The value that `%local` or `@global` has in a function. The `%` is optional. A value that
    /// the text does not name goes by its number in a [`View`](crate::View), such as `v14`.
    pub fn value(&self, function: &Function, name: &str) -> Result<ValueId> {
        let operand = match self.operand(function, name) {
            Ok(operand) => operand,
            Err(error) => return self.numbered_value(function, name).ok_or(error),
        };
        let value = match operand {
            Operand::Local(local) => function.values[local as usize],
            Operand::Symbol(symbol) => self.symbol_in(function, symbol),
            Operand::Constant(_) => None,
        };
        let cause = || {
            format!("`{name}` is in no code of `{}` that can be reached", function.readable_name())
        };
        value.ok_or_else(|| Error::new(ErrorKind::NotFound, cause()))
    }

    /// The value of a function that a view shows as `v14` or `v14(%count)`.
    fn numbered_value(&self, function: &Function, name: &str) -> Option<ValueId> {
        let index: usize = name.strip_prefix('v')?.split('(').next()?.parse().ok()?;
        let value = (index < self.graph.value_count()).then(|| ValueId::from_index(index))?;
        let mut around = self.graph.ancestors(self.graph.region_of(value));
        around.any(|region| region == self.graph.body(function.lambda)).then_some(value)
    }

    pub(super) fn operand(&self, function: &Function, name: &str) -> Result<Operand> {
        if let Some(global) = name.strip_prefix('@') {
            let names = || self.graph.language().symbols.iter().map(|symbol| &symbol.name);
            let global = global.trim_matches('"');
            let found = names().position(|known| known == global).or_else(|| {
                let mut alike = names().enumerate().filter(|(_, known)| demangle(known) == global);
                alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
            });
            let found = found.map(|index| Operand::Symbol(SymbolId(index as u32)));
            return found.ok_or_else(|| Error::no_match("global", global, names()));
        }
        let written = name.strip_prefix('%').unwrap_or(name);
        let wanted =
            written.parse().map_or_else(|_| Name::Text(written.trim_matches('"')), Name::Number);
        let is_value = |&(local, _): &(u32, Name)| function.locals.ty(local) != TypeId::LABEL;
        let values = || (0..).zip(function.locals.names()).filter(is_value);
        let found =
            values().find(|&(_, name)| name == wanted).map(|(index, _)| Operand::Local(index));
        found.ok_or_else(|| {
            let names = values().map(|(_, name)| format!("%{name}"));
            Error::no_match(
                &format!("value of `{}`", function.readable_name()),
                &format!("%{written}"),
                names,
            )
        })
    }

    /// The context variable that brings a symbol into a function.
    fn symbol_in(&self, function: &Function, symbol: SymbolId) -> Option<ValueId> {
        let mut arguments = self.graph.arguments(self.graph.body(function.lambda)).iter().copied();
        arguments.find(|&argument| self.symbol_of(argument) == Some(symbol))
    }

    /// The symbol whose address a value is, if that is plain from context and recursion variables.
    pub(super) fn symbol_of(&self, mut value: ValueId) -> Option<SymbolId> {
        use crate::{Definition, NodeKind};
        let graph = &self.graph;
        loop {
            value = match graph.definition(value) {
                Definition::Output(node, index) => {
                    match (graph.kind(node), graph.operation(node)) {
                        (NodeKind::Phi, _) => graph.results(graph.body(node))[index],
                        (_, Some(Operation::Symbol(symbol))) => return Some(*symbol),
                        _ => return None,
                    }
                }
                Definition::Argument(region, index) => match graph.kind(graph.owner(region)?) {
                    NodeKind::Gamma | NodeKind::Theta => return None,
                    NodeKind::Phi if index < graph.results(region).len() => {
                        graph.results(region)[index]
                    }
                    _ => graph.argument_source(region, index)?,
                },
            };
        }
    }
}

/// Lists functions by their demangled names where those tell them apart.
fn ambiguous(name: &str, found: &[&Function]) -> Error {
    let describe = |function: &&Function| {
        let readable = function.readable_name();
        let twins = found.iter().filter(|other| other.readable_name().starts_with(&*readable));
        format!("`{}`", if twins.count() == 1 { &*readable } else { &function.name })
    };
    let listed: Vec<String> = found.iter().take(LISTED_FUNCTIONS).map(describe).collect();
    let more = if found.len() > listed.len() { ", ..." } else { "" };
    let cause = format!("`{name}` fits {} functions: {}{more}", found.len(), listed.join(", "));
    Error::new(ErrorKind::NotFound, cause)
}

impl AccessedPointer {
    /// The loads and stores, less those that cannot be reached.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }
}

impl Function {
    /// Its name, demangled.
    pub fn readable_name(&self) -> Cow<'_, str> {
        demangle(&self.name)
    }

    /// The line of the text, from 1, with the instruction that became this node.
    pub fn line_of(&self, node: NodeId) -> Option<u32> {
        let position = self.lines.binary_search_by_key(&node, |&(node, _)| node).ok()?;
        Some(self.lines[position].1)
    }

    /// The name of each value in the text, with what it became. Phis can share a value.
    pub fn named_values(&self) -> impl Iterator<Item = (Name<'_>, ValueId)> {
        self.locals.names().zip(&self.values).filter_map(|(name, value)| Some((name, (*value)?)))
    }
}
