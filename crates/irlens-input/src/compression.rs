use std::io::{self, BufRead, Read};

use crate::{Error, ErrorKind, Result};

/// How many bytes [`Compression::of`] needs to see.
pub(crate) const MAGIC_LENGTH: usize = 6;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Xz,
    Zstd,
}

impl Compression {
    pub(crate) fn of(start: &[u8]) -> Option<Compression> {
        match start {
            [0x1f, 0x8b, 0x08, ..] => Some(Compression::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Compression::Xz),
            // The second is the skippable frame that pzstd starts with.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => Some(Compression::Zstd),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Compression::Gzip => "gzip",
            Compression::Xz => "xz",
            Compression::Zstd => "zstd",
        }
    }

    pub(crate) fn unpack<'a>(self, packed: impl BufRead + Send + 'a) -> Result<Unpacker<'a>> {
        Ok(Unpacker { decoder: self.decoder(packed)?, compression: self, offset: 0 })
    }

    #[cfg(feature = "decompress")]
    fn decoder<'a>(self, packed: impl BufRead + Send + 'a) -> Result<Box<dyn Read + Send + 'a>> {
        Ok(match self {
            Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Compression::Xz => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(packed)),
            Compression::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        })
    }

    #[cfg(not(feature = "decompress"))]
    fn decoder<'a>(self, _: impl BufRead + Send + 'a) -> Result<Box<dyn Read + Send + 'a>> {
        let cause = format!("{} data needs irlens-input's feature `decompress`", self.name());
        Err(Error::new(ErrorKind::Unsupported, cause))
    }
}

/// A decoder whose errors name the compression and the unpacked offset.
pub(crate) struct Unpacker<'a> {
    decoder: Box<dyn Read + Send + 'a>,
    compression: Compression,
    offset: u64,
}

impl Read for Unpacker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| {
            let name = self.compression.name();
            let located = match error.kind() {
                io::ErrorKind::UnexpectedEof => {
                    Error::new(ErrorKind::Truncated, format!("the {name} stream ends early"))
                }
                _ => Error::new(ErrorKind::Malformed, format!("damaged {name} stream: {error}")),
            };
            io::Error::new(error.kind(), located.at_offset(self.offset))
        })?;
        self.offset += count as u64;
        Ok(count)
    }
}
