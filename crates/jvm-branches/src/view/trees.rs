//! The rows of the views that show statements in the order of their offsets.

use irlens_report::{Style, Text};

use super::rows::Row;
use super::{LabelMode, Labels, View};
use crate::{NodeId, NodeKind, Statement};

pub(super) fn rows(labels: &Labels, view: View) -> Vec<Row> {
    let mut rows = Vec::new();
    for statement in labels.folded.statements() {
        let new_row = || labels.row(Some((statement.first, statement.last)), 0);
        let start = rows.len();
        match view {
            View::Statements => {
                let mut row = new_row();
                labels.statement(statement, &mut row.text);
                rows.push(row);
            }
            View::Terms => {
                let mut row = new_row();
                term(labels, statement, &mut row.text);
                rows.push(row);
            }
            View::Tree => tree(labels, statement.root, LabelMode::Mnemonic, 2, &mut rows),
            _ => tree(labels, statement.root, LabelMode::Verbose, 3, &mut rows),
        }
        if !statement.is_reachable {
            rows[start].text.push(Style::Warning, "  // unreachable");
        }
    }
    rows
}

fn tree(labels: &Labels, root: NodeId, mode: LabelMode, step: usize, rows: &mut Vec<Row>) {
    for (node, depth) in labels.folded.walk(root) {
        let it = &labels.folded[node];
        let mut row = Row {
            own: it.instruction().map(|own| (own, own)),
            ..labels.row(it.span(), step * depth)
        };
        labels.write(node, mode, false, &mut row.text);
        rows.push(row);
    }
}

/// Writes `9:ireturn{8:isub{6:iload_3 ,7:iload_1}}`, after a `!` if it leaves no value.
fn term(labels: &Labels, statement: &Statement, out: &mut Text) {
    let leaves_value = matches!(labels.folded[statement.root].kind, NodeKind::Spill(_));
    out.push(Style::Dim, if leaves_value { "   " } else { "!  " });
    let mut open = 0;
    for (node, depth) in labels.folded.walk(statement.root) {
        match depth.checked_sub(open) {
            Some(0) if depth == 0 => {}
            Some(1) => _ = out.plain("{"),
            _ => _ = out.plain(&"}".repeat(open - depth)).plain(" ,"),
        }
        open = depth;
        labels.write(node, LabelMode::Mnemonic, true, out);
    }
    out.plain(&"}".repeat(open));
}
