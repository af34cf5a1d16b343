use irlens_tests::damaged_copies;

use crate::{bgv, bytes};

#[test]
fn a_bad_file_gets_one_line() {
    let list = |content: &[u8]| bgv(&["list", "-"]).stdin(content).fails();
    assert_eq!(list(b""), "<stdin>: offset 0x0: empty, and so not a BGV dump");
    assert_eq!(
        list(b"BZh91"),
        "<stdin>: offset 0x0: not a BGV dump: it does not start with `BIGV`"
    );
    assert_eq!(list(b"BIGV\x07\0\x09"), "<stdin>: offset 0x7: unknown item 0x09");
    assert_eq!(bgv(&["describe", "absent.bgv:0"]).fails(), "absent.bgv: no such file");
}

#[test]
fn a_bad_name_gets_one_line() {
    let fails = |command, name: &str| bgv(&[command, &format!("distance.bgv.gz{name}")]).fails();
    assert_eq!(fails("describe", ":99"), "distance.bgv.gz: graph not found: 99; the last is 54");
    assert!(fails("props", ":0:999").contains("node not found: 999; the nearest is"));
    assert!(fails("edges", ":0:4-0").contains("edge not found"));
    assert!(fails("edges", "").starts_with("edges needs at least a graph"));
    assert_eq!(fails("list", ":0"), "list only works with a file");
    assert!(bgv(&["show", "--frob"]).finish().stderr.contains("there is no such option"));
}

#[test]
fn the_whole_graphs_of_a_cut_file_are_usable() {
    let whole = bytes("versions/v7-concatenated.bgv");
    let cut = &whole[..whole.len() - 50];
    for arguments in [&["list", "-"][..], &["phases", "-"], &["show", "-:last"], &["json", "-"]] {
        let run = bgv(arguments).stdin(cut).finish();
        assert!(
            run.stdout.contains("After demo") && !run.stdout.contains("Peel"),
            "{}",
            run.stdout
        );
        assert!(
            run.status == 2 && run.stderr.contains("graph 1: the dump is cut short"),
            "{run:?}"
        );
    }
    bgv(&["describe", "-:0"]).stdin(cut).succeeds();
}

#[test]
fn a_dangling_edge_is_a_warning() {
    let run = bgv(&["show", "versions/v7-dangling-edge.bgv:0"]).finish();
    assert!(run.status == 0 && run.stderr.contains("node 5 has an edge to the missing node 99"));
}

#[test]
fn a_failure_leaves_the_output_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    for (command, name) in [("json", "old.json"), ("list", "old.txt"), ("view", "old.html")] {
        let file = folder.path().join(name);
        std::fs::write(&file, "old").unwrap();
        bgv(&[command, "-", "--out"]).arg(&file).stdin(&bytes("versions/v7_0.bgv")[..300]).fails();
        assert_eq!(std::fs::read_to_string(file).unwrap(), "old");
    }
}

#[test]
fn damage_never_crashes() {
    let commands =
        [&["show", "-:0"][..], &["json", "-"], &["render", "-:last", "--json"], &["phases", "-"]];
    for name in ["versions/v7-subgraph.bgv", "py-collatz-ast.bgv.gz"] {
        for (copy, command) in damaged_copies(&bytes(name), 36).zip(commands.iter().cycle()) {
            bgv(command).stdin(&copy).answers_or_names("<stdin>");
        }
    }
}

#[test]
fn a_converter_does_not_overwrite_a_dump() {
    let folder = tempfile::tempdir().unwrap();
    let (file, dump) = (folder.path().join("a.bgv"), bytes("versions/v7_0.bgv"));
    std::fs::write(&file, &dump).unwrap();
    for command in ["json", "isabelle"] {
        let error = bgv(&[command]).arg(&file).arg("--out").arg(&file).fails();
        assert!(error.contains("would overwrite an input"), "{error}");
        assert_eq!(std::fs::read(&file).unwrap(), dump);
    }
}

#[test]
fn a_diff_cannot_read_standard_input_twice() {
    assert!(bgv(&["diff", "-:0", "-:1"]).fails().contains("only once"));
}
