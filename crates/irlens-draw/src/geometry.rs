use std::ops::Add;

/// A position in points, from the top left corner of the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Rightward.
    pub x: i32,
    /// Downward.
    pub y: i32,
}

impl Point {
    pub(crate) fn new(x: i32, y: i32) -> Point {
        Point { x, y }
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

/// A box, in points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Rect {
    /// The left side.
    pub x: i32,
    /// The top.
    pub y: i32,
    /// The width.
    pub width: i32,
    /// The height.
    pub height: i32,
}

impl Rect {
    /// The right side.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The bottom.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// The middle.
    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2, self.y + self.height / 2)
    }

    /// The least box that holds the points.
    #[cfg(feature = "html")]
    pub(crate) fn around(points: &[Point]) -> Rect {
        let range = |of: fn(&Point) -> i32| {
            let least = points.iter().map(of).min().unwrap_or(0);
            (least, points.iter().map(of).max().unwrap_or(0) - least)
        };
        let ((x, width), (y, height)) = (range(|point| point.x), range(|point| point.y));
        Rect { x, y, width, height }
    }

    pub(crate) fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub(crate) fn moved(self, by: Point) -> Rect {
        Rect { x: self.x + by.x, y: self.y + by.y, ..self }
    }
}

/// Appends a point to a path, so that the path keeps only its corners.
pub(crate) fn extend_path(path: &mut Vec<Point>, next: Point) {
    match path.as_mut_slice() {
        [.., last] if *last == next => {}
        [.., a, b] if (a.x == b.x && b.x == next.x) || (a.y == b.y && b.y == next.y) => *b = next,
        _ => path.push(next),
    }
}
