use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use irlens_report::{Colour, Document, Style, Text};

/// A command's standard output, its messages on standard error, and its exit status so far.
///
/// Writing to it writes to standard output.
pub struct Console {
    out: BufWriter<Stdout>,
    colour: Colour,
    status: u8,
}

impl Console {
    pub(crate) fn new() -> Console {
        let colour = colour_of(&io::stdout());
        Console { out: BufWriter::with_capacity(64 << 10, io::stdout()), colour, status: 0 }
    }

    /// Whether standard output takes colour. `NO_COLOR` and `CLICOLOR_FORCE` are respected.
    pub fn colour(&self) -> Colour {
        self.colour
    }

    /// Whether standard output is a terminal.
    pub fn is_terminal(&self) -> bool {
        self.out.get_ref().is_terminal()
    }

    /// Prints styled text as it is.
    pub fn text(&mut self, text: &Text) -> io::Result<()> {
        text.write_text(&mut self.out, self.colour)
    }

    /// Prints a document.
    pub fn document(&mut self, document: &Document) -> io::Result<()> {
        document.write_text(&mut self.out, self.colour)
    }

    /// Tells the user something that is not part of the answer.
    pub fn note(&mut self, message: impl Display) {
        self.message(Style::Name, "note", &message);
    }

    /// Tells the user that the answer may not be what they expect.
    pub fn warning(&mut self, message: impl Display) {
        self.message(Style::Warning, "warning", &message);
    }

    /// Reports bad input that the command goes on past. The exit status will be 2.
    pub fn error(&mut self, message: impl Display) {
        self.message(Style::Bad, "error", &message);
        self.status = 2;
    }

    /// Records that a check which the user asked for failed. The exit status will be at least 1.
    pub fn check_failed(&mut self) {
        self.status = self.status.max(1);
    }

    /// Passes on the exit status of a program that the command ran.
    pub fn set_status(&mut self, status: u8) {
        self.status = status;
    }

    pub(crate) fn status(&self) -> u8 {
        self.status
    }

    fn message(&mut self, style: Style, label: &str, message: &dyn Display) {
        let mut line = Text::styled(style, label);
        line.plain(": ").display(Style::Plain, message).newline();
        // Keeps the two streams in order. A failure to flush comes back at the next write, and a
        // failure of standard error has nowhere to go.
        let _ = self.out.flush();
        let _ = line.write_text(&mut io::stderr().lock(), colour_of(&io::stderr()));
    }
}

impl Write for Console {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn colour_of(stream: &impl anstream::stream::RawStream) -> Colour {
    match anstream::AutoStream::choice(stream) {
        anstream::ColorChoice::Never => Colour::Off,
        _ => Colour::On,
    }
}
