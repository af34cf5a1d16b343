//! Answers about a module, as plain values.

mod alias;
#[cfg(feature = "report")]
mod documents;
mod stats;
mod trace;

pub use alias::{AliasCounts, AliasReport, FunctionAliases, PairReport, Pairs};
pub use stats::{FunctionStats, Size, Stats};
pub use trace::{OriginReport, PointerReport, StepReport, TraceReport};

use super::{Function, Llvm, Module};
use crate::View;

impl Module {
    /// A function, ready to be shown with the names of the text.
    pub fn view(&self, function: &Function) -> View<'_, Llvm> {
        let (graph, language) = (self.graph(), self.graph().language());
        let locals = function.named_values().map(|(name, value)| (value, format!("%{name}")));
        let context = graph.arguments(graph.body(function.lambda)).iter().filter_map(|&argument| {
            Some((argument, format!("@{}", language.symbol_name(self.symbol_of(argument)?))))
        });
        View::new(graph, function.lambda, context.chain(locals))
    }
}
