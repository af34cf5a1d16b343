//! Unpacking a compressed section.

use std::io::{self, BufRead, Read};

use irlens_input::{Error, ErrorKind, Input, Result};
use object::{CompressedData, CompressionFormat};

use crate::limits::MAX_SECTION_BYTES;

const RELEASE_STEP: usize = 4 << 20;

pub(super) fn unpack(input: &Input, packed: CompressedData) -> Result<Vec<u8>> {
    let size = packed.uncompressed_size;
    let mut bytes = Vec::new();
    if size > MAX_SECTION_BYTES || bytes.try_reserve_exact(size as usize).is_err() {
        let cause = format!("too large to unpack: it says that it has {size} bytes");
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    let source = Releasing { input, rest: packed.data, consumed: 0 };
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Malformed, format!("cannot be unpacked: {cause}"))
    };
    // One byte more makes the decoder reach its checksum, and shows a size that is too small.
    decoder(packed.format, source)
        .and_then(|decoder| decoder.take(size + 1).read_to_end(&mut bytes))
        .map_err(|error| damaged(&error))?;
    if bytes.len() as u64 != size {
        return Err(damaged(&"its size is not the one stated"));
    }
    Ok(bytes)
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
