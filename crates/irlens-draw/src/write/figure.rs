//! The outlines of nodes, lines and arrowheads as SVG path data, which a canvas reads too.

use std::fmt::{self, Display, Formatter};

use crate::{Arrow, Dash, Edge, Point, Rect, Shape};

const CORNER_RADIUS: i32 = 5;

/// A node's outline.
pub(super) struct Outline(pub Shape, pub Rect);

impl Display for Outline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Outline(shape, Rect { x, y, width, height }) = *self;
        let r = if shape == Shape::Box { 3 } else { shape.recess(height, height / 2) };
        let (flat, side, half) = (width - 2 * r, height - 2 * r, height / 2);
        write!(f, "M{} {y}h{flat}", x + r)?;
        if shape == Shape::Diamond {
            return write!(f, "l{r} {half} -{r} {half}h{}l-{r} -{half}z", -flat);
        }
        write!(f, "a{r} {r} 0 0 1 {r} {r}v{side}a{r} {r} 0 0 1 -{r} {r}h{}", -flat)?;
        write!(f, "a{r} {r} 0 0 1 -{r} -{r}v{}a{r} {r} 0 0 1 {r} -{r}z", -side)
    }
}

/// An edge's line with its corners rounded. It stops inside the arrowhead, to keep the tip sharp.
pub(super) struct Line<'a>(pub &'a Edge, pub &'a [Point]);

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Line(edge, path) = *self;
        let [first, second] = [path[0], path[1]];
        let [before_last, last] = [path[path.len() - 2], path[path.len() - 1]];
        let short = |arrow| if edge.arrow == arrow { head_length(edge) - 2 } else { 0 };
        let mut at = towards(first, second, short(Arrow::Backward));
        write!(f, "M{} {}", at.x, at.y)?;
        for corner in path.windows(3) {
            let radius = CORNER_RADIUS
                .min(distance(corner[0], corner[1]).min(distance(corner[1], corner[2])) / 2);
            let (start, end) =
                (towards(corner[1], corner[0], radius), towards(corner[1], corner[2], radius));
            write!(f, "l{} {}", start.x - at.x, start.y - at.y)?;
            write!(
                f,
                "q{} {} {} {}",
                corner[1].x - start.x,
                corner[1].y - start.y,
                end.x - start.x,
                end.y - start.y
            )?;
            at = end;
        }
        let end = towards(last, before_last, short(Arrow::Forward));
        write!(f, "l{} {}", end.x - at.x, end.y - at.y)
    }
}

/// An edge's arrowhead, or nothing.
pub(super) struct Head<'a>(pub &'a Edge, pub &'a [Point]);

impl Display for Head<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Head(edge, path) = *self;
        let (tip, behind) = match edge.arrow {
            Arrow::Forward => (path[path.len() - 1], path[path.len() - 2]),
            Arrow::Backward => (path[0], path[1]),
            Arrow::None => return Ok(()),
        };
        let (dx, dy) = ((behind.x - tip.x).signum(), (behind.y - tip.y).signum());
        let length = head_length(edge);
        let half = length * 4 / 9;
        write!(f, "M{} {}l{} {}", tip.x, tip.y, dx * length + dy * half, dy * length + dx * half)?;
        write!(f, " {} {}z", -2 * dy * half, -2 * dx * half)
    }
}

/// The lengths of the dashes and gaps of an edge's line.
pub(super) fn dashes(edge: &Edge) -> Option<[f64; 2]> {
    match edge.dash {
        Dash::Solid => None,
        Dash::Dashed => Some([4.0 + edge.width, 3.0]),
        Dash::Dotted => Some([edge.width, 2.5]),
    }
}

fn head_length(edge: &Edge) -> i32 {
    (5.5 + 1.5 * edge.width).clamp(7.0, 12.0) as i32
}

fn distance(a: Point, b: Point) -> i32 {
    (a.x - b.x).abs().max((a.y - b.y).abs())
}

fn towards(from: Point, to: Point, length: i32) -> Point {
    let whole = i64::from(distance(from, to).max(1));
    let part = |offset: i32| (i64::from(offset) * i64::from(length).min(whole) / whole) as i32;
    from + Point::new(part(to.x - from.x), part(to.y - from.y))
}
