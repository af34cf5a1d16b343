//! Jars, wars and jmods, and the archives inside them.

use irlens_input::Input;
use rawzip::{CompressionMethod, ZipArchive};

use super::{ClassPath, Content, Entry, Packing, Slice, Unpacker, release};
use crate::limits::{MAX_ARCHIVE_DEPTH, MAX_CLASS_BYTES, MAX_ENTRIES, MAX_NESTED_BYTES};
use crate::{Error, ErrorKind, Result};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// An archive that is still to be listed.
struct Waiting {
    slice: Slice,
    prefix: String,
    depth: usize,
}

pub(super) fn is_archive_name(name: &str) -> bool {
    name.ends_with(".jar") || name.ends_with(".war")
}

impl ClassPath {
    /// Adds the classes of an archive. A nested one that cannot be read becomes a fault.
    pub(super) fn add_archive(&mut self, slice: Slice, prefix: &str) -> Result<()> {
        let mut waiting = Vec::new();
        self.list(&Waiting { slice, prefix: prefix.to_owned(), depth: 0 }, &mut waiting)?;
        while let Some(nested) = waiting.pop() {
            if let Err(error) = self.list(&nested, &mut waiting) {
                let error = error.in_file(self.locate_name(nested.prefix.trim_end_matches("!/")));
                if error.kind() == ErrorKind::Limit {
                    return Err(error);
                }
                self.faults.push(error);
            }
        }
        Ok(())
    }

    fn list(&mut self, archive: &Waiting, waiting: &mut Vec<Waiting>) -> Result<()> {
        if archive.depth > MAX_ARCHIVE_DEPTH {
            return Err(limit(format!("archives nest more than {MAX_ARCHIVE_DEPTH} deep")));
        }
        let slice = self.unpacked(&archive.slice)?;
        let input = &self.inputs[slice.input];
        let mut members = members(input, &slice)?;
        // Reading each member's header has touched most of the archive's pages.
        input.release(input);
        self.seen += members.len();
        if self.seen > MAX_ENTRIES {
            return Err(limit(format!("more than {MAX_ENTRIES} classes and archives")));
        }
        if let Some(wanted) = self.release {
            let release = is_multi_release(input, &members)?.then_some(wanted);
            release::select(&mut members, release);
        }
        for (name, slice) in members {
            if name.ends_with(".class") {
                let name = [&archive.prefix, name.as_str()].concat();
                self.entries.push(Entry { name, content: Content::Slice(slice) });
            } else if is_archive_name(&name) {
                let prefix = format!("{}{name}!/", archive.prefix);
                waiting.push(Waiting { slice, prefix, depth: archive.depth + 1 });
            }
        }
        Ok(())
    }

    /// A stored archive is read in place.
    fn unpacked(&mut self, slice: &Slice) -> Result<Slice> {
        if slice.packing == Packing::Stored {
            return Ok(slice.clone());
        }
        self.nested_bytes = self.nested_bytes.saturating_add(slice.size);
        if self.nested_bytes > MAX_NESTED_BYTES {
            let most = MAX_NESTED_BYTES >> 30;
            return Err(limit(format!("the nested archives unpack to more than {most} GiB")));
        }
        let bytes = Unpacker::default().unpack(&self.inputs[slice.input], slice)?.to_vec();
        Ok(self.keep(Input::from_bytes("", bytes)))
    }
}

/// The classes, archives and manifest of the zip in `whole`.
fn members(input: &[u8], whole: &Slice) -> Result<Vec<(String, Slice)>> {
    let bytes = &input[whole.range.clone()];
    let zip = ZipArchive::from_slice(bytes).map_err(|_| not_a_zip(bytes))?;
    let damaged = |offset: u64, error: rawzip::Error| {
        Error::new(ErrorKind::Malformed, format!("damaged archive: {error}")).at_offset(offset)
    };
    let mut members = Vec::new();
    for header in zip.entries() {
        let header = header.map_err(|error| damaged(zip.directory_offset(), error))?;
        let name = String::from_utf8_lossy(header.file_path().as_bytes());
        if !(name.ends_with(".class") || is_archive_name(&name) || name == MANIFEST) {
            continue;
        }
        let located = zip.get_entry(header.wayfinder()).map(|entry| entry.compressed_data_range());
        let (start, end) = located.as_ref().map_or((0, 0), |&range| range);
        let packing = match header.compression_method() {
            _ if located.is_err() => Packing::Unsupported("the entry's local header is damaged"),
            _ if header.flags().is_encrypted() => Packing::Unsupported("the entry is encrypted"),
            CompressionMethod::STORE => Packing::Stored,
            CompressionMethod::DEFLATE => Packing::Deflate,
            _ => Packing::Unsupported("the entry is neither stored nor deflated"),
        };
        let range = whole.range.start + start as usize..whole.range.start + end as usize;
        let (size, crc) = (header.uncompressed_size_hint(), Some(header.crc32()));
        members.push((name.into_owned(), Slice { input: whole.input, range, packing, size, crc }));
    }
    Ok(members)
}

fn is_multi_release(input: &[u8], members: &[(String, Slice)]) -> Result<bool> {
    match members.iter().find(|(name, _)| name == MANIFEST) {
        None => Ok(false),
        Some((_, slice)) if slice.size > MAX_CLASS_BYTES => Err(limit("the manifest is too large")),
        Some((_, slice)) => Ok(release::is_declared(Unpacker::default().unpack(input, slice)?)),
    }
}

fn not_a_zip(bytes: &[u8]) -> Error {
    match bytes {
        [] => Error::new(ErrorKind::Truncated, "the file is empty").at_offset(0),
        [b'P', b'K', ..] | [b'J', b'M', 1, 0, ..] => {
            Error::new(ErrorKind::Truncated, "the archive ends before its directory")
                .at_offset(bytes.len() as u64)
        }
        _ => Error::new(ErrorKind::Foreign, "not a class file, jar, war, jmod or JDK image")
            .at_offset(0),
    }
}

fn limit(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Limit, cause)
}
