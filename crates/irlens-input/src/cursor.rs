use crate::{Error, ErrorKind, Result};

/// Reads numbers and slices from bytes. Running out of them is an error with an offset.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    /// The offset just past `rest`. Reading never changes it, so a read updates only the slice.
    end_offset: u64,
    reading: &'static str,
}

macro_rules! read_numbers {
    ($($name:ident: $type:ident::$convert:ident),* $(,)?) => {$(
        #[doc = concat!("Reads a `", stringify!($type), "`, as `", stringify!($convert), "` does.")]
        #[inline]
        pub fn $name(&mut self) -> Result<$type> {
            self.array().map($type::$convert)
        }
    )*};
}

impl<'a> Cursor<'a> {
    /// A cursor at offset 0. `reading` names the bytes in errors: "the constant pool".
    #[inline]
    pub fn new(bytes: &'a [u8], reading: &'static str) -> Cursor<'a> {
        Cursor::with_offset(bytes, 0, reading)
    }

    /// A cursor over bytes that start at `offset` in their file.
    #[inline]
    pub fn with_offset(bytes: &'a [u8], offset: u64, reading: &'static str) -> Cursor<'a> {
        Cursor { rest: bytes, end_offset: offset.wrapping_add(bytes.len() as u64), reading }
    }

    /// Changes what later errors say was being read.
    #[inline]
    pub fn now_reading(&mut self, reading: &'static str) {
        self.reading = reading;
    }

    /// The offset of the next byte in its file.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.end_offset.wrapping_sub(self.rest.len() as u64)
    }

    /// The bytes not read yet.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Whether every byte has been read.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Reads `length` bytes.
    #[inline]
    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        let (bytes, rest) =
            self.rest.split_at_checked(length).ok_or_else(|| self.truncated(length as u64))?;
        self.rest = rest;
        Ok(bytes)
    }

    /// Reads `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) =
            self.rest.split_first_chunk().ok_or_else(|| self.truncated(N as u64))?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// Reads `length` bytes as a cursor of their own, whose offsets still count from the file's start.
    #[inline]
    pub fn split(&mut self, length: usize, reading: &'static str) -> Result<Cursor<'a>> {
        let offset = self.offset();
        Ok(Cursor::with_offset(self.bytes(length)?, offset, reading))
    }

    read_numbers! {
        u8: u8::from_be_bytes, i8: i8::from_be_bytes,
        u16_be: u16::from_be_bytes, u32_be: u32::from_be_bytes, u64_be: u64::from_be_bytes,
        i16_be: i16::from_be_bytes, i32_be: i32::from_be_bytes, i64_be: i64::from_be_bytes,
        u16_le: u16::from_le_bytes, u32_le: u32::from_le_bytes, u64_le: u64::from_le_bytes,
    }

    /// Reads an unsigned LEB128 number, which protobuf calls a varint.
    #[inline]
    pub fn uleb128(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.u8()?;
            if shift == 63 && byte > 1 {
                break;
            }
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(self.malformed("a number does not fit in 64 bits"))
    }

    /// Checks that `count` items of at least `item_size` bytes can follow, so that it is safe to
    /// allocate for them.
    #[inline]
    pub fn check_count(&self, count: u64, item_size: usize) -> Result<usize> {
        let needed = count.saturating_mul(item_size.max(1) as u64);
        if needed > self.rest.len() as u64 {
            let cause = format!("{} is too short for its {count} items", self.reading);
            return Err(Error::new(ErrorKind::Truncated, cause).at_offset(self.offset()));
        }
        Ok(count as usize)
    }

    /// An error of kind [`ErrorKind::Malformed`] at the cursor's offset.
    #[cold]
    pub fn malformed(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Malformed, format!("{cause} in {}", self.reading))
            .at_offset(self.offset())
    }

    // Takes the cursor by value, so that callers can keep theirs in registers.
    #[cold]
    fn truncated(self, wanted: u64) -> Error {
        let missing = wanted - self.rest.len() as u64;
        let unit = if missing == 1 { "byte" } else { "bytes" };
        Error::new(ErrorKind::Truncated, format!("{} ends {missing} {unit} early", self.reading))
            .at_offset(self.offset())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_leb128_up_to_64_bits() {
        let read = |bytes: &[u8]| Cursor::new(bytes, "x").uleb128().map_err(|error| error.kind());
        assert_eq!(read(&[0xe5, 0x8e, 0x26]), Ok(624_485));
        assert_eq!(read(&[&[0xff; 9][..], &[1]].concat()), Ok(u64::MAX));
        assert_eq!(read(&[&[0xff; 9][..], &[2]].concat()), Err(ErrorKind::Malformed));
        assert_eq!(read(&[0x80]), Err(ErrorKind::Truncated));
    }

    #[test]
    fn a_split_keeps_file_offsets_and_its_own_end() {
        let mut outer = Cursor::with_offset(&[0; 8], 16, "the file");
        outer.u16_le().unwrap();
        let mut inner = outer.split(3, "the table").unwrap();
        let error = inner.u32_le().unwrap_err();
        assert_eq!(error.to_string(), "offset 0x12: the table ends 1 byte early");
        assert_eq!(outer.offset(), 21);
        assert_eq!(outer.check_count(3, 1), Ok(3));
        assert!(outer.check_count(u64::MAX, 2).is_err());
    }
}
