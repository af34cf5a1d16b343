/// `count` seeded copies of `good`, in turn cut short, with bytes flipped, and with a number inflated.
pub fn damaged_copies(good: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(good.len() as u64);
    (0..count).map(move |round| {
        let mut copy = good.to_vec();
        let place = random.usize(..good.len());
        match round % 3 {
            0 => copy.truncate(place),
            1 => {
                for _ in 0..random.usize(1..4) {
                    copy[random.usize(..good.len())] ^= 1 << random.u8(..8);
                }
            }
            _ => match good[place..].iter().position(u8::is_ascii_digit) {
                Some(digit) if good.is_ascii() => {
                    copy.splice(place + digit..place + digit, *b"4294967295");
                }
                _ => {
                    let end = good.len().min(place + random.usize(1..=4));
                    copy[place..end].fill(0xff);
                    copy[place] = [0x7f, 0xff][random.usize(..2)];
                }
            },
        }
        copy
    })
}
