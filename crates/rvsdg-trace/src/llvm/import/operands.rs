use rustc_hash::FxHashMap;

use crate::llvm::model::{Llvm, SymbolId};
use crate::llvm::read::{Operand, Syntax};
use crate::{BodyBuilder, RegionId, ValueId, Variable};

/// Gives symbols and constants their values, within one lambda or delta.
pub(super) struct Operands<'a> {
    pub syntax: &'a Syntax,
    symbols: FxHashMap<SymbolId, Variable>,
    /// A constant is made anew in each region that needs it, which takes fewer ports than routing.
    /// This is the latest of each.
    constants: FxHashMap<u32, (RegionId, ValueId)>,
}

impl<'a> Operands<'a> {
    /// `context` has the argument for each symbol that may be named.
    pub fn new(
        syntax: &'a Syntax,
        context: &[(SymbolId, ValueId)],
        builder: &mut BodyBuilder<Llvm>,
    ) -> Self {
        let mut symbols = FxHashMap::default();
        symbols.reserve(context.len());
        for &(symbol, argument) in context {
            let variable = builder.ssa_variable(syntax.definitions[symbol.index()].ty);
            builder.write(variable, argument);
            symbols.insert(symbol, variable);
        }
        Operands { syntax, symbols, constants: FxHashMap::default() }
    }

    /// Recurses no deeper than the parser lets constants nest.
    pub fn value(&mut self, operand: Operand, builder: &mut BodyBuilder<Llvm>) -> ValueId {
        let number = match operand {
            Operand::Symbol(symbol) => return builder.read(self.symbols[&symbol]),
            Operand::Constant(number) => number,
            Operand::Local(_) => unreachable!("a constant holds no local"),
        };
        if let Some(&(region, value)) = self.constants.get(&number)
            && region == builder.region()
        {
            return value;
        }
        let constant = &self.syntax.constants[number as usize];
        let operands = self.syntax.operands(constant).iter();
        let inputs: Vec<ValueId> = operands.map(|&operand| self.value(operand, builder)).collect();
        let value = builder.add_value(constant.operation.clone(), &inputs, constant.ty);
        self.constants.insert(number, (builder.region(), value));
        value
    }
}
