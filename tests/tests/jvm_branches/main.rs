//! End-to-end tests of `jvm-branches`.
