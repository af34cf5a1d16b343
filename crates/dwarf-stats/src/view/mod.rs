//! Answers as people read them.

mod page;
mod tables;

pub use page::write_treemap;
