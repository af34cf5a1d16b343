//! Unpacking a compressed section.

use irlens_input::{Error, ErrorKind, Input, Result};
use memmap2::MmapMut;
use object::{CompressedData, CompressionFormat};

use crate::limits::MAX_SECTION_BYTES;

/// A copy of a section that can be relocated, unpacked if it was compressed.
pub(super) fn unpack(input: &Input, stored: CompressedData) -> Result<MmapMut> {
    let size = stored.uncompressed_size;
    let mut bytes = allocate(size).ok_or_else(|| {
        let cause = format!("too large to unpack: it says that it has {size} bytes");
        Error::new(ErrorKind::Limit, cause)
    })?;
    if stored.format == CompressionFormat::None {
        bytes.copy_from_slice(stored.data);
        return Ok(bytes);
    }
    let damaged =
        |cause: &str| Error::new(ErrorKind::Malformed, format!("cannot be unpacked: {cause}"));
    let length = decode(stored, &mut bytes).map_err(|cause| damaged(&cause))?;
    input.release(stored.data);
    if length == bytes.len() { Ok(bytes) } else { Err(damaged("it is smaller than stated")) }
}

/// A mapping takes memory only as it is filled, so a false size costs nothing.
fn allocate(size: u64) -> Option<MmapMut> {
    let size = usize::try_from(size).ok().filter(|_| size <= MAX_SECTION_BYTES)?;
    MmapMut::map_anon(size).ok()
}

/// The size is known, so libdeflate can do the whole at once, which is faster than streaming.
#[cfg(feature = "decompress")]
fn decode(stored: CompressedData, bytes: &mut [u8]) -> Result<usize, String> {
    match stored.format {
        CompressionFormat::Zlib => libdeflater::Decompressor::new()
            .zlib_decompress(stored.data, bytes)
            .map_err(|_| "its zlib stream is damaged".into()),
        CompressionFormat::Zstandard => {
            zstd::bulk::decompress_to_buffer(stored.data, bytes).map_err(|error| error.to_string())
        }
        _ => Err("unknown compression".into()),
    }
}

#[cfg(not(feature = "decompress"))]
fn decode(_: CompressedData, _: &mut [u8]) -> Result<usize, String> {
    Err("dwarf-stats was built without its feature `decompress`".into())
}
