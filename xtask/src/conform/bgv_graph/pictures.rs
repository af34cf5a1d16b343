//! The pictures of the large graphs: what they say, and how well they are laid out.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::transcripts::same_drawing;
use crate::conform::Suite;
use crate::conform::suite::same;
use crate::workspace::output_of;

/// How much longer the edges, and larger the picture, may be than dot's.
const SLACK: f64 = 1.5;

/// The dump, the graph and, where dot finishes, its width, height, edge length and crossings as the
/// corpus's README gives them.
const GRAPHS: [Graph; 9] = [
    ("layout/big300", 3, None),
    ("layout/big130", 3, None),
    ("layout/big50", 3, None),
    ("layout/javac-visitIdent", 43, None),
    ("layout/py-words", 2, None),
    ("layout/big12", 4, Some([8_022.0, 9_809.0, 959_654.0, 2_201.0])),
    ("layout/big12", 2, Some([9_301.0, 3_886.0, 684_622.0, 2_056.0])),
    ("layout/big12", 0, Some([6_169.0, 3_242.0, 282_776.0, 652.0])),
    ("fresh/py-collatz", 2, Some([2_395.0, 2_800.0, 38_687.0, 41.0])),
];

type Graph = (&'static str, usize, Option<[f64; 4]>);

pub fn check(suite: &mut Suite) -> Result<()> {
    suite.cases(
        &GRAPHS,
        |graph| format!("dot {}", name(graph)),
        |suite, graph| {
            let ours = std::fs::read_to_string(render(suite, graph, "dot")?)?;
            same_drawing(&ours, &suite.text(format!("layout/{}.dot.gz", name(graph)))?)
        },
    );
    suite.cases(&GRAPHS, |graph| format!("layout {}", name(graph)), check_layout);
    Ok(())
}

fn name((dump, index, _): &Graph) -> String {
    format!("{}-{index}", dump.rsplit('/').next().unwrap_or(dump))
}

fn render(suite: &Suite, graph: &Graph, extension: &str) -> Result<String> {
    let out = suite.scratch(format!("{}.{extension}", name(graph))).display().to_string();
    suite.run(["render", &format!("{}.bgv.gz:{}", graph.0, graph.1), "--out", &out])?;
    Ok(out)
}

fn check_layout(suite: &Suite, graph: &Graph) -> Result<()> {
    let mut script = Command::new("python3");
    script.arg(suite.path("../../tools/layout-quality")).arg(render(suite, graph, "json")?);
    let figures: Value = serde_json::from_str(&output_of(&mut script)?)?;
    let figure = |name: &str| figures[name].as_f64().unwrap_or(f64::INFINITY);
    same("overlaps", figure("node_overlaps"), 0.0)?;
    same("edges through nodes", figure("edges_through_nodes"), 0.0)?;
    let Some([width, height, length, crossings]) = graph.2 else { return Ok(()) };
    for (what, ours, most) in [
        ("crossings", figure("crossings"), crossings),
        ("edge length", figure("length"), SLACK * length),
        ("area", figure("width") * figure("height"), SLACK * width * height),
    ] {
        ensure!(ours <= most, "{what}: {ours}, which is more than {most}");
    }
    Ok(())
}
