//! ELF files with block address maps, and the layout of their own estimates.
#![no_main]

use cfg_proto::{Binary, LayoutOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(program) = Binary::parse(bytes).and_then(|binary| cfg_proto::build(&binary, &[])) {
        cfg_proto::layout(&program, &LayoutOptions::default());
    }
});
