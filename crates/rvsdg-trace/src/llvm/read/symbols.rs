//! Global variables and aliases, and what they share with functions.

use irlens_input::Result;

use super::Parser;
use super::lexer::{Token, unescape};
use super::syntax::{Content, SymbolSyntax};
use crate::llvm::model::{Attributes, Symbol, SymbolId, SymbolKind, TypeData, TypeId};

impl<'t> Parser<'t> {
    /// Reads `@name`.
    pub(super) fn symbol(&mut self) -> Result<SymbolId> {
        let Token::Global(written) = self.lexer.token else {
            return Err(self.lexer.unexpected("a name that starts with `@`"));
        };
        let (module, offset) = (&mut self.module, self.lexer.start);
        let symbol = *self.symbol_ids.entry(unescape(written)).or_insert_with_key(|name| {
            let name = String::from_utf8_lossy(name).into_owned();
            self.language.symbols.push(Symbol { name, ..Symbol::default() });
            let (ty, content) = (TypeId::POINTER, Content::NotYetSeen);
            module.definitions.push(SymbolSyntax { offset, ty, content, references: Vec::new() });
            SymbolId(module.definitions.len() as u32 - 1)
        });
        self.lexer.advance();
        Ok(symbol)
    }

    pub(super) fn variable_or_alias(&mut self) -> Result<()> {
        let offset = self.lexer.start;
        let id = self.symbol()?;
        self.lexer.expect(b'=')?;
        let mut symbol = Symbol { kind: SymbolKind::Variable, ..Symbol::default() };
        let (mut is_external, mut address_space) = (false, 0);
        loop {
            match self.lexer.word() {
                "global" | "constant" | "alias" | "ifunc" => break,
                "" => return Err(self.lexer.unexpected("`global`, `constant` or `alias`")),
                "addrspace" => address_space = self.address_space()?,
                word => {
                    is_external |= matches!(word, "external" | "extern_weak");
                    symbol.apply_linkage(word);
                    self.attribute(&mut Attributes::default())?;
                }
            }
        }
        let keyword = self.lexer.word();
        self.lexer.advance();
        let ty = self.ty()?;
        let content = if matches!(keyword, "alias" | "ifunc") {
            symbol.kind = SymbolKind::Alias;
            symbol.is_interposable |= keyword == "ifunc";
            self.lexer.expect(b',')?;
            let ty = if self.is_at_type() { self.ty()? } else { TypeId::POINTER };
            Content::Value(self.constant(ty)?)
        } else if is_external {
            Content::External
        } else {
            symbol.size = self.types().lay_out(ty).map(|layout| layout.alloc_size);
            Content::Value(self.constant(ty)?)
        };
        while !self.lexer.starts_line() {
            if !self.lexer.eat(b',') && !self.attachment()? {
                // What lies in a named section is often reached from its neighbours.
                symbol.is_private &= self.lexer.word() != "section";
                self.attribute(&mut symbol.attributes)?;
            }
        }
        let ty = self.types().intern(TypeData::Pointer { address_space });
        self.define_symbol(id, symbol, SymbolSyntax { offset, ty, content, references: Vec::new() })
    }

    /// Records a definition, with the symbols that were named since the last.
    pub(super) fn define_symbol(
        &mut self,
        id: SymbolId,
        symbol: Symbol,
        syntax: SymbolSyntax,
    ) -> Result<()> {
        let known = &mut self.language.symbols[id.index()];
        let definition = &mut self.module.definitions[id.index()];
        if !matches!(definition.content, Content::NotYetSeen) {
            return Err(self
                .lexer
                .malformed(syntax.offset, format!("`@{}` is defined twice", known.name)));
        }
        *known = Symbol { name: std::mem::take(&mut known.name), ..symbol };
        self.references.sort_unstable();
        self.references.dedup();
        *definition = SymbolSyntax { references: self.references.split_off(0), ..syntax };
        Ok(())
    }

    /// The number that stands for the address of a block.
    pub(super) fn block_address(&mut self, function: SymbolId, block: &'t str) -> u32 {
        let unused = self.block_addresses.len() as u32 + 1;
        *self.block_addresses.entry((function, block)).or_insert(unused)
    }
}

impl Symbol {
    pub(super) fn apply_linkage(&mut self, word: &str) {
        self.is_private |= matches!(word, "private" | "internal");
        self.is_interposable |=
            matches!(word, "weak" | "linkonce" | "common" | "extern_weak" | "appending");
    }
}
