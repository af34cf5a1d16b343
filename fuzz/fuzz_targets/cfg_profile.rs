//! Every format of profile, against the sample binary. The seed decides the format.
#![no_main]

use std::sync::LazyLock;

use cfg_proto::{Binary, LayoutOptions, Profile};

static BINARY: LazyLock<Binary> =
    LazyLock::new(|| Binary::parse(include_bytes!("../../tests/samples/cfg/walk.elf")).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(program) =
        Profile::read(bytes, &BINARY).and_then(|profile| cfg_proto::build(&BINARY, &[profile]))
    {
        cfg_proto::layout(&program, &LayoutOptions::default());
    }
});
