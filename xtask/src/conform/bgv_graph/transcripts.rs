//! seafoam's command lines, with their output.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{items, records, text};
use crate::conform::Suite;
use crate::conform::suite::{json_values, same, same_items};

const OLD_FIB: &str = "seafoam-examples/graalvm-ce-java11-21.2.0/fib-java.bgv.gz";
const NEW_FIB: &str = "seafoam-examples/graalvm-ce-java22-24.0.0/fib-java.bgv.gz";

pub fn check(suite: &mut Suite) -> Result<()> {
    for file in [OLD_FIB, NEW_FIB] {
        suite.known_difference(&format!("seafoam {file}:0 search fib Invoke"), "fault 11");
    }
    suite.known_difference(&format!("bgv2isabelle {NEW_FIB}"), "fault 5");
    let transcripts = records(suite, &["seafoam-cli.jsonl.gz"])?;
    let numbered: Vec<_> = transcripts.iter().enumerate().collect();
    suite.cases(&numbered, |(_, transcript)| words(transcript).join(" "), check_transcript);
    Ok(())
}

fn words(transcript: &Value) -> Vec<&str> {
    items(&transcript["argv"]).iter().map(text).collect()
}

fn check_transcript(suite: &Suite, &(number, transcript): &(usize, &Value)) -> Result<()> {
    let words = words(transcript);
    let out = words
        .iter()
        .find(|word| word.starts_with("OUT."))
        .map(|name| suite.scratch(format!("{number}{name}")));
    let mut command =
        suite.command(words[0].strip_prefix("bgv2").filter(|_| words[1] != "--version"));
    for word in &words[1..] {
        match &out {
            Some(out) if word.starts_with("OUT.") => command.arg(out),
            _ => command.arg(word),
        };
    }
    let output = command.output()?;
    let (ours, expected) = (String::from_utf8(output.stdout)?, text(&transcript["stdout"]));
    let failed = expected.is_empty() && transcript.get("out_file").is_none_or(Value::is_null);
    // Fault 4: seafoam's status is 0 after an error.
    same("exit status", output.status.code(), Some(if failed { 2 } else { 0 }))?;
    match out {
        _ if failed => same("output", &*ours, ""),
        Some(out) => same_drawing(&std::fs::read_to_string(out)?, text(&transcript["out_file"])),
        None if words.contains(&"--md") => same_drawing(&ours, expected),
        None if matches!(words[1], "--help" | "--version") => {
            ensure!(ours.contains("bgv-graph"), "the program is not named");
            Ok(())
        }
        // Ruby versions differ in how they indent an empty array.
        None if expected.starts_with("{\n") => {
            let compact =
                |text| anyhow::Ok(json_values(text)?.into_iter().map(without_list_indices));
            same_items("value", compact(&ours)?, compact(expected)?)
        }
        None => same_items("line", ours.lines(), expected.lines()),
    }
}

/// Fault 7: seafoam numbers a list's edges as if it had no holes.
fn without_list_indices(mut value: Value) -> String {
    for edge in value.get_mut("edges").and_then(Value::as_array_mut).into_iter().flatten() {
        if edge["props"]["direct"] == false {
            edge["props"]["index"] = Value::Null;
        }
    }
    value.to_string()
}

/// Two DOT or Mermaid texts must have the same nodes and edges, and in DOT the same labels.
pub fn same_drawing(ours: &str, expected: &str) -> Result<()> {
    let (ours, expected) = (statements(ours), statements(expected));
    ensure!(!expected.is_empty(), "the expected drawing is empty");
    same("an extra statement", ours.difference(&expected).next(), None)?;
    same("a missing statement", expected.difference(&ours).next(), None)
}

/// The names of the nodes in each statement, with its label.
fn statements(drawing: &str) -> BTreeSet<(Vec<&str>, &str)> {
    fn names(text: &str) -> Vec<&str> {
        let is_name = |word: &&str| {
            let number = word.strip_prefix("node").or_else(|| word.strip_prefix("inline"));
            number.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
        };
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(is_name).collect()
    }
    // A spotlight in seafoam has stubs, which lead to nodes that are not drawn.
    let invisible = drawing.lines().filter(|line| line.contains("style=\"invis\""));
    let invisible: BTreeSet<_> = invisible.flat_map(names).collect();
    let statement = |line| {
        let (head, label) = str::split_once(line, "label=").unwrap_or((line, ""));
        let (label, end) = label.strip_prefix('"').map_or((label, ","), |quoted| (quoted, "\","));
        let label = label.split_once(end).map_or("", |(label, _)| label.trim());
        let mut names = names(head);
        // Fault 12: in Mermaid, seafoam does not turn reversed edges round.
        if !drawing.starts_with("digraph") {
            names.sort_unstable();
        }
        match label {
            // Fault 6, and fault 5. The annotations' check has the labels that are right.
            _ if label.starts_with("k[") || label == "default" => (names, "case"),
            _ if label.contains("Guard") => (names, "guard"),
            _ => (names, label),
        }
    };
    let drawn =
        |names: &[&str]| !names.is_empty() && names.iter().all(|name| !invisible.contains(name));
    drawing.lines().map(statement).filter(|(names, _)| drawn(names)).collect()
}
