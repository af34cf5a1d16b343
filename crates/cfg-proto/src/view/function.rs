use irlens_report::{Cell, Column, Document, Style, Table, Text, counted, grouped};

use super::{flag_words, heat};
use crate::{Block, EdgeKind, FunctionRef, Program};

/// The blocks of a function in their present order, with counts and edges, the hot ones in colour.
pub fn listing(program: &Program, reference: FunctionRef) -> Document {
    let function = &program[reference];
    let hottest = function.blocks.iter().map(|block| block.frequency).max().unwrap_or(0);
    let numbers = ["block", "bytes", "count"].map(Column::right);
    let mut table = Table::new(numbers.into_iter().chain(["flags", "edges"].map(Column::left)));
    for block in &function.blocks {
        let style = style(block.frequency, hottest);
        table.row([
            Text::styled(style, &block.id.to_string()).into(),
            Cell::number(block.size),
            Cell::number(block.frequency).styled(style),
            Text::styled(Style::Dim, &flag_words(block.flags).collect::<Vec<_>>().join(" ")).into(),
            edges(program, block, hottest).into(),
        ]);
    }
    let mut document = Document::new();
    document
        .heading(&format!(
            "{}: {}",
            function.readable_name(),
            counted(function.blocks.len() as u64, "block")
        ))
        .table(table);
    document
}

/// Returns are left out: each mirrors a call.
fn edges(program: &Program, block: &Block, hottest: u64) -> Text {
    let mut edges: Vec<_> =
        block.edges.iter().filter(|edge| edge.kind != EdgeKind::Return).collect();
    edges.sort_by_key(|edge| (edge.kind, std::cmp::Reverse(edge.weight)));
    let mut text = Text::new();
    for edge in edges {
        match edge.kind {
            EdgeKind::Call => text
                .plain("call ")
                .push(Style::Name, &program[edge.sink.function()].readable_name()),
            _ => text.display(Style::Plain, format_args!("-> {}", program[edge.sink].id)),
        };
        text.display(style(edge.weight, hottest), format_args!(" ({})", grouped(edge.weight)))
            .spaces(2);
    }
    text.trim_end();
    text
}

fn style(weight: u64, hottest: u64) -> Style {
    match heat(weight, hottest) {
        0.0 => Style::Dim,
        ..0.3 => Style::Plain,
        ..0.7 => Style::Warning,
        _ => Style::Bad,
    }
}
