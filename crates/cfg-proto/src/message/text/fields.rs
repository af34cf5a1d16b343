//! The fields of `proto/cfg.proto`, by their names in text.

use super::{Parser, TextMessage};
use crate::Result;
use crate::message::{
    CfgEdgePb, CfgNodePb, ControlFlowGraphPb, Kind, MetadataPb, NodeId, ProgramCfgPb,
};

impl TextMessage for ProgramCfgPb {
    const NAME: &str = "ProgramCfgPb";

    fn read_field(&mut self, name: &[u8], parser: &mut Parser) -> Option<Result<()>> {
        (name == b"cfg").then(|| parser.repeated(&mut self.cfg, function))
    }
}

impl TextMessage for ControlFlowGraphPb {
    const NAME: &str = "ControlFlowGraphPb";

    fn read_field(&mut self, name: &[u8], parser: &mut Parser) -> Option<Result<()>> {
        Some(match name {
            b"node" => parser.repeated(&mut self.node, Parser::message),
            b"name" => parser.repeated(&mut self.name, Parser::string),
            b"function_index" => parser.optional(&mut self.function_index, Parser::integer),
            b"section_name" => parser.optional(&mut self.section_name, Parser::string),
            _ => return None,
        })
    }
}

impl TextMessage for CfgNodePb {
    const NAME: &str = "CFGNodePb";

    fn read_field(&mut self, name: &[u8], parser: &mut Parser) -> Option<Result<()>> {
        Some(match name {
            b"size" => parser.optional(&mut self.size, Parser::integer),
            b"out_edges" => parser.repeated(&mut self.out_edges, Parser::message),
            b"bb_id" => parser.optional(&mut self.bb_id, Parser::integer),
            b"metadata" => parser.optional(&mut self.metadata, Parser::message),
            b"hash" => parser.optional(&mut self.hash, Parser::integer),
            _ => return None,
        })
    }
}

impl TextMessage for MetadataPb {
    const NAME: &str = "MetadataPb";

    fn read_field(&mut self, name: &[u8], parser: &mut Parser) -> Option<Result<()>> {
        let flag = match name {
            b"can_fallthrough" => &mut self.can_fallthrough,
            b"has_return" => &mut self.has_return,
            b"has_tail_call" => &mut self.has_tail_call,
            b"is_landing_pad" => &mut self.is_landing_pad,
            _ => return None,
        };
        Some(parser.optional(flag, Parser::boolean))
    }
}

impl TextMessage for CfgEdgePb {
    const NAME: &str = "CFGEdgePb";

    fn read_field(&mut self, name: &[u8], parser: &mut Parser) -> Option<Result<()>> {
        Some(match name {
            b"sink" => parser.optional(&mut self.sink, Parser::message),
            b"weight" => parser.optional(&mut self.weight, Parser::integer),
            b"kind" => parser.optional(&mut self.kind, kind),
            _ => return None,
        })
    }
}

impl TextMessage for NodeId {
    const NAME: &str = "NodeId";

    fn read_field(&mut self, name: &[u8], parser: &mut Parser) -> Option<Result<()>> {
        Some(match name {
            b"function_index" => parser.optional(&mut self.function_index, Parser::integer),
            b"bb_index" => parser.optional(&mut self.bb_index, Parser::integer),
            _ => return None,
        })
    }
}

/// Gives back spare capacity, which adds up in a large CFG.
fn function(parser: &mut Parser) -> Result<ControlFlowGraphPb> {
    let mut function: ControlFlowGraphPb = parser.message()?;
    function.node.shrink_to_fit();
    Ok(function)
}

fn kind(parser: &mut Parser) -> Result<i32> {
    let by_name = |name: &[u8]| Kind::from_str_name(str::from_utf8(name).ok()?);
    parser.enumeration(by_name, |number| Kind::try_from(number).ok()).map(i32::from)
}
