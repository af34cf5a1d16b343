//! Folding branches into `&&`, `||` and `?:`.
//!
//! A branch is not emitted at once, but stays open. Two open tests with a common exit become one.
//! A test, a value, a `goto` and a value that meet again become a ternary. If a statement comes
//! first, the open branches are emitted as they are.

use super::folder::Folder;
use super::{NodeId, NodeKind, Temporary};

pub(super) struct Open {
    /// A test that is true when it jumps, or the `goto` that ends an arm.
    jump: NodeId,
    /// The value of that arm.
    arm: Option<NodeId>,
    target: usize,
    /// The slots on the stack beneath the test or the arm.
    depth: usize,
}

impl Folder<'_> {
    /// The slots that belong to code before the last open branch.
    pub fn floor(&self) -> usize {
        self.open.last().map_or(0, |open| open.depth)
    }

    /// Takes in the conditional branch at `index`.
    pub fn test(&mut self, mut jump: NodeId, index: usize) {
        let target = self.target_of(index);
        let depth = self.stack.len();
        while let Some(before) = self.open.last()
            && (before.arm, before.depth) == (None, depth)
            && (before.target == target || before.target == index + 1)
            && self.folded[jump].span().is_some_and(|(first, _)| self.entries[first] == 0)
        {
            self.entries[before.target] -= 1;
            jump = if before.target == target {
                self.folded.add(NodeKind::Or, None, &[before.jump, jump])
            } else {
                let stays = self.folded.add(NodeKind::Not, None, &[before.jump]);
                self.folded.add(NodeKind::And, None, &[stays, jump])
            };
            self.open.pop();
        }
        self.open.push(Open { jump, arm: None, target, depth });
    }

    /// Takes in the `goto` at `index`.
    pub fn goto(&mut self, index: usize) {
        let target = self.target_of(index);
        // Compilers send an inner ternary straight to where this `goto` leads.
        self.close_ternaries(target);
        let ends_arm = |test: &Open| {
            test.arm.is_none() && test.target == index + 1 && self.entries[index + 1] == 1
        };
        match self.lone_value() {
            Some((depth, value)) if self.open.last().is_some_and(ends_arm) => {
                let jump = self.folded.add(NodeKind::Apply, Some(index), &[]);
                self.truncate(depth);
                self.open.push(Open { jump, arm: Some(value), target, depth });
            }
            _ => self.apply(index),
        }
    }

    /// Whether `index` follows the `goto` of an open arm.
    pub fn is_in_else_arm(&self, index: usize) -> bool {
        let goto_before = Some(index - 1);
        self.open.last().is_some_and(|open| self.folded[open.jump].instruction() == goto_before)
    }

    /// Completes the ternaries whose first arms jump to `join`, where control is about to go.
    pub fn close_ternaries(&mut self, join: usize) {
        while let [.., test, Open { jump, arm: Some(first), target, .. }] = &self.open[..]
            && *target == join
            && let Some((depth, second)) = self.lone_value()
        {
            let holds = self.folded.add(NodeKind::Not, None, &[test.jump]);
            let first =
                self.folded.add(NodeKind::Pass, self.folded[*jump].instruction(), &[*first]);
            let ternary = self.folded.add(NodeKind::Ternary, None, &[holds, first, second]);
            self.entries[join] -= 1;
            self.entries[test.target] -= 1;
            self.open.truncate(self.open.len() - 2);
            let is_wide = self.stack.len() - depth == 2;
            self.truncate(depth);
            self.push(ternary, is_wide);
        }
    }

    /// Gives up on the open branches, which become statements.
    pub fn emit_open(&mut self) {
        if self.open.is_empty() {
            return;
        }
        let mut open = std::mem::take(&mut self.open);
        for Open { jump, arm, target, depth } in open.drain(..) {
            self.send_home(depth);
            if let Some(value) = arm {
                self.spill(value, Temporary::Slot(depth as u16));
            }
            self.emit_jump(jump, Some(target));
        }
        self.open = open;
    }

    /// The top value, if it is the only one pushed since the last open branch.
    fn lone_value(&self) -> Option<(usize, NodeId)> {
        self.top().filter(|&(slot, _)| slot == self.floor())
    }

    fn target_of(&self, index: usize) -> usize {
        self.code.instructions[index].target().map_or(index, |target| self.code.index_of(target))
    }
}
