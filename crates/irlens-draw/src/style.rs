use std::fmt;

/// A colour, as `0xRRGGBB`. Choose it for a white page: the viewer adapts it to a dark one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u32);

impl Rgb {
    /// The default colour of text and outlines.
    pub const INK: Rgb = Rgb(0x1c2128);
    /// The default colour of edges.
    pub const SLATE: Rgb = Rgb(0x57606a);
    /// The default fill of nodes.
    pub const PAPER: Rgb = Rgb(0xf6f8fa);
    /// The page.
    pub const WHITE: Rgb = Rgb(0xffffff);

    /// The colour that lies `amount` (0 to 1) of the way to `other`.
    #[must_use]
    pub fn mix(self, other: Rgb, amount: f64) -> Rgb {
        let channel = |shift: u32| {
            let [from, to] = [self, other].map(|colour| f64::from(colour.0 >> shift & 0xff));
            ((from + (to - from) * amount.clamp(0.0, 1.0)).round() as u32) << shift
        };
        Rgb(channel(16) | channel(8) | channel(0))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0 & 0xff_ffff)
    }
}

/// The outline of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle.
    #[default]
    Box,
    /// A box with round ends.
    Oval,
    /// A box with pointed ends.
    Diamond,
}

impl Shape {
    /// How far a diamond's points stick out, at most.
    pub(crate) const POINT: i32 = 10;
    /// The radius of an oval's corners, at most.
    pub(crate) const ROUNDING: i32 = 14;

    /// How far inside its box the outline's side is, `from_middle` above or below the middle.
    pub(crate) fn recess(self, height: i32, from_middle: i32) -> i32 {
        let (half, from_middle) = (height / 2, from_middle.abs().min(height / 2));
        match self {
            Shape::Box => 0,
            Shape::Diamond => Shape::POINT.min(half) * from_middle / half.max(1),
            Shape::Oval => {
                let radius = Shape::ROUNDING.min(half);
                let into_corner = (from_middle - (half - radius)).max(0);
                radius - (radius * radius - into_corner * into_corner).isqrt()
            }
        }
    }
}

/// The type in which a node's label is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Font {
    /// Proportional and centred.
    #[default]
    Normal,
    /// The same, smaller: for constants. Such a node with one edge, of data, sits beside its user.
    Small,
    /// Fixed-width and flush left, with spaces kept: for listings.
    Code,
}

/// What an edge means to the layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flow {
    /// Runs straight down where it can. Those that close a cycle are found and drawn as back edges.
    #[default]
    Control,
    /// Runs down, and gives way to control flow.
    Data,
    /// Known to close a loop: it runs from the bottom of its source up to the top of its target.
    Back,
    /// Only associates two nodes, and has the least say in where they go.
    Info,
}

/// The pattern of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dash {
    /// Unbroken.
    #[default]
    Solid,
    /// Dashes.
    Dashed,
    /// Dots.
    Dotted,
}

/// Which end of an edge has the arrowhead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arrow {
    /// The target.
    #[default]
    Forward,
    /// The source, which still goes above. Control flow that points so is drawn as a back edge.
    Backward,
    /// Neither.
    None,
}

/// Singles a node or an edge out, on top of its own colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// Not singled out.
    #[default]
    None,
    /// A green halo.
    Added,
    /// A red halo.
    Removed,
    /// An amber halo.
    Changed,
    /// Pale, so that the rest stands out.
    Faded,
}

impl Mark {
    /// The colour of the halo.
    pub(crate) fn halo(self) -> Option<Rgb> {
        match self {
            Mark::Added => Some(Rgb(0x1fa650)),
            Mark::Removed => Some(Rgb(0xe5283c)),
            Mark::Changed => Some(Rgb(0xf0a000)),
            Mark::None | Mark::Faded => None,
        }
    }

    /// `colour` as it is shown under this mark.
    pub(crate) fn tint(self, colour: Rgb) -> Rgb {
        if self == Mark::Faded { colour.mix(Rgb::WHITE, 0.7) } else { colour }
    }

    /// The mark in a word, or nothing.
    pub(crate) fn name(self) -> &'static str {
        ["", "added", "removed", "changed", "faded"][self as usize]
    }
}
