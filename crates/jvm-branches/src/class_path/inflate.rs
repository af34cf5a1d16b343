//! Inflating a stream whose size is known, with whichever library was chosen.

/// Inflaters take their fast path only while this much room is left in the output.
pub(super) const SLACK: usize = 320;

#[derive(Default)]
pub(super) struct Inflater {
    #[cfg(feature = "libdeflate")]
    state: Option<libdeflater::Decompressor>,
    #[cfg(not(feature = "libdeflate"))]
    state: Option<flate2::Decompress>,
}

impl Inflater {
    /// Returns how many bytes it wrote, unless the stream is damaged or does not fit.
    #[cfg(feature = "libdeflate")]
    pub fn inflate(&mut self, packed: &[u8], is_zlib: bool, out: &mut [u8]) -> Option<usize> {
        let state = self.state.get_or_insert_with(libdeflater::Decompressor::new);
        match is_zlib {
            true => state.zlib_decompress(packed, out).ok(),
            false => state.deflate_decompress(packed, out).ok(),
        }
    }

    #[cfg(not(feature = "libdeflate"))]
    pub fn inflate(&mut self, packed: &[u8], is_zlib: bool, out: &mut [u8]) -> Option<usize> {
        let state = self.state.get_or_insert_with(|| flate2::Decompress::new(false));
        state.reset(is_zlib);
        let status = state.decompress(packed, out, flate2::FlushDecompress::Finish).ok()?;
        (status == flate2::Status::StreamEnd).then(|| state.total_out() as usize)
    }
}

impl std::fmt::Debug for Inflater {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Inflater").finish_non_exhaustive()
    }
}
