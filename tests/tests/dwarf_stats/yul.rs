//! Contracts compiled by resolc.

use tempfile::tempdir;

use crate::{bytes_where, dwarf_stats, rows, text_of, total, write};

const OBJECT: &str = "yul/Counter.sol.Counter.o";

#[test]
fn costs_run_from_one_to_the_scale() {
    let stats = dwarf_stats(&format!("yul {OBJECT} -c 50 --json")).json();
    let numbers =
        |field: &str| stats[field].as_object().unwrap().values().map(|n| n.as_u64().unwrap());
    assert_eq!(numbers("bytes").sum::<u64>(), 5734);
    assert_eq!(
        (numbers("costs").count(), numbers("costs").min(), numbers("costs").max()),
        (15, Some(1), Some(50))
    );
    assert_eq!((&stats["counts"]["if"], &stats["counts"]["function"]), (&20.into(), &2.into()));
}

#[test]
fn bytes_lead_back_to_solidity() {
    let report =
        dwarf_stats(&format!("report {OBJECT} --by solidity --source-root yul --json")).json();
    assert_eq!(bytes_where(&report, "solidity_file", "Counter.sol"), 3002);
    let annotation = dwarf_stats(&format!("annotate {OBJECT} yul/Counter.sol --json")).json();
    assert_eq!(annotation["lines"][3]["bytes"], bytes_where(&report, "solidity_line", 4));
}

#[test]
fn a_blob_gives_the_deployed_size_and_the_functions_of_the_yul() {
    let report = dwarf_stats("report yul/Counter.polkavm --json").json();
    assert_eq!(
        (&report["measures"], &report["deployed_bytes"]),
        (&"deployed_blob".into(), &6033.into())
    );
    assert_eq!(total(rows(&report)), 5020);
    assert_eq!(5020 - bytes_where(&report, "function", ()), 3383);
    assert!(bytes_where(&report, "function", "checked_add_uint256") > 0);
    assert_eq!(dwarf_stats(&format!("report {OBJECT} --json")).json()["measures"], "object_code");
}

#[test]
fn the_text_may_be_saved_otherwise_but_not_edited() {
    let yul = text_of("yul/Counter.sol.Counter.yul");
    let with_text =
        |text: String| dwarf_stats(&format!("yul {OBJECT} --source -")).stdin(text.as_bytes());
    let saved = format!("\u{feff}{}", yul.trim_end().replace('\n', "\r\n"));
    assert_eq!(with_text(saved).succeeds(), with_text(yul.clone()).succeeds());
    assert!(with_text(format!("\n{yul}")).fails().contains("does not match the binary"));
    assert!(dwarf_stats("yul bin/c-gcc-dw5.elf").fails().contains("names no Yul file"));
}

#[cfg(unix)]
#[test]
fn yul_phaser_gets_the_costs_and_its_failure_is_ours() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempdir().unwrap();
    let with_phaser = |script: &str| {
        let program = write(&folder, "stand-in", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        dwarf_stats(&format!("yul {OBJECT} -y")).arg(program)
    };
    let arguments = with_phaser(r#"echo "$@""#).succeeds();
    assert!(
        arguments.contains("--if-cost 10 ") && arguments.ends_with("Counter.yul\n"),
        "{arguments}"
    );
    assert!(with_phaser("exit 3").fails().ends_with("failed with exit status: 3"));
    assert!(dwarf_stats(&format!("yul {OBJECT} -y ./absent")).fails().contains("cannot run"));
}
