//! Which of the frames that have a byte in their ranges owns it.

use std::collections::BinaryHeap;

use crate::model::{FrameId, Span};

/// Flattens overlapping spans. A frame comes after its caller, so the greatest id gets each byte.
///
/// Compilers do not always keep an inlined call within its caller's ranges, so nothing here
/// depends on the spans nesting.
pub(super) fn innermost(spans: &mut [Span<FrameId>]) -> Vec<Span<FrameId>> {
    spans.sort_unstable_by_key(|span| span.start);
    let mut flat: Vec<Span<FrameId>> = Vec::with_capacity(spans.len());
    let mut waiting = spans.iter().peekable();
    let mut open = BinaryHeap::new();
    let mut start = 0;
    loop {
        while let Some(span) = waiting.next_if(|span| span.start <= start) {
            open.push((span.value, span.end));
        }
        while open.peek().is_some_and(|&(_, end)| end <= start) {
            open.pop();
        }
        let next_start = waiting.peek().map(|span| span.start);
        start = match (open.peek(), next_start) {
            (Some(&(value, end)), _) => {
                let end = next_start.map_or(end, |next| next.min(end));
                match flat.last_mut() {
                    Some(last) if last.value == value && last.end == start => last.end = end,
                    _ => flat.push(Span { start, end, value }),
                }
                end
            }
            (None, Some(next)) => next,
            (None, None) => return flat,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_goes_to_the_last_frame_that_has_it() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let mut spans = Vec::new();
            for _ in 0..random.usize(..10) {
                let (start, value) = (random.u32(..40), FrameId::new(random.usize(..6)));
                spans.push(Span { start, end: start + random.u32(1..20), value });
            }
            let flat = innermost(&mut spans);
            assert!(flat.is_sorted_by(|a, b| a.end <= b.start));
            for byte in 0..60 {
                let last_at = |spans: &[Span<FrameId>]| {
                    let around = spans.iter().filter(|span| (span.start..span.end).contains(&byte));
                    around.map(|span| span.value).max()
                };
                assert_eq!(last_at(&flat), last_at(&spans));
            }
        }
    }
}
