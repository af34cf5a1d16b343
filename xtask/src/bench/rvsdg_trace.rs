use anyhow::Result;

use super::Bench;

/// A small and a large module, each with a function and one of its pointers.
const MODULES: [(&str, &str, &str); 2] =
    [("zlib.O2.clang22", "inflate", "%0"), ("sqlite.O2.clang22", "sqlite3VdbeExec", "%0")];

const STRESS: [&str; 7] = [
    "casts200000",
    "diamonds20000",
    "early2000",
    "early20000",
    "ladder1000",
    "loops1000",
    "irreducible100",
];

pub fn run(bench: &mut Bench) -> Result<()> {
    for (name, function, pointer) in MODULES {
        let file = unpack(bench, "modules", name)?;
        let parse = bench.peer("opt (parse)", ["-disable-output", "-disable-verify", &file]);
        bench.job(&format!("stats {name}"), bench.ours(["stats", &file]), [parse])?;
        let verify = bench.peer("opt (verify)", ["-disable-output", "-passes=verify", &file]);
        bench.job(&format!("check {name}"), bench.ours(["check", &file]), [verify])?;
        bench.job(&format!("show {name}"), bench.ours(["show", &file, "-f", function]), [])?;
        bench.job(
            &format!("trace {name}"),
            bench.ours(["trace", &file, "-f", function, pointer]),
            [],
        )?;
        all_pairs(bench, name, &file)?;
    }
    for (folder, name) in [("modules", "regex_syntax.O3.rustc195")]
        .into_iter()
        .chain(STRESS.map(|name| ("stress", name)))
    {
        let file = unpack(bench, folder, name)?;
        all_pairs(bench, name, &file)?;
    }
    if let Some(module) = bench.setting("module") {
        all_pairs(bench, "own module", &module.to_string_lossy())?;
    }
    for name in ["duff.O2", "csmith035.O2"] {
        let file = unpack(bench, "exec", name)?;
        let interpreter = bench.peer("lli (JIT)", [&file]);
        bench.job(&format!("run {name}"), bench.ours(["run", &file]), [interpreter])?;
    }
    Ok(())
}

fn unpack(bench: &Bench, folder: &str, name: &str) -> Result<String> {
    Ok(bench.unpacked(&format!("{folder}/{name}.ll.xz"))?.to_string_lossy().into_owned())
}

fn all_pairs(bench: &mut Bench, name: &str, file: &str) -> Result<()> {
    let arguments = ["-disable-output", "-aa-pipeline=basic-aa", "-passes=aa-eval", file];
    let evaluator = bench.peer("opt (aa-eval)", arguments);
    bench.job(&format!("alias {name}"), bench.ours(["alias", file]), [evaluator])
}
