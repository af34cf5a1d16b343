use irlens_report::{Cell, Column, Document, Style, Table, Text, counted, grouped};

use super::{name, note_omitted};
use crate::{Change, Check, Diff, EdgeName, Stats};

/// The totals, then the hottest functions and edges.
pub fn stats(stats: &Stats) -> Document {
    let mut totals =
        Table::new([Column::left("total"), Column::right("all"), Column::right("hot")]);
    for (what, all, hot) in [
        ("functions", stats.functions, stats.hot_functions),
        ("blocks", stats.blocks, stats.hot_blocks),
        ("bytes", stats.bytes, stats.hot_bytes),
    ] {
        totals.row([what.into(), Cell::number(all), Cell::number(hot)]);
    }
    let [branches, calls, returns] =
        [stats.branch_weight, stats.call_weight, stats.return_weight].map(grouped);
    let weights = format!(
        "{} weigh {branches} in branches, {calls} in calls and {returns} in returns",
        counted(stats.edges, "edge")
    );

    let mut functions =
        table(&["bytes run", "share", "entries", "hot blocks", "blocks"], &["function"]);
    for function in &stats.hottest_functions {
        let share = Cell::percent(function.executed_bytes as f64, stats.executed_bytes as f64);
        let counts = [function.entry_count, function.hot_blocks, function.blocks].map(Cell::number);
        functions.row(
            [Cell::number(function.executed_bytes), share]
                .into_iter()
                .chain(counts)
                .chain([name(&function.function).into()]),
        );
    }
    let mut edges = table(&["weight"], &["kind", "from", "to"]);
    for edge in &stats.hottest_edges {
        edges.row([Cell::number(edge.weight)].into_iter().chain(edge_cells(&edge.edge)));
    }
    let mut document = Document::new();
    document.table(totals).paragraph(weights);
    if !functions.is_empty() {
        document
            .heading("Hottest functions")
            .table(functions)
            .heading("Hottest edges")
            .table(edges);
    }
    document
}

/// Every fault, and the `top` worst imbalances.
pub fn check(check: &Check, top: usize) -> Document {
    let mut verdict = Text::new();
    for fault in &check.faults {
        verdict.push(Style::Bad, "fault: ").plain(fault).newline();
    }
    match check.faults.len() {
        0 => verdict
            .push(Style::Good, "ok: ")
            .plain("every reference holds, and nothing is listed twice"),
        count => verdict.plain(&counted(count as u64, "fault")),
    };
    let mut document = Document::new();
    document.paragraph(verdict);
    if !check.imbalances.is_empty() {
        let mut blocks = table(&["entering", "leaving"], &["block"]);
        for block in check.imbalances.iter().take(top) {
            blocks.row([
                Cell::number(block.entering),
                Cell::number(block.leaving),
                block_cell(&block.function, block.block),
            ]);
        }
        document
            .heading(&format!(
                "Flow does not balance in {}",
                counted(check.imbalances.len() as u64, "block")
            ))
            .table(blocks);
        note_omitted(&mut document, check.imbalances.len(), top);
    }
    document
}

/// The `top` largest changes in functions and in edges.
pub fn diff(diff: &Diff, top: usize) -> Document {
    if diff.functions.is_empty() {
        return Text::from("no differences").into();
    }
    let weights = |old: u64, new: u64| {
        [Cell::number(old), Cell::number(new), Cell::change(i128::from(new) - i128::from(old))]
    };
    let mut functions = table(&["old", "new", "change"], &["what", "function"]);
    for function in diff.functions.iter().take(top) {
        let what = match function.change {
            Change::Added => Text::styled(Style::Good, "added"),
            Change::Removed => Text::styled(Style::Bad, "removed"),
            Change::Blocks => Text::styled(Style::Warning, "blocks"),
            Change::Edges => Text::from("edges"),
        };
        functions.row(
            weights(function.old_weight, function.new_weight)
                .into_iter()
                .chain([what.into(), name(&function.function).into()]),
        );
    }
    let mut edges = table(&["old", "new", "change"], &["kind", "from", "to"]);
    for edge in diff.edges.iter().take(top) {
        edges.row(
            weights(edge.old_weight.unwrap_or(0), edge.new_weight.unwrap_or(0))
                .into_iter()
                .chain(edge_cells(&edge.edge)),
        );
    }
    let mut document = Document::new();
    document.paragraph(format!("the profiles overlap by {:.1}%", 100.0 * diff.overlap));
    note_omitted(document.heading("Functions").table(functions), diff.functions.len(), top);
    if !edges.is_empty() {
        note_omitted(document.heading("Edges").table(edges), diff.edges.len(), top);
    }
    document
}

fn table(numbers: &[&str], words: &[&str]) -> Table {
    Table::new(
        numbers.iter().copied().map(Column::right).chain(words.iter().copied().map(Column::left)),
    )
}

fn block_cell(function: &str, id: u32) -> Cell {
    let mut text = name(function);
    text.display(Style::Plain, format_args!(":{id}"));
    text.into()
}

fn edge_cells(edge: &EdgeName) -> [Cell; 3] {
    [
        edge.kind.word().into(),
        block_cell(&edge.function, edge.from),
        block_cell(&edge.to_function, edge.to),
    ]
}
