//! Sweeping down and up the rows, putting each column at the average of its ties to the row before.

use super::super::columns::{LOWER, UPPER};
use super::{Order, Tie, Web};

const NONE: usize = usize::MAX;

/// The best of `order` and those after each of `sweeps` sweeps.
pub(super) fn improve(web: &Web, mut order: Order, sweeps: usize) -> Order {
    let mut best = (crossings(web, &order), order.clone());
    for from in [UPPER, LOWER].into_iter().cycle().take(sweeps) {
        if best.0 == 0 {
            break;
        }
        order = sweep(web, &order, from);
        let count = crossings(web, &order);
        if count < best.0 {
            best = (count, order.clone());
        }
    }
    best.1
}

/// For each row, the columns whose `end` is in it, in order.
fn starting_in_rows(web: &Web, order: &Order, end: usize) -> Vec<Vec<usize>> {
    let mut rows = vec![Vec::new(); web.columns.rows];
    for &column in &order.columns {
        rows[web.columns.columns[column].rows[end] as usize].push(column);
    }
    rows
}

fn sweep(web: &Web, old: &Order, from: usize) -> Order {
    let mut rows: Vec<_> = starting_in_rows(web, old, from).into_iter().zip(0..).collect();
    if from == LOWER {
        rows.reverse();
    }
    let count = web.ties.len();
    // The new order as a linked list, which starts at `count`.
    let mut next = vec![NONE; count + 1];
    let mut index_in_row = vec![0.0; count];
    let mut row: Vec<(f32, usize)> = Vec::new();
    let mut previous = NONE as u32;
    for (starting, number) in rows {
        row.retain(|&(_, column)| web.columns.columns[column].rows[1 - from] != previous);
        let passing = row.len();
        row.extend(
            starting
                .iter()
                .map(|&column| (average(&web.ties[column][from], &index_in_row), column)),
        );
        keep_untied_in_place(&mut row, passing, old);
        row.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut left = count;
        for (index, (key, column)) in row.iter_mut().enumerate() {
            if web.columns.columns[*column].rows[from] == number {
                next[*column] = std::mem::replace(&mut next[left], *column);
            }
            (*key, index_in_row[*column], left) = (index as f32, index as f32, *column);
        }
        previous = number;
    }
    Order::new(
        std::iter::successors(Some(next[count]), |&column| {
            Some(next[column]).filter(|&c| c != NONE)
        })
        .collect(),
    )
}

/// Not a number if there are no ties.
fn average(ties: &[Tie], index_in_row: &[f32]) -> f32 {
    let (mut sum, mut total) = (0.0, 0.0);
    for tie in ties {
        let weight = tie.weight as f32 * if tie.is_control { 2.0 } else { 1.0 };
        let nudge = tie.nudge as f32 / (2 * tie.nudge.abs() + 200) as f32;
        sum += weight * (index_in_row[tie.column as usize] + nudge);
        total += weight;
    }
    sum / total
}

/// A column with no tie to the row before stays behind the one that it followed.
fn keep_untied_in_place(row: &mut [(f32, usize)], passing: usize, old: &Order) {
    if row[passing..].iter().any(|(key, _)| key.is_nan()) {
        row.sort_by_key(|&(_, column)| old.place[column]);
        let mut last = -1.0;
        for (key, _) in row {
            last = if key.is_nan() { last } else { *key };
            *key = last;
        }
    }
}

/// The cost of all crossings, those of links that share a vertex included.
pub(super) fn crossings(web: &Web, order: &Order) -> i64 {
    let mut index_in_row = vec![0; web.ties.len()];
    let mut row: Vec<usize> = Vec::new();
    let mut sums: Vec<i64> = Vec::new();
    let mut total = 0;
    for (starting, number) in starting_in_rows(web, order, UPPER).into_iter().zip(0..) {
        // A Fenwick tree of the weight that has come so far from each index above, right to left.
        let above = row.len();
        sums.clear();
        sums.resize(above + 1, 0);
        row.retain(|&column| web.columns.columns[column].rows[LOWER] >= number);
        row.extend(starting);
        row.sort_by_key(|&column| order.place[column]);
        for &column in &row {
            let passing = web.columns.columns[column].rows[UPPER] < number;
            let slot = |tie: &Tie| {
                above - index_in_row[if passing { column } else { tie.column as usize }]
            };
            for tie in &web.ties[column][UPPER] {
                let mut slot = slot(tie) - 1;
                while slot > 0 {
                    total += sums[slot] * i64::from(tie.weight);
                    slot &= slot - 1;
                }
            }
            for tie in &web.ties[column][UPPER] {
                let mut slot = slot(tie);
                while slot <= above {
                    sums[slot] += i64::from(tie.weight);
                    slot += 1 << slot.trailing_zeros();
                }
            }
        }
        row.iter().enumerate().for_each(|(index, &column)| index_in_row[column] = index);
    }
    total
}
