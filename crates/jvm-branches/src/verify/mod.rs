//! Checkers for folding and structure, which share no logic with what they check.

mod structure;
mod trees;

use crate::{Cfg, Code, ErrorKind, Folded, Item, Loops, Result, Structure};

/// Folds and structures a method, and checks both against its instructions.
///
/// - The trees, walked operands first, give each instruction once and in order, and their
///   `&&`, `||` and `?:` imply exactly the jumps inside them.
/// - The structure holds each statement once, and read as Java it implies exactly the CFG's
///   edges, where an edge to a `goto` stands for one to its target.
/// - Whatever can throw has exactly the handlers that the exception table gives it, in order,
///   except that a `monitorexit` is not shown under the handler that it is part of.
/// - There is a `goto` only if the flow is irreducible.
///
/// An error of kind [`ErrorKind::Mismatch`] is a fault of this library.
pub fn verify(code: &Code) -> Result<()> {
    let cfg = Cfg::new(code)?;
    let folded = Folded::new(code, &cfg)?;
    let structure = Structure::new(code, &cfg, &folded);
    let has_goto = structure.items().any(|item| matches!(item, Item::Goto(_)));
    let checked =
        trees::check(code, &folded).and_then(|()| structure::check(code, &folded, &structure));
    let checked = checked.and_then(|()| {
        require(!has_goto || Loops::new(&cfg).is_irreducible_with_handlers, 0, "a needless goto")
    });
    checked.map_err(|(index, cause)| code.fault(ErrorKind::Mismatch, code.pc_of(index), cause))
}

/// On failure, the index of an instruction and what is wrong there.
type Checked = Result<(), (usize, &'static str)>;

fn require(holds: bool, instruction: usize, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err((instruction, otherwise)) }
}

/// Where control first does more than `goto`, from an instruction on; nowhere in a cycle of them.
fn past_gotos(code: &Code, mut index: usize) -> Option<usize> {
    for _ in 0..=code.instructions.len() {
        let goto =
            code.instructions.get(index).filter(|it| it.operation() == crate::Operation::Goto);
        match goto.and_then(|goto| goto.target()) {
            Some(target) => index = code.index_of(target),
            None => return Some(index),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Class;

    /// A class with one method: `int m(int a, int b) { int c; if (a > b) c = 1; else c = 2; return c; }`
    const IF_ELSE: &[u8] = b"\xca\xfe\xba\xbe\0\0\0\x2e\0\x06\x01\0\x01T\x07\0\x01\x01\0\x01m\
        \x01\0\x05(II)I\x01\0\x04Code\0\0\0\x02\0\0\0\0\0\0\0\x01\0\x08\0\x03\0\x04\0\x01\
        \0\x05\0\0\0\x1a\0\x02\0\x03\0\0\0\x0e\
        \x1a\x1b\xa4\0\x08\x04\x3d\xa7\0\x05\x05\x3d\x1c\xac\0\0\0\0\0\0";

    #[test]
    fn the_views_of_other_code_do_not_pass() {
        let class = Class::parse(IF_ELSE).unwrap();
        let mut code = class.methods().next().unwrap().code().unwrap().unwrap();
        let cfg = Cfg::new(&code).unwrap();
        let folded = Folded::new(&code, &cfg).unwrap();
        assert_eq!(trees::check(&code, &folded), Ok(()));

        // The test now jumps past its `else`.
        code.instructions[2].operand = crate::Operand::Target(12);
        let other = Structure::new(&code, &cfg, &Folded::new(&code, &cfg).unwrap());
        assert!(trees::check(&code, &folded).is_err());
        assert!(structure::check(&code, &folded, &other).is_err());
    }
}
