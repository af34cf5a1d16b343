//! Unpacking a compressed section.

use std::io::{self, BufRead, Read};

use irlens_input::{Error, ErrorKind, Input, Result};
use memmap2::MmapMut;
use object::{CompressedData, CompressionFormat};

use crate::limits::MAX_SECTION_BYTES;

const RELEASE_STEP: usize = 4 << 20;

/// A copy of a section that can be relocated, unpacked if it was compressed.
pub(super) fn unpack(input: &Input, stored: CompressedData) -> Result<MmapMut> {
    let size = stored.uncompressed_size;
    let mut bytes = allocate(size).ok_or_else(|| {
        Error::new(
            ErrorKind::Limit,
            format!("too large to unpack: it says that it has {size} bytes"),
        )
    })?;
    if stored.format == CompressionFormat::None {
        bytes.copy_from_slice(stored.data);
        return Ok(bytes);
    }
    let source = Releasing { input, rest: stored.data, consumed: 0 };
    let unpacked = decoder(stored.format, source).and_then(|mut decoder| {
        decoder.read_exact(&mut bytes)?;
        // Asking for more makes the decoder reach its checksum.
        match decoder.read(&mut [0])? {
            0 => Ok(bytes),
            _ => Err(io::Error::other("it is larger than stated")),
        }
    });
    unpacked
        .map_err(|error| Error::new(ErrorKind::Malformed, format!("cannot be unpacked: {error}")))
}

/// A mapping takes memory only as it is filled, so a false size costs nothing.
fn allocate(size: u64) -> Option<MmapMut> {
    let size = usize::try_from(size).ok().filter(|_| size <= MAX_SECTION_BYTES)?;
    let bytes = MmapMut::map_anon(size).ok()?;
    // Only a hint, which saves most page faults.
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    Some(bytes)
}

#[cfg(feature = "decompress")]
fn decoder<'a>(format: CompressionFormat, source: Releasing<'a>) -> io::Result<Box<dyn Read + 'a>> {
    match format {
        CompressionFormat::Zlib => Ok(Box::new(flate2::bufread::ZlibDecoder::new(source))),
        CompressionFormat::Zstandard => Ok(Box::new(zstd::Decoder::with_buffer(source)?)),
        _ => Err(io::Error::other("unknown compression")),
    }
}

#[cfg(not(feature = "decompress"))]
fn decoder(_: CompressionFormat, _: Releasing) -> io::Result<io::Empty> {
    Err(io::Error::other("dwarf-stats was built without its feature `decompress`"))
}

/// Reads part of a mapped input and gives its pages back on the way, so that the packed and the
/// unpacked bytes are not in memory together.
struct Releasing<'a> {
    input: &'a Input,
    rest: &'a [u8],
    consumed: usize,
}

impl BufRead for Releasing<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(&self.rest[self.consumed..self.rest.len().min(RELEASE_STEP)])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
        if self.consumed == RELEASE_STEP {
            let (done, rest) = self.rest.split_at(RELEASE_STEP);
            self.input.release(done);
            (self.rest, self.consumed) = (rest, 0);
        }
    }
}

impl Read for Releasing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
