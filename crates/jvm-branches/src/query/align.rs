//! Two versions of a method, instruction by instruction.

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::class::spell::append;
use crate::{Change, Code, DiffLine, Instruction, Names, Operand, Operation};

/// An instruction or a handler: all that it says apart from offsets, and the instructions at those.
#[derive(PartialEq)]
struct Normal {
    text: String,
    places: Vec<usize>,
}

pub(super) fn are_same(old: &Code, new: &Code) -> bool {
    old.instructions.len() == new.instructions.len() && normalise(old).eq(normalise(new))
}

fn normalise(code: &Code) -> impl Iterator<Item = Normal> {
    let instructions = code.instructions.iter().map(|instruction| {
        let cases = code.switch(instruction).into_iter();
        let cases =
            cases.flat_map(|switch| switch.cases.iter().map(|case| case.1).chain([switch.default]));
        let places = cases.chain(instruction.target()).map(|pc| code.index_of(pc)).collect();
        Normal { text: spell(code, instruction), places }
    });
    instructions.chain(code.handlers.iter().map(|row| {
        let mut text = String::from("catch ");
        Names::Full.class(row.class.unwrap_or("any"), &mut text);
        Normal { text, places: [row.start, row.end, row.target].map(|pc| code.index_of(pc)).into() }
    }))
}

fn spell(code: &Code, instruction: &Instruction) -> String {
    let mnemonic = instruction.opcode.mnemonic();
    let mut text = String::from(match instruction.operation() {
        Operation::Load | Operation::Store => mnemonic.split('_').next().unwrap_or(mnemonic),
        Operation::Constant => "ldc",
        _ => mnemonic.trim_end_matches("_w"),
    });
    match instruction.operand {
        Operand::Number(value) if !instruction.opcode.implies_operand() => {
            append(&mut text, format_args!(" {value}"))
        }
        Operand::Local(slot) => append(&mut text, format_args!(" {slot}")),
        Operand::Increment(slot, delta) => append(&mut text, format_args!(" {slot} {delta:+}")),
        Operand::MultiArray(_, dimensions) => append(&mut text, format_args!(" {dimensions}")),
        Operand::Primitive(letter) => {
            text.push(' ');
            Names::Full.descriptor(&char::from(letter).to_string(), &mut text);
        }
        _ => {}
    }
    if let Some(index) = instruction.pool_index() {
        text.push(' ');
        Names::Full.constant(code.method.class.pool(), index, &mut text);
    }
    for (key, _) in code.switch(instruction).into_iter().flat_map(|switch| &switch.cases) {
        append(&mut text, format_args!(" {key}"));
    }
    text
}

/// Aligns by text. A jump that stays, but no longer to the same code, is removed and added.
pub(super) fn align(old: &Code, new: &Code) -> Vec<DiffLine> {
    let [before, after] = [old, new].map(|code| normalise(code).collect::<Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(before.iter().map(|line| line.text.as_str()));
    input.update_after(after.iter().map(|line| line.text.as_str()));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);

    // Two places correspond when as many kept lines come before each.
    let kept_before = |count: usize, is_changed: &dyn Fn(u32) -> bool| -> Vec<usize> {
        let counts = (0..count as u32).scan(0, |kept, line| {
            *kept += usize::from(!is_changed(line));
            Some(*kept)
        });
        [0].into_iter().chain(counts).collect()
    };
    let old_rank = kept_before(before.len(), &|line| diff.is_removed(line));
    let new_rank = kept_before(after.len(), &|line| diff.is_added(line));
    let mut lines = Vec::new();
    let (mut left, mut right) = (0, 0);
    while left < before.len() || right < after.len() {
        let is_removed = left < before.len() && diff.is_removed(left as u32);
        let is_added = !is_removed && diff.is_added(right as u32);
        let changes: &[Change] = match (is_removed, is_added) {
            (true, _) => &[Change::Removed],
            (_, true) => &[Change::Added],
            _ if before[left]
                .places
                .iter()
                .map(|&at| old_rank[at])
                .eq(after[right].places.iter().map(|&at| new_rank[at])) =>
            {
                &[Change::Kept]
            }
            _ => &[Change::Removed, Change::Added],
        };
        for &change in changes {
            let pc = |code: &Code, line: usize, absent| {
                code.instructions.get(line).filter(|_| change != absent).map(|it| it.pc)
            };
            let text = if change == Change::Removed {
                before[left].shown(old)
            } else {
                after[right].shown(new)
            };
            lines.push(DiffLine {
                change,
                old_pc: pc(old, left, Change::Added),
                new_pc: pc(new, right, Change::Removed),
                text,
            });
        }
        left += usize::from(!is_added);
        right += usize::from(!is_removed);
    }
    lines
}

impl Normal {
    fn shown(&self, code: &Code) -> String {
        let pcs: Vec<String> =
            self.places.iter().map(|&index| code.pc_of(index).to_string()).collect();
        match &pcs[..] {
            [] => self.text.clone(),
            [start, end, handler] if self.text.starts_with("catch ") => {
                format!("{} in {start}..{end} -> {handler}", self.text)
            }
            _ => format!("{} -> {}", self.text, pcs.join(" ")),
        }
    }
}
