use irlens_tests::{damaged_copies, sample};

use crate::{SAMPLE, tool};

fn text() -> String {
    std::fs::read_to_string(sample(SAMPLE)).unwrap()
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let expected = tool(["alias", SAMPLE, "--pairs"]).succeeds();
    let text = text();
    for saved in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace('\n', "\n\n").trim().into(),
    ] {
        assert_eq!(tool(["alias", "-", "--pairs"]).stdin(saved.as_bytes()).succeeds(), expected);
    }
}

#[test]
fn missing_foreign_and_cut_files_get_one_line() {
    assert_eq!(tool(["check", "absent.ll"]).fails(), "absent.ll: no such file");
    assert!(
        tool(["check", "llvm/particles.c"])
            .fails()
            .starts_with("llvm/particles.c:1:1: not LLVM IR")
    );
    assert!(tool(["check", "-"]).stdin(b"BC\xc0\xde\x35").fails().contains("bitcode"));
    let cut = &text()[..text().find("attributes #0").unwrap()];
    assert!(tool(["check", "-"]).stdin(cut.as_bytes()).fails().contains("cut short"));
}

#[test]
fn damage_gives_an_answer_or_an_error() {
    for copy in damaged_copies(text().as_bytes(), 90) {
        tool(["alias", "-"]).stdin(&copy).answers_or_names("<stdin>");
    }
}
