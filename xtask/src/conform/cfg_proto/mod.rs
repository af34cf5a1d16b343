//! cfg-proto against protoc, llvm-readobj, single-step traces and Propeller's own tests.

mod elf;
mod layouts;
mod maps;
mod messages;
mod profiles;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Suite;

pub fn check(suite: &mut Suite) -> Result<()> {
    messages::check(suite)?;
    maps::check(suite)?;
    profiles::check(suite)?;
    layouts::check(suite)
}

fn json(suite: &Suite, arguments: &[&str]) -> Result<Value> {
    Ok(serde_json::from_str(&suite.run([arguments, &["--json"]].concat())?)?)
}

fn json_file(suite: &Suite, name: &str) -> Result<Value> {
    Ok(serde_json::from_str(&suite.text(name)?)?)
}

/// The error of a command that must refuse its input.
fn refusal(suite: &Suite, arguments: &[&str]) -> Result<String> {
    let output = suite.command(arguments).output()?;
    ensure!(output.status.code() == Some(2), "not refused: {}", output.status);
    Ok(String::from_utf8(output.stderr)?)
}

/// A path in the scratch folder for the file of one case.
fn scratch(suite: &Suite, case: &str, extension: &str) -> String {
    suite.scratch(format!("{}.{extension}", case.replace('/', "-"))).display().to_string()
}

/// The rows of a tab-separated file, without its heading.
fn rows(suite: &Suite, name: &str) -> Result<Vec<Vec<String>>> {
    Ok(suite
        .text(name)?
        .lines()
        .skip(1)
        .map(|line| line.split('\t').map(String::from).collect())
        .collect())
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

fn close(what: &str, ours: &Value, expected: f64) -> Result<()> {
    let is_close = ours.as_f64().is_some_and(|ours| (ours - expected).abs() <= 0.001);
    ensure!(is_close, "{what} is {ours}, expected {expected}");
    Ok(())
}

/// Weights by function name and the ids of both blocks.
type Edges = BTreeMap<(String, u64, u64), u64>;

/// The edges within functions that have a weight, of a CFG as JSON.
fn branch_edges(program: &Value) -> Edges {
    let mut edges = Edges::new();
    for function in items(&program["cfg"]) {
        let name = function["name"][0].as_str().unwrap_or_default();
        for node in items(&function["node"]) {
            for edge in
                items(&node["out_edges"]).filter(|edge| edge["kind"] == "BRANCH_OR_FALLTHROUGH")
            {
                let sink = &function["node"][number(&edge["sink"]["bb_index"]) as usize];
                edges.insert(
                    (name.to_owned(), number(&node["bb_id"]), number(&sink["bb_id"])),
                    number(&edge["weight"]),
                );
            }
        }
    }
    edges.retain(|_, weight| *weight > 0);
    edges
}
