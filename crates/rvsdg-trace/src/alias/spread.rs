use std::ops::{Add, Neg, Sub};

use crate::values::sign_extend;

/// A set of integers: those from `low` to `high` that leave `residue` when divided by `stride`.
///
/// `i64::MIN` and `i64::MAX` stand for no bound. A stride of 0 means just the residue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Spread {
    pub low: i64,
    pub high: i64,
    pub stride: u64,
    pub residue: i64,
}

impl Spread {
    pub const ANY: Spread = Spread::between(i64::MIN, i64::MAX);
    pub const ZERO: Spread = Spread::exactly(0);

    pub const fn exactly(value: i64) -> Spread {
        Spread { low: value, high: value, stride: 0, residue: value }
    }

    pub const fn between(low: i64, high: i64) -> Spread {
        Spread { low, high, stride: 1, residue: 0 }
    }

    pub fn multiples_of(stride: u64) -> Spread {
        Spread::new(None, None, stride.into(), 0)
    }

    /// Every signed integer of a width.
    pub fn of_width(bits: u32) -> Spread {
        let low = i64::MIN >> (64 - bits.clamp(1, 64));
        Spread::between(low, !low)
    }

    fn new(low: Option<i128>, high: Option<i128>, stride: u128, residue: i128) -> Spread {
        let (min, max) = (i128::from(i64::MIN), i128::from(i64::MAX));
        let low = low.map_or(min, |low| low.clamp(min, max - 1)) as i64;
        let high = high.map_or(max, |high| high.clamp(min + 1, max)) as i64;
        match (i64::try_from(stride), i64::try_from(residue)) {
            (Ok(0), Ok(value)) => Spread::exactly(value),
            (Ok(stride @ 2..), Ok(residue)) => {
                Spread { low, high, stride: stride as u64, residue: residue.rem_euclid(stride) }
            }
            _ => Spread::between(low, high),
        }
    }

    fn bounds(self) -> (Option<i128>, Option<i128>) {
        let finite = |bound: i64, none| (bound != none).then_some(bound.into());
        (finite(self.low, i64::MIN), finite(self.high, i64::MAX))
    }

    pub fn constant(self) -> Option<i64> {
        (self.stride == 0).then_some(self.residue)
    }

    pub fn times(self, factor: i64) -> Spread {
        let scaled = |bound: Option<i128>| Some(bound? * i128::from(factor));
        let (low, high) = self.bounds();
        let (low, high) = if factor < 0 { (high, low) } else { (low, high) };
        let stride = u128::from(self.stride) * u128::from(factor.unsigned_abs());
        Spread::new(
            scaled(low),
            scaled(high),
            stride,
            i128::from(self.residue) * i128::from(factor),
        )
    }

    /// A set that holds both.
    pub fn join(self, other: Spread) -> Spread {
        let stride = gcd(gcd(self.stride, other.stride), self.residue.abs_diff(other.residue));
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        Spread::new(Some(low.into()), Some(high.into()), stride.into(), self.residue.into())
    }

    /// A set that holds every sum of any number of these.
    pub fn repeated(self) -> Spread {
        Spread::ZERO.widened_to(self.join(Spread::ZERO))
    }

    /// `larger`, less the bounds that have moved, so that a loop is not followed for ever.
    pub fn widened_to(self, larger: Spread) -> Spread {
        let low = if larger.low < self.low { i64::MIN } else { larger.low };
        let high = if larger.high > self.high { i64::MAX } else { larger.high };
        Spread { low, high, ..larger }
    }

    /// Those that are also within the bounds of `other`.
    pub fn bounded_by(self, other: Spread) -> Spread {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        if self.stride == 0 || low > high { self } else { Spread { low, high, ..self } }
    }

    /// What these become when they are cut to a width and read as signed.
    pub fn wrapped(self, bits: u32) -> Spread {
        let width = Spread::of_width(bits);
        let is_finite = self.low != i64::MIN && self.high != i64::MAX;
        match self.constant() {
            Some(value) => Spread::exactly(sign_extend(value, bits)),
            None if is_finite && width.low <= self.low && self.high <= width.high => self,
            None => self.modulo(1 << bits.min(62)).bounded_by(width),
        }
    }

    /// What is known of these modulo a power of two.
    pub fn modulo(self, power: u64) -> Spread {
        Spread::new(None, None, gcd(self.stride, power).into(), self.residue.into())
    }

    /// What signed integers of a width are when read as unsigned.
    pub fn unsigned(self, bits: u32) -> Spread {
        match bits {
            _ if self.low >= 0 => self,
            63.. => Spread { low: 0, ..self.modulo(1 << 62) },
            _ => self.modulo(1 << bits).bounded_by(Spread::between(0, (1 << bits) - 1)),
        }
    }

    /// Whether one of these is at least `low` and at most `high`.
    pub fn meets(self, low: i64, high: i64) -> bool {
        let (low, high) = (low.max(self.low), high.min(self.high));
        let to_next = |stride| self.residue.saturating_sub(low).rem_euclid(stride);
        low <= high
            && (self.stride <= 1 || to_next(self.stride as i64) as u64 <= high.abs_diff(low))
    }
}

impl Add for Spread {
    type Output = Spread;

    fn add(self, other: Spread) -> Spread {
        let ((low, high), (other_low, other_high)) = (self.bounds(), other.bounds());
        let sum = |a: Option<i128>, b: Option<i128>| Some(a? + b?);
        let stride = gcd(self.stride, other.stride).into();
        let residue = i128::from(self.residue) + i128::from(other.residue);
        Spread::new(sum(low, other_low), sum(high, other_high), stride, residue)
    }
}

impl Neg for Spread {
    type Output = Spread;

    fn neg(self) -> Spread {
        self.times(-1)
    }
}

impl Sub for Spread {
    type Output = Spread;

    fn sub(self, other: Spread) -> Spread {
        self + -other
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A spread, and one of its members.
    fn sample(random: &mut fastrand::Rng) -> (Spread, i64) {
        let member = random.i64(-200..200);
        let others =
            (0..random.usize(..3)).map(|_| Spread::exactly(member + 6 * random.i64(-9..9)));
        (others.fold(Spread::exactly(member), Spread::join), member)
    }

    #[test]
    fn operations_keep_their_members() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let ((a, x), (b, y)) = (sample(&mut random), sample(&mut random));
            let byte = sign_extend(x, 8);
            for (spread, member) in [
                (a + b, x + y),
                (a - b, x - y),
                (a.times(y), x * y),
                (a.join(b), y),
                (a.repeated(), 7 * x),
                (a.wrapped(8), byte),
                (a.wrapped(8).unsigned(8), byte & 0xff),
                (a.times(i64::MAX).wrapped(64), x.wrapping_mul(i64::MAX)),
            ] {
                assert!(spread.meets(member, member), "{member} is not in {spread:?}");
            }
        }
    }

    #[test]
    fn a_stride_leaves_gaps() {
        let fields = Spread::multiples_of(12) + Spread::exactly(4);
        assert!(!fields.meets(-3, 3) && fields.meets(-8, -8));
    }
}
