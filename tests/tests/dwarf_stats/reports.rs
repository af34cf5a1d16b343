//! `report` and `sections` on the samples.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{bytes_of, bytes_where, dwarf_stats, rows, text_of, total};

/// Compares the rows in which the first field is known with a table in `expected/`.
fn check_table(binary: &str, key: &str, table: &str, fields: &[&str]) {
    fn cell(value: &Value) -> String {
        match value {
            Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(";"),
            _ => value.to_string().trim_matches('"').into(),
        }
    }
    let report =
        dwarf_stats(&format!("report bin/{binary} --by {key} --names short --json")).json();
    let known = rows(&report).iter().filter(|row| !row[fields[0]].is_null());
    let line =
        |row: &Value| fields.iter().map(|field| cell(&row[field])).collect::<Vec<_>>().join("\t");
    let expected = text_of(&format!("expected/{binary}.{table}.tsv"));
    let expected = expected.lines().skip(1).filter(|line| !line.starts_with('?')).map(String::from);
    assert_eq!(known.map(line).collect::<BTreeSet<_>>(), expected.collect(), "{binary}");
}

#[test]
fn locations_are_the_expected_ones_in_every_format() {
    for binary in [
        "c-gcc-dw5.elf",
        "c-clang-dwp5.elf",
        "c-riscv64-relax.o",
        "c-macho-arm64.macho",
        "c-wasm32.wasm",
        "c-thumb-zero.elf",
    ] {
        check_table(binary, "location", "lines", &["file", "line", "column", "bytes"]);
    }
}

#[test]
fn stacks_come_from_a_package_of_split_units() {
    check_table("c-clang-dwp5.elf", "stack", "stacks", &["stack", "call_sites", "bytes"]);
}

#[test]
fn compressed_separate_and_piped_files_give_one_answer() {
    let report = |binary: &str| dwarf_stats(&format!("report {binary} --by stack,location --json"));
    let plain = report("bin/c-gcc-dw5.elf").json();
    assert_eq!(report("bin/c-gcc-zlib.elf").json(), plain);
    assert_eq!(report("bin/c-gcc-debuglink.elf").json(), plain);
    assert_eq!(report("-").stdin(&bytes_of("bin/c-gcc-dw5.elf")).json(), plain);
}

#[test]
fn rows_add_up_under_every_key() {
    for keys in [
        "file,line,location",
        "function",
        "inlined,generic",
        "unit,namespace,stack",
        "construct,section",
    ] {
        let report = dwarf_stats(&format!("report bin/cpp-clang.elf --json --by {keys}")).json();
        assert_eq!(total(rows(&report)), report["code_bytes"], "{keys}");
    }
}

#[test]
fn a_function_is_summed_over_its_inlined_copies() {
    let inlined =
        dwarf_stats("report bin/c-gcc-dw5.elf --by inlined --filter ^clampi$ --json").json();
    let stacks = dwarf_stats("report bin/c-gcc-dw5.elf --by stack --filter clampi$ --json").json();
    assert_eq!(total(rows(&inlined)), total(rows(&stacks)));
    assert_eq!(rows(&inlined)[0]["copies"], rows(&stacks).len());
}

#[test]
fn names_are_demangled_or_plain_and_fall_back_on_symbols() {
    let full = dwarf_stats("report bin/cpp-clang.elf --json").json();
    let short = dwarf_stats("report bin/cpp-clang.elf --names short --json").json();
    assert_eq!(bytes_where(&full, "function", "total(int)"), 251);
    assert_eq!(bytes_where(&short, "function", "total"), 251);
    assert_eq!(bytes_where(&full, "function", "_start"), 34);
}

#[test]
fn top_sums_what_it_leaves_out() {
    let text = dwarf_stats("report bin/cpp-clang.elf --by generic,function --top 1").succeeds();
    let table: Vec<_> = text.lines().skip(3).map(str::trim).collect();
    assert_eq!(
        table,
        ["453  34.7%       1  main", "453  34.7%            main", "853  65.3%          (13 more)"]
    );
}

#[test]
fn sections_account_for_the_whole_file() {
    for file in
        ["bin/cpp-clang.elf", "bin/c-macho-arm64.macho", "bin/c-wasm32.wasm", "yul/Counter.polkavm"]
    {
        let answer = dwarf_stats(&format!("sections {file} --json")).json();
        assert_eq!(total(answer["sections"].as_array().unwrap()), bytes_of(file).len() as u64);
    }
    assert!(dwarf_stats("sections bin/c-gcc-debuglink.elf").succeeds().contains("167    run"));
}
