//! Each answer as a [`Document`].

use std::cmp::Reverse;
use std::collections::BTreeMap;

use irlens_report::{Cell, Column, Document, Style, Table, Text, counted, grouped};

use crate::{Annotation, Diff, FileSections, Key, Report, Totals, Value, YulStats};

const TAB_WIDTH: usize = 4;

impl Report {
    /// The totals, and a table in which nested groups are indented.
    pub fn document(&self) -> Document {
        let has_copies = self.by.iter().any(|key| key.counts_copies());
        let mut columns = vec![Column::right("bytes"), Column::right("share")];
        columns.extend(has_copies.then(|| Column::right("copies")));
        columns.push(Column::left(&title_of(&self.by)));
        let mut table = Table::new(columns);
        for group in &self.groups {
            let share = Cell::percent(group.bytes as f64, self.totals.code_bytes as f64);
            let copies = has_copies.then(|| group.copies.map(Cell::number).unwrap_or_default());
            let style = match group.value {
                Value::Unknown | Value::Others(_) => Style::Dim,
                _ if group.depth + 1 < self.by.len() => Style::Strong,
                _ => Style::Plain,
            };
            let mut label = Text::new();
            label.spaces(2 * group.depth).display(style, &group.value);
            table.row(
                [Cell::number(group.bytes), share].into_iter().chain(copies).chain([label.into()]),
            );
        }
        let mut document = Document::new();
        document.paragraph(summary(&self.totals)).table(table);
        document
    }

    /// A table for a spreadsheet: a column for each key, and no subtotals.
    pub fn flat_table(&self) -> Table {
        let keys = self.by.iter().map(|key| Column::left(key.name()));
        let counted_depth = self.by.iter().rposition(|key| key.counts_copies());
        let copies = counted_depth.map(|_| Column::right("copies"));
        let mut table = Table::new(keys.chain(copies).chain([Column::right("bytes")]));
        let Ok(()) = self.try_for_each_row::<std::convert::Infallible>(|path| {
            let values = path.iter().map(|group| group.value.to_string().into());
            let copies =
                counted_depth.map(|depth| path[depth].copies.map(Cell::number).unwrap_or_default());
            table.row(values.chain(copies).chain([Cell::number(path[path.len() - 1].bytes)]));
            Ok(())
        });
        table
    }
}

impl Diff {
    /// The change in the total, and a table of the `top` largest changes.
    pub fn document(&self, top: usize) -> Document {
        let mut summary = change_in(self.old.code_bytes, self.new.code_bytes);
        summary.plain(" of ").plain(self.new.measures.description());
        if let (Some(old), Some(new)) = (self.old.deployed_bytes, self.new.deployed_bytes) {
            summary.newline().append(&change_in(old, new)).plain(" deployed");
        }
        add_warning_if_partial(&mut summary, self.old.partial || self.new.partial);
        let mut document = Document::new();
        document.paragraph(summary);
        if self.changes.is_empty() {
            document.paragraph(format!("No {} changed in size.", title_of(&self.by)));
            return document;
        }
        let sizes = ["change", "old", "new"].map(Column::right);
        let mut table = Table::new(sizes.into_iter().chain([Column::left(&title_of(&self.by))]));
        let mut add_row = |old: u64, new: u64, label: String| {
            table.row([
                growth_cell(new as i64 - old as i64),
                Cell::number(old),
                Cell::number(new),
                label.into(),
            ]);
        };
        let (shown, rest) = self.changes.split_at(top.min(self.changes.len()));
        for change in shown {
            add_row(change.old_bytes, change.new_bytes, change.label());
        }
        if !rest.is_empty() {
            let old = rest.iter().map(|change| change.old_bytes).sum();
            let new = rest.iter().map(|change| change.new_bytes).sum();
            add_row(old, new, Value::Others(rest.len()).to_string());
        }
        document.table(table);
        document
    }
}

#[cfg(feature = "budget")]
impl crate::Verdict {
    /// One line if all is well; otherwise what is over, and what grew in it.
    pub fn document(&self) -> Document {
        let (style, outcome) = match self.within_budget {
            true => (Style::Good, "Within budget"),
            false => (Style::Bad, "Over budget"),
        };
        let mut summary = Text::styled(style, outcome);
        let (limits, measures) =
            (counted(self.limits as u64, "limit"), self.measures.description());
        summary.plain(&format!(": checked {limits} on {measures}"));
        let mut document = Document::new();
        document.paragraph(summary);
        let columns = [
            Column::right("bytes"),
            Column::right("growth"),
            Column::left("limit"),
            Column::left("what"),
        ];
        let mut table = Table::new(columns);
        for finding in &self.over {
            let growth = finding.growth.map(growth_cell).unwrap_or_default();
            table.row([
                Cell::number(finding.bytes),
                growth,
                finding.limit.as_str().into(),
                finding.subject.as_str().into(),
            ]);
            for (part, growth) in &finding.grew {
                table.row([
                    Cell::default(),
                    growth_cell(*growth),
                    Cell::default(),
                    format!("  {part}").into(),
                ]);
            }
        }
        if !table.is_empty() {
            document.table(table);
        }
        document
    }
}

impl FileSections {
    /// A table of the sections, each with its `top` largest symbols.
    pub fn document(&self, top: usize) -> Document {
        let sizes = ["file", "share", "memory"].map(Column::right);
        let mut table = Table::new(sizes.into_iter().chain([Column::left("section, symbol")]));
        for section in &self.sections {
            let mut add_row = |file: u64, memory: u64, label: Text| {
                let share = Cell::percent(file as f64, self.file_bytes as f64);
                table.row([Cell::number(file), share, Cell::number(memory), label.into()]);
            };
            add_row(
                section.bytes,
                section.memory_bytes,
                Text::styled(Style::Strong, &section.name),
            );
            let (shown, rest) = section.symbols.split_at(top.min(section.symbols.len()));
            let mut add_part = |bytes: u64, style, name: &str| {
                let label = Text::styled(style, &format!("  {name}"));
                add_row(bytes.min(section.bytes), bytes.min(section.memory_bytes), label);
            };
            shown.iter().for_each(|symbol| add_part(symbol.bytes, Style::Plain, &symbol.name));
            let sum = |symbols: &[crate::SymbolSize]| {
                symbols.iter().map(|symbol| symbol.bytes).fold(0, u64::saturating_add)
            };
            if !rest.is_empty() {
                add_part(sum(rest), Style::Dim, &Value::Others(rest.len()).to_string());
            }
            let unnamed =
                section.bytes.max(section.memory_bytes).saturating_sub(sum(&section.symbols));
            if !shown.is_empty() && unnamed > 0 {
                add_part(unnamed, Style::Dim, "(no symbol)");
            }
        }
        let deployed =
            self.deployed_bytes.map(|bytes| format!(", of which {} are deployed", grouped(bytes)));
        let summary = format!(
            "{} in the file{}",
            counted(self.file_bytes, "byte"),
            deployed.unwrap_or_default()
        );
        let mut document = Document::new();
        document.paragraph(summary).table(table);
        document
    }
}

impl Annotation {
    /// The text, with the sizes in its margin.
    pub fn document(&self) -> Document {
        let has_inlined = self.lines.iter().any(|line| line.inlined_bytes > 0);
        let mut columns = vec![Column::right("bytes")];
        columns.extend(has_inlined.then(|| Column::right("inlined")));
        columns.extend([Column::right("line"), Column::left("source")]);
        let mut table = Table::new(columns);
        let size = |bytes, style| {
            if bytes == 0 { Cell::default() } else { Cell::number(bytes).styled(style) }
        };
        for line in &self.lines {
            let mut cells = vec![size(line.bytes, Style::Strong)];
            cells.extend(has_inlined.then(|| size(line.inlined_bytes, Style::Name)));
            cells.push(Cell::from(line.line.to_string()).styled(Style::Dim));
            cells.push(line.text.replace('\t', &" ".repeat(TAB_WIDTH)).into());
            table.row(cells);
        }
        let mut summary = format!(
            "{}: {} of {}",
            self.file,
            counted(self.bytes, "byte"),
            self.measures.description()
        );
        if self.line0_bytes > 0 {
            summary += &format!(", {} of them on no line", grouped(self.line0_bytes));
        }
        let mut document = Document::new();
        document.paragraph(summary).table(table);
        document
    }
}

impl YulStats {
    /// revive-explorer's three sections, largest first.
    pub fn document(&self) -> Document {
        let sorted_table = |title, numbers: &BTreeMap<String, u64>| {
            let mut rows: Vec<_> = numbers.iter().collect();
            rows.sort_by_key(|(_, number)| Reverse(**number));
            let mut table = Table::new([Column::left("statement"), Column::right(title)]);
            for (name, &number) in rows {
                table.row([name.as_str().into(), Cell::number(number)]);
            }
            table
        };
        let mut costs = Table::new([Column::left("flag"), Column::right("cost")]);
        for (&flag, &cost) in &self.costs {
            costs.row([flag.into(), Cell::number(cost)]);
        }
        let (bytes, measures) = (counted(self.code_bytes, "byte"), self.measures.description());
        let mut document = Document::new();
        document
            .paragraph(format!("{bytes} of {measures}; statements of the object {}", self.object));
        document.heading("statements count:").table(sorted_table("count", &self.counts));
        document.heading("bytes per statement:").table(sorted_table("bytes", &self.bytes));
        document.heading("yul-phaser parameters:").table(costs);
        document
    }
}

pub(super) fn summary(totals: &Totals) -> Text {
    let mut text = Text::styled(Style::Strong, &counted(totals.code_bytes, "byte"));
    text.plain(" of ").plain(totals.measures.description());
    let [lines, line0, uncovered] =
        [totals.covered_bytes - totals.line0_bytes, totals.line0_bytes, totals.uncovered_bytes]
            .map(grouped);
    text.plain(&format!(
        ": {lines} on source lines, {line0} on line 0, {uncovered} in no line table"
    ));
    if let Some(bytes) = totals.deployed_bytes {
        text.newline().push(Style::Strong, &counted(bytes, "byte"));
        text.plain(" deployed, with the blob's tables and data");
    }
    add_warning_if_partial(&mut text, totals.partial);
    text
}

fn add_warning_if_partial(text: &mut Text, partial: bool) {
    if partial {
        text.newline().push(
            Style::Warning,
            "Some debug information could not be read, and counts as unknown.",
        );
    }
}

fn title_of(keys: &[Key]) -> String {
    keys.iter().map(|key| key.name()).collect::<Vec<_>>().join(", ")
}

fn change_in(old: u64, new: u64) -> Text {
    let growth = new as i64 - old as i64;
    let sign = if growth > 0 { "+" } else { "" };
    let mut text = Text::styled(Style::Strong, &format!("{sign}{} bytes", grouped(growth)));
    if old > 0 {
        text.plain(&format!(" ({sign}{:.1}%)", 100.0 * growth as f64 / old as f64));
    }
    text.plain(&format!(", from {} to {} bytes", grouped(old), grouped(new)));
    text
}

fn growth_cell(growth: i64) -> Cell {
    Cell::change(growth).styled(if growth > 0 { Style::Bad } else { Style::Good })
}
