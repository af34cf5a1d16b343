use std::io::Write;

use irlens_draw::{Diagram, Node, Viewer};
use irlens_report::counted;

use super::changes::counts;
use super::diagram::{DrawOptions, diagram};
use super::diff_diagram::{add_removed, marked};
use crate::{Passes, Step};

/// Past this many, removed nodes would bury the graph that is left, and are only counted.
const MOST_REMOVED_SHOWN: usize = 60;

/// One self-contained page with every phase of a compilation.
pub struct PhaseViewer<'a> {
    viewer: Viewer,
    passes: &'a Passes,
    options: DrawOptions,
    last_index: Option<usize>,
}

impl<'a> PhaseViewer<'a> {
    /// A page with no phase yet. Nodes always get their details.
    pub fn new(title: &str, passes: &'a Passes, options: DrawOptions) -> PhaseViewer<'a> {
        let options = DrawOptions { details: true, ..options };
        PhaseViewer { viewer: Viewer::new(title), passes, options, last_index: None }
    }

    /// Adds a phase with its changes marked, or folds it under the last one if it has none.
    pub fn add(&mut self, Step { phase, since }: &Step) {
        let title = format!("{}: {}", phase.header.index, phase.header.short_title());
        let size = counted(phase.graph.nodes().len() as u64, "node");
        let last_index = self.last_index.replace(phase.header.index);
        let Some((earlier, diff)) = since else {
            let group = phase.header.groups.last().map_or("", |group| &group.short_name);
            let picture = diagram(&self.passes.annotate(&phase.graph), &title, self.options);
            return self.viewer.add(&picture, &format!("{size} in {group}"));
        };
        let gains_blocks = self.options.blocks && phase.graph.blocks() != earlier.graph.blocks();
        if diff.is_empty() && last_index == Some(earlier.header.index) && !gains_blocks {
            return self.viewer.add_unchanged(&title);
        }
        let [old, new] = [earlier, phase].map(|phase| self.passes.annotate(&phase.graph));
        let mut canvas = marked(&old, &new, diff, &title, self.options);
        if diff.removed.len() <= MOST_REMOVED_SHOWN {
            add_removed(&mut canvas, &old, &new, diff);
        }
        self.viewer.add(&canvas.diagram, &format!("{size}: {}", counts(diff)));
    }

    /// Adds an entry that is only a message, such as that the dump ends early.
    pub fn add_notice(&mut self, message: &str) {
        let mut notice = Diagram::new(message);
        notice.add_node(Node::new("notice", message));
        self.viewer.add(&notice, "");
    }

    /// Whether no phase has been added.
    pub fn is_empty(&self) -> bool {
        self.last_index.is_none()
    }

    /// Writes the page.
    pub fn write(&self, out: &mut dyn Write) -> Result<(), irlens_draw::Error> {
        self.viewer.write(out)
    }
}
