//! End-to-end tests of `cfg-proto`.
