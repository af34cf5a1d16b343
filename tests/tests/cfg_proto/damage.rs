use std::fs;

use cfg_proto::message::ProgramCfgPb;
use cfg_proto::{Binary, Input, LayoutOptions, Profile, Program, build, layout};
use irlens_tests::{damaged_copies, sample};

use crate::Folder;

#[test]
fn damaged_inputs_give_an_answer_or_an_error_that_names_them() {
    let folder = Folder::new();
    folder.run("convert walk.txtpb -o walk.binpb").succeeds();
    folder.run("layout walk.txtpb --cc cc --ld ld").succeeds();
    for (good, arguments) in [
        ("walk.txtpb", "layout damaged"),
        ("walk.binpb", "check damaged"),
        ("walk-v2-pgo-split.elf", "stats damaged"),
        ("walk-v0-x86_64.o", "map damaged"),
        ("walk.callgrind", "layout walk.elf -p damaged"),
        ("walk.perf.data.xz", "layout walk.elf -p damaged"),
        ("cc", "score walk.txtpb --cc damaged"),
        ("ld", "verify walk.elf --cc cc --ld damaged"),
    ] {
        for copy in damaged_copies(&fs::read(folder.path(good)).unwrap(), 15) {
            folder.write("damaged", copy);
            folder.run(arguments).answers_or_names("damaged");
        }
    }
}

/// Unpacked, so that the damage reaches the records and not only the compression.
#[test]
fn damaged_inputs_never_panic_the_library() {
    let input = |name: &str| Input::open(sample("cfg").join(name)).unwrap();
    let lay_out = |program: Program| layout(&program, &LayoutOptions::default());
    let mut binary = Binary::parse(&input("walk.elf")).unwrap();
    binary.file_name = "walk-v5-x86_64.elf".to_owned();
    let profile = Profile::read(&input("walk.callgrind")[..], &binary).unwrap();

    // A recording's header and a few samples, as its bulk is all alike.
    let recording = shortened(&input("walk.perf.data.xz"));
    let bolt = [&b"B 201360 2012f0 3 0\nf 2012f0 2012f7 3\n"[..], b"1 run 10 1 third 0 0 334\n"];
    let frequencies = b"\n\x0c\x08\xe0\xa6\x80\x01\x10\xf0\xa5\x80\x01\x18\x03";
    for good in [&input("walk.callgrind")[..], &recording, bolt[0], bolt[1], frequencies] {
        let read = |bytes: &[u8]| build(&binary, &[Profile::read(bytes, &binary)?]).map(lay_out);
        read(good).unwrap();
        assert!(damaged_copies(good, 600).filter(|copy| read(copy).is_err()).count() > 0);
    }
    for copy in ["walk.elf", "walk-v2-pgo-split.elf", "walk-v0-x86_64.o"]
        .iter()
        .flat_map(|name| damaged_copies(&input(name), 600).collect::<Vec<_>>())
    {
        match Binary::parse(&copy) {
            Ok(binary) => drop(
                [&[][..], std::slice::from_ref(&profile)]
                    .map(|profiles| build(&binary, profiles).map(lay_out)),
            ),
            Err(error) => assert!(error.place().is_some(), "{error}"),
        }
    }
    for copy in damaged_copies(&input("walk.txtpb"), 300) {
        match ProgramCfgPb::parse(&copy) {
            Ok(message) => drop(Program::from_message(message).map(lay_out)),
            Err(error) => assert!(error.place().is_some(), "{error}"),
        }
    }
}

/// A perf.data file cut to its first records, with no features after them.
fn shortened(recording: &[u8]) -> Vec<u8> {
    let start = usize::from_le_bytes(recording[40..48].try_into().unwrap());
    let end = (0..4).fold(start, |at, _| {
        at + usize::from(u16::from_le_bytes([recording[at + 6], recording[at + 7]]))
    });
    let mut short = recording[..end].to_vec();
    short[48..56].copy_from_slice(&(end - start).to_le_bytes());
    short[72..104].fill(0);
    short
}
