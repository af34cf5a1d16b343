//! The optional tables of line numbers and variable names.

use std::borrow::Cow;
use std::ops::Range;

use super::descriptor;
use crate::Code;

/// Which source line each instruction comes from.
#[derive(Clone, Debug)]
pub struct Lines(Vec<(u16, u16)>);

impl Lines {
    /// Reads a method's `LineNumberTable`s.
    pub fn of(code: &Code) -> Lines {
        let mut starts = Vec::new();
        code.each_table("LineNumberTable", |table| {
            starts.extend(rows(table).map(|[pc, line]| (pc, line)));
        });
        starts.sort_by_key(|&(pc, _)| pc);
        Lines(starts)
    }

    /// The line of the instruction at `pc`, and the offsets around it that have that line too.
    pub fn at(&self, pc: u16) -> Option<(u16, Range<u16>)> {
        let (before, after) = self.0.split_at(self.0.partition_point(|&(start, _)| start <= pc));
        let &(start, line) = before.last()?;
        Some((line, start..after.first().map_or(u16::MAX, |&(end, _)| end)))
    }

    /// Whether the method was compiled without line numbers.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The local variables of a method.
#[derive(Clone, Debug)]
pub struct Variables<'a>(Vec<Variable<'a>>);

/// A local variable over one range of offsets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable<'a> {
    /// Its slot among the locals.
    pub slot: u16,
    /// Where it has a value. That starts after its first store.
    pub range: Range<u32>,
    /// Its name.
    pub name: Cow<'a, str>,
    /// Its raw descriptor, or nothing.
    pub descriptor: &'a str,
}

impl<'a> Variables<'a> {
    /// The declared variables. Without any, they are `this` and the parameters `p1`, `p2` and so on.
    pub fn of(code: &Code<'a>) -> Variables<'a> {
        let declared = Variables::declared(code);
        if declared.0.is_empty() { Variables(parameters(code)) } else { declared }
    }

    /// Reads a method's `LocalVariableTable`s.
    pub fn declared(code: &Code<'a>) -> Variables<'a> {
        let pool = code.method.class.pool();
        let mut variables = Vec::new();
        code.each_table("LocalVariableTable", |table| {
            variables.reserve(rows::<5>(table).len());
            variables.extend(rows(table).filter_map(|[start, length, name, descriptor, slot]| {
                let range = u32::from(start)..u32::from(start) + u32::from(length);
                let (name, descriptor) = (pool.text(name)?.into(), pool.text(descriptor)?);
                Some(Variable { slot, range, name, descriptor })
            }));
        });
        variables.sort_by_key(|variable| (variable.slot, variable.range.start, variable.range.end));
        Variables(variables)
    }

    /// The variable in `slot` at `pc`.
    pub fn at(&self, slot: u16, pc: u32) -> Option<&Variable<'a>> {
        let after = self.0.partition_point(|other| (other.slot, other.range.start) <= (slot, pc));
        self.0[..after].last().filter(|found| found.slot == slot && found.range.contains(&pc))
    }

    /// The variable that the instruction with this index reads or writes.
    #[inline]
    pub fn used_by(&self, code: &Code, index: usize) -> Option<&Variable<'a>> {
        let instruction = &code.instructions[index];
        let slot = instruction.slot().filter(|_| !self.0.is_empty())?;
        self.declared_by(code, index).or_else(|| self.at(slot, instruction.pc.into()))
    }

    /// The variable whose range is started by the store with this index.
    pub fn declared_by(&self, code: &Code, index: usize) -> Option<&Variable<'a>> {
        let store =
            code.instructions.get(index).filter(|it| it.operation() == crate::Operation::Store)?;
        let key = (store.slot()?, u32::from(code.pc_of(index + 1)));
        let found = self.0.binary_search_by_key(&key, |other| (other.slot, other.range.start));
        found.ok().map(|position| &self.0[position])
    }
}

fn parameters<'a>(code: &Code<'a>) -> Vec<Variable<'a>> {
    let this = (!code.method.is_static()).then_some((Cow::Borrowed("this"), "Ljava/lang/Object;"));
    let numbered = descriptor::parameters(code.method.descriptor).zip(1..);
    let declared = numbered.map(|(descriptor, number)| (format!("p{number}").into(), descriptor));
    let mut next_slot = 0u16;
    let variable = |(name, descriptor)| {
        let slot = next_slot;
        next_slot = slot.saturating_add(descriptor::slots(descriptor) as u16);
        Variable { slot, range: 0..code.length.into(), name, descriptor }
    };
    this.into_iter().chain(declared).map(variable).collect()
}

/// The rows of `N` numbers that follow a table's count.
fn rows<const N: usize>(table: &[u8]) -> impl ExactSizeIterator<Item = [u16; N]> {
    let (numbers, _) = table.get(2..).unwrap_or_default().as_chunks::<2>();
    numbers.as_chunks::<N>().0.iter().map(|row| row.map(u16::from_be_bytes))
}
