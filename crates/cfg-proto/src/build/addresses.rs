//! From an address to its block.

use crate::{MappedBlock, MappedFunction};

/// A block of the map: the positions of its function, and of it among that function's blocks.
pub(super) type MapPlace = (usize, usize);

/// A block that has code. An empty one shares its address with the next, and is left out.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub start: u64,
    pub end: u64,
    pub place: MapPlace,
    pub function: &'a MappedFunction,
    pub block: &'a MappedBlock,
    /// Whether it comes straight after the previous span, in the same function.
    pub follows_previous: bool,
}

impl Span<'_> {
    pub fn starts_function(&self) -> bool {
        self.start == self.function.ranges[0].address
    }
}

/// The spans of a binary, by rising address.
pub(super) fn spans(functions: &[MappedFunction]) -> Vec<Span<'_>> {
    let mut ranges = Vec::new();
    for (index, function) in functions.iter().enumerate() {
        let mut first_position = 0;
        for range in &function.ranges {
            ranges.push((range, index, first_position));
            first_position += range.blocks.len();
        }
    }
    ranges.sort_by_key(|(range, ..)| range.address);
    // GNU gold keeps the records of the functions that it folds into one.
    ranges.dedup_by_key(|(range, ..)| {
        (range.address, range.blocks.iter().any(|block| block.size > 0))
    });

    let mut spans = Vec::new();
    for (range, index, first_position) in ranges {
        let with_code =
            range.blocks.iter().zip(first_position..).filter(|(block, _)| block.size > 0);
        spans.extend(with_code.enumerate().map(|(rank, (block, position))| {
            let start = range.address.saturating_add(block.offset.into());
            let (end, function) = (start.saturating_add(block.size.into()), &functions[index]);
            Span {
                start,
                end,
                place: (index, position),
                function,
                block,
                follows_previous: rank > 0,
            }
        }));
    }
    for at in 1..spans.len() {
        let (previous, span) = (spans[at - 1], &mut spans[at]);
        span.follows_previous |= previous.end == span.start
            && previous.place.0 == span.place.0
            && !span.starts_function();
    }
    spans
}

/// The position of the span that holds `address`. Padding belongs to the block before it.
pub(super) fn span_at(spans: &[Span], address: u64) -> Option<usize> {
    let next = spans.partition_point(|span| span.start <= address);
    let found = next.checked_sub(1)?;
    let is_padding = spans.get(next).is_some_and(|next| next.follows_previous);
    (address < spans[found].end || is_padding).then_some(found)
}
