//! The constructs of C, C++ and Rust, from tree-sitter's syntax trees.

use std::path::Path;

use irlens_input::{Error, ErrorKind, Result};
use rustc_hash::FxHashSet;
use tree_sitter::{Node, Parser, Tree};

use super::{Language, Source};
use crate::model::Position;

/// A language whose constructs come from a tree-sitter grammar.
///
/// A position belongs to the innermost construct around it. Operators and names are none, so the
/// bytes of `i < n` in a loop's head are the loop's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// C.
    C,
    /// C++, and all headers, since it reads nearly all C too.
    Cpp,
    /// Rust.
    Rust,
}

impl Language for Syntax {
    fn claims(&self, path: &str) -> bool {
        let extension = Path::new(path).extension().and_then(|extension| extension.to_str());
        match (self, extension) {
            (Syntax::C, Some("c")) | (Syntax::Rust, Some("rs")) => true,
            (Syntax::Cpp, Some("cc" | "cpp" | "cxx" | "c++" | "C" | "cppm")) => true,
            (Syntax::Cpp, Some("h" | "hh" | "hpp" | "hxx" | "inc" | "inl" | "ipp" | "tcc")) => true,
            (Syntax::Cpp, None) => path.contains("/c++/"),
            _ => false,
        }
    }

    fn constructs(&self, source: &Source, positions: &[Position]) -> Result<Vec<Option<String>>> {
        source.check_positions(positions)?;
        let text = source.text();
        let file = ParsedFile { tree: self.parse(text)?, text, macros: defined_macros(text) };
        Ok(positions
            .iter()
            .map(|&position| file.construct_at(self.offset(source, position)?))
            .collect())
    }
}

impl Syntax {
    fn parse(self, text: &str) -> Result<Tree> {
        let grammar = match self {
            Syntax::C => tree_sitter_c::LANGUAGE,
            Syntax::Cpp => tree_sitter_cpp::LANGUAGE,
            Syntax::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        let tree =
            parser.set_language(&grammar.into()).ok().and_then(|()| parser.parse(text, None));
        tree.ok_or_else(|| Error::new(ErrorKind::Unsupported, "tree-sitter cannot parse it"))
    }

    /// The offset of the token at `position`. rustc counts characters, and C compilers bytes.
    fn offset(self, source: &Source, position: Position) -> Option<usize> {
        let (start, line) = source.line(position.line)?;
        let column = (position.column as usize).checked_sub(1)?;
        let column = match self {
            Syntax::Rust => {
                line.char_indices().nth(column).map_or(line.len(), |(offset, _)| offset)
            }
            Syntax::C | Syntax::Cpp => column,
        };
        // rustc puts the end of a scope just after its last token.
        let is_after_token = line.as_bytes().get(column).is_none_or(u8::is_ascii_whitespace);
        (start + column).checked_sub(is_after_token.into()).filter(|_| column <= line.len())
    }
}

struct ParsedFile<'a> {
    tree: Tree,
    text: &'a str,
    macros: FxHashSet<&'a str>,
}

impl ParsedFile<'_> {
    fn construct_at(&self, offset: usize) -> Option<String> {
        let mut cursor = self.tree.walk();
        let (mut construct, mut parent) = (None, cursor.node());
        while cursor.goto_first_child_for_byte(offset).is_some()
            && cursor.node().start_byte() <= offset
        {
            let node = cursor.node();
            if let Some(name) = self.macro_used_by(node) {
                return Some(format!("macro:{name}"));
            }
            construct = construct_of(node, parent).or(construct);
            parent = node;
        }
        construct.map(Into::into)
    }

    /// In C a use of a macro looks like a call or a name. It is told by a `#define` in the same
    /// file, or else by being called in capitals.
    fn macro_used_by(&self, node: Node) -> Option<&str> {
        let text_of = |node: Node| self.text.get(node.byte_range());
        let is_capitals = |name: &str| name.len() > 1 && !name.contains(char::is_lowercase);
        match node.kind() {
            "macro_invocation" => text_of(node.child_by_field_name("macro")?),
            "call_expression" => {
                let callee = node.child_by_field_name("function")?;
                let name = text_of(callee).filter(|_| callee.kind() == "identifier")?;
                (self.macros.contains(name) || name == "assert" || is_capitals(name))
                    .then_some(name)
            }
            "identifier" => text_of(node).filter(|name| self.macros.contains(name)),
            _ => None,
        }
    }
}

fn defined_macros(text: &str) -> FxHashSet<&str> {
    let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let definitions =
        directives.filter_map(|directive| directive.trim_start().strip_prefix("define"));
    definitions.filter_map(|rest| rest.trim_start().split([' ', '\t', '(']).next()).collect()
}

fn construct_of(node: Node, parent: Node) -> Option<&'static str> {
    Some(match node.kind() {
        "call_expression" | "new_expression" | "delete_expression" => "call",
        "for_statement" | "for_range_loop" | "while_statement" | "do_statement" => "loop",
        "for_expression" | "while_expression" | "loop_expression" => "loop",
        "if_statement" | "conditional_expression" | "if_expression" => "branch",
        "switch_statement" => "switch",
        "match_expression" => "match",
        "return_statement" | "co_return_statement" | "return_expression" => "return",
        "break_statement" | "continue_statement" | "goto_statement" => "jump",
        "break_expression" | "continue_expression" => "jump",
        "try_statement" | "try_expression" => "try",
        "throw_statement" => "throw",
        "await_expression" | "co_await_expression" => "await",
        "subscript_expression" | "index_expression" => "index",
        "gnu_asm_expression" => "asm",
        "function_definition" | "function_item" => "function",
        "lambda_expression" | "closure_expression" => "closure",
        "class_specifier" | "struct_specifier" => "class",
        "macro_definition" => "macro definition",
        "attribute_item" => "attribute",
        // These are part of a loop in its head.
        _ if parent.kind() == "for_statement" => return None,
        "declaration" | "let_declaration" | "field_declaration" | "field_initializer" => {
            "declaration"
        }
        "assignment_expression" | "compound_assignment_expr" | "update_expression" => "assignment",
        "expression_statement" => "expression",
        // The value of a Rust block is no statement.
        _ if parent.kind() == "block" && node.is_named() => "expression",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(syntax: Syntax, text: &str, cases: &[(&str, &str)]) {
        for (token, expected) in cases {
            let before = &text[..text.find(token).unwrap()];
            let line = before.matches('\n').count() as u32 + 1;
            let column = before.rsplit('\n').next().unwrap().chars().count() as u32 + 1;
            let found = syntax.constructs(&Source::new("f", text), &[Position { line, column }]);
            assert_eq!(found.unwrap()[0].as_deref(), Some(*expected), "{token}");
        }
    }

    #[test]
    fn c_positions_go_to_the_innermost_construct() {
        let text = "#define sq(x) x*x\nint f(int n) {\n for (int i = 0; i < n; i++) if (n > 2) g(n);\n return sq(n);\n}";
        let cases = [("< n", "loop"), ("++", "loop"), ("> 2", "branch"), ("g(", "call")];
        check(Syntax::C, text, &cases);
        check(Syntax::Cpp, text, &[("sq(n", "macro:sq"), ("return", "return"), ("}", "function")]);
    }

    #[test]
    fn rust_columns_count_characters() {
        let text = "fn f(v: &[u8]) -> u8 {\n match \"世界\" { _ => dbg!(1) };\n v[0] + 1\n}";
        let cases =
            [("match", "match"), ("dbg", "macro:dbg"), ("v[", "index"), ("+", "expression")];
        check(Syntax::Rust, text, &cases);
    }
}
