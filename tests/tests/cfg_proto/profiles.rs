use std::collections::BTreeSet;

use serde_json::Value;

use crate::{Folder, assert_contains};

/// The branches of a CFG as rows of `walk.edges.tsv`.
fn edge_rows(program: &Value) -> BTreeSet<String> {
    let items = |array: &Value| array.as_array().cloned().unwrap_or_default();
    let mut rows = BTreeSet::new();
    for function in items(&program["cfg"]) {
        for node in items(&function["node"]) {
            for edge in items(&node["out_edges"])
                .iter()
                .filter(|edge| edge["kind"] == "BRANCH_OR_FALLTHROUGH")
            {
                let sink = &function["node"][edge["sink"]["bb_index"].as_u64().unwrap() as usize];
                let name = function["name"][0].as_str().unwrap();
                rows.insert(format!(
                    "{name}\t{}\t{}\t{}",
                    node["bb_id"], sink["bb_id"], edge["weight"]
                ));
            }
        }
    }
    rows
}

#[test]
fn callgrind_gives_the_traced_edges_however_it_was_saved() {
    let folder = Folder::new();
    let traced: BTreeSet<String> =
        folder.read("walk.edges.tsv").lines().skip(1).map(String::from).collect();
    let clean = folder.read("walk.callgrind");
    for text in [clean.clone(), format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n\r\n"))] {
        assert_eq!(
            edge_rows(&folder.run("build walk.elf -p - --json").stdin(text.as_bytes()).json()),
            traced
        );
    }
}

#[test]
fn every_format_counts_the_calls_that_the_source_makes() {
    let folder = Folder::new();
    let branches = folder.read("walk.branches.tsv");
    let each = |line: fn(&[&str]) -> String| -> String {
        branches.lines().skip(1).map(|row| line(&row.split('\t').collect::<Vec<_>>())).collect()
    };
    folder.write("bolt", each(|row| format!("B {} {} {} 0\n", row[0], row[1], row[3])));
    folder.write(
        "frequencies",
        each(|row| {
            format!(
                "taken_counts {{ source: 0x{} dest: 0x{} count: {} }}\n",
                row[0], row[1], row[3]
            )
        }),
    );
    folder.write("fdata", "1 run 10 1 third 0 0 334\n1 tail/1 10 1 third 0 0 5\n");
    for profile in ["walk.callgrind", "walk.perf.data.xz", "bolt", "frequencies", "fdata"] {
        let stats = folder.run(&format!("stats walk.elf -p {profile} -p {profile} --json")).json();
        let functions = stats["hottest_functions"].as_array().unwrap();
        let third = functions.iter().find(|function| function["function"] == "third").unwrap();
        assert_eq!(third["entry_count"], 2 * 339, "{profile}");
    }
}

#[test]
fn a_map_with_estimates_needs_no_profile() {
    let folder = Folder::new();
    assert_contains(&folder.run("show walk-v2-pgo-split.elf -f run").succeeds(), "(334)");
    assert_contains(&folder.run("layout walk.elf").fails(), "no edge has a weight");
    assert_eq!(
        folder.run("map walk-v0-x86_64.o -f tail_alias --json").json()[0]["names"][0],
        "tail"
    );
}

#[test]
fn a_useless_profile_names_the_cause_and_the_cure() {
    let folder = Folder::new();
    let whole = folder.read("walk.callgrind");
    folder.write("cut", &whole[..whole.find("totals").unwrap()]);
    folder.write("no-jumps", "positions: instr\nevents: Ir\n0x2012f0 1\ntotals: 1\n");
    folder.write("elsewhere", "B 10 20 1 0\n");
    folder.write("empty", "");
    for (arguments, cause) in [
        (
            "walk-v2-pgo-split.elf -p walk.perf.data.xz",
            "walk.perf.data.xz: the profile is of another binary",
        ),
        ("dupstatic-v5.elf -p walk.callgrind", "record this very build again"),
        ("walk.elf -p cut", "ends before its `totals:` line"),
        ("walk.elf -p no-jumps", "--collect-jumps=yes"),
        ("walk.elf -p elsewhere", "elsewhere: the profile gives no edges"),
        ("walk.elf -p empty", "empty: offset 0x0: not a profile"),
        ("walk.c", "walk.c: offset 0x0: not an ELF file"),
    ] {
        assert_contains(&folder.run(&format!("build {arguments}")).fails(), cause);
    }
}
