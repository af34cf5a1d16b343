//! End-to-end tests of `dwarf-stats`.
