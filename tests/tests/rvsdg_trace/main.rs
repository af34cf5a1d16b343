//! End-to-end tests of `rvsdg-trace`.
