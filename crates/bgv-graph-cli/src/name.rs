//! The `NAME` argument: checking that it has the parts that a command needs, and loading it.

use std::path::Path;
use std::str::FromStr;

use bgv_graph::{Address, Error, ErrorKind, Found, Graph, NodeIndex, Phase};
use irlens_cli::{Console, Failure, InFile, Result};

#[derive(Clone)]
pub struct Name(pub Address);

impl FromStr for Name {
    type Err = &'static str;

    /// clap lets any word with a leading `-` through, for the sake of `-:GRAPH`.
    fn from_str(text: &str) -> Result<Name, Self::Err> {
        let is_flag = text.starts_with('-') && text != "-" && !text.starts_with("-:");
        if is_flag { Err("there is no such option") } else { Ok(Name(Address::parse(text))) }
    }
}

impl Name {
    /// The file or folder, for a command that takes nothing more.
    pub fn only_file(&self, command: &str) -> Result<&Path> {
        match self.0.graph {
            None => Ok(&self.0.file),
            Some(_) => Err(Failure::other(format!("{command} only works with a file"))),
        }
    }

    /// The graph, for a command that takes no node.
    pub fn only_graph(&self, command: &str, console: &mut Console) -> Result<Phase> {
        match self.0.node {
            None => self.load(command, console),
            Some(_) => Err(Failure::other(format!("{command} only works with a file or graph"))),
        }
    }

    /// The graph. Faults that leave it usable are reported here.
    pub fn load(&self, command: &str, console: &mut Console) -> Result<Phase> {
        let file = self.0.file.display();
        let selector = self.0.graph.as_ref().ok_or_else(|| {
            Failure::other(format!(
                "{command} needs at least a graph, such as {file}:0 or {file}:last"
            ))
        })?;
        let Found { phase, damage, .. } = selector.load(&self.0.file)?;
        if let Some(damage) = damage {
            console.error(damage);
        }
        if let Some(warning) = dangling_warning(&self.0.file, &phase) {
            console.warning(warning);
        }
        Ok(phase)
    }

    /// The node and the target, as far as the name has them.
    pub fn nodes(&self, graph: &Graph) -> Result<(Option<NodeIndex>, Option<NodeIndex>)> {
        let find = |id: Option<i32>| id.map(|id| graph.node(id)).transpose().in_file(&self.0.file);
        let (node, target) = (find(self.0.node)?, find(self.0.target)?);
        if let Some((from, to)) = node.zip(target)
            && !graph.edges().iter().any(|edge| (edge.from, edge.to) == (from, to))
        {
            let cause =
                format!("edge not found: none leads from {} to {}", graph[from].id, graph[to].id);
            return Err(Error::new(ErrorKind::NotFound, cause).in_file(&self.0.file).into());
        }
        Ok((node, target))
    }
}

/// What to tell the user of a graph's edges to missing nodes.
pub fn dangling_warning(file: &Path, Phase { header, graph, .. }: &Phase) -> Option<String> {
    let (first, others) = graph.dangling_edges().split_first()?;
    let more =
        if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    let (file, index, owner) = (file.display(), header.index, graph[first.owner].id);
    Some(format!(
        "{file}:{index}: node {owner} has an edge to the missing node {}{more}",
        first.missing
    ))
}
