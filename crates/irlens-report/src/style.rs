use anstyle::AnsiColor;

/// Whether terminal text carries escape codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Plain text.
    Off,
    /// ANSI colours.
    On,
}

/// What a piece of text is. Each output format chooses how that looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Ordinary text.
    #[default]
    Plain,
    /// A title, or whatever must be seen first.
    Strong,
    /// Offsets, comments and other things to read past.
    Dim,
    /// A keyword or mnemonic.
    Keyword,
    /// The name of a function, type or value.
    Name,
    /// A number or string in code.
    Literal,
    /// Something added, passed or improved.
    Good,
    /// Something changed, or near a limit.
    Warning,
    /// Something removed, failed or hot.
    Bad,
    /// One of several colours that only tell things apart. They repeat.
    Series(u8),
}

const SERIES: [(AnsiColor, &str); 6] = [
    (AnsiColor::Cyan, "cyan"),
    (AnsiColor::Yellow, "yellow"),
    (AnsiColor::Magenta, "magenta"),
    (AnsiColor::Green, "green"),
    (AnsiColor::Blue, "blue"),
    (AnsiColor::Red, "red"),
];

impl Style {
    /// The style on a terminal, and its class in the page shell's style sheet.
    pub(crate) fn look(self) -> (anstyle::Style, &'static str) {
        let series = match self {
            Style::Plain => return (anstyle::Style::new(), ""),
            Style::Strong => return (anstyle::Style::new().bold(), "strong"),
            Style::Dim => return (anstyle::Style::new().dimmed(), "dim"),
            Style::Name => 0,
            Style::Warning => 1,
            Style::Keyword => 2,
            Style::Good => 3,
            Style::Literal => 4,
            Style::Bad => 5,
            Style::Series(index) => usize::from(index) % SERIES.len(),
        };
        let (colour, class) = SERIES[series];
        (colour.on_default(), class)
    }
}
