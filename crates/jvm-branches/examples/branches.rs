//! Prints the branches, lanes, loops and structure of each method in a class file, as data.
//!
//! `cargo run -p jvm-branches --example branches -- Flow.class`

use std::io::{self, Write};

use jvm_branches::{Arrow, Cfg, Class, Folded, Item, Lanes, Loops, Structure};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("give a class file")?)?;
    let class = Class::parse(&bytes)?;
    let mut out = io::stdout().lock();
    for code in class.methods().filter_map(|method| method.code()) {
        let code = code?;
        let cfg = Cfg::new(&code)?;
        let folded = Folded::new(&code, &cfg)?;
        let structure = Structure::new(&code, &cfg, &folded);
        writeln!(
            out,
            "{}: {} blocks, {} lanes wide, {} loops, {} statements, {} ifs",
            code.method.name,
            cfg.blocks().len(),
            Lanes::pack(Arrow::all(&code), Lanes::WIDEST).width(),
            Loops::new(&cfg).headers().len(),
            folded.statements().len(),
            structure.items().filter(|item| matches!(item, Item::If(..))).count(),
        )?;
        for branch in code.branches() {
            writeln!(
                out,
                "  {:?} {:?} from {} to {}",
                branch.direction(),
                branch.kind,
                branch.from,
                branch.to
            )?;
        }
    }
    Ok(())
}
