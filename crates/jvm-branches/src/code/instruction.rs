use super::{Opcode, Operation};

/// One instruction. `wide` and what it widens are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// Its offset in the code.
    pub pc: u16,
    /// Its opcode.
    pub opcode: Opcode,
    /// Whether it has the `wide` prefix.
    pub is_wide: bool,
    /// Its operand, also where the opcode implies it.
    pub operand: Operand,
    /// The slots that it takes from the stack.
    pub pops: u16,
    /// The slots that it leaves there.
    pub pushes: u8,
}

/// What follows an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// Nothing.
    None,
    /// A number to push.
    Number(i16),
    /// The slot of a local.
    Local(u16),
    /// The slot of a local, and what `iinc` adds to it.
    Increment(u16, i16),
    /// The offset to jump to.
    Target(u16),
    /// Which of the method's switches this is: see [`Code::switch`](crate::Code::switch).
    Switch(u16),
    /// An index into the constant pool.
    Pool(u16),
    /// The pool index of an array type, and how many of its dimensions are given.
    MultiArray(u16, u8),
    /// The descriptor letter of a primitive array's elements.
    Primitive(u8),
}

/// The operands of a `tableswitch` or `lookupswitch`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switch {
    /// Each key with its target.
    pub cases: Vec<(i32, u16)>,
    /// The target for any other key.
    pub default: u16,
    /// The distinct targets, ascending, the default included.
    pub targets: Vec<u16>,
}

impl Instruction {
    /// What it does.
    #[inline]
    pub fn operation(&self) -> Operation {
        self.opcode.operation()
    }

    /// The local that it reads or writes.
    #[inline]
    pub fn slot(&self) -> Option<u16> {
        let (Operand::Local(slot) | Operand::Increment(slot, _)) = self.operand else {
            return None;
        };
        Some(slot)
    }

    /// The constant that it refers to.
    #[inline]
    pub fn pool_index(&self) -> Option<u16> {
        let (Operand::Pool(index) | Operand::MultiArray(index, _)) = self.operand else {
            return None;
        };
        Some(index)
    }

    /// Where it jumps, unless it is a switch.
    #[inline]
    pub fn target(&self) -> Option<u16> {
        let Operand::Target(target) = self.operand else { return None };
        Some(target)
    }
}

impl Switch {
    /// Each of [`Switch::targets`] with the keys that lead there.
    pub fn keys_by_target(&self) -> Vec<(u16, Vec<i32>)> {
        let mut groups: Vec<_> = self.targets.iter().map(|&target| (target, Vec::new())).collect();
        for &(key, target) in &self.cases {
            groups[self.targets.partition_point(|&other| other < target)].1.push(key);
        }
        groups
    }
}
