//! The listing with an instruction in each row.

use std::ops::Range;
use std::sync::LazyLock;

use irlens_report::{Style, Text};

use super::Options;
use super::gutter::Gutter;
use super::numbers::write_number;
use super::rows::{LineColumn, digits};
use super::source::Source;
use crate::{Arrow, Code, ConstantPool, Names, Opcode, Operand, Operation, Variables};

/// Wide enough for nearly every mnemonic and a space.
const MNEMONIC_WIDTH: usize = 14;

/// By opcode, checked for escapes once.
static MNEMONICS: LazyLock<Vec<Text>> = LazyLock::new(|| {
    let opcodes = (0..=u8::MAX).map_while(Opcode::new);
    opcodes.map(|opcode| Text::styled(Style::Keyword, opcode.mnemonic())).collect()
});

/// Writes instructions, spelling and escaping each constant of a class once.
pub(super) struct Operands<'a> {
    pool: &'a ConstantPool<'a>,
    names: Names,
    spelled: Text,
    scratch: String,
    ranges: Vec<Range<usize>>,
}

pub(super) fn write(
    code: &Code,
    depths: Option<&[Option<u16>]>,
    operands: &mut Operands,
    source: Option<&Source>,
    options: &Options,
    out: &mut Text,
) {
    let mut gutter = Gutter::new(Arrow::all(code), code.instructions.len(), options);
    let (mut lines, variables) = (LineColumn::new(code, source), Variables::declared(code));
    let pc_width = digits(code.length).max(3) + 1;
    lines.title(out);
    out.spaces(pc_width - 2).push(Style::Dim, "pc stack").newline();
    for (index, instruction) in code.instructions.iter().enumerate() {
        lines.write(Some(instruction.pc), out, |out| {
            gutter.write_above(index, out.spaces(pc_width + 8))
        });
        write_number(Style::Dim, instruction.pc, pc_width, out);
        match depths.map(|depths| depths[index]) {
            Some(Some(depth)) => write_number(Style::Plain, depth, 6, out),
            Some(None) => out.push(Style::Warning, "  dead"),
            None => out.push(Style::Bad, "     ?"),
        };
        gutter.write(index, out.spaces(2));
        operands.instruction(code, &variables, index, out);
        out.newline();
    }
    for row in &code.handlers {
        out.spaces(2).push(Style::Keyword, "catch ");
        operands.class(row.class.unwrap_or("any"), out);
        out.display(Style::Plain, format_args!(" in {}..{} -> {}", row.start, row.end, row.target))
            .newline();
    }
    gutter.write_note(out);
}

impl<'a> Operands<'a> {
    pub fn new(pool: &'a ConstantPool<'a>, names: Names) -> Operands<'a> {
        let spelled = Text::with_capacity(8 * pool.count(), false);
        Operands { pool, names, spelled, scratch: String::new(), ranges: vec![0..0; pool.count()] }
    }

    #[inline]
    pub fn instruction(
        &mut self,
        code: &Code,
        variables: &Variables,
        index: usize,
        out: &mut Text,
    ) {
        let instruction = &code.instructions[index];
        let mnemonic = &MNEMONICS[usize::from(instruction.opcode.byte())];
        let prefix = if instruction.is_wide { "wide " } else { "" };
        if instruction.is_wide {
            out.push(Style::Keyword, prefix);
        }
        out.append(mnemonic);
        let variable = variables.used_by(code, index);
        let is_implied = instruction.opcode.implies_operand();
        if instruction.operand == Operand::None || is_implied && variable.is_none() {
            return;
        }
        out.spaces(MNEMONIC_WIDTH.saturating_sub(prefix.len() + mnemonic.as_str().len()).max(1));
        match instruction.operand {
            Operand::None => {}
            Operand::Number(value) => _ = out.integer(Style::Literal, value.into(), 0),
            Operand::Local(slot) | Operand::Increment(slot, _) => {
                if !is_implied {
                    out.integer(Style::Plain, slot.into(), 0).spaces(variable.iter().len());
                }
                if let Some(variable) = variable {
                    out.push(Style::Name, &variable.name);
                }
                if let Operand::Increment(_, delta) = instruction.operand {
                    out.display(Style::Literal, format_args!(" {delta:+}"));
                }
            }
            Operand::Target(target) => _ = out.plain("-> ").integer(Style::Plain, target.into(), 0),
            Operand::Switch(_) => {
                code.switch(instruction).into_iter().for_each(|switch| write_cases(switch, out))
            }
            Operand::Pool(index) if instruction.operation() == Operation::Constant => {
                self.constant(Style::Literal, index, out);
            }
            Operand::Pool(index) => self.constant(Style::Plain, index, out),
            Operand::MultiArray(index, dimensions) => {
                self.constant(Style::Plain, index, out);
                out.plain(", ").integer(Style::Literal, dimensions.into(), 0);
            }
            Operand::Primitive(letter) => {
                _ = out.plain(crate::class::spell::primitive(letter).unwrap_or_default())
            }
        }
    }

    fn class(&self, name: &str, out: &mut Text) {
        let mut spelled = String::new();
        self.names.class(name, &mut spelled);
        out.plain(&spelled);
    }

    #[inline]
    fn constant(&mut self, style: Style, index: u16, out: &mut Text) {
        let range = &mut self.ranges[usize::from(index)];
        if range.end == 0 {
            let start = self.spelled.as_str().len();
            self.scratch.clear();
            self.names.constant(self.pool, index, &mut self.scratch);
            *range = start..self.spelled.plain(&self.scratch).as_str().len();
        }
        out.quote(style, &self.spelled, range.clone());
    }
}

/// Writes `1, 3..5 -> 20; default -> 40`.
pub(super) fn write_cases(switch: &crate::Switch, out: &mut Text) {
    for (target, keys) in
        switch.keys_by_target().into_iter().filter(|&(target, _)| target != switch.default)
    {
        write_keys(&keys, out);
        out.plain(" -> ").integer(Style::Plain, target.into(), 0).plain("; ");
    }
    out.plain("default -> ").integer(Style::Plain, switch.default.into(), 0);
}

/// Writes keys, with a run of three or more as `3..5`.
pub(super) fn write_keys(keys: &[i32], out: &mut Text) {
    for (position, run) in keys.chunk_by(|&a, &b| a.checked_add(1) == Some(b)).enumerate() {
        out.plain(if position > 0 { ", " } else { "" }).integer(Style::Literal, run[0].into(), 0);
        if let [_, between @ .., last] = run {
            out.plain(if between.is_empty() { ", " } else { ".." }).integer(
                Style::Literal,
                (*last).into(),
                0,
            );
        }
    }
}
