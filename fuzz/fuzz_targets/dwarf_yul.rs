//! The Yul parser, with the constructs behind it.
#![no_main]

use dwarf_stats::{Language, Position, Source, Yul};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::new("fuzz.yul", text);
    for (line, column) in [(0, 0), (1, 1), (2, 5), (7, 13)] {
        let _ = Yul.constructs(&source, &[Position { line, column }]);
    }
});
