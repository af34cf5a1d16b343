//! Propeller's options as flags. One that is not given keeps the library's default.

use cfg_proto::{LayoutOptions, Weights};

#[derive(clap::Args)]
#[command(next_help_heading = "Score")]
pub struct WeightFlags {
    /// What a fall-through earns
    #[arg(long, value_name = "N", default_value_t = Weights::default().fallthrough_weight)]
    fallthrough_weight: u32,
    /// What the shortest forward jump earns
    #[arg(long, value_name = "N", default_value_t = Weights::default().forward_jump_weight)]
    forward_jump_weight: u32,
    /// What the shortest backward jump earns
    #[arg(long, value_name = "N", default_value_t = Weights::default().backward_jump_weight)]
    backward_jump_weight: u32,
    /// The distance at which a forward jump earns nothing
    #[arg(long, value_name = "BYTES", default_value_t = Weights::default().forward_jump_distance)]
    forward_jump_distance: u32,
    /// The distance at which a backward jump earns nothing
    #[arg(long, value_name = "BYTES", default_value_t = Weights::default().backward_jump_distance)]
    backward_jump_distance: u32,
}

impl WeightFlags {
    pub fn weights(&self) -> Weights {
        let mut weights = Weights::default();
        weights.fallthrough_weight = self.fallthrough_weight;
        weights.forward_jump_weight = self.forward_jump_weight;
        weights.backward_jump_weight = self.backward_jump_weight;
        weights.forward_jump_distance = self.forward_jump_distance;
        weights.backward_jump_distance = self.backward_jump_distance;
        weights
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub struct LayoutFlags {
    /// Never cut a chain of blocks to take another in
    #[arg(long)]
    no_chain_split: bool,
    /// Try every cut in chains up to N blocks
    #[arg(long, value_name = "N", default_value_t = LayoutOptions::default().chain_split_threshold)]
    chain_split_threshold: usize,
    /// Leave functions in their order
    #[arg(long)]
    no_call_chain_clustering: bool,
    /// Stop growing a cluster of functions at this size
    #[arg(long, value_name = "BYTES", default_value_t = LayoutOptions::default().cluster_merge_size_threshold)]
    cluster_merge_size_threshold: u64,
    /// Keep cold blocks in their function
    #[arg(long)]
    no_split_functions: bool,
    /// Leave hot blocks in their order
    #[arg(long)]
    no_reorder_hot_blocks: bool,
    /// Let the blocks of different functions interleave
    #[arg(long)]
    inter_function_reordering: bool,
    #[command(flatten)]
    weights: WeightFlags,
}

impl LayoutFlags {
    pub fn options(&self) -> LayoutOptions {
        let mut options = LayoutOptions::default();
        options.weights = self.weights.weights();
        options.chain_split = !self.no_chain_split;
        options.chain_split_threshold = self.chain_split_threshold;
        options.call_chain_clustering = !self.no_call_chain_clustering;
        options.cluster_merge_size_threshold = self.cluster_merge_size_threshold;
        options.split_functions = !self.no_split_functions;
        options.reorder_hot_blocks = !self.no_reorder_hot_blocks;
        options.inter_function_reordering = self.inter_function_reordering;
        options
    }
}
