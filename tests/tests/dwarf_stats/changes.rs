//! `diff` and `check`.

use serde_json::json;
use tempfile::tempdir;

use crate::{dwarf_stats, rows, text_of};

const PAIR: &str = "bin/c-gcc-dw5.elf bin/c-gcc-dw5-v2.elf";
const CHECK: &str = "check bin/c-gcc-dw5-v2.elf --baseline bin/c-gcc-dw5.elf --budget -";

#[test]
fn only_the_edited_function_changes() {
    let diff = dwarf_stats(&format!("diff {PAIR} --json")).json();
    assert_eq!(
        rows(&diff),
        [json!({"function": "run", "old_bytes": 167, "new_bytes": 201, "change": 34})]
    );
}

#[test]
fn lines_that_only_moved_are_no_change() {
    let diff = dwarf_stats(&format!("diff {PAIR} --by function,line --json")).json();
    assert!(rows(&diff).iter().all(|row| row["function"] == "run"), "{diff}");
    assert_eq!(rows(&diff).iter().map(|row| row["change"].as_i64().unwrap()).sum::<i64>(), 34);
    assert_eq!(rows(&diff).iter().filter(|row| row["old_bytes"] == 0).count(), 1);
}

#[test]
fn a_contracts_running_numbers_are_no_change() {
    let diff =
        dwarf_stats("diff yul/Counter.sol.Counter.o yul/CounterV2.sol.CounterV2.o --json").json();
    assert_eq!(rows(&diff).iter().map(|row| &row["function"]).collect::<Vec<_>>(), ["__runtime"]);
    assert!(
        dwarf_stats("diff yul/Counter.sol.Counter.o yul/Counter.polkavm")
            .fails()
            .contains("like with like")
    );
}

#[test]
fn markdown_is_a_table() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("size.md");
    dwarf_stats(&format!("diff {PAIR} --out")).arg(&path).succeeds();
    assert!(std::fs::read_to_string(path).unwrap().ends_with("| +34 | 167 | 201 | run |\n"));
}

#[test]
fn a_budget_names_what_grew_however_it_is_saved() {
    let budget = text_of("size.toml");
    for saved in
        [budget.clone(), format!("\u{feff}\r\n{}", budget.trim_end().replace('\n', "\r\n"))]
    {
        let run = dwarf_stats(&format!("{CHECK} --json")).stdin(saved.as_bytes()).finish();
        let verdict: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(run.status, 1);
        assert_eq!(verdict["over"][0]["grew"], json!([["run", 34]]));
        assert_eq!(verdict["over"][1]["subject"], "function run");
    }
}

#[test]
fn limits_are_inclusive() {
    let status = |limit: &str| {
        dwarf_stats(CHECK).stdin(format!("[[limit]]\n{limit}").as_bytes()).finish().status
    };
    assert_eq!(["max_growth = 34", "max_growth = 33"].map(status), [0, 1]);
    assert_eq!(["max_bytes = 833", "max_bytes = 832"].map(status), [0, 1]);
    let files = "by = 'file'\nmax_bytes = 400";
    assert_eq!([files, &format!("{files}\nsum = true")].map(status), [0, 1]);
}

#[test]
fn a_limit_that_checks_nothing_is_an_error() {
    let error = |budget: &str| {
        dwarf_stats("check bin/c-gcc-dw5.elf --budget -").stdin(budget.as_bytes()).fails()
    };
    assert!(error("[[limit]]\nmax_byte = 1").starts_with("<stdin>:2:1: unknown field `max_byte`"));
    assert!(error("[[limit]]\nmax_growth = 1").ends_with("needs --baseline"));
    assert!(
        error("[[limit]]\nby = 'function'\nmatch = 'hasj'\nmax_bytes = 1")
            .contains("did you mean `hash`")
    );
    assert!(error("").ends_with("no [[limit]]"));
}
