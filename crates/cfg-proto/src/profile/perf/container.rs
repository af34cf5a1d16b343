//! Presents any perf.data to linux-perf-data as perf's pipe format, checked on the way.
//!
//! Given a file, that crate needs to seek, trusts the sizes in the header, and holds a whole round
//! of records in memory however long it is. As a pipe of bounded rounds, a file can be compressed
//! or on standard input, and takes little memory.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use irlens_input::Cursor;

use super::ByteOrder;
use crate::limits::MAX_PERF_HEADER_BYTES;
use crate::{Error, ErrorKind, Result};

const PIPE_HEADER_SIZE: u64 = 16;
const FILE_HEADER_SIZE: u64 = 104;
pub(super) const RECORD_HEADER_SIZE: usize = 8;
const SECTION_SIZE: u64 = 16;
const FEATURE_BUILD_ID: u32 = 2;
const LONGEST_ROUND_BYTES: u64 = 4 << 20;

const HEADER_ATTR: u32 = 64;
const HEADER_TRACING_DATA: u32 = 66;
const HEADER_BUILD_ID: u32 = 67;
const FINISHED_ROUND: u32 = 68;
const AUXTRACE: u32 = 71;
const HEADER_FEATURE: u32 = 80;

pub(super) struct Container<'a, R> {
    source: R,
    /// How much of the source has been read. The caller puts it in errors.
    offset: &'a Cell<u64>,
    order: ByteOrder,
    /// Where the records end, and the first word of the features that follow. A pipe has neither.
    trailer: Option<(u64, u64)>,
    is_finished: bool,
    round_start: u64,
    ready: io::Cursor<Vec<u8>>,
}

impl<'a, R: BufRead> Container<'a, R> {
    pub fn new(source: R, offset: &'a Cell<u64>) -> Result<Container<'a, R>> {
        let (order, ready) = (ByteOrder::Little, io::Cursor::default());
        let mut container = Container {
            source,
            offset,
            order,
            trailer: None,
            is_finished: false,
            round_start: 0,
            ready,
        };
        let mut header = container.header_part(PIPE_HEADER_SIZE)?;
        container.order =
            if header.starts_with(b"PERF") { ByteOrder::Little } else { ByteOrder::Big };
        container
            .ready
            .get_mut()
            .extend([&header[..8], &container.order.bytes(PIPE_HEADER_SIZE)].concat());
        if container.order.u64(&mut Cursor::new(&header[8..], "the header"))? != PIPE_HEADER_SIZE {
            header.extend(container.header_part(FILE_HEADER_SIZE - PIPE_HEADER_SIZE)?);
            container.file_header(header)?;
        }
        Ok(container)
    }

    /// Reads up to the first record, and turns the table of events into records.
    fn file_header(&mut self, mut head: Vec<u8>) -> Result<()> {
        let [_, _, entry_size, table_start, table_size, data_start, data_size, _, _, features] =
            self.order.words(&mut Cursor::new(&head, "the header"))?;
        if data_size == 0 {
            let cause = "the recording is empty, or perf was stopped before it finished the file";
            return Err(Error::new(ErrorKind::Truncated, cause).at_offset(48));
        }
        head.extend(self.header_part(data_start.saturating_sub(FILE_HEADER_SIZE))?);
        self.trailer = Some((data_start.saturating_add(data_size), features));
        let section = |start: u64, size: u64| {
            let bytes = head.get(start as usize..).and_then(|rest| rest.get(..size as usize));
            let cause = "the table of events does not lie before the records";
            bytes.ok_or_else(|| Error::new(ErrorKind::Malformed, cause).at_offset(16))
        };
        for entry in
            section(table_start, table_size)?.chunks_exact(entry_size.max(SECTION_SIZE) as usize)
        {
            let (attribute, ids) = entry.split_at(entry.len() - SECTION_SIZE as usize);
            let [ids_start, ids_size] = self.order.words(&mut Cursor::new(ids, "an event"))?;
            self.push(HEADER_ATTR, 0, &[attribute, section(ids_start, ids_size)?].concat())?;
        }
        Ok(())
    }

    fn next_record(&mut self) -> Result<()> {
        match self.trailer {
            Some((end, features)) if self.offset.get() >= end => return self.build_ids(features),
            None if self.source.fill_buf()?.is_empty() => {
                self.is_finished = true;
                return Ok(());
            }
            _ => {}
        }
        let mut record = std::mem::take(self.ready.get_mut());
        self.append(RECORD_HEADER_SIZE as u64, &mut record)?;
        let (kind, _, size) = self.order.record_header(&mut self.cursor(&record))?;
        self.append(size as u64, &mut record)?;
        let mut body = self.cursor(&record[RECORD_HEADER_SIZE..]);
        match kind {
            // These two have a payload that their size leaves out.
            HEADER_TRACING_DATA => self.skip(self.order.u32(&mut body)?.into())?,
            AUXTRACE => self.skip(self.order.u64(&mut body)?)?,
            HEADER_FEATURE => {}
            _ => *self.ready.get_mut() = record,
        }
        if kind == FINISHED_ROUND {
            self.round_start = self.offset.get();
        } else if self.offset.get() - self.round_start > LONGEST_ROUND_BYTES {
            self.round_start = self.offset.get();
            self.push(FINISHED_ROUND, 0, &[])?;
        }
        Ok(())
    }

    /// Turns the table of build ids, which follows the records, into records.
    fn build_ids(&mut self, features: u64) -> Result<()> {
        self.is_finished = true;
        if features >> FEATURE_BUILD_ID & 1 == 0 {
            return Ok(());
        }
        self.skip(
            u64::from((features & ((1 << FEATURE_BUILD_ID) - 1)).count_ones()) * SECTION_SIZE,
        )?;
        let section = self.header_part(SECTION_SIZE)?;
        let [start, size] = self.order.words(&mut self.cursor(&section))?;
        self.skip(start.saturating_sub(self.offset.get()))?;
        let table = self.header_part(size)?;
        let mut entries = self.cursor(&table);
        while !entries.is_empty() {
            let (_, misc, size) = self.order.record_header(&mut entries)?;
            self.push(HEADER_BUILD_ID, misc, entries.bytes(size)?)?;
        }
        Ok(())
    }

    fn push(&mut self, kind: u32, misc: u16, body: &[u8]) -> Result<()> {
        let size = u16::try_from(RECORD_HEADER_SIZE + body.len()).ok();
        let ready = self.ready.get_mut();
        let size = size.filter(|_| (ready.len() as u64) < MAX_PERF_HEADER_BYTES);
        let size = size.ok_or_else(|| {
            Error::new(ErrorKind::Limit, "the events have too many ids").at_offset(16)
        })?;
        ready.extend(self.order.header_bytes(kind, misc, size));
        ready.extend(body);
        Ok(())
    }

    /// A cursor over the bytes that were read last.
    fn cursor<'b>(&self, bytes: &'b [u8]) -> Cursor<'b> {
        Cursor::with_offset(bytes, self.offset.get() - bytes.len() as u64, "a record")
    }

    fn header_part(&mut self, size: u64) -> Result<Vec<u8>> {
        if size > MAX_PERF_HEADER_BYTES {
            let cause = format!("a header section is over {} MiB", MAX_PERF_HEADER_BYTES >> 20);
            return Err(Error::new(ErrorKind::Limit, cause).at_offset(self.offset.get()));
        }
        let mut bytes = Vec::new();
        self.append(size, &mut bytes)?;
        Ok(bytes)
    }

    fn append(&mut self, size: u64, bytes: &mut Vec<u8>) -> Result<()> {
        self.consume(size, |part| bytes.extend_from_slice(part))
    }

    fn skip(&mut self, size: u64) -> Result<()> {
        self.consume(size, |_| ())
    }

    fn consume(&mut self, mut size: u64, mut take: impl FnMut(&[u8])) -> Result<()> {
        while size > 0 {
            let available = self.source.fill_buf()?;
            if available.is_empty() {
                return Err(Error::new(ErrorKind::Truncated, "the perf.data file ends early")
                    .at_offset(self.offset.get()));
            }
            let length = size.min(available.len() as u64);
            take(&available[..length as usize]);
            self.source.consume(length as usize);
            self.offset.set(self.offset.get() + length);
            size -= length;
        }
        Ok(())
    }
}

impl<R: BufRead> Read for Container<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() && !self.is_finished {
            self.ready.get_mut().clear();
            self.ready.set_position(0);
            self.next_record().map_err(io::Error::other)?;
        }
        self.ready.read(buffer)
    }
}
