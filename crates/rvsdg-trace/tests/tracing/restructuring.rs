//! Random CFGs over mutable variables, run as they are and as graphs.

use std::collections::HashMap;

use rvsdg_trace::{BodyBuilder, Cfg, Graph, NodeKind, RegionId, ValueId, Variable};

use crate::Numbered;

/// The block hashes variable `read`, if any, into variable `written`, and then branches on that.
struct Block {
    read: Option<usize>,
    written: usize,
    successors: Vec<usize>,
}

struct Program {
    blocks: Vec<Block>,
    variables: Vec<Variable>,
}

fn mix(block: usize, value: u64) -> u64 {
    (value ^ block as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) | 1 << 40
}

/// Operations from here on pick one of `operation - PICK` successors.
const PICK: usize = 1000;

impl Cfg<Numbered> for Program {
    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.blocks[block].successors.iter().copied()
    }

    fn build_block(&mut self, number: usize, body: &mut BodyBuilder<Numbered>) -> Option<ValueId> {
        let block = &self.blocks[number];
        let input = block.read.map(|read| body.read(self.variables[read]));
        let value = body.add_value(number, input.as_slice(), ());
        body.write(self.variables[block.written], value);
        Some(body.add_predicate(PICK + block.successors.len().max(1), &[value]))
    }
}

/// The last value of each variable, if the program soon ends. Unset ones are 0.
fn run_blocks(blocks: &[Block]) -> Option<[u64; 3]> {
    let (mut variables, mut number) = ([0; 3], 0);
    for _ in 0..200 {
        let block = &blocks[number];
        let value = mix(number, block.read.map_or(0, |read| variables[read]));
        variables[block.written] = value;
        match block.successors.len() {
            0 => return Some(variables),
            count => number = block.successors[value as usize % count],
        }
    }
    None
}

fn run_region(graph: &Graph<Numbered>, region: RegionId, arguments: &[u64]) -> Vec<u64> {
    let mut values: HashMap<_, _> =
        graph.arguments(region).iter().copied().zip(arguments.iter().copied()).collect();
    for &node in graph.nodes(region).iter() {
        let inputs: Vec<u64> = graph.inputs(node).iter().map(|input| values[input]).collect();
        let outputs = match graph.kind(node) {
            NodeKind::Simple(pick @ PICK..) => vec![inputs[0] % (pick - PICK) as u64],
            NodeKind::Simple(block) => vec![mix(*block, inputs.first().copied().unwrap_or(0))],
            NodeKind::Control(number) => vec![u64::from(*number)],
            NodeKind::Within(range) => vec![range.contains(&(inputs[0] as u32)).into()],
            NodeKind::Gamma => run_region(
                graph,
                graph.subregions(node).nth(inputs[0] as usize).unwrap(),
                &inputs[1..],
            ),
            NodeKind::Theta => {
                let mut results = run_region(graph, graph.body(node), &inputs);
                while results[0] == 1 {
                    results = run_region(graph, graph.body(node), &results[1..]);
                }
                results.split_off(1)
            }
            _ => vec![0],
        };
        values.extend(graph.outputs(node).iter().copied().zip(outputs));
    }
    graph.results(region).iter().map(|result| values[result]).collect()
}

#[test]
fn any_cfg_keeps_its_meaning() {
    let mut compared = 0;
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(1..14);
        let blocks = (0..count).map(|_| Block {
            read: Some(random.usize(..3)).filter(|_| random.u8(..8) > 0),
            written: random.usize(..3),
            successors: (0..[0, 1, 1, 2, 2, 2, 2, 3][random.usize(..8)])
                .map(|_| random.usize(..count))
                .collect(),
        });
        let mut graph = Graph::new(Numbered);
        let mut body = BodyBuilder::new(&mut graph, RegionId::ROOT);
        let mut program = Program { blocks: blocks.collect(), variables: vec![] };
        program.variables.resize_with(3, || body.variable(()));
        body.restructure(&mut program).unwrap();
        program.variables.iter().for_each(|&variable| body.add_result(variable));
        assert_eq!(graph.verify(), Ok(()), "seed {seed}");

        let mut copies: Vec<_> =
            graph.descendants(RegionId::ROOT).filter_map(|node| graph.operation(node)).collect();
        copies.sort();
        assert!(
            copies.windows(2).all(|pair| pair[0] != pair[1] || *pair[0] >= PICK),
            "seed {seed}"
        );
        if let Some(expected) = run_blocks(&program.blocks) {
            assert_eq!(run_region(&graph, RegionId::ROOT, &[]), expected, "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 500);
}
