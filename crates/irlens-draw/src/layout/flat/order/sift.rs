//! Moving one column at a time to the place where it crosses least.
//!
//! Passing a neighbour changes crossings only just above and just below the rows that the two
//! share, so a walk along the order finds the cost of every place.

use super::super::columns::{LOWER, UPPER};
use super::{Order, Tie, Web};

/// The cost of a crossing, for each unit of the two weights.
const CROSSING: i64 = 8;
/// The same for links that share a vertex, which are easy to tell apart.
const KIN_CROSSING: i64 = 1;
/// What a settled column must gain in order to move: three plain crossings.
const INERTIA: i64 = 3 * 4 * CROSSING;
const MOST_ROUNDS: usize = 12;
/// A large graph looks only so far each way that it can afford this many rounds.
const LEAST_ROUNDS: usize = 4;

pub(super) fn improve(web: &Web, order: &mut Order, settled: &[bool], steps: usize) {
    let count = order.columns.len();
    let rows = order.columns.iter().map(|&column| web.columns.columns[column].rows).collect();
    let window = (steps / (2 * LEAST_ROUNDS * count)).max(16);
    let mut sifter = Sifter { web, order, rows, window, steps: 0, company: 24 };
    for _ in 0..MOST_ROUNDS {
        let mut gain = 0;
        for column in sifter.order.columns.clone() {
            gain += sifter.sift(column, settled[column]);
        }
        if gain == 0 || sifter.steps > steps {
            break;
        }
    }
}

struct Sifter<'a> {
    web: &'a Web<'a>,
    order: &'a mut Order,
    /// The rows of the column at each place, side by side for a quick scan.
    rows: Vec<[u32; 2]>,
    window: usize,
    steps: usize,
    company: i64,
}

/// A place to move to: the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    cost: i64,
    distance: usize,
    place: usize,
}

impl Sifter<'_> {
    /// Moves a column to its best place, and gives the gain.
    fn sift(&mut self, column: usize, settled: bool) -> i64 {
        let from = self.order.place[column];
        let ideal = if settled { from } else { self.among_ties(column).unwrap_or(from) };
        let leftward = (from.saturating_sub(self.window)..from).rev();
        let rightward = from + 1..self.rows.len().min(from + 1 + self.window);
        let walks =
            [self.walk(column, leftward, -1, ideal), self.walk(column, rightward, 1, ideal)];
        let staying = walks[0].0.cost.min(walks[1].0.cost);
        let best = walks[0].1.min(walks[1].1);
        if settled && staying - best.cost <= INERTIA {
            return 0;
        }
        self.shift(from, best.place);
        staying - best.cost
    }

    /// The best place before passing anything, and the best of all, going one way.
    fn walk(
        &mut self,
        column: usize,
        places: impl ExactSizeIterator<Item = usize>,
        way: i64,
        ideal: usize,
    ) -> (Choice, Choice) {
        let from = self.order.place[column];
        let [top, bottom] = self.rows[from];
        let bundle = self.bundle(column);
        self.steps += places.len() / 4;
        // Between two columns that share a row with ours, every place costs the same.
        let choice = |cost: i64, start: usize, end: usize| {
            let place = ideal.clamp(start.min(end), start.max(end));
            Choice { cost, distance: place.abs_diff(ideal), place }
        };
        let (mut cost, mut start, mut end) = (0, from, from);
        let (mut first, mut best) = (None, Choice { cost: i64::MAX, distance: 0, place: from });
        let mut after_kin = false;
        for place in places {
            if self.rows[place][UPPER] <= bottom && top <= self.rows[place][LOWER] {
                let other = self.order.columns[place];
                let before_kin = bundle.is_some() && self.bundle(other) == bundle;
                let here =
                    choice(cost - self.company * i64::from(after_kin || before_kin), start, end);
                first.get_or_insert(here);
                best = best.min(here);
                cost += way * self.cost_of_passing(column, other);
                (start, after_kin) = (place, before_kin);
            }
            end = place;
        }
        let last = choice(cost - self.company * i64::from(after_kin), start, end);
        (first.unwrap_or(last), best.min(last))
    }

    fn bundle(&self, column: usize) -> Option<usize> {
        self.web.columns.columns[column].link.map(|link| self.web.columns.strands[link].bundle)
    }

    /// The weighted mean of the places that a column's ties go to.
    fn among_ties(&self, column: usize) -> Option<usize> {
        let (mut sum, mut total) = (0, 0);
        for tie in self.web.ties[column].iter().flatten() {
            sum += self.order.place[tie.column as usize] * tie.weight as usize;
            total += tie.weight as usize;
        }
        sum.checked_div(total)
    }

    /// The change in cost when `column` goes from the left of `other` to its right.
    fn cost_of_passing(&mut self, column: usize, other: usize) -> i64 {
        let [our_rows, their_rows] =
            [column, other].map(|column| self.web.columns.columns[column].rows);
        let place = &self.order.place;
        let spot = |tie: &Tie| ((place[tie.column as usize] as i64) << 32) + i64::from(tie.nudge);
        // A trunk that goes on past the other's end is tied to itself, where the two stand.
        let here = (place[other] as i64) << 32;
        let mut change = 0;
        for end in [UPPER, LOWER] {
            let (ours, theirs) = (&self.web.ties[column][end], &self.web.ties[other][end]);
            let beyond = if end == UPPER {
                their_rows[end].cmp(&our_rows[end])
            } else {
                our_rows[end].cmp(&their_rows[end])
            };
            for a in ours {
                let ours_at = if beyond.is_gt() { here } else { spot(a) };
                for b in theirs {
                    let theirs_at = if beyond.is_lt() { here } else { spot(b) };
                    change += (theirs_at - ours_at).signum() * crossing_cost(a, b);
                }
            }
            self.steps += 1 + ours.len() * theirs.len();
        }
        change
    }

    fn shift(&mut self, from: usize, to: usize) {
        let span = from.min(to)..from.max(to) + 1;
        let turn = if from < to { 1 } else { span.len() - 1 };
        self.order.columns[span.clone()].rotate_left(turn);
        self.rows[span.clone()].rotate_left(turn);
        span.for_each(|place| self.order.place[self.order.columns[place]] = place);
    }
}

fn crossing_cost(a: &Tie, b: &Tie) -> i64 {
    let ([p, q], [r, s]) = (a.vertices, b.vertices);
    let kin = (p == r) | (p == s) | (q == r) | (q == s);
    i64::from(a.weight * b.weight) * if kin { KIN_CROSSING } else { CROSSING }
}
