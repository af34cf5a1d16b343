//! The y of every row and track, and the finished paths.

use super::channels::{self, Run};
use super::columns::{Columns, LOWER, Strand, UPPER};
use super::ports::Ports;
use super::{Drawing, Graph, HEAD, RIGHT, Role, TAIL};
use crate::geometry::extend_path;
use crate::{Point, Rect};

const TRACK_GAP: i32 = 6;
/// The tracks of a busy channel close up to keep it about this high, but stay 2 points apart.
const HIGHEST_CHANNEL: i32 = 360;
const LABEL_HEIGHT: i32 = 13;

#[derive(Clone, Default)]
struct Row {
    /// The top of its vertices.
    top: i32,
    /// The runs of the channel below it.
    runs: Vec<Run>,
    first_track: i32,
    track_gap: i32,
    channel_bottom: i32,
}

pub(super) fn draw(graph: &Graph, columns: &Columns, ports: &Ports, xs: &[i32]) -> Drawing {
    let row_of = |vertex: usize| columns.columns[vertex].rows[UPPER] as usize;
    let mut rows = vec![Row::default(); columns.rows];
    let mut add_run = |row: usize, top: i32, bottom: i32| {
        rows[row].runs.push(Run::new(top, bottom));
        (row, rows[row].runs.len() - 1)
    };
    let runs_of = |strand: &Strand| {
        let [top, bottom] = [UPPER, LOWER]
            .map(|end| xs[strand.vertices[end]] + ports.spots[strand.ports[end]].exit());
        let [first, last] = strand.vertices.map(row_of);
        match strand.trunk {
            Some(trunk) => {
                vec![add_run(first, top, xs[trunk]), add_run(last - 1, xs[trunk], bottom)]
            }
            None => vec![add_run(first, top, bottom)],
        }
    };
    let runs: Vec<Vec<(usize, usize)>> = columns.strands.iter().map(runs_of).collect();
    let height = stack_rows(graph, columns, ports, &mut rows);

    let standing = columns.columns.iter().enumerate().filter(|(_, column)| !column.merged);
    let right_side =
        |column: usize| xs[column] + ports.rooms.get(column).map_or(0, |room| room.reach[RIGHT]);
    let width = standing.map(|(column, _)| right_side(column)).max().unwrap_or(0);
    let boxes =
        graph.vertices.iter().zip(&ports.rooms).enumerate().map(|(index, (vertex, room))| Rect {
            x: xs[index] - vertex.width.max(2 * room.half_width - vertex.width % 2) / 2,
            y: if vertex.role == Role::Exit { height } else { rows[row_of(index)].top },
            width: vertex.width.max(2 * room.half_width - vertex.width % 2),
            height: vertex.height,
        });
    let mut drawing = Drawing {
        bounds: Rect { x: 0, y: 0, width, height },
        boxes: boxes.collect(),
        ..Drawing::default()
    };

    for ((link, strand), runs) in graph.links.iter().zip(&columns.strands).zip(runs) {
        let [upper, lower] = [UPPER, LOWER].map(|end| stub(strand, end, ports, &drawing.boxes));
        let between = runs.iter().flat_map(|&(row, run)| rows[row].corners(run));
        let mut path = Vec::new();
        upper
            .into_iter()
            .chain(between)
            .chain(lower.into_iter().rev())
            .for_each(|point| extend_path(&mut path, point));
        if strand.upward {
            path.reverse();
        }
        drawing.paths.push(path);

        let labelled =
            [UPPER, LOWER].into_iter().find(|&end| link.ends[strand.link_end(end)].label_width > 0);
        drawing.labels.push(labelled.map(|end| {
            let rect = drawing.boxes[strand.vertices[end]];
            let y = if strand.link_end(end) == TAIL {
                rect.bottom() + 2
            } else {
                rect.y - LABEL_HEIGHT
            };
            Point::new(rect.centre().x + ports.spots[strand.ports[end]].label, y)
        }));
    }
    drawing
}

/// Sets the heights in each row, and gives the height of them all.
fn stack_rows(graph: &Graph, columns: &Columns, ports: &Ports, rows: &mut [Row]) -> i32 {
    let mut extents = vec![(0, 0); rows.len()];
    for ((vertex, room), column) in graph.vertices.iter().zip(&ports.rooms).zip(&columns.columns) {
        let (above, below) = &mut extents[column.rows[UPPER] as usize];
        if vertex.role == Role::Node {
            *above = room.margins[HEAD].max(*above);
            *below = (vertex.height + room.margins[TAIL]).max(*below);
        }
    }
    let mut y = 0;
    let last = rows.len() - 1;
    for (index, (row, (above, below))) in rows.iter_mut().zip(extents).enumerate() {
        let tracks = channels::assign(&mut row.runs) as i32;
        let sidesteps = row.runs.iter().any(|run| run.drop != run.bottom);
        row.top = y + above;
        row.first_track = row.top + below + TRACK_GAP - 1;
        row.track_gap = (HIGHEST_CHANNEL / tracks.max(1)).clamp(2, TRACK_GAP);
        let after_tracks = if sidesteps { 2 * TRACK_GAP } else { 3 };
        row.channel_bottom = row.first_track + (tracks - 1).max(0) * row.track_gap + after_tracks;
        y = if index == last { row.top + below } else { row.channel_bottom };
    }
    y
}

/// The points from a link's port outward, as far as they belong to the vertex.
fn stub(strand: &Strand, end: usize, ports: &Ports, boxes: &[Rect]) -> Vec<Point> {
    let (rect, spot) = (boxes[strand.vertices[end]], ports.spots[strand.ports[end]]);
    let (y, outward) = if strand.link_end(end) == TAIL { (rect.bottom(), 1) } else { (rect.y, -1) };
    let point =
        |offset: i32, distance: i32| Point::new(rect.centre().x + offset, y + outward * distance);
    match spot.hook {
        Some((lane, turn)) => {
            vec![point(spot.offset, 0), point(spot.offset, turn), point(lane, turn)]
        }
        None => vec![point(spot.offset, 0)],
    }
}

impl Row {
    fn corners(&self, run: usize) -> impl Iterator<Item = Point> {
        let Run { top, bottom, track, drop } = self.runs[run];
        let y = self.first_track + track.unwrap_or(0) as i32 * self.track_gap;
        let corners = [
            (top, y),
            (drop, y),
            (drop, self.channel_bottom - TRACK_GAP),
            (bottom, self.channel_bottom),
        ];
        corners.into_iter().take(if drop == bottom { 2 } else { 4 }).map(|(x, y)| Point::new(x, y))
    }
}
