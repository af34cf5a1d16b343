//! The CFG in text, binary and JSON, and every analysis of it.
#![no_main]

use cfg_proto::message::ProgramCfgPb;
use cfg_proto::{Clang, Directives, Format, LayoutOptions, Program};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(message) = ProgramCfgPb::parse(bytes) else { return };
    let mut text = Vec::new();
    message.write(Format::Text, &mut text).unwrap();
    assert_eq!(ProgramCfgPb::parse(&text).unwrap(), message);

    cfg_proto::check(message.clone());
    let Ok(program) = Program::from_message(message) else { return };
    let mut options = LayoutOptions::default();
    options.inter_function_reordering = bytes.len() % 2 == 1;
    let layout = cfg_proto::layout(&program, &options);
    cfg_proto::score(&program, &layout, &options.weights);
    Directives::new(&program, &layout, Clang::default());
    cfg_proto::stats(&program, 5);
    if let Ok(doubled) = cfg_proto::merge(&program, &program) {
        cfg_proto::diff(&program, &doubled);
    }
});
