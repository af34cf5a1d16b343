//! Call-chain clustering (Ottoni and Maher): code goes after its heaviest caller, and the densest
//! clusters come first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{BlockRef, EdgeKind, Program};

/// A call counts if it is at least this share of its callee's frequency.
const LEAST_CALL_SHARE: f64 = 0.1;
/// Chains with fewer executions per byte are not moved.
const LEAST_DENSITY: f64 = 0.005;
/// A merge may divide the density of the caller's cluster by at most this.
const MOST_DILUTION: f64 = 8.0;

#[derive(Default)]
struct Cluster {
    chains: Vec<usize>,
    size: u64,
    frequency: f64,
}

fn density(frequency: f64, size: u64) -> f64 {
    frequency / size.max(1) as f64
}

/// Puts chains of blocks in order.
pub(super) fn order(
    program: &Program,
    mut chains: Vec<Vec<BlockRef>>,
    size_threshold: u64,
) -> Vec<Vec<BlockRef>> {
    let singles = chains.iter().enumerate().map(|(chain, blocks)| Cluster {
        chains: vec![chain],
        size: blocks.iter().fold(0, |size: u64, &block| size.saturating_add(program[block].size)),
        frequency: blocks.iter().map(|&block| program[block].frequency as f64).sum(),
    });
    let mut clusters: Vec<Cluster> = singles.collect();
    let callers = callers(program, &chains);
    let mut callees: Vec<usize> = (0..chains.len())
        .filter(|&chain| density(clusters[chain].frequency, clusters[chain].size) >= LEAST_DENSITY)
        .collect();
    callees.sort_by_cached_key(|&chain| Reverse(callers[chain].values().sum::<u128>()));

    let mut cluster_of: Vec<usize> = (0..chains.len()).collect();
    for callee in callees {
        let own = cluster_of[callee];
        let mut weights: BTreeMap<usize, u128> = BTreeMap::new();
        for (&caller, weight) in &callers[callee] {
            *weights.entry(cluster_of[caller]).or_default() += weight;
        }
        weights.retain(|&other, _| {
            other != own && may_merge(&clusters[other], &clusters[own], size_threshold)
        });
        let Some((host, _)) =
            weights.into_iter().max_by_key(|&(cluster, weight)| (weight, Reverse(cluster)))
        else {
            continue;
        };
        let moved = std::mem::take(&mut clusters[own]);
        moved.chains.iter().for_each(|&chain| cluster_of[chain] = host);
        clusters[host].chains.extend(moved.chains);
        clusters[host].size = clusters[host].size.saturating_add(moved.size);
        clusters[host].frequency += moved.frequency;
    }
    clusters.sort_by(|a, b| density(b.frequency, b.size).total_cmp(&density(a.frequency, a.size)));
    clusters
        .iter()
        .flat_map(|cluster| &cluster.chains)
        .map(|&chain| std::mem::take(&mut chains[chain]))
        .collect()
}

/// For each chain, the weight with which each other chain enters it.
fn callers(program: &Program, chains: &[Vec<BlockRef>]) -> Vec<BTreeMap<usize, u128>> {
    let members = || {
        chains
            .iter()
            .enumerate()
            .flat_map(|(chain, blocks)| blocks.iter().map(move |&block| (block, chain)))
    };
    let chain_of: FxHashMap<BlockRef, usize> = members().collect();
    let mut callers = vec![BTreeMap::new(); chains.len()];
    for (block, caller) in members() {
        for edge in program[block]
            .edges
            .iter()
            .filter(|edge| edge.kind != EdgeKind::Return && edge.weight > 0)
        {
            let is_heavy =
                edge.weight as f64 >= LEAST_CALL_SHARE * program[edge.sink].frequency as f64;
            if let Some(&callee) =
                chain_of.get(&edge.sink).filter(|&&callee| is_heavy && callee != caller)
            {
                *callers[callee].entry(caller).or_default() += u128::from(edge.weight);
            }
        }
    }
    callers
}

fn may_merge(caller: &Cluster, callee: &Cluster, size_threshold: u64) -> bool {
    let merged =
        density(caller.frequency + callee.frequency, caller.size.saturating_add(callee.size));
    caller.size.max(callee.size) <= size_threshold
        && merged * MOST_DILUTION >= density(caller.frequency, caller.size)
}
