//! The reports, for people.

use std::cmp::Reverse;

use irlens_input::demangle;
use irlens_report::{Cell, Column, Document, Style, Table, Text, counted};

use super::{
    AliasCounts, AliasReport, PairReport, PointerReport, Size, Stats, StepReport, TraceReport,
};

impl Stats {
    /// A table of the totals and the `top` largest functions.
    pub fn document(&self, top: usize) -> Document {
        let titles = ["blocks", "instructions", "nodes", "gammas", "thetas", "edges", "depth"];
        let mut table =
            Table::new(titles.map(Column::right).into_iter().chain([Column::left("function")]));
        let mut row = |size: Size, name: Cell| {
            let Size { blocks, instructions, nodes, gammas, thetas, edges, depth } = size;
            let counts = [blocks, instructions, nodes, gammas, thetas, edges, depth];
            table.row(counts.map(|count| Cell::number(count as u64)).into_iter().chain([name]));
        };
        row(self.total, total_label(self.functions));
        let mut functions: Vec<_> = self.by_function.iter().collect();
        functions.sort_by_key(|function| Reverse(function.size.nodes));
        functions.iter().take(top).for_each(|f| row(f.size, demangle(&f.function).as_ref().into()));
        table.into()
    }
}

impl AliasReport {
    /// A table of the totals and the `top` functions with the most May answers.
    pub fn document(&self, top: usize) -> Document {
        let titles = ["locations", "pairs", "no", "may", "partial", "must", "may %"];
        let mut table =
            Table::new(titles.map(Column::right).into_iter().chain([Column::left("function")]));
        let mut row = |counts: AliasCounts, name: Cell| {
            let AliasCounts { locations, pairs, no, may, partial, must } = counts;
            let counts = [locations, pairs, no, may, partial, must].map(Cell::number);
            table.row(counts.into_iter().chain([Cell::percent(may as f64, pairs as f64), name]));
        };
        if self.by_function.len() != 1 {
            row(self.total, total_label(self.by_function.len()));
        }
        let mut functions: Vec<_> = self.by_function.iter().collect();
        functions.sort_by_key(|function| Reverse(function.counts.may));
        functions
            .iter()
            .take(top.max(1))
            .for_each(|f| row(f.counts, demangle(&f.function).as_ref().into()));
        table.into()
    }
}

impl PairReport {
    /// The answer and its reason.
    pub fn document(&self) -> Document {
        let [first, second] = [0, 1].map(|side| {
            let size = self.sizes[side].map_or("any size".to_owned(), |size| counted(size, "byte"));
            format!("{} ({size})", self.pointers[side])
        });
        let mut text = Text::styled(Style::Strong, &format!("{} alias", self.answer));
        text.plain(&format!(": {first} and {second}"))
            .newline()
            .plain("because ")
            .plain(&self.reason);
        let mut document = Document::new();
        document.paragraph(text);
        document
    }
}

impl TraceReport {
    /// The origin, the steps to it, and for a pointer its base and origins.
    pub fn document(&self) -> Document {
        let mut summary = Text::styled(Style::Name, &self.value);
        summary.plain(&format!(": {} ", self.ty));
        match self.steps.is_empty() {
            _ if self.dead_end => summary.plain("is given a value by no execution"),
            true => summary.plain(&format!("is its own origin ({})", readable(&self.origin_is))),
            false => summary
                .plain("comes from ")
                .push(Style::Name, &readable(&self.origin))
                .plain(&format!(" ({})", readable(&self.origin_is))),
        };
        if let Some(constant) = self.constant {
            summary.newline().plain("It is the constant ").display(Style::Literal, constant);
        }
        let mut document = Document::new();
        document.paragraph(summary);
        add_steps(&mut document, &self.steps);
        if let Some(pointer) = &self.pointer {
            pointer.add_to(&mut document);
        }
        document
    }
}

impl PointerReport {
    fn add_to(&self, document: &mut Document) {
        if !self.base_steps.is_empty() {
            let mut base = Text::from("Its base is ");
            base.push(Style::Name, &readable(&self.base))
                .plain(&format!(", at offset {}", self.offset));
            add_steps(document.paragraph(base), &self.base_steps);
        }
        let mut table = Table::new([
            Column::left("derived from"),
            Column::right("offset"),
            Column::left("which is"),
        ]);
        for origin in &self.origins {
            let offset = origin.offset.map_or("varies".into(), Cell::number);
            table.row([
                Text::styled(Style::Name, &readable(&origin.origin)).into(),
                offset,
                readable(&origin.is).as_str().into(),
            ]);
        }
        if !table.is_empty() {
            document.table(table);
        }
        if !self.origins_complete {
            document.paragraph(Text::styled(
                Style::Warning,
                "The search stopped at its limit: there may be more origins.",
            ));
        }
    }
}

fn add_steps(document: &mut Document, steps: &[StepReport]) {
    let mut table = Table::new(["step", "to", "which is"].map(Column::left));
    for step in steps {
        table.row([
            step.why.as_str().into(),
            Text::styled(Style::Name, &readable(&step.to)).into(),
            readable(&step.is).as_str().into(),
        ]);
    }
    if !table.is_empty() {
        document.table(table);
    }
}

/// A name or description, with the symbol that ends it demangled.
fn readable(text: &str) -> String {
    match text.split_once('@') {
        Some((before, symbol)) => format!("{before}@{}", demangle(symbol)),
        None => text.to_owned(),
    }
}

fn total_label(functions: usize) -> Cell {
    Text::styled(Style::Strong, &format!("({})", counted(functions as u64, "function"))).into()
}
