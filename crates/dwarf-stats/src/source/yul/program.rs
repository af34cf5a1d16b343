//! What is kept of a Yul text: the token that stands for each node, and counts of nodes.

use irlens_input::Result;

use super::Origin;
use crate::model::{Position, id_type};
use crate::source::text::{mismatch, place};

id_type! {
    /// A place in [`Program::anchors`].
    AnchorId
}

id_type! {
    /// A place in [`Program::origins`].
    OriginId
}

/// The kinds of node that yul-phaser tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    ExpressionStatement,
    Assignment,
    Let,
    Function,
    If,
    Switch,
    Case,
    For,
    Break,
    Continue,
    Leave,
    Block,
    Call,
    Identifier,
    Literal,
    /// A literal that is zero and no string. yul-phaser gives it no weight.
    ZeroLiteral,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::ExpressionStatement => "expression_statement",
            Kind::Assignment => "assignment",
            Kind::Let => "let",
            Kind::Function => "function",
            Kind::If => "if",
            Kind::Switch => "switch",
            Kind::Case => "case",
            Kind::For => "for",
            Kind::Break => "break",
            Kind::Continue => "continue",
            Kind::Leave => "leave",
            Kind::Block => "block",
            Kind::Call => "call",
            Kind::Identifier => "identifier",
            Kind::Literal => "literal",
            Kind::ZeroLiteral => "zero_literal",
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Program<'a> {
    /// The outermost first.
    pub objects: Vec<Object<'a>>,
    /// In the order of the text.
    pub anchors: Vec<Anchor<'a>>,
    pub(super) origins: Vec<Origin<'a>>,
}

#[derive(Debug, Default)]
pub(crate) struct Object<'a> {
    pub name: &'a str,
    /// The nodes of its own code, by [`Kind`].
    pub counts: [u64; Kind::ZeroLiteral as usize + 1],
    pub(super) source_names: Vec<(u32, &'a str)>,
}

/// The token whose position resolc gives to a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// An `if`, `switch` or `for` has the anchor of what follows its keyword.
    pub statement: Option<Kind>,
    pub object: u32,
    /// The name of the innermost function around the token.
    pub(super) function: Option<AnchorId>,
    pub(super) position: Position,
    pub(super) resolc_column: u32,
    pub(super) origin: Option<OriginId>,
}

impl Anchor<'_> {
    pub fn construct(&self) -> String {
        let node = match self.kind {
            Kind::Call => format!("call:{}", self.text),
            Kind::ZeroLiteral => Kind::Literal.name().into(),
            kind => kind.name().into(),
        };
        match self.statement {
            Some(statement) => format!("{}>{node}", statement.name()),
            None => node,
        }
    }
}

impl<'a> Program<'a> {
    /// The anchor at each exact position. If one has none, this text was not the one compiled.
    ///
    /// A resolc that counts columns rightly is understood too.
    pub fn anchors_at(&self, positions: &[Position]) -> Result<Vec<Option<&Anchor<'a>>>> {
        let by_resolc =
            |anchor: &Anchor| Position { column: anchor.resolc_column, ..anchor.position };
        self.look_up(positions, by_resolc)
            .or_else(|error| self.look_up(positions, |anchor| anchor.position).map_err(|_| error))
    }

    /// The Solidity file and range of the `@src` in force at `anchor`.
    pub fn origin_of(&self, anchor: &Anchor) -> Option<(&'a str, Origin<'a>)> {
        let origin = self.origins[anchor.origin?.index()];
        let names = &self.objects[anchor.object as usize].source_names;
        names.iter().find(|(number, _)| *number == origin.file).map(|&(_, name)| (name, origin))
    }

    /// The index of the object that yul-phaser reads: the deployed one, or else the outermost.
    pub fn deployed_object(&self) -> usize {
        let name = format!("{}_deployed", self.objects[0].name);
        self.objects.iter().position(|object| object.name == name).unwrap_or(0)
    }

    /// The function around `anchor`, or resolc's name for the code of its object.
    #[cfg_attr(not(feature = "polkavm"), expect(dead_code, reason = "only blobs need it"))]
    pub fn function_around(&self, anchor: &Anchor<'a>) -> &'a str {
        let is_deployed = self.objects[anchor.object as usize].name.ends_with("_deployed");
        let function = anchor.function.map(|name| self.anchors[name.index()].text);
        function.unwrap_or(if is_deployed { "__runtime" } else { "__deploy" })
    }

    fn look_up(
        &self,
        positions: &[Position],
        position_of: impl Fn(&Anchor) -> Position,
    ) -> Result<Vec<Option<&Anchor<'a>>>> {
        let anchor_at = |&position: &Position| match self
            .anchors
            .binary_search_by_key(&position, &position_of)
        {
            _ if !position.is_exact() => Ok(None),
            Ok(index) => Ok(Some(&self.anchors[index])),
            Err(_) => {
                Err(mismatch("the line table puts code where no node starts").at(place(position)))
            }
        };
        positions.iter().map(anchor_at).collect()
    }
}
