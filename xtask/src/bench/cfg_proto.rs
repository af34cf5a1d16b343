use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::Bench;
use super::jobs::Peer;
use crate::workspace::{output_of, root};

/// Copies of SQLite's 55,492 blocks that make a million.
const MAP_COPIES: usize = 18;

pub fn run(bench: &mut Bench) -> Result<()> {
    for name in [
        "sqlrun.map",
        "train.txtpb",
        "train.binpb",
        "train.plain.callgrind",
        "train.bolt.fdata",
        "train.preagg.txt",
        "small.perf.data",
    ] {
        bench.unpacked(&format!("sqlite/{name}.xz"))?;
    }
    for name in [
        "proto/propeller_sample.protobuf",
        "maps/walk-v5-x86_64.elf",
        "runs/walk-v5-x86_64.callgrind",
    ] {
        fs::write(
            bench.scratch(Path::new(name).file_name().context("no name")?),
            fs::read(bench.path(name))?,
        )?;
    }
    make(bench, "large.binpb", large_cfg)?;
    make(bench, "large.txtpb", |bench| {
        output_of(&mut bench.ours(words("convert large.binpb -o large.txtpb"))).map(drop)
    })?;
    make(bench, "large.perf.data", large_recording)?;
    messages(bench)?;
    maps(bench)?;
    profiles(bench)?;
    own_program(bench)?;
    analyses(bench)
}

fn messages(bench: &mut Bench) -> Result<()> {
    for (job, direction, input, output) in [
        ("convert text, 4 kB", "encode", "propeller_sample.protobuf", "out.binpb"),
        ("convert text, 100 MB", "encode", "large.txtpb", "out.binpb"),
        ("convert to text, 100 MB", "decode", "large.binpb", "-"),
    ] {
        // protoc reads only standard input.
        let script = format!(
            r#"exec "$0" -I "$1" --{direction}=propeller.ProgramCfgPb cfg.proto < {input}"#
        );
        let command = bench.program("protoc").and_then(|protoc| {
            let mut shell = bench.peer("sh", ["-c", &script]).command?;
            shell.arg(protoc).arg(root().join("proto"));
            Some(shell)
        });
        let peer = Peer { label: format!("protoc --{direction}"), command };
        bench.job(job, bench.ours(["convert", input, "-o", output]), [peer])?;
    }
    Ok(())
}

fn maps(bench: &mut Bench) -> Result<()> {
    let mut inputs = vec![("small", "walk-v5-x86_64.elf"), ("SQLite", "sqlrun.map")];
    if bench.program("llvm-objcopy").is_some() {
        make(bench, "million.elf", large_map)?;
        inputs.push(("a million blocks", "million.elf"));
    } else {
        bench.skip("map, a million blocks", "llvm-objcopy");
    }
    for (size, file) in inputs {
        let peer = bench.peer("llvm-readobj", ["--bb-addr-map", file]);
        bench.job(&format!("map, {size}"), bench.ours(["map", file]), [peer])?;
        // To print one function, the whole map is decoded.
        let (peer, function) = (
            bench.peer("llvm-readobj", ["--bb-addr-map", file]),
            if size == "small" { "run" } else { "main" },
        );
        bench.job(
            &format!("map --function, {size}"),
            bench.ours(["map", file, "--function", function]),
            [peer],
        )?;
        let peer =
            bench.peer("llvm-readobj JSON", ["--bb-addr-map", "--elf-output-style=JSON", file]);
        bench.job(&format!("map --json, {size}"), bench.ours(["map", "--json", file]), [peer])?;
    }
    Ok(())
}

fn profiles(bench: &mut Bench) -> Result<()> {
    for (size, file) in [("3 MB", "small.perf.data"), ("200 MB", "large.perf.data")] {
        let peer = bench.peer("perf script", ["script", "-F", "brstack", "-i", file]);
        bench.job(
            &format!("build, perf.data {size}"),
            bench.ours(["build", "sqlrun.map", "-p", file, "-o", "out.binpb"]),
            [peer],
        )?;
    }
    for (format, file, flags) in
        [("perf.data", "small.perf.data", ""), ("pre-aggregated", "train.preagg.txt", "--pa")]
    {
        let peer =
            bench.peer("perf2bolt", words(&format!("sqlrun.map -p {file} -o out.fdata {flags}")));
        let ours =
            bench.ours(words(&format!("layout sqlrun.map -p {file} --cc cc.txt --ld ld.txt")));
        bench.job(&format!("layout, SQLite from {format}"), ours, [peer])?;
    }
    if bench.program("valgrind").is_some() {
        bench.job("record", bench.ours(words("record -o out.profile -- true")), [])?;
    }
    Ok(())
}

/// A program that the user has built with a block address map, and recorded.
fn own_program(bench: &mut Bench) -> Result<()> {
    let (Some(binary), Some(profile)) = (bench.setting("mapped"), bench.setting("profile")) else {
        bench.skip("layout, own program", "--with mapped=BINARY --with profile=FILE");
        return Ok(());
    };
    let (binary, profile) = (&*binary.to_string_lossy(), &*profile.to_string_lossy());
    let dump = bench.peer("llvm-readobj", ["--bb-addr-map", binary]);
    bench.job("map, own program", bench.ours(["map", binary]), [dump])?;
    let layout = bench.ours(["layout", binary, "-p", profile, "--cc", "cc.txt", "--ld", "ld.txt"]);
    bench.job("layout, own program", layout, [])
}

fn analyses(bench: &mut Bench) -> Result<()> {
    let mut jobs = vec![
        (
            "build, small callgrind".to_owned(),
            "build walk-v5-x86_64.elf -p walk-v5-x86_64.callgrind".to_owned(),
        ),
        (
            "build, SQLite callgrind".into(),
            "build sqlrun.map -p train.plain.callgrind -o out.binpb".into(),
        ),
        ("build, SQLite .fdata".into(), "build sqlrun.map -p train.bolt.fdata -o out.binpb".into()),
        ("show, largest function".into(), "show train.binpb -f sqlite3VdbeExec".into()),
        ("show, picture".into(), "show train.binpb -f sqlite3BtreeInsert -o out.svg".into()),
    ];
    for (size, cfg) in [
        ("4 kB", "propeller_sample.protobuf"),
        ("SQLite", "train.binpb"),
        ("100 MB as text", "large.binpb"),
    ] {
        for command in ["check", "stats", "score", "layout"] {
            jobs.push((format!("{command}, {size}"), format!("{command} {cfg}")));
        }
        jobs.push((format!("diff, {size}"), format!("diff {cfg} {cfg}")));
        jobs.push((format!("merge, {size}"), format!("merge {cfg} {cfg} -o out.binpb")));
    }
    for (job, arguments) in jobs {
        bench.job(&job, bench.ours(words(&arguments)), [])?;
    }
    // With no clusters, a layout is one that the binary has already taken.

    output_of(&mut bench.ours(words("layout sqlrun.map -p small.perf.data --cc same.txt")))?;
    let named = fs::read_to_string(bench.scratch("same.txt"))?;
    fs::write(
        bench.scratch("same.txt"),
        named.lines().filter(|line| !line.starts_with('c')).collect::<Vec<_>>().join("\n"),
    )?;
    bench.job("verify, SQLite", bench.ours(words("verify sqlrun.map --cc same.txt")), [])
}

fn words(arguments: &str) -> Vec<String> {
    arguments.split_whitespace().map(String::from).collect()
}

fn make(bench: &Bench, name: &str, maker: impl Fn(&Bench) -> Result<()>) -> Result<()> {
    if bench.scratch(name).exists() { Ok(()) } else { maker(bench) }
}

/// SQLite's CFG over and over, under new names and indices, to 100 MB of text.
fn large_cfg(bench: &Bench) -> Result<()> {
    let text = fs::read_to_string(bench.scratch("train.txtpb"))?;
    let mut out = BufWriter::new(File::create(bench.scratch("copies.txtpb"))?);
    for copy in 1..=100_000_000_usize.div_ceil(text.len()) {
        for line in text.lines() {
            match line.split_once("function_index: ") {
                Some((indent, index)) => {
                    writeln!(out, "{indent}function_index: {copy}{index:0>4}")?
                }
                None => {
                    writeln!(out, "{}", line.replace(" name: \"", &format!(" name: \"c{copy}_")))?
                }
            }
        }
    }
    out.flush()?;
    output_of(&mut bench.ours(words("convert copies.txtpb -o large.binpb")))?;
    Ok(fs::remove_file(bench.scratch("copies.txtpb"))?)
}

/// The records of the small recording over and over, to 200 MB.
fn large_recording(bench: &Bench) -> Result<()> {
    let mut file = fs::read(bench.scratch("small.perf.data"))?;
    let word = |file: &[u8], at: usize| {
        Ok::<_, anyhow::Error>(usize::from_le_bytes(file[at..at + 8].try_into()?))
    };
    let (start, size, features) = (word(&file, 40)?, word(&file, 48)?, word(&file, 72)?);
    let extra_copies = 200_000_000 / size;
    let feature_offsets =
        (0..features.count_ones() as usize).map(|feature| start + size + 16 * feature);
    for at in feature_offsets.chain([48]) {
        let moved = word(&file, at)? + extra_copies * size;
        file[at..at + 8].copy_from_slice(&moved.to_le_bytes());
    }
    let mut out = File::create(bench.scratch("large.perf.data"))?;
    out.write_all(&file[..start])?;
    (0..extra_copies).try_for_each(|_| out.write_all(&file[start..start + size]))?;
    Ok(out.write_all(&file[start..])?)
}

fn large_map(bench: &Bench) -> Result<()> {
    let objcopy = |arguments| {
        output_of(
            &mut bench.peer("llvm-objcopy", words(arguments)).command.context("no llvm-objcopy")?,
        )
    };
    objcopy("--dump-section .llvm_bb_addr_map=map.bin sqlrun.map unchanged.elf")?;
    fs::write(bench.scratch("map.bin"), fs::read(bench.scratch("map.bin"))?.repeat(MAP_COPIES))?;
    objcopy("--update-section .llvm_bb_addr_map=map.bin sqlrun.map million.elf").map(drop)
}
