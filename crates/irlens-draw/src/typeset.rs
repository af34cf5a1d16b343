//! Breaking labels into lines, and measuring them in the font that every format names first.

use std::sync::LazyLock;

use irlens_report::escape;
use ttf_parser::Face;

use crate::{Font, Node};

/// Proportional labels wrap at about this many characters.
const WRAP_AT: usize = 44;
/// What one line of a proportional label may wrap into. A ϕ can list thousands of inputs.
const MOST_WRAPPED_LINES: usize = 4;
const LONGEST_CODE_LINE: usize = 160;
const LONGEST_CAPTION: usize = 40;

/// The font of edge labels and port names.
pub(crate) const CAPTION: Font = Font::Small;

impl Font {
    /// In points.
    pub(crate) fn size(self) -> i32 {
        match self {
            Font::Normal => 12,
            Font::Small => 10,
            Font::Code => 11,
        }
    }

    /// For CSS. The later ones are about as wide as the first, or narrower.
    pub(crate) fn family(self) -> &'static str {
        match self {
            Font::Code => "'DejaVu Sans Mono', Menlo, Consolas, monospace",
            _ => "'DejaVu Sans', Verdana, Arial, sans-serif",
        }
    }

    pub(crate) fn line_height(self) -> i32 {
        self.size() + 3
    }

    /// The width of a line, rounded up.
    pub(crate) fn width(self, line: &str) -> i32 {
        static SANS: LazyLock<Metrics> = LazyLock::new(|| Metrics::of(dejavu::sans::regular()));
        static MONO: LazyLock<Metrics> =
            LazyLock::new(|| Metrics::of(dejavu::sans_mono::regular()));
        let metrics: &Metrics = if self == Font::Code { &MONO } else { &SANS };
        let ems: f32 = line.chars().map(|c| metrics.advance(c)).sum();
        (ems * self.size() as f32).ceil() as i32
    }
}

struct Metrics {
    face: Face<'static>,
    ascii: [f32; 128],
}

impl Metrics {
    fn of(font: &'static [u8]) -> Metrics {
        let face = Face::parse(font, 0).expect("the built-in font is valid");
        Metrics { ascii: std::array::from_fn(|code| look_up(&face, char::from(code as u8))), face }
    }

    fn advance(&self, c: char) -> f32 {
        self.ascii.get(c as usize).copied().unwrap_or_else(|| look_up(&self.face, c))
    }
}

/// In ems. A character that the font lacks comes from another, and may be as wide as an emoji.
fn look_up(face: &Face, c: char) -> f32 {
    let advance = face.glyph_index(c).and_then(|glyph| face.glyph_hor_advance(glyph));
    advance.map_or(1.25, |units| f32::from(units) / f32::from(face.units_per_em()))
}

/// A node's text as it is shown. Control characters are spelled out.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    /// Goes in front of the first line, and ends in a space if it is not empty.
    pub tag: String,
    /// At least one.
    pub lines: Vec<String>,
    /// Whether part of the label is left out.
    pub cut: bool,
}

impl Lines {
    pub fn of(node: &Node) -> Lines {
        let tag = if node.tag.is_empty() { String::new() } else { caption(&node.tag) + " " };
        let mut set = Lines { tag, lines: Vec::new(), cut: false };
        for line in node.label.lines().map(escape::controls) {
            if node.font == Font::Code {
                set.push_cut(&line, LONGEST_CODE_LINE);
            } else {
                set.push_wrapped(&line);
            }
        }
        if set.lines.is_empty() {
            set.lines.push(String::new());
        }
        set
    }

    pub fn width(&self, font: Font) -> i32 {
        let first = font.width(&self.tag) + font.width(&self.lines[0]);
        self.lines[1..].iter().map(|line| font.width(line)).fold(first, i32::max)
    }

    fn push_cut(&mut self, line: &str, longest: usize) {
        self.cut |= line.chars().nth(longest).is_some();
        self.lines.push(shorten(line, longest));
    }

    fn push_wrapped(&mut self, mut rest: &str) {
        for _ in 1..MOST_WRAPPED_LINES {
            let Some((limit, _)) = rest.char_indices().nth(WRAP_AT) else { break };
            let after = |marks: &[char]| rest[..limit].rfind(marks).filter(|at| *at > limit / 3);
            let end = after(&[' ']).or_else(|| after(&['.', '/', ':', '$', '_', ',', '(']));
            let (line, more) = rest.split_at(end.map_or(limit, |at| at + 1));
            self.lines.push(line.trim_end().to_owned());
            rest = more;
        }
        self.push_cut(rest, WRAP_AT);
    }
}

/// An edge's label or a port's name as it is shown.
pub(crate) fn caption(text: &str) -> String {
    shorten(&escape::controls(text), LONGEST_CAPTION)
}

/// A cluster's label as it is shown.
pub(crate) fn title(text: &str) -> String {
    shorten(&escape::controls(text), 2 * LONGEST_CAPTION)
}

fn shorten(text: &str, longest: usize) -> String {
    match text.chars().nth(longest) {
        Some(_) => text.chars().take(longest - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_at_words_and_says_when_it_cuts() {
        let short = Lines::of(&Node::new("a", "word ".repeat(10) + "\nnext\0"));
        assert_eq!(short.lines, ["word ".repeat(8).trim_end(), "word word ", "next\\u{0}"]);
        assert!(!short.cut);

        let long = Lines::of(&Node::new("a", "é".repeat(5000)));
        assert!(long.cut && long.lines.len() == 4 && long.lines[3].ends_with('…'));
    }

    #[test]
    fn measures_by_the_font() {
        // DejaVu Sans Mono advances 1233 of 2048 units.
        assert_eq!(Font::Code.width(&"i".repeat(100)), 663);
        assert!(Font::Normal.width("WWW") > 3 * Font::Normal.width("iii"));
    }
}
