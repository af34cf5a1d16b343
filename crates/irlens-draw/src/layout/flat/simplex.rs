//! Placing variables on a line, some at least a distance apart and others as near a distance as can
//! be. Both the rows and the x coordinates are such a problem.
//!
//! It is the dual of a minimum-cost circulation, which the network simplex method solves exactly.
//! Each wish is an arc whose flow is the force that it exerts, bounded by its weight. The arcs of a
//! spanning tree are met exactly, and fix the positions. An arc outside the tree that is not met
//! and could push harder enters it, and the first arc on the cycle to reach its bound leaves.

use petgraph::graph::DiGraph;

const NONE: usize = usize::MAX;
const UNBOUNDED: i64 = i64::MAX / 4;
/// The steps allowed for each arc, some ten times what real graphs take. Past that the positions
/// so far are made to fit, and are merely less compact.
const STEPS_PER_ARC: usize = 20_000;

pub(super) struct Problem {
    count: usize,
    arcs: Vec<Arc>,
}

#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    distance: i64,
    /// By how much the flow can still rise and fall.
    room: [i64; 2],
}

impl Problem {
    pub fn new(count: usize) -> Problem {
        Problem { count, arcs: Vec::new() }
    }

    /// Puts `to` at least `distance` past `from`, at a cost of `weight` for each unit more.
    /// These must form no cycle.
    pub fn at_least(&mut self, from: usize, to: usize, distance: i32, weight: i64) {
        self.add(from, to, distance, [UNBOUNDED, weight]);
    }

    /// Costs `weight` for each unit by which `to` is not `distance` past `from`.
    pub fn near(&mut self, from: usize, to: usize, distance: i32, weight: i64) {
        self.add(from, to, distance, [weight, weight]);
    }

    fn add(&mut self, from: usize, to: usize, distance: i32, room: [i64; 2]) {
        self.arcs.push(Arc { from: from as u32, to: to as u32, distance: distance.into(), room });
    }

    /// The positions of least cost.
    pub fn solve(self) -> Vec<i32> {
        let mut bounds = DiGraph::<(), i64>::new();
        (0..self.count).for_each(|_| _ = bounds.add_node(()));
        let hard = self.arcs.iter().filter(|arc| arc.room[0] == UNBOUNDED);
        bounds.extend_with_edges(hard.map(|arc| (arc.from, arc.to, arc.distance)));
        let order = petgraph::algo::toposort(&bounds, None).expect("the bounds form no cycle");
        let make_fit = |positions: &mut [i64]| {
            for arc in order.iter().flat_map(|&variable| bounds.edges(variable)) {
                use petgraph::visit::EdgeRef;
                let least = positions[arc.source().index()] + arc.weight();
                positions[arc.target().index()] = least.max(positions[arc.target().index()]);
            }
        };

        let mut start = vec![0; self.count + 1];
        make_fit(&mut start);
        let mut tree = Tree::new(self.arcs, start);
        tree.optimise();
        make_fit(&mut tree.positions);
        let least = tree.positions[..self.count].iter().copied().min().unwrap_or(0);
        tree.positions[..self.count].iter().map(|position| (position - least) as i32).collect()
    }
}

struct Tree {
    /// The problem's arcs, then one from each variable to the root, which never carries flow.
    arcs: Vec<Arc>,
    real_arcs: usize,
    positions: Vec<i64>,
    branches: Vec<Branch>,
    steps: usize,
    /// Where the search for an entering arc goes on.
    cursor: usize,
}

#[derive(Clone, Copy)]
struct Branch {
    parent: usize,
    /// The arc to the parent.
    arc: usize,
    size: usize,
    first_child: usize,
    next: usize,
    previous: usize,
}

impl Tree {
    fn new(mut arcs: Vec<Arc>, positions: Vec<i64>) -> Tree {
        let (root, real_arcs) = (positions.len() - 1, arcs.len());
        arcs.extend((0..root).map(|variable| Arc {
            from: variable as u32,
            to: root as u32,
            distance: -positions[variable],
            room: [UNBOUNDED, 0],
        }));
        let leaf = Branch {
            parent: NONE,
            arc: NONE,
            size: 1,
            first_child: NONE,
            next: NONE,
            previous: NONE,
        };
        let mut tree = Tree {
            arcs,
            real_arcs,
            positions,
            branches: vec![leaf; root + 1],
            steps: 0,
            cursor: 0,
        };
        (0..root).for_each(|variable| tree.attach(variable, root, real_arcs + variable));
        tree.branches[root].size = root + 1;
        tree
    }

    fn optimise(&mut self) {
        while self.steps < STEPS_PER_ARC * self.real_arcs
            && let Some(arc) = self.entering()
        {
            self.pivot(arc);
        }
    }

    fn slack(&self, arc: &Arc) -> i64 {
        self.positions[arc.to as usize] - self.positions[arc.from as usize] - arc.distance
    }

    /// The arc furthest from being met, in the next stretch of arcs that has any.
    fn entering(&mut self) -> Option<usize> {
        let stretch = (self.real_arcs.isqrt() / 2).max(8);
        let (mut worst, mut found) = (0, None);
        let mut seen = 0;
        while found.is_none() && seen < self.real_arcs {
            let end = (self.cursor + stretch).min(self.real_arcs);
            for (index, arc) in (self.cursor..).zip(&self.arcs[self.cursor..end]) {
                let slack = self.slack(arc);
                if slack.abs() > worst && arc.room[usize::from(slack > 0)] > 0 {
                    (worst, found) = (slack.abs(), Some(index));
                }
            }
            seen += end - self.cursor;
            self.cursor = end % self.real_arcs;
        }
        self.steps += seen;
        found
    }

    /// Sends flow over `entering` from `first` to `second`, up the tree and down again.
    fn pivot(&mut self, entering: usize) {
        let arc = self.arcs[entering];
        let slack = self.slack(&arc);
        let way = usize::from(slack > 0);
        let ends = [arc.from as usize, arc.to as usize];
        let (first, second) = (ends[way], ends[1 - way]);
        let join = self.join(first, second);

        // Of equal bottlenecks the last one leaves, which keeps the method from going in circles.
        let (mut amount, mut leaving) = (arc.room[way], None);
        for (start, other, up) in [(first, second, false), (second, first, true)] {
            let mut variable = start;
            while variable != join {
                let (arc, way) = self.step(variable, up);
                let room = self.arcs[arc].room[way];
                if room < amount || (up && room == amount) {
                    (amount, leaving) = (room, Some((variable, start, other)));
                }
                variable = self.branches[variable].parent;
                self.steps += 1;
            }
        }
        if amount > 0 {
            self.push((entering, way), amount);
            for (mut variable, up) in [(first, false), (second, true)] {
                while variable != join {
                    self.push(self.step(variable, up), amount);
                    variable = self.branches[variable].parent;
                }
            }
        }
        if let Some((cut, inside, outside)) = leaving {
            self.regraft(cut, inside, outside, entering, join);
            self.shift(inside, if inside == ends[0] { slack } else { -slack });
        }
    }

    fn join(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let smaller =
                if self.branches[a].size < self.branches[b].size { &mut a } else { &mut b };
            *smaller = self.branches[*smaller].parent;
        }
        a
    }

    /// The arc above a variable, and the way in which going up or down it changes its flow.
    fn step(&self, variable: usize, up: bool) -> (usize, usize) {
        let arc = self.branches[variable].arc;
        (arc, usize::from((self.arcs[arc].from as usize == variable) != up))
    }

    fn push(&mut self, (arc, way): (usize, usize), amount: i64) {
        self.arcs[arc].room[way] -= amount;
        self.arcs[arc].room[1 - way] += amount;
    }

    /// Cuts off the subtree at `cut`, and hangs it by its member `inside` from `outside`.
    fn regraft(&mut self, cut: usize, inside: usize, outside: usize, arc: usize, join: usize) {
        let moved = self.branches[cut].size;
        for (mut variable, change) in [(self.branches[cut].parent, -1), (outside, 1)] {
            while variable != join {
                let branch = &mut self.branches[variable];
                branch.size = branch.size.wrapping_add_signed(change * moved as isize);
                variable = branch.parent;
            }
        }
        let (mut variable, mut parent, mut arc, mut size) = (inside, outside, arc, moved);
        loop {
            let old = self.branches[variable];
            self.detach(variable);
            self.attach(variable, parent, arc);
            self.branches[variable].size = size;
            if variable == cut {
                return;
            }
            (variable, parent, arc, size) = (old.parent, variable, old.arc, moved - old.size);
        }
    }

    fn detach(&mut self, variable: usize) {
        let Branch { parent, next, previous, .. } = self.branches[variable];
        match previous {
            NONE => self.branches[parent].first_child = next,
            _ => self.branches[previous].next = next,
        }
        if next != NONE {
            self.branches[next].previous = previous;
        }
    }

    fn attach(&mut self, variable: usize, parent: usize, arc: usize) {
        let next = std::mem::replace(&mut self.branches[parent].first_child, variable);
        if next != NONE {
            self.branches[next].previous = variable;
        }
        self.branches[variable] =
            Branch { parent, arc, next, previous: NONE, ..self.branches[variable] };
    }

    /// Moves a subtree, or everything else the other way if that is less work.
    fn shift(&mut self, subtree: usize, by: i64) {
        let root = self.branches.len() - 1;
        let small = 2 * self.branches[subtree].size <= root;
        let (top, skipped, by) = if small { (subtree, NONE, by) } else { (root, subtree, -by) };
        let mut variable = top;
        loop {
            self.steps += 1;
            if variable != skipped {
                self.positions[variable] += by;
                if self.branches[variable].first_child != NONE {
                    variable = self.branches[variable].first_child;
                    continue;
                }
            }
            while variable != top && self.branches[variable].next == NONE {
                variable = self.branches[variable].parent;
            }
            if variable == top {
                return;
            }
            variable = self.branches[variable].next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(arcs: &[Arc], positions: &[i32]) -> i64 {
        let cost = |arc: &Arc| {
            let slack =
                i64::from(positions[arc.to as usize] - positions[arc.from as usize]) - arc.distance;
            slack.abs() * arc.room[usize::from(slack > 0)].min(1 << 30)
        };
        arcs.iter().map(cost).sum()
    }

    /// The cost is L-convex, so a solution is optimal if no set of variables gains by moving one step.
    #[test]
    fn no_set_of_variables_can_move_to_advantage() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let count = random.usize(2..8);
            let mut problem = Problem::new(count);
            for _ in 0..random.usize(..16) {
                let from = random.usize(..count - 1);
                let to = random.usize(from + 1..count);
                match random.bool() {
                    true => problem.at_least(from, to, random.i32(0..9), random.i64(0..4)),
                    false => problem.near(to, from, random.i32(-9..9), random.i64(1..9)),
                }
            }
            let arcs = problem.arcs.clone();
            let best = problem.solve();
            for set in 0..1 << count {
                let moved: Vec<i32> =
                    (0..count).map(|index| best[index] + (set >> index & 1)).collect();
                assert!(cost(&arcs, &moved) >= cost(&arcs, &best), "seed {seed}");
            }
            assert!(cost(&arcs, &best) < 1 << 30, "seed {seed} breaks a bound");
        }
    }
}
