//! Sorts the bytes of a long text into kinds, most of which are rare.

use std::hint::black_box;

#[inline(never)]
fn tally(text: &[u8]) -> u64 {
    let mut sum = 0_u64;
    for &byte in text {
        if byte.is_ascii_digit() {
            sum = black_box(sum * 3);
        } else if byte == b' ' {
            sum = black_box(sum ^ 5);
        } else if byte.is_ascii_uppercase() {
            sum = black_box(sum >> 1);
        } else {
            sum = black_box(sum + 1);
        }
    }
    sum
}

fn main() {
    let text = "Profiles straighten 1 overwhelmingly lowercase interpretation".repeat(2000);
    println!("{}", tally(black_box(text.as_bytes())));
}
