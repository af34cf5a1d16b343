//! Orders and scores, against Propeller's tests and LLVM's ExtTSP.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{close, items, json, json_file, number, rows, scratch};
use crate::conform::Suite;
use crate::conform::suite::{same, same_items};

const TRAIN: &str = "sqlite/train.binpb.xz";
const LLVM_SCORE: f64 = 697_288_979.0;

pub fn check(suite: &mut Suite) -> Result<()> {
    let asserted = json_file(suite, "proto/layouts.json")?;
    let cases = |kind: &'static str| -> Vec<(String, &Value)> {
        items(&asserted[kind])
            .enumerate()
            .map(|(at, case)| (format!("layouts/{kind} {at}"), case))
            .collect()
    };
    let name = |(name, _): &(String, &Value)| name.clone();
    suite.cases(&cases("single_function"), name, |suite, (name, case)| {
        single_function(suite, name, case)
    });
    suite.cases(&cases("whole_program"), name, |suite, (name, case)| {
        whole_program(suite, name, case)
    });
    suite.cases(&cases("chains"), name, |suite, (name, case)| chains(suite, name, case));
    suite.cases(&cases("merge_gains"), name, |suite, (name, case)| merge_gain(suite, name, case));
    suite.case("sqlite/reference.scores.tsv", reference_scores);
    suite.case("sqlite layout", |suite| {
        let cc = scratch(suite, "sqlite", "cc");
        suite.run([
            "layout",
            "sqlite/sqlrun.map.xz",
            "--profile",
            "sqlite/train.plain.callgrind.xz",
            "--cc",
            &cc,
        ])?;
        let score = json(suite, &["score", TRAIN, "--cc", &cc])?["score"].as_f64();
        ensure!(score >= Some(LLVM_SCORE), "the score is {score:?}");
        Ok(())
    });
    suite.case("goldens verbose", verbose_golden);
    let mut goldens = suite.files("goldens", ".txt")?;
    goldens.retain(|name| name.contains("_cc"));
    suite.cases(&goldens, String::clone, |suite, golden| {
        let named = suite
            .text(golden)?
            .lines()
            .filter(|line| line.starts_with(['f', '!']) && !line.starts_with("!!"))
            .count();
        let output = suite
            .command(["verify", "maps/walk-v5-x86_64.elf", "--cc", golden, "--json"])
            .output()?;
        same(
            "functions",
            number(&serde_json::from_slice::<Value>(&output.stdout)?["functions"]),
            named as u64,
        )
    });
    Ok(())
}

/// What `layout` made of one of Propeller's cases.
struct Outcome {
    /// Function index and block id of the hot blocks, in the linker's order.
    order: Vec<(u64, u64)>,
    cold_order: Vec<u64>,
    scores: Value,
}

impl Outcome {
    fn of(suite: &Suite, name: &str, case: &Value) -> Result<Outcome> {
        let file = format!("proto/{}", case["file"].as_str().context("no file")?);
        let [cc, ld] = ["cc", "ld"].map(|extension| scratch(suite, name, extension));
        let options = case["options"].as_object().into_iter().flatten();
        let flags: Vec<String> = options
            .map(|(option, is_on)| {
                format!("--{}{}", if is_on == true { "" } else { "no-" }, option.replace('_', "-"))
            })
            .collect();
        let arguments = ["layout", &file, "--cc", &cc, "--ld", &ld]
            .into_iter()
            .chain(flags.iter().map(String::as_str));
        let scores = json(suite, &arguments.collect::<Vec<_>>())?["after"]["functions"].take();

        let (cc, mut clusters, mut function) =
            (fs::read_to_string(cc)?, HashMap::<_, Vec<_>>::new(), "");
        for line in cc.lines() {
            function = line
                .strip_prefix("f ")
                .and_then(|names| names.split(' ').next())
                .unwrap_or(function);
            clusters.entry(function).or_default().extend(line.strip_prefix('c'));
        }
        let mut outcome = Outcome { order: Vec::new(), cold_order: Vec::new(), scores };
        for symbol in fs::read_to_string(ld)?.lines().filter(|symbol| !symbol.contains(".alias")) {
            let (function, suffix) = symbol.split_once('.').unwrap_or((symbol, "__part.0"));
            let scored = items(&outcome.scores).find(|scored| scored["function"] == function);
            let index = number(&scored.context("no score")?["function_index"]);
            match suffix.strip_prefix("__part.") {
                Some(part) => outcome.order.extend(
                    clusters[function][part.parse::<usize>()?]
                        .split(' ')
                        .flat_map(str::parse)
                        .map(|id: u64| (index, id)),
                ),
                None => outcome.cold_order.push(index),
            }
        }
        Ok(outcome)
    }

    fn score(&self, index: u64) -> &Value {
        items(&self.scores).find(|scored| scored["function_index"] == index).unwrap_or(&Value::Null)
    }

    fn blocks(&self) -> Vec<Value> {
        self.order.iter().map(|(function, id)| json!(format!("{function}:{id}"))).collect()
    }
}

fn single_function(suite: &Suite, name: &str, case: &Value) -> Result<()> {
    let (outcome, index) = (Outcome::of(suite, name, case)?, number(&case["function_index"]));
    let ours = outcome.order.iter().filter(|(function, _)| *function == index).map(|&(_, id)| id);
    same("order", ours.collect::<Vec<_>>(), items(&case["order"]).map(number).collect())?;
    close(
        "score",
        &outcome.score(index)["score"],
        case["model_score"].as_f64().context("no score")?,
    )
}

fn whole_program(suite: &Suite, name: &str, case: &Value) -> Result<()> {
    let outcome = Outcome::of(suite, name, case)?;
    same("order", &json!(outcome.blocks()), &case["order"])?;
    for (index, scores) in case["asserted_scores"].as_object().context("no scores")? {
        for (field, expected) in ["score", "call_score"].into_iter().zip(items(scores)) {
            close(
                field,
                &outcome.score(index.parse()?)[field],
                expected.as_f64().context("no score")?,
            )?;
        }
    }
    // Only a function with cold blocks has a cold part.
    let expected = items(&case["cold_part_order"])
        .map(number)
        .filter(|index| outcome.cold_order.contains(index));
    same_items("cold part", outcome.cold_order.iter().copied(), expected)
}

fn chains(suite: &Suite, name: &str, case: &Value) -> Result<()> {
    let mut case = case.clone();
    // A forced path is asserted as it is before any cut.
    if case["note"].is_string() {
        case["options"] = json!({"chain_split": false});
    }
    let blocks = Outcome::of(suite, name, &case)?.blocks();
    for chain in items(&case["chains"]).filter_map(Value::as_array) {
        ensure!(
            blocks.windows(chain.len()).any(|run| run == chain),
            "{chain:?} is not in {blocks:?}"
        );
    }
    Ok(())
}

/// With only the edges among the joined blocks, the gain is the change in score.
fn merge_gain(suite: &Suite, name: &str, case: &Value) -> Result<()> {
    let mut program =
        json(suite, &["convert", &format!("proto/{}", case["file"].as_str().context("no file")?)])?;
    let is_joined = |block: &Value| items(&case["after"]).any(|joined| joined == block);
    for node in program["cfg"][0]["node"].as_array_mut().context("no blocks")? {
        let kept = items(&node["out_edges"])
            .filter(|edge| is_joined(&node["bb_id"]) && is_joined(&edge["sink"]["bb_index"]));
        node["out_edges"] = kept.cloned().collect();
    }
    let [cfg, cc] = ["json", "cc"].map(|extension| scratch(suite, name, extension));
    fs::write(&cfg, program.to_string())?;
    let score = |chain: &Value| {
        let ids: Vec<String> = items(chain).map(Value::to_string).collect();
        fs::write(&cc, format!("v1\nf foo\nc{}\n", ids.join(" ")))?;
        json(suite, &["score", &cfg, "--cc", &cc])?["score"].as_f64().context("no score")
    };
    close(
        "gain",
        &json!(score(&case["after"])? - score(&case["before"][0])?),
        case["gain"].as_f64().context("no gain")?,
    )
}

fn reference_scores(suite: &Suite) -> Result<()> {
    let before = json(suite, &["score", TRAIN])?;
    let after = json(
        suite,
        &["score", TRAIN, "--cc", "sqlite/reference.cc.txt", "--ld", "sqlite/reference.ld.txt"],
    )?;
    for row in rows(suite, "sqlite/reference.scores.tsv")? {
        for (ours, expected) in [(&before, &row[2]), (&after, &row[3])] {
            let scored = items(&ours["functions"]).find(|scored| scored["function"] == row[0]);
            close(&row[0], scored.map_or(&json!(0), |scored| &scored["score"]), expected.parse()?)?;
        }
    }
    Ok(())
}

/// The golden's own edges, on the blocks of its map, must give the scores that it states.
fn verbose_golden(suite: &Suite) -> Result<()> {
    let golden = "goldens/propeller_sample_verbose_cc_directives.golden.txt";
    let (text, map) = (suite.text(golden)?, json_file(suite, "goldens/propeller_sample.map.json")?);
    for section in text.split("\nf ").skip(1) {
        let name = section.lines().next().unwrap_or_default();
        let mapped = items(&map).find(|function| function["Name"] == name).context("not mapped")?;
        let blocks = items(&mapped["BB Ranges"][0]["BB Entries"]);
        let mut nodes: Vec<Value> =
            blocks.map(|block| json!({"size": block["Size"], "bb_id": block["ID"]})).collect();
        for line in section.lines().filter_map(|line| line.strip_prefix("#cfg-prof ")) {
            let numbers: Vec<usize> =
                line.split([' ', ':']).map(str::parse).collect::<Result<_, _>>()?;
            let edges = numbers[2..]
                .chunks(2)
                .map(|edge| json!({"sink": {"bb_index": edge[0]}, "weight": edge[1]}));
            nodes[numbers[0]]["out_edges"] = edges.collect();
        }
        let cfg = scratch(suite, name, "json");
        fs::write(&cfg, json!({"cfg": [{"name": [name], "node": nodes}]}).to_string())?;
        let stated: Vec<f64> = section
            .split([' ', ']'])
            .filter(|word| word.contains('.'))
            .flat_map(str::parse)
            .collect();
        close("before", &json(suite, &["score", &cfg])?["score"], stated[0])?;
        close("after", &json(suite, &["score", &cfg, "--cc", golden])?["score"], stated[1])?;
        close("our layout", &json(suite, &["layout", &cfg])?["after"]["score"], stated[1])?;
    }
    Ok(())
}
