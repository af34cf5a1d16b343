//! Runs the commands that the README and the manual show, and compares what they print.
//!
//! In a `console` block, a line that starts with `$ ` is a command for the shell, and the lines
//! after it are its output. A line of `...` stands for any lines.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use irlens_tests::{Run, root};

const TOOLS: [(&str, &str); 5] = [
    ("bgv-graph", env!("CARGO_BIN_EXE_e2e-bgv-graph")),
    ("cfg-proto", env!("CARGO_BIN_EXE_e2e-cfg-proto")),
    ("dwarf-stats", env!("CARGO_BIN_EXE_e2e-dwarf-stats")),
    ("jvm-branches", env!("CARGO_BIN_EXE_e2e-jvm-branches")),
    ("rvsdg-trace", env!("CARGO_BIN_EXE_e2e-rvsdg-trace")),
];

fn pages() -> Vec<PathBuf> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| root().join(name))).collect()
}

/// Each command of a page, with the lines that it should print.
fn transcripts(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut transcripts: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut in_console = false;
    for line in page.lines() {
        match line.strip_prefix("$ ") {
            _ if line.starts_with("```") => in_console = line == "```console",
            Some(command) if in_console => transcripts.push((command, Vec::new())),
            None if in_console => transcripts.last_mut().unwrap().1.push(line.trim_end()),
            _ => {}
        }
    }
    transcripts
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] | [""] if printed.is_empty() => true,
        [] => false,
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// A folder with the samples and the tools in it, for commands to write their files in.
fn workbench() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    symlink(root().join("tests"), folder.path().join("tests")).unwrap();
    fs::create_dir(folder.path().join("target")).unwrap();
    for (name, binary) in TOOLS {
        symlink(binary, folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn commands_print_what_the_pages_show() {
    let mut wrong = Vec::new();
    let mut checked = 0;
    for page in pages() {
        let folder = workbench();
        let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
        for (command, shown) in transcripts(&fs::read_to_string(&page).unwrap()) {
            let run =
                Run::new("sh", ["-c", command]).in_folder(&folder).env("PATH", &path).finish();
            let printed: Vec<&str> = run.stdout.trim_end().lines().map(str::trim_end).collect();
            if run.status > 1 || !matches(&shown, &printed) {
                wrong.push(format!(
                    "{}: $ {command}\n{}{}",
                    page.display(),
                    run.stdout,
                    run.stderr
                ));
            }
            checked += 1;
        }
    }
    assert!(checked > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("http")) {
            let folder = page.parent().unwrap_or(Path::new(""));
            assert!(folder.join(target).exists(), "{} links to {target}", page.display());
        }
    }
}
