//! Reads, annotates, diffs and draws Graal's graph dumps.
