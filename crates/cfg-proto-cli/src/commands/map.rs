use std::io::Write;
use std::path::PathBuf;

use cfg_proto::{Binary, Error, MappedFunction, view};
use irlens_cli::{Console, Form, InFile, Output, Result, write_json_line};
use irlens_report::{Colour, Text};

/// Print a binary's block address map
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cfg-proto map app --function main\n  cfg-proto map app.o --json"
)]
pub struct Options {
    /// An executable, shared library or object
    binary: PathBuf,
    /// Only the functions with this symbol
    #[arg(short, long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(options: &Options, console: &mut Console) -> Result {
    let (output, form) = (&options.output, options.output.form(console)?);
    let binary = Binary::open(&options.binary)?;
    let functions = binary
        .map()
        .and_then(|map| select(map, options.function.as_deref()))
        .in_file(&options.binary)?;
    match form {
        Form::Text(colour) => output.write(console, |out| write_listing(&functions, colour, out)),
        Form::Json => output.write(console, |out| write_array(&functions, out)),
        _ => output.document(console, &view::map_table(functions).into()),
    }
}

fn select<'a>(
    map: &'a [MappedFunction],
    name: Option<&str>,
) -> cfg_proto::Result<Vec<&'a MappedFunction>> {
    let Some(name) = name else { return Ok(map.iter().collect()) };
    let named: Vec<_> =
        map.iter().filter(|function| function.names.contains(&name.into())).collect();
    if named.is_empty() {
        return Err(Error::no_match(
            "function",
            name,
            map.iter().flat_map(|function| &function.names).map(ToString::to_string),
        ));
    }
    Ok(named)
}

/// One function a line, so that a large map is never held as text.
fn write_array(functions: &[&MappedFunction], out: &mut dyn Write) -> Result {
    for (at, function) in functions.iter().enumerate() {
        out.write_all(if at == 0 { b"[" } else { b"," })?;
        write_json_line(out, function)?;
    }
    Ok(writeln!(out, "]")?)
}

fn write_listing(functions: &[&MappedFunction], colour: Colour, out: &mut dyn Write) -> Result {
    let mut text = Text::new();
    for function in functions {
        text.clear();
        view::map_listing(function, &mut text);
        text.write_text(out, colour)?;
    }
    Ok(())
}
