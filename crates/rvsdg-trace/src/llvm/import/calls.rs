//! Adding to a call what the callee's declaration says, which may come later in the text.

use crate::llvm::model::{Attributes, Call, Callee, Llvm, Operation};
use crate::llvm::read::{Operand, Syntax};

/// Intrinsics whose result points where their first argument does.
const PASSING_INTRINSICS: [&str; 3] =
    ["llvm.threadlocal.address", "llvm.launder.invariant.group", "llvm.strip.invariant.group"];

/// Allocators that older versions do not mark with `allockind`. `allocsize` alone promises only a
/// least size.
const ALLOCATORS: [&str; 5] = ["malloc", "calloc", "realloc", "_Znwm", "_Znam"];

pub(super) fn complete(call: &mut Call, operands: &[Operand], syntax: &Syntax, language: &Llvm) {
    let with_group = |attributes: Attributes| {
        let group = attributes.group.and_then(|group| syntax.attribute_groups.get(&group));
        attributes.or(group.copied().unwrap_or_default())
    };
    let first = call.callee.first_argument();
    call.attributes = with_group(call.attributes);
    // Calling a function does not give its address away.
    call.lent |= first as u64;
    let (Callee::Input(Some(symbol)) | Callee::Intrinsic(symbol)) = call.callee else { return };
    let symbol = &language.symbols[symbol.index()];
    call.attributes = call.attributes.or(with_group(symbol.attributes));
    for (input, attributes) in (first..operands.len()).zip(&symbol.parameters) {
        call.describe_input(input, attributes);
    }
    if !operands.is_empty() && PASSING_INTRINSICS.iter().any(|name| symbol.name.starts_with(name)) {
        (call.returned, call.lent) = (Some(0), 1);
    }
    if call.attributes.is_allocator || ALLOCATORS.contains(&symbol.name.as_str()) {
        let argument = |index: u32| match operands.get(first + index as usize)? {
            Operand::Constant(constant) => match syntax.constants[*constant as usize].operation {
                Operation::Integer(value) => u64::try_from(value).ok(),
                _ => None,
            },
            _ => None,
        };
        call.allocated = call.attributes.allocation_size.and_then(|(size, count)| {
            argument(size)?.checked_mul(count.map_or(Some(1), argument)?)
        });
    }
}
