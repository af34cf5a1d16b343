//! Calls, and what `invokedynamic` means for the bootstrap methods that Java itself uses.

use irlens_report::Style;

use super::{Binding, Writer};
use crate::class::{descriptor, write_escaped};
use crate::{CallSite, Constant, ConstantPool, Instruction, Member, NodeId, Operand, Operation};

/// In the recipe of a concatenation, these stand for an operand and for a constant.
const OPERAND: u16 = 1;
const CONSTANT: u16 = 2;

impl<'a> Writer<'a> {
    pub(super) fn call(&mut self, instruction: &Instruction, operands: &[NodeId]) -> &mut Self {
        match (self.constant(instruction), instruction.operation(), operands) {
            (Some(Constant::InvokeDynamic(site)), ..) => self.dynamic(site, operands),
            (Some(Constant::Method(method)), Operation::InvokeStatic, _) => self
                .class(method.owner)
                .plain(".")
                .plain(method.name)
                .arguments(operands, method.descriptor),
            (Some(Constant::Method(method)), operation, [receiver, arguments @ ..]) => self
                .receiver(*receiver, method, operation == Operation::InvokeSpecial)
                .arguments(arguments, method.descriptor),
            _ => self,
        }
    }

    pub(super) fn arguments(&mut self, arguments: &[NodeId], descriptor: &'a str) -> &mut Self {
        self.plain("(").list(arguments, descriptor::parameters(descriptor)).plain(")")
    }

    fn receiver(&mut self, receiver: NodeId, method: Member<'a>, is_special: bool) -> &mut Self {
        let own = self.labels.code.method;
        let is_this = !own.is_static()
            && self.applied(receiver).is_some_and(|it| {
                it.operation() == Operation::Load && it.operand == Operand::Local(0)
            });
        match (is_special && is_this, method.name, method.owner == own.class.name()) {
            (true, "<init>", true) => self.keyword("this"),
            (true, "<init>", false) => self.keyword("super"),
            (true, name, false) => self.keyword("super").plain(".").plain(name),
            (_, name, _) => self.value(receiver, Binding::Primary).plain(".").plain(name),
        }
    }

    fn dynamic(&mut self, site: CallSite<'a>, operands: &[NodeId]) -> &mut Self {
        let pool = self.pool();
        let argument = |position| pool.get(site.bootstrap.arguments().nth(position)?);
        let bootstrap = match pool.get(site.bootstrap.method) {
            Some(Constant::MethodHandle(_, method)) => method.owner,
            _ => "",
        };
        match (bootstrap, argument(0), argument(1)) {
            ("java/lang/invoke/LambdaMetafactory", _, Some(Constant::MethodHandle(_, body))) => {
                let name = if body.name == "<init>" { "new" } else { body.name };
                self.class(body.owner).plain("::").plain(name);
                if operands.is_empty() {
                    self
                } else {
                    self.plain("[")
                        .list(operands, descriptor::parameters(site.descriptor))
                        .plain("]")
                }
            }
            ("java/lang/invoke/StringConcatFactory", Some(Constant::String(recipe)), _)
                if recipe.units().iter().filter(|&&unit| unit == OPERAND).count()
                    == operands.len() =>
            {
                self.concatenation(&recipe.units(), site, operands)
            }
            _ => {
                self.class(bootstrap).plain(".").plain(site.name);
                for (position, index) in site.bootstrap.arguments().enumerate() {
                    self.plain(if position == 0 { "<" } else { ", " }).static_argument(index);
                }
                self.plain(if argument(0).is_some() { ">" } else { "" })
                    .arguments(operands, site.descriptor)
            }
        }
    }

    fn concatenation(
        &mut self,
        recipe: &[u16],
        site: CallSite<'a>,
        operands: &[NodeId],
    ) -> &mut Self {
        let mut operands = operands.iter().zip(descriptor::parameters(site.descriptor)).peekable();
        let mut constants = site.bootstrap.arguments().skip(1);
        let is_text = |unit: &u16| ![OPERAND, CONSTANT].contains(unit);
        self.binds(Binding::Sum);
        // Without a string among the first two, `+` would add.
        let starts_with_string =
            operands.peek().is_some_and(|(_, descriptor)| *descriptor == "Ljava/lang/String;");
        if !(recipe.iter().take(2).any(is_text) || starts_with_string && recipe.len() > 1) {
            self.word(Style::Literal, "\"\"").plain(if recipe.is_empty() { "" } else { " + " });
        }
        for (position, part) in recipe.chunk_by(|a, b| is_text(a) && is_text(b)).enumerate() {
            self.plain(if position > 0 { " + " } else { "" });
            match part {
                [OPERAND] => operands.next().into_iter().for_each(|(&value, expected)| {
                    _ = self.value_as(value, Binding::Product, expected)
                }),
                [CONSTANT] => {
                    constants.next().into_iter().for_each(|index| _ = self.static_argument(index))
                }
                _ => {
                    let mut text = String::from("\"");
                    let _ = write_escaped(&mut text, part.iter().copied(), '"');
                    self.word(Style::Literal, text + "\"");
                }
            }
        }
        self
    }

    fn static_argument(&mut self, index: u16) -> &mut Self {
        self.word(
            Style::Literal,
            self.labels.spelled(|names, text| names.constant(self.pool(), index, text)),
        )
    }

    fn pool(&self) -> &'a ConstantPool<'a> {
        self.labels.code.method.class.pool()
    }
}
