//! One module for each subcommand.

pub mod build;
pub mod check;
pub mod convert;
pub mod diff;
pub mod layout;
pub mod map;
pub mod merge;
pub mod record;
pub mod score;
pub mod show;
pub mod stats;
pub mod verify;
