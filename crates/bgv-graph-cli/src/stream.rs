//! Answers that are written as they are found, and the small ones that scripts read.

use std::io::Write;
use std::path::Path;

use irlens_cli::{Console, Failure, Form, Output, Result, write_file, write_json_line};
use irlens_report::Text;
use serde::Serialize;

/// Where a streamed answer goes.
pub struct Stream<'a> {
    console: &'a mut Console,
    file: Option<&'a mut dyn Write>,
}

impl Stream<'_> {
    /// Calls `write` with standard output, or with a file that is written whole or not at all.
    pub fn open(
        file: Option<&Path>,
        console: &mut Console,
        write: impl FnOnce(&mut Stream) -> Result,
    ) -> Result {
        match file {
            Some(path) => write_file(path, |out| write(&mut Stream { console, file: Some(out) })),
            None => write(&mut Stream { console, file: None }),
        }
    }

    pub fn out(&mut self) -> &mut dyn Write {
        match &mut self.file {
            Some(file) => file,
            None => self.console,
        }
    }

    pub fn text(&mut self, text: &Text) -> Result {
        match &mut self.file {
            Some(file) => Ok(file.write_all(text.as_str().as_bytes())?),
            None => Ok(self.console.text(text)?),
        }
    }

    /// An item, if it could be read. On standard output, bad input is reported and the rest goes on.
    /// In a file nothing would show that a part is missing, so there it ends the command.
    pub fn accept<T>(&mut self, item: bgv_graph::Result<T>) -> Result<Option<T>> {
        match item {
            Err(error) if self.file.is_none() => {
                self.console.error(error);
                Ok(None)
            }
            item => Ok(Some(item?)),
        }
    }

    /// Prints a warning, which never goes into the answer.
    pub fn warning(&mut self, message: &str) {
        self.console.warning(message);
    }
}

/// Whether a streamed answer is to be JSON. Its only other form is text.
pub fn wants_json(output: &Output, console: &Console) -> Result<bool> {
    match output.form(console)? {
        Form::Json => Ok(true),
        Form::Text(_) => Ok(false),
        _ => Err(Failure::other("this answer can be written as .txt or .json")),
    }
}

/// Writes `value` as JSON on one line, as seafoam does, or else the text.
pub fn answer(
    output: &Output,
    console: &mut Console,
    value: &impl Serialize,
    text: impl FnOnce() -> Text,
) -> Result {
    let json = wants_json(output, console)?;
    Stream::open(output.file(), console, |stream| match json {
        true => write_json_line(stream.out(), value),
        false => stream.text(&text()),
    })
}

/// A line of JSON about a graph of some file.
#[derive(Serialize)]
pub struct FileRow<'a, T> {
    pub graph_file: std::borrow::Cow<'a, str>,
    #[serde(flatten)]
    pub about: T,
}
