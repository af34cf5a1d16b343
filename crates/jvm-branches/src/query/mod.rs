//! Questions about many methods: which match, how large they are, and what changed.

mod align;
mod check;
mod diff;
mod pattern;
mod record;

pub use check::{Allowed, Finding, Limit, Verdict};
pub use diff::{Change, DiffLine, MethodDiff, Status, diff};
pub use pattern::Pattern;
pub use record::{CodeRecord, Record};
