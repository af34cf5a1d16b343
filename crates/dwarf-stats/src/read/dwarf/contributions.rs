//! Dividing a section into its units or line tables, even past a damaged length.

use std::cell::LazyCell;

use gimli::Reader;

use super::Slice;

/// The offsets at which the contributions to `section` start. Damaged ones are listed too.
///
/// Each starts with its length. Where that leads nowhere, the walk goes on from the next offset
/// that another section knows of.
pub(super) fn contributions(
    section: Slice,
    known_starts: impl FnOnce() -> Vec<usize>,
) -> Vec<usize> {
    let known_starts = LazyCell::new(|| {
        let mut starts = known_starts();
        starts.retain(|&start| start < section.len());
        starts.sort_unstable();
        starts
    });
    let is_sound =
        |offset| offset == section.len() || header(section, offset).is_some_and(|h| h.sound);
    let (mut starts, mut offset) = (Vec::new(), 0);
    while offset < section.len() {
        let end = header(section, offset).map(|header| header.end);
        let next = end.filter(|&end| is_sound(end)).unwrap_or_else(|| {
            let known = known_starts.get(known_starts.partition_point(|&start| start <= offset));
            let stated = end.filter(|_| is_sound(offset));
            known.copied().into_iter().chain(stated).min().unwrap_or(section.len())
        });
        let is_padding = section[offset..next].iter().all(|&byte| byte == 0);
        if !is_padding {
            starts.push(offset);
        }
        offset = next;
    }
    starts
}

struct Header {
    end: usize,
    /// Whether a DWARF version follows the length.
    sound: bool,
}

fn header(section: Slice, offset: usize) -> Option<Header> {
    let mut rest = section.range_from(offset..);
    let (length, _) = rest.read_initial_length().ok()?;
    let end = section.len() - rest.len().checked_sub(length)?;
    Some(Header { end, sound: length >= 2 && matches!(rest.read_u16(), Ok(2..=5)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(parts: &[[u8; 6]], known: &[usize]) -> Vec<usize> {
        let section = Slice::new(parts.as_flattened(), gimli::RunTimeEndian::Little);
        contributions(section, || known.to_vec())
    }

    #[test]
    fn goes_on_past_damage() {
        let (good, bad_version, too_long) =
            ([2, 0, 0, 0, 4, 0], [2, 0, 0, 0, 9, 9], [99, 0, 0, 0, 4, 0]);
        assert_eq!(starts(&[good, bad_version, good], &[]), [0, 6, 12]);
        assert_eq!(starts(&[good, too_long, good], &[]), [0, 6]);
        assert_eq!(starts(&[good, too_long, good], &[12, 0]), [0, 6, 12]);
        assert_eq!(starts(&[good, [0; 6]], &[]), [0]);
    }
}
