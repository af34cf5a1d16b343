use std::fs;

use irlens_tests::{damaged_copies, sample};

use crate::{json_lines, tool};

fn entries(arguments: &str) -> Vec<String> {
    let records = json_lines(tool(&format!("methods --json {arguments}")));
    records.iter().map(|record| record["entry"].as_str().unwrap().to_owned()).collect()
}

/// A JDK image that holds one class.
fn image(class: &[u8]) -> Vec<u8> {
    let strings = b"\0demo\0Small\0class\0";
    let size = (class.len() as u16).to_be_bytes();
    let location = [1 << 3, 1, 3 << 3, 6, 4 << 3, 12, 7 << 3 | 1, size[0], size[1], 0];
    let index = [0xcafe_dada, 1 << 16, 0, 1, 1, location.len() as u32, strings.len() as u32, 0, 0];
    [&index.map(u32::to_le_bytes).concat()[..], &location, strings, class].concat()
}

#[test]
fn every_container_gives_its_classes() {
    assert!(entries("app.war").iter().any(|name| name == "WEB-INF/lib/old.jar!/Old.class"));
    assert!(entries("boot-with-launch-script.jar").iter().any(|name| name.contains(".jar!/")));
    assert!(entries("demo.jmod")[0].starts_with("classes/demo/"));
    let image = image(&fs::read(sample("jvm/Small.class")).unwrap());
    let records = json_lines(tool("methods - --json").stdin(&image));
    assert_eq!((records.len(), records[0]["entry"].as_str()), (27, Some("demo/Small.class")));
}

#[test]
fn a_release_sees_one_version_of_each_class() {
    assert!(
        entries("multi-release.jar --release 8").iter().all(|name| !name.starts_with("META-INF"))
    );
    let chosen = entries("multi-release.jar --release 21 -m Flow.spin");
    assert_eq!(chosen, ["META-INF/versions/17/Flow.class"]);
}

#[test]
fn one_bad_class_is_named_and_the_rest_shown() {
    let folder = tempfile::tempdir().unwrap();
    let good = fs::read(sample("jvm/Small.class")).unwrap();
    fs::write(folder.path().join("Cut [é].class"), &good[..100]).unwrap();
    fs::write(folder.path().join("Small.class"), &good).unwrap();
    let finished = tool("show").arg(folder.path()).finish();
    assert_eq!(finished.status, 2);
    assert!(
        finished.stderr.contains("Cut [é].class: offset 0x")
            && finished.stdout.contains("Small.ifElse")
    );
}

#[test]
fn missing_empty_cut_and_foreign_files_get_one_line() {
    assert_eq!(tool("show absent.jar").fails(), "absent.jar: no such file");
    assert_eq!(tool("show -").stdin(b"").fails(), "<stdin>: offset 0x0: the file is empty");
    assert!(tool("show src/Flow.java").fails().contains("offset 0x0: not a class file"));
    let jar = fs::read(sample("jvm/flow-ecj.jar")).unwrap();
    assert!(tool("show -").stdin(&jar[..900]).fails().ends_with("ends before its directory"));
}

#[test]
fn damage_gives_an_answer_or_a_located_error() {
    let read = |name: &str| fs::read(sample("jvm").join(name)).unwrap();
    let class = read("Small.class");
    for (good, count) in [(image(&class), 45), (read("jsr-ecj.jar"), 45), (class, 150)] {
        for (copy, view) in
            damaged_copies(&good, count).zip(["structure", "bytecode"].iter().cycle())
        {
            tool(&format!("show - --view {view}")).stdin(&copy).answers_or_names("<stdin>");
        }
    }
}
