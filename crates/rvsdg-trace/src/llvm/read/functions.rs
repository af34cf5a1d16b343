use irlens_input::Result;

use super::Parser;
use super::lexer::Token;
use super::syntax::{Block, Body, Content, SymbolSyntax};
use crate::llvm::model::{Locals, Symbol, SymbolId, TypeData, TypeId};

/// A function whose blocks are being read. Until it ends, blocks are known by their locals.
pub(super) struct OpenFunction {
    pub symbol: SymbolId,
    pub body: Body,
    pub block: Block,
    pub label: usize,
    pub is_terminated: bool,
}

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Result<()> {
        let (is_defined, offset) = (self.lexer.word() == "define", self.lexer.start);
        self.lexer.advance();
        while self.attachment()? {}
        let mut symbol = Symbol::default();
        while !self.is_at_type() && self.lexer.token != Token::End {
            symbol.apply_linkage(self.lexer.word());
            self.attribute(&mut symbol.attributes)?;
        }
        let result_type = self.ty()?;
        let id = self.symbol()?;
        self.lexer.expect(b'(')?;
        self.list(b')', |parser| parser.parameter(&mut symbol))?;
        let address_space = self.function_trailer(&mut symbol, is_defined)?;
        let content = match is_defined {
            true => Content::Body(Box::new(self.body(id, result_type, offset)?)),
            false => Content::External,
        };
        self.scope.take();
        let ty = self.types().intern(TypeData::Pointer { address_space });
        self.define_symbol(id, symbol, SymbolSyntax { offset, ty, content, references: Vec::new() })
    }

    fn parameter(&mut self, symbol: &mut Symbol) -> Result<()> {
        if self.lexer.eat_word("...") {
            return Ok(());
        }
        let ty = self.ty()?;
        symbol.parameters.push(self.attributes_until(|_| false)?);
        let name = if let Token::Local(name) = self.lexer.token { Some(name) } else { None };
        self.define_local(name, ty, self.lexer.start)?;
        if name.is_some() {
            self.lexer.advance();
        }
        Ok(())
    }

    /// Reads what follows the parameters, and gives the function's address space.
    fn function_trailer(&mut self, symbol: &mut Symbol, is_defined: bool) -> Result<u64> {
        // Here `align` is about the code, not the result.
        let result_alignment = symbol.attributes.alignment;
        let mut address_space = 0;
        while if is_defined { !self.lexer.eat(b'{') } else { !self.lexer.starts_line() } {
            match self.lexer.token {
                Token::Word("addrspace") => address_space = self.address_space()?,
                Token::Word("personality" | "prefix" | "prologue") => {
                    self.lexer.advance();
                    let ty = self.ty()?;
                    self.constant(ty)?;
                }
                Token::Word(_) | Token::Quoted(_) | Token::Hash(_) => {
                    self.attribute(&mut symbol.attributes)?
                }
                Token::Metadata(_) => drop(self.attachment()?),
                _ => {
                    return Err(self.lexer.unexpected(if is_defined {
                        "`{`"
                    } else {
                        "an attribute"
                    }));
                }
            }
        }
        symbol.attributes.alignment = result_alignment;
        Ok(address_space)
    }

    fn body(&mut self, symbol: SymbolId, result_type: TypeId, offset: usize) -> Result<Body> {
        let body = Body {
            result_type,
            parameter_count: self.scope.locals.len(),
            locals: Locals::default(),
            blocks: Vec::new(),
            instructions: Vec::new(),
            phi_copies: Vec::new(),
            accesses: Vec::new(),
            instruction_count: 0,
        };
        let mut function =
            OpenFunction { symbol, body, block: Block::default(), label: 0, is_terminated: false };
        let mut labels = Vec::new();
        while labels.is_empty() || !self.lexer.eat(b'}') {
            self.block(&mut function)?;
            labels.push(function.label);
            while self.lexer.word() == "uselistorder" {
                self.skip_line()?;
            }
        }
        self.check_locals()?;
        let mut body = function.body;
        body.locals = self.scope.take();
        body.instructions.shrink_to_fit();
        body.blocks.shrink_to_fit();
        body.number_blocks(&labels);
        match body.phi_without_value() {
            Some(phi) => {
                let cause =
                    format!("phi `%{}` lacks a value for one predecessor", body.locals.name(phi));
                Err(self.lexer.malformed(offset, cause))
            }
            None => Ok(body),
        }
    }

    fn block(&mut self, function: &mut OpenFunction) -> Result<()> {
        let name = if let Token::Label(name) = self.lexer.token { Some(name) } else { None };
        function.label = self.define_local(name, TypeId::LABEL, self.lexer.start)? as usize;
        if name.is_some() {
            self.lexer.advance();
        }
        let first = function.body.instructions.len();
        function.is_terminated = false;
        while !function.is_terminated {
            self.statement(function)?;
        }
        function.block.instructions = first..function.body.instructions.len();
        function.body.blocks.push(std::mem::take(&mut function.block));
        Ok(())
    }
}

impl Body {
    /// Replaces the local of each block by its position.
    fn number_blocks(&mut self, labels: &[usize]) {
        let mut numbers = vec![0; self.locals.len()];
        labels.iter().enumerate().for_each(|(number, &label)| numbers[label] = number);
        for successor in self.blocks.iter_mut().flat_map(|block| &mut block.successors) {
            *successor = numbers[*successor];
        }
        for copy in &mut self.phi_copies {
            copy.edge = (numbers[copy.edge.0], numbers[copy.edge.1]);
        }
        // A phi names a predecessor once for each case of a switch that leads to it.
        self.phi_copies.sort_unstable_by_key(|copy| (copy.edge, copy.phi));
        self.phi_copies.dedup_by_key(|copy| (copy.edge, copy.phi));
    }

    fn phi_without_value(&self) -> Option<u32> {
        let blocks = self.blocks.iter().enumerate();
        let mut edges =
            blocks.flat_map(|(from, block)| block.successors.iter().map(move |&to| (from, to)));
        let (from, to) = edges
            .find(|&(from, to)| self.copies_on(from, to).len() < self.blocks[to].phis.len())?;
        let is_copied =
            |phi| self.copies_on(from, to).binary_search_by_key(&phi, |copy| copy.phi).is_ok();
        self.blocks[to].phis.iter().copied().find(|&phi| !is_copied(phi))
    }
}
