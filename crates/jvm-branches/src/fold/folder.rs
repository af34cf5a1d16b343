//! The pass over a method's instructions, with trees on the stack in place of values.

use super::conditions::Open;
use super::{Folded, NodeId, NodeKind, Statement};
use crate::class::descriptor;
use crate::{Code, Constant, Instruction, Operation};

/// More than all the jumps of a method, so that no folding removes it from a count.
const PINNED: u32 = 1 << 20;

pub(super) struct Folder<'a> {
    pub code: &'a Code<'a>,
    pub folded: Folded,
    /// A tree for each slot. `None` is a value in its slot's temporary, or a wide value's top half.
    pub stack: Vec<Option<NodeId>>,
    /// Below this slot no tree holds an instruction.
    pub settled: usize,
    /// Below this slot there is no tree at all.
    pub homed: usize,
    /// Branches that may yet become part of an expression.
    pub open: Vec<Open>,
    /// For each instruction, how many jumps to it are not inside an expression.
    pub entries: Vec<u32>,
    /// A store ahead whose value a `dup` has kept, and the kind of node that it will be.
    pub kept_store: Option<(usize, NodeKind)>,
    pub is_reachable: bool,
    /// The instruction that a statement without any is counted to.
    anchor: usize,
    operands: Vec<NodeId>,
}

pub(super) fn fold(code: &Code, depths: &[Option<u16>]) -> Folded {
    let count = code.instructions.len();
    let mut folder = Folder {
        code,
        folded: Folded {
            nodes: Vec::with_capacity(count + count / 4),
            children: Vec::with_capacity(count),
            statements: Vec::with_capacity(count / 3 + 1),
        },
        stack: Vec::with_capacity(usize::from(code.max_stack).min(count)),
        settled: 0,
        homed: 0,
        open: Vec::new(),
        entries: count_entries(code, depths),
        kept_store: None,
        is_reachable: true,
        anchor: 0,
        operands: Vec::with_capacity(8),
    };
    let mut handlers: Vec<usize> =
        code.handlers.iter().map(|row| code.index_of(row.target)).collect();
    handlers.sort_unstable();
    let mut index = 0;
    while index < count {
        if folder.starts_afresh(index) {
            folder.start_block(index, depths[index], handlers.binary_search(&index).is_ok());
        }
        index += folder.fold_instruction(index);
    }
    folder.end_block();
    folder.folded
}

fn count_entries(code: &Code, depths: &[Option<u16>]) -> Vec<u32> {
    let mut entries = vec![0; code.instructions.len() + 1];
    for (index, instruction) in code.instructions.iter().enumerate() {
        for &target in code.targets(instruction) {
            entries[code.index_of(target)] += 1;
        }
        if instruction.operation() == Operation::Jsr
            || depths[index].is_none() && instruction.operation().ends_block()
        {
            entries[index + 1] += PINNED;
        }
    }
    let mut pin = |pc| entries[code.index_of(pc)] |= PINNED;
    for row in &code.handlers {
        pin(row.start);
        pin(row.target);
        // Compilers leave the `return` of `return f()` out of the range, where it makes no difference.
        let after = code.instructions.get(code.index_of(row.end));
        if after.is_none_or(|after| after.operation() != Operation::Return || after.pops == 0) {
            pin(row.end);
        }
    }
    entries
}

impl Folder<'_> {
    /// Whether a statement must start here, because control comes in from outside the expression.
    fn starts_afresh(&mut self, index: usize) -> bool {
        let Some(previous) = index.checked_sub(1) else { return true };
        if !self.code.instructions[previous].operation().falls_through() {
            return !self.is_in_else_arm(index);
        }
        self.close_ternaries(index);
        self.entries[index] > 0
    }

    fn start_block(&mut self, index: usize, depth: Option<u16>, is_handler: bool) {
        self.end_block();
        let depth_here = depth.map_or(0, usize::from);
        self.stack.resize(depth_here, None);
        (self.settled, self.homed) = (depth_here, depth_here);
        (self.anchor, self.is_reachable) = (index, depth.is_some());
        let is_fallen_into =
            index == 0 || self.code.instructions[index - 1].operation().falls_through();
        if is_handler && depth_here == 1 && !is_fallen_into && self.entries[index] == PINNED {
            let caught = self.folded.add(NodeKind::Caught, None, &[]);
            self.truncate(0);
            self.push(caught, false);
        }
    }

    fn end_block(&mut self) {
        self.emit_open();
        self.send_home(self.stack.len());
    }

    /// Returns how many instructions it took.
    fn fold_instruction(&mut self, index: usize) -> usize {
        let instruction = &self.code.instructions[index];
        self.expose(instruction.pops.into());
        match instruction.operation() {
            Operation::Dup => self.duplicate(index),
            Operation::Swap => self.shuffle(index),
            Operation::Pop => self.discard(index),
            Operation::Increment => return self.increment(index),
            Operation::Nop if self.has_tree_on_top() => self.wrap_top(NodeKind::Pass, index),
            Operation::Goto => self.goto(index),
            _ => self.apply(index),
        }
        1
    }

    pub fn apply(&mut self, index: usize) {
        let instruction = &self.code.instructions[index];
        let kept = self.kept_store.take_if(|(store, _)| *store == index);
        let node = self.take_operands(kept.map_or(NodeKind::Apply, |(_, kind)| kind), index);
        match instruction.operation() {
            Operation::If(_) => self.test(node, index),
            operation if operation.ends_block() => {
                self.emit_open();
                match operation {
                    Operation::Return | Operation::Throw => self.abandon_stack(),
                    _ => self.send_home(self.stack.len()),
                }
                let target = instruction.target().map(|target| self.code.index_of(target));
                self.emit_jump(node, target);
            }
            _ if kept.is_some() => {
                let stored = self.folded.children(node).last();
                self.push(node, stored.is_some_and(|&value| self.folded[value].is_wide));
            }
            _ if instruction.pushes > 0 => self.push(node, instruction.pushes == 2),
            _ if self.completes_top(node) => self.follow_top(node),
            _ => self.statement(node),
        }
    }

    /// Pops an instruction's operands, and makes its node.
    fn take_operands(&mut self, kind: NodeKind, index: usize) -> NodeId {
        let instruction = &self.code.instructions[index];
        let base = self.stack.len() - usize::from(instruction.pops);
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        let mut slot = base;
        for width in operand_widths(self.code, instruction) {
            // Only ill-typed code takes two values as one. Its upper tree must not get lost.
            if width == 2 && self.stack[slot + 1].is_some() {
                self.end_block();
                return self.take_operands(kind, index);
            }
            operands.push(self.tree_at(slot));
            slot += width;
        }
        self.truncate(base);
        let node = self.folded.add(kind, Some(index), &operands);
        self.operands = operands;
        node
    }

    /// Ends a statement. What is still on the stack ran before it, and so is emitted before it.
    pub fn statement(&mut self, root: NodeId) {
        self.emit_open();
        self.settle(self.stack.len());
        self.emit(root, None);
    }

    pub fn emit(&mut self, root: NodeId, target: Option<usize>) {
        let (first, last) = self.folded[root].span().unwrap_or((self.anchor, self.anchor));
        self.anchor = last;
        let is_reachable = self.is_reachable;
        self.folded.statements.push(Statement { root, first, last, target, is_reachable });
    }

    /// Emits the last statement of a block.
    pub fn emit_jump(&mut self, root: NodeId, target: Option<usize>) {
        self.emit(root, target);
        self.anchor += 1;
    }
}

/// The slots of each value that an instruction pops, from the lowest.
fn operand_widths<'a>(
    code: &Code<'a>,
    instruction: &Instruction,
) -> impl Iterator<Item = usize> + use<'a> {
    let fixed =
        instruction.opcode.popped().bytes().map(|letter| 1 + usize::from(b"JD".contains(&letter)));
    let constant = instruction.pool_index().and_then(|index| code.method.class.pool().get(index));
    let (method, value, dimensions) = match (instruction.operation(), constant, instruction.operand)
    {
        (_, Some(Constant::Method(method)), _) => (method.descriptor, None, 0),
        (_, Some(Constant::InvokeDynamic(site)), _) => (site.descriptor, None, 0),
        (Operation::PutField | Operation::PutStatic, Some(Constant::Field(field)), _) => {
            ("", Some(field.descriptor), 0)
        }
        (_, _, crate::Operand::MultiArray(_, dimensions)) => ("", None, dimensions.into()),
        _ => ("", None, 0),
    };
    let described = descriptor::parameters(method).chain(value).map(descriptor::slots);
    fixed.chain(described).chain(std::iter::repeat_n(1, dimensions))
}
