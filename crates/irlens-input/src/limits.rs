//! Bounds that hold for every input. Each reader states those of its own format.

/// The most bytes that [`Input`](crate::Input) holds in memory from a pipe or a compressed file.
///
/// Plain files are mapped and a [`Stream`](crate::Stream) holds only a buffer, so neither has a limit.
pub const MAX_UNPACKED_BYTES: u64 = 4 << 30;
