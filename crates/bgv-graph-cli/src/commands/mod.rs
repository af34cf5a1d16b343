//! One module for each subcommand.

pub mod debug;
pub mod describe;
pub mod diff;
pub mod edges;
pub mod info;
pub mod isabelle;
pub mod json;
pub mod list;
pub mod phases;
pub mod props;
pub mod render;
pub mod search;
pub mod show;
pub mod source;
pub mod view;
