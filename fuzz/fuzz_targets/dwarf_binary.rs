//! Objects, archives and PolkaVM blobs, with reports and diffs behind them.
#![no_main]

use dwarf_stats::{Input, Key, ReadOptions, ReportOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::from_bytes("fuzz", bytes.to_vec());
    let _ = dwarf_stats::sections(&input, &ReadOptions::default());
    let Ok(map) = dwarf_stats::read(&input, &ReadOptions::default()) else { return };
    let options = ReportOptions::by(&[Key::Namespace, Key::Generic, Key::Stack, Key::Location]);
    let rows = dwarf_stats::report(&map, &options).unwrap().rows();
    assert_eq!(rows.iter().map(|(_, bytes)| bytes).sum::<u64>(), map.totals().code_bytes);
    assert!(dwarf_stats::diff(&map, &map, &options).unwrap().changes.is_empty());
});
