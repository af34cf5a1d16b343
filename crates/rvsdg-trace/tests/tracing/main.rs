//! The core, on a language whose operations are only numbers.

mod graphs;
mod restructuring;
mod scenarios;

use rvsdg_trace::Language;

struct Numbered;

impl Language for Numbered {
    type Operation = usize;
    type Type = ();
}
