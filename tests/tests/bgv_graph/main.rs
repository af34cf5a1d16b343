//! End-to-end tests of `bgv-graph`.
