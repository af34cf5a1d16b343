//! Questions about graphs, answered as plain values.

mod describe;
mod diff;
mod history;
mod neighbours;
mod schedule;
mod search;

pub use describe::{Description, describe};
pub use diff::{Change, Diff, Difference, Pairing, diff};
pub use history::{Event, Fate, Step, Summary, steps};
pub use neighbours::{Link, LinkEnd, Neighbours, links_between, neighbours};
pub use schedule::schedule;
pub use search::{Hit, Search};
