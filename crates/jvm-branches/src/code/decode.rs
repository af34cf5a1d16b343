//! From the bytes of a `Code` attribute to instructions (JVMS 4.7.3 and chapter 6).

use irlens_input::Cursor;

use super::opcode::Form;
use super::{Code, Handler, INSIDE, Instruction, Opcode, Operand, Operation, Switch};
use crate::class::{attributes, descriptor};
use crate::{Constant, ConstantPool, Error, ErrorKind, Method, Result};

/// The element types of `newarray`, whose codes start at 4.
const PRIMITIVES: &[u8] = b"ZCFDBSIJ";

impl<'a> Code<'a> {
    pub(crate) fn decode(method: Method<'a>, mut attribute: Cursor<'a>) -> Result<Code<'a>> {
        attribute.now_reading("the Code attribute");
        let (max_stack, max_locals) = (attribute.u16_be()?, attribute.u16_be()?);
        let length = u16::try_from(attribute.u32_be()?).ok().filter(|&length| length > 0);
        let length = length.ok_or_else(|| attribute.malformed("a length outside 1 to 65,535"))?;
        let mut cursor = attribute.split(length.into(), "the code")?;
        let mut code = Code {
            method,
            length,
            max_stack,
            max_locals,
            instructions: Vec::with_capacity(usize::from(length) * 2 / 3 + 1),
            handlers: Vec::new(),
            switches: Vec::new(),
            indices: vec![INSIDE; usize::from(length) + 1],
            offset: cursor.offset(),
            attributes: attribute,
        };
        while !cursor.is_empty() {
            let instruction = code.read_instruction(&mut cursor)?;
            code.indices[usize::from(instruction.pc)] = code.instructions.len() as u16;
            code.instructions.push(instruction);
        }
        code.indices[usize::from(length)] = code.instructions.len() as u16;
        code.check_targets()?;
        for _ in 0..attribute.u16_be()? {
            code.handlers.push(code.read_handler(&mut attribute)?);
        }
        code.attributes = attribute;
        attributes(&mut attribute, |_, _| Ok(()))?;
        Ok(code)
    }

    #[inline]
    fn read_instruction(&mut self, cursor: &mut Cursor) -> Result<Instruction> {
        let pc = self.length - cursor.rest().len() as u16;
        let mut opcode = self.read_opcode(cursor, pc)?;
        let is_wide = opcode.definition().form == Form::Wide;
        let operand = if is_wide {
            opcode = self.read_opcode(cursor, pc)?;
            match opcode.definition().form {
                Form::Local => Operand::Local(cursor.u16_be()?),
                Form::LocalAndDelta => Operand::Increment(cursor.u16_be()?, cursor.i16_be()?),
                _ => return Err(self.malformed(pc, "`wide` before an opcode without a wide form")),
            }
        } else {
            self.read_operand(cursor, opcode.definition().form, pc)?
        };
        let (pops, pushes) = (opcode.definition().pops.into(), opcode.definition().pushes);
        let mut instruction = Instruction { pc, opcode, is_wide, operand, pops, pushes };
        if let Some(index) = instruction.pool_index() {
            add_pool_effect(&mut instruction, self.method.class.pool(), index).ok_or_else(
                || {
                    self.malformed(
                        pc,
                        format!("constant #{index} does not suit `{}`", opcode.mnemonic()),
                    )
                },
            )?;
        }
        Ok(instruction)
    }

    #[inline]
    fn read_opcode(&self, cursor: &mut Cursor, pc: u16) -> Result<Opcode> {
        let byte = cursor.u8()?;
        Opcode::new(byte).ok_or_else(|| self.malformed(pc, format!("unknown opcode {byte:#04x}")))
    }

    #[inline]
    fn read_operand(&mut self, cursor: &mut Cursor, form: Form, pc: u16) -> Result<Operand> {
        Ok(match form {
            Form::Bare | Form::Wide => Operand::None,
            Form::Implied(value) => Operand::Number(value.into()),
            Form::Byte => Operand::Number(cursor.i8()?.into()),
            Form::Short => Operand::Number(cursor.i16_be()?),
            Form::Slot(slot) => Operand::Local(slot.into()),
            Form::Local => Operand::Local(cursor.u8()?.into()),
            Form::LocalAndDelta => Operand::Increment(cursor.u8()?.into(), cursor.i8()?.into()),
            Form::NarrowPool => Operand::Pool(cursor.u8()?.into()),
            Form::Pool => Operand::Pool(cursor.u16_be()?),
            Form::PaddedPool => Operand::Pool((cursor.u32_be()? >> 16) as u16),
            Form::PoolAndRank => Operand::MultiArray(cursor.u16_be()?, cursor.u8()?),
            Form::Primitive => match PRIMITIVES.get(usize::from(cursor.u8()?.wrapping_sub(4))) {
                Some(&letter) => Operand::Primitive(letter),
                None => return Err(self.malformed(pc, "an unknown type of array")),
            },
            Form::Near => Operand::Target(self.target(pc, cursor.i16_be()?.into())?),
            Form::Far => Operand::Target(self.target(pc, cursor.i32_be()?)?),
            Form::Table | Form::Lookup => {
                self.switches.push(self.read_switch(cursor, form, pc)?);
                Operand::Switch(self.switches.len() as u16 - 1)
            }
        })
    }

    fn read_switch(&self, cursor: &mut Cursor, form: Form, pc: u16) -> Result<Switch> {
        let _padding = cursor.bytes(3 - usize::from(pc) % 4)?;
        let default = self.target(pc, cursor.i32_be()?)?;
        let mut cases = Vec::new();
        if form == Form::Table {
            for key in cursor.i32_be()?..=cursor.i32_be()? {
                cases.push((key, self.target(pc, cursor.i32_be()?)?));
            }
        } else {
            for _ in 0..cursor.u32_be()? {
                cases.push((cursor.i32_be()?, self.target(pc, cursor.i32_be()?)?));
            }
        }
        let mut targets: Vec<u16> =
            cases.iter().map(|&(_, target)| target).chain([default]).collect();
        targets.sort_unstable();
        targets.dedup();
        Ok(Switch { cases, default, targets })
    }

    fn read_handler(&self, table: &mut Cursor) -> Result<Handler<'a>> {
        let row = *table;
        let (start, end, target) = (table.u16_be()?, table.u16_be()?, table.u16_be()?);
        let ends_well = end == self.length || self.starts_instruction(end);
        if !(start < end
            && ends_well
            && self.starts_instruction(start)
            && self.starts_instruction(target))
        {
            return Err(row.malformed("an exception range or handler misses the instructions"));
        }
        let class = match table.u16_be()? {
            0 => None,
            index => {
                let class = self.method.class.pool().class(index);
                Some(class.ok_or_else(|| row.malformed("a handler catches what is not a class"))?)
            }
        };
        Ok(Handler { start, end, target, class })
    }

    #[inline]
    fn target(&self, pc: u16, distance: i32) -> Result<u16> {
        let target = u16::try_from(i64::from(pc) + i64::from(distance)).ok();
        let inside = target.filter(|&target| target < self.length);
        inside.ok_or_else(|| self.malformed(pc, "a jump out of the method"))
    }

    fn check_targets(&self) -> Result<()> {
        for instruction in &self.instructions {
            if !self.targets(instruction).iter().all(|&target| self.starts_instruction(target)) {
                return Err(self.malformed(instruction.pc, "a jump into an instruction"));
            }
        }
        Ok(())
    }

    fn starts_instruction(&self, pc: u16) -> bool {
        pc < self.length && self.indices[usize::from(pc)] != INSIDE
    }

    #[cold]
    fn malformed(&self, pc: u16, cause: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Malformed, format!("pc {pc}: {cause}"))
            .at_offset(self.offset + u64::from(pc))
    }
}

/// Adds what a descriptor pops and pushes, or fails if the constant is of the wrong kind.
fn add_pool_effect(instruction: &mut Instruction, pool: &ConstantPool, index: u16) -> Option<()> {
    use Operation::*;
    let call = |method: &str| {
        let mut parameters = descriptor::parameters(method);
        let pops = parameters.by_ref().map(descriptor::slots).sum::<usize>();
        let result = parameters.result();
        (!result.is_empty()).then(|| (pops, descriptor::slots(result)))
    };
    let value = |field: &str| Some(descriptor::slots(field)).filter(|&slots| slots > 0);
    let (pops, pushes) = match (instruction.operation(), pool.get(index)?) {
        (GetField | GetStatic, self::Constant::Field(field)) => (0, value(field.descriptor)?),
        (PutField | PutStatic, self::Constant::Field(field)) => (value(field.descriptor)?, 0),
        (InvokeVirtual | InvokeSpecial | InvokeStatic, self::Constant::Method(method)) => {
            call(method.descriptor)?
        }
        (InvokeDynamic, self::Constant::InvokeDynamic(site)) => call(site.descriptor)?,
        (New | NewArray | Cast | InstanceOf, self::Constant::Class(_)) => match instruction.operand
        {
            Operand::MultiArray(_, 0) => return None,
            Operand::MultiArray(_, dimensions) => (dimensions.into(), 0),
            _ => (0, 0),
        },
        (Constant, constant) if loaded_slots(constant)? == usize::from(instruction.pushes) => {
            (0, 0)
        }
        _ => return None,
    };
    instruction.pops = instruction.pops.checked_add(pops.try_into().ok()?)?;
    instruction.pushes += pushes as u8;
    Some(())
}

fn loaded_slots(constant: Constant) -> Option<usize> {
    match constant {
        Constant::Long(_) | Constant::Double(_) => Some(2),
        Constant::Dynamic(site) => Some(descriptor::slots(site.descriptor)),
        Constant::Field(_) | Constant::Method(_) | Constant::InvokeDynamic(_) => None,
        _ => Some(1),
    }
}
