//! The columns of numbers at the left of a listing.

use std::sync::LazyLock;

use irlens_report::{Style, Text};

const READY: u16 = 4096;
const WIDTH: usize = 4;

/// Most offsets, depths and lines. Copying one takes no branch on how many digits it has.
static PADDED: LazyLock<Text> = LazyLock::new(|| {
    let mut text = Text::with_capacity(usize::from(READY) * WIDTH, false);
    (0..READY).for_each(|number| _ = text.integer(Style::Plain, number.into(), WIDTH));
    text
});

/// Appends a number, with spaces in front to fill `width` columns.
#[inline]
pub(super) fn write_number(style: Style, number: u16, width: usize, out: &mut Text) -> &mut Text {
    if number >= READY || width < WIDTH {
        return out.integer(style, number.into(), width);
    }
    let start = usize::from(number) * WIDTH;
    out.spaces(width - WIDTH).quote(style, &PADDED, start..start + WIDTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ready_numbers_read_like_the_others() {
        for (number, width) in [(0, 4), (7, 2), (READY - 1, 6), (READY, 6), (u16::MAX, 4)] {
            let written = write_number(Style::Dim, number, width, &mut Text::new()).to_string();
            assert_eq!(written, format!("{number:width$}"));
        }
    }
}
