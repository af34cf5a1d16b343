//! Tracks for the sideways runs between two rows.
//!
//! Runs that start or end at one point and go the same way share a track. Of two that go right, the
//! one further right lies higher, and the reverse going left. Then two runs cross only if their
//! ends are in opposite orders, and only once.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

/// The least distance between two runs on one track.
const CLEARANCE: i32 = 7;
/// Two upright lines nearer than this look like one.
const TOO_NEAR: i32 = 3;
const SIDESTEP: i32 = 5;

/// A line that comes down at `top`, moves sideways and goes on down at `bottom`.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub top: i32,
    pub bottom: i32,
    /// From 0 at the top of the channel. A straight run has none.
    pub track: Option<u32>,
    /// The x at which it leaves its track. It is beside `bottom` if another line is in the way.
    pub drop: i32,
}

impl Run {
    pub fn new(top: i32, bottom: i32) -> Run {
        Run { top, bottom, track: None, drop: bottom }
    }

    fn way(&self) -> i32 {
        (self.bottom - self.top).signum()
    }
}

/// Runs that share a track.
struct Net {
    way: i32,
    /// The x that they all start or end at.
    anchor: i32,
    /// The other end that is furthest from there.
    far: i32,
    /// The middle of the average run.
    middle: f64,
    runs: Vec<usize>,
}

/// Sets the track of each run, and gives the number of tracks.
pub(super) fn assign(runs: &mut [Run]) -> u32 {
    let mut skyline = Skyline(BTreeMap::from([(i32::MIN, 0)]));
    let mut tracks = 0;
    for net in from_the_top(nets(runs)) {
        // With no clearance at the anchor, the two halves of a fork can lie level.
        let track = match net.anchor < net.far {
            true => skyline.stack(net.anchor, net.far + CLEARANCE),
            false => skyline.stack(net.far - CLEARANCE, net.anchor),
        };
        net.runs.iter().for_each(|&run| runs[run].track = Some(track));
        tracks = tracks.max(track + 1);
    }
    sidestep(runs);
    tracks
}

/// The forks, which include the single runs, and the joins.
fn nets(runs: &[Run]) -> [Vec<Net>; 2] {
    let mut distinct: Vec<[i32; 2]> = runs.iter().map(|run| [run.top, run.bottom]).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let mut sharing: [FxHashMap<(i32, i32), u32>; 2] = Default::default();
    for ends in distinct {
        for (sharing, x) in sharing.iter_mut().zip(ends) {
            *sharing.entry((x, (ends[1] - ends[0]).signum())).or_default() += 1;
        }
    }
    let mut nets: [BTreeMap<(i32, i32), Net>; 2] = Default::default();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.way() != 0) {
        let way = run.way();
        let joins = sharing[1][&(run.bottom, way)] > sharing[0][&(run.top, way)];
        let (anchor, far) = if joins { (run.bottom, run.top) } else { (run.top, run.bottom) };
        let fresh = Net { way, anchor, far, middle: 0.0, runs: Vec::new() };
        let net = nets[usize::from(joins)].entry((way, -way * anchor)).or_insert(fresh);
        if far.abs_diff(anchor) > net.far.abs_diff(anchor) {
            net.far = far;
        }
        net.runs.push(index);
        net.middle += (f64::from(run.top + run.bottom) / 2.0 - net.middle) / net.runs.len() as f64;
    }
    nets.map(|nets| nets.into_values().collect())
}

/// Interleaves forks and joins, each of which are in order already.
fn from_the_top(nets: [Vec<Net>; 2]) -> impl Iterator<Item = Net> {
    let [mut forks, mut joins] = nets.map(|nets| nets.into_iter().peekable());
    let height = |net: &Net| (net.way, -f64::from(net.way) * net.middle);
    std::iter::from_fn(move || match (forks.peek(), joins.peek()) {
        (Some(fork), Some(join)) if height(join) < height(fork) => joins.next(),
        (Some(_), _) => forks.next(),
        (None, _) => joins.next(),
    })
}

/// Keeps a run from dropping onto a line that is still on its way down to a lower track.
fn sidestep(runs: &mut [Run]) {
    let mut descents: Vec<(i32, u32)> =
        runs.iter().filter_map(|run| Some((run.top, run.track?))).collect();
    descents.sort_unstable_by_key(|&(x, track)| (x, std::cmp::Reverse(track)));
    descents.dedup_by_key(|(x, _)| *x);
    for run in runs {
        let Some(track) = run.track else { continue };
        let near = &descents[descents.partition_point(|&(x, _)| x < run.bottom - TOO_NEAR)..];
        let mut near = near.iter().take_while(|&&(x, _)| x <= run.bottom + TOO_NEAR);
        if let Some((x, _)) = near.find(|&&(x, lowest)| lowest >= track && x != run.top) {
            run.drop = x - run.way() * SIDESTEP.min(x.abs_diff(run.top) as i32);
        }
    }
}

/// From each x to the next, the first free track.
struct Skyline(BTreeMap<i32, u32>);

impl Skyline {
    /// Takes the first track that lies below everything from `left` up to `right`.
    fn stack(&mut self, left: i32, right: i32) -> u32 {
        let level_at = |x: i32| self.0.range(..=x).next_back().map_or(0, |(_, level)| *level);
        let (first, beyond) = (level_at(left), level_at(right));
        let track = self
            .0
            .extract_if(left..right, |_, _| true)
            .map(|(_, level)| level)
            .fold(first, u32::max);
        self.0.extend([(left, track + 1), (right, beyond)]);
        track
    }
}
