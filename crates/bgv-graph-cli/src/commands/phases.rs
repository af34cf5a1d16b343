use std::collections::BTreeSet;
use std::path::Path;

use bgv_graph::{Error, ErrorKind, Event, Fate, Node, Passes, view};
use irlens_cli::{Console, Output, Result};

use crate::name::Name;
use crate::steps::{each_step, report};

/// Say what each phase changed, or where some nodes appeared and went
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bgv-graph phases fib.bgv\n  bgv-graph phases fib.bgv --node 13\n  bgv-graph phases point.bgv --class NewInstance"
)]
pub struct Options {
    /// A dump
    #[arg(value_name = "FILE")]
    name: Name,
    /// Follow the node with this id, through each change
    #[arg(long, value_name = "ID", conflicts_with = "class")]
    node: Option<i32>,
    /// Follow the nodes whose class name holds this text, in any case
    #[arg(long, value_name = "TEXT")]
    class: Option<String>,
    /// Also list the phases that changed nothing or, with --class, each change to those nodes
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(options: &Options, console: &mut Console) -> Result {
    let Options { name, node, class, all, output } = options;
    output.form(console)?;
    let file = name.only_file("phases")?;
    let (events, damage) = match (node, class) {
        (Some(id), _) => life_of_node(file, *id)?,
        (None, Some(class)) => lives_of_class(file, class, *all)?,
        (None, None) => {
            let mut summaries = Vec::new();
            let damage = each_step(file, |step| summaries.push(step.summary()))?;
            output.report(console, &summaries, || view::phase_table(&summaries, *all))?;
            return report(damage);
        }
    };
    output.report(console, &events, || view::event_table(&events))?;
    report(damage)
}

fn life_of_node(file: &Path, id: i32) -> Result<(Vec<Event>, Option<Error>)> {
    let (mut events, passes) = (Vec::new(), Passes::standard(bgv_graph::Options::LABELS));
    let damage = each_step(file, |step| events.extend(step.events(&passes, |node| node.id == id)))?;
    if events.is_empty() && damage.is_none() {
        let cause = format!("node not found: no graph has a node {id}");
        return Err(Error::new(ErrorKind::NotFound, cause).in_file(file).into());
    }
    Ok((events, damage))
}

fn lives_of_class(file: &Path, class: &str, all: bool) -> Result<(Vec<Event>, Option<Error>)> {
    let (mut events, passes) = (Vec::new(), Passes::standard(bgv_graph::Options::LABELS));
    let (part, mut others) = (class.to_lowercase(), BTreeSet::new());
    let wanted = |node: &Node| node.class.simple_name().to_lowercase().contains(&part);
    let damage = each_step(file, |step| {
        events.extend(step.events(&passes, wanted));
        if events.is_empty() {
            others.extend(
                step.phase.graph.nodes().iter().map(|node| node.class.short_name().to_owned()),
            );
        }
    })?;
    if events.is_empty() && damage.is_none() {
        return Err(Error::no_match("node class", class, &others).in_file(file).into());
    }
    events.retain(|event| all || event.event != Fate::Changed);
    Ok((events, damage))
}
