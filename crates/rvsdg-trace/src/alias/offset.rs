//! Offsets as sums of scaled integers, so that what two pointers have in common cancels.

use super::ranges::range_of;
use super::sources::Sources;
use super::spread::Spread;
use crate::values::{sign_extend, zero_extend};
use crate::{Meaning, Operator, PointerOffset, Resize, Semantics, ValueId};

/// How many operations of an index are multiplied out.
const MAX_INDEX_STEPS: usize = 12;

/// A number of bytes: a constant plus some terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Offset {
    pub constant: i64,
    pub terms: Vec<Term>,
    /// Whether the sum is the true distance between two places in one object. Otherwise it is
    /// right only modulo the index width.
    pub is_exact: bool,
}

/// `scale * extend(value + addend)`, where the inner sum wraps at `bits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term {
    pub value: ValueId,
    addend: i64,
    bits: u32,
    is_signed: bool,
    scale: i64,
    /// What is scaled.
    range: Spread,
}

impl Term {
    /// A term that stands for some member of `range`, and cancels only with itself.
    pub fn unknown(value: ValueId, range: Spread) -> Term {
        Term { value, addend: 0, bits: 0, is_signed: true, scale: 1, range }
    }

    pub fn spread(&self) -> Spread {
        self.range.times(self.scale)
    }

    fn extends_like(&self, other: &Term) -> bool {
        let either_way = |term: &Term| term.is_signed && term.range.low >= 0;
        self.value == other.value
            && (self.is_signed == other.is_signed || either_way(self) || either_way(other))
    }
}

impl Offset {
    pub const ZERO: Offset = Offset { constant: 0, terms: Vec::new(), is_exact: true };

    /// Adds `sign` (1 or -1) times another offset.
    pub fn add(&mut self, other: &Offset, sign: i64) {
        self.is_exact &= other.is_exact;
        self.add_constant(other.constant, sign);
        for term in &other.terms {
            let scale = self.product(term.scale, sign);
            self.add_term(Term { scale, ..*term });
        }
    }

    /// Adds what an operation moves a pointer by.
    pub fn add_move<L: Semantics>(
        &mut self,
        sources: &Sources<L>,
        offset: &PointerOffset,
        indices: &[ValueId],
        index_bits: u32,
    ) {
        self.is_exact &= offset.in_bounds;
        self.add_constant(offset.constant, 1);
        for (&scale, &value) in offset.scales.iter().zip(indices) {
            let floor = if offset.in_bounds && offset.forwards { 0 } else { i64::MIN };
            let index = Index { value: sources.of_used(value), is_signed: true, scale, floor };
            self.add_index(sources, index, index_bits);
        }
    }

    /// Every value that the terms can add up to.
    pub fn variable_part(&self) -> Spread {
        let mut sum = Spread::ZERO;
        let mut rest = &self.terms[..];
        while let [term, others @ ..] = rest {
            rest = others;
            sum = sum
                + match others.first() {
                    // As in `a[i + 1]` less `a[i]`, where the sum may wrap: they still differ by 1
                    // modulo their width.
                    Some(next)
                        if term.extends_like(next)
                            && term.bits <= 32
                            && term.scale == next.scale.wrapping_neg() =>
                    {
                        rest = &others[1..];
                        let apart = Spread::exactly(term.addend.wrapping_sub(next.addend));
                        let apart = apart + Spread::multiples_of(1 << term.bits);
                        apart.bounded_by(term.range - next.range).times(term.scale)
                    }
                    _ => term.spread(),
                };
        }
        sum
    }

    fn add_constant(&mut self, constant: i64, scale: i64) {
        let product = self.product(constant, scale);
        self.constant = self.sum(self.constant, product);
    }

    /// Keeps the terms in order of their values.
    fn add_term(&mut self, term: Term) {
        let alike = |known: &Term| known.extends_like(&term) && known.addend == term.addend;
        match self.terms.iter().position(alike) {
            Some(position) => {
                let known = self.terms[position];
                let scale = self.sum(known.scale, term.scale);
                let range = known.range.bounded_by(term.range);
                self.terms[position] = Term { scale, range, ..known };
            }
            None => self.terms.insert(self.terms.partition_point(|t| t.value <= term.value), term),
        }
        self.terms.retain(|term| term.scale != 0);
    }

    fn add_index<L: Semantics>(&mut self, sources: &Sources<L>, mut index: Index, index_bits: u32) {
        let width = |value| sources.graph.integer_bits(value).unwrap_or(u32::MAX);
        for step in 0.. {
            if width(index.value) > index_bits {
                (self.is_exact, index.floor) = (false, i64::MIN);
            }
            // From the index width up, the way of extending makes no difference.
            index.is_signed |= width(index.value) >= index_bits;
            if let Some(constant) = sources.constant(index.value) {
                return self.add_constant(index.extend(constant, width(index.value)), index.scale);
            }
            match (step < MAX_INDEX_STEPS).then(|| self.unwrap(sources, index, index_bits)) {
                Some(Some(inner)) => index = inner,
                _ => break,
            }
        }
        self.add_term(index.into_term(sources, width(index.value)));
    }

    /// Takes the outermost operation off an index, if it distributes over the extension.
    fn unwrap<L: Semantics>(
        &mut self,
        sources: &Sources<L>,
        index: Index,
        index_bits: u32,
    ) -> Option<Index> {
        let bits = sources.graph.integer_bits(index.value)?;
        let (meaning, inputs) = sources.graph.meaning(index.value);
        let inner = Index { value: sources.of(*inputs.first()?)?, ..index };
        let (operator, no_wrap) = match meaning {
            Meaning::Resize(Resize::SignExtend) => return index.is_signed.then_some(inner),
            Meaning::Resize(Resize::ZeroExtend) => {
                return Some(Index { is_signed: false, ..inner });
            }
            Meaning::Resize(Resize::ExtendNonNegative) => {
                return Some(Index { is_signed: true, floor: index.floor.max(0), ..inner });
            }
            Meaning::Resize(Resize::Truncate) => return (bits >= index_bits).then_some(inner),
            Meaning::Arithmetic(operator, no_wrap) => (operator, no_wrap),
            _ => return None,
        };
        let operand = sources.constant(inputs[1])?;
        let (is_signed, is_exact) = match (index.is_signed, no_wrap.signed, no_wrap.unsigned) {
            (true, true, _) => (true, true),
            (false, _, true) => (false, true),
            (true, _, true) if index.floor >= 0 && bits < index_bits => (false, true),
            _ if bits >= index_bits => (true, false),
            _ => return None,
        };
        let inner = Index { is_signed, ..inner };
        let operand = inner.extend(operand, bits);
        let (factor, addend) = match operator {
            Operator::Add => (1, operand),
            Operator::Subtract => (1, operand.checked_neg()?),
            Operator::Multiply => (operand, 0),
            Operator::ShiftLeft if (0..63).contains(&operand) => (1 << operand, 0),
            _ => return None,
        };
        self.is_exact &= is_exact;
        self.add_constant(addend, index.scale);
        let floor = match index.floor.checked_sub(addend) {
            Some(floor) if is_exact && factor > 0 && index.floor != i64::MIN => {
                floor.div_euclid(factor)
            }
            _ => i64::MIN,
        };
        Some(Index { scale: self.product(index.scale, factor), floor, ..inner })
    }

    fn sum(&mut self, a: i64, b: i64) -> i64 {
        self.is_exact &= a.checked_add(b).is_some();
        a.wrapping_add(b)
    }

    fn product(&mut self, a: i64, b: i64) -> i64 {
        self.is_exact &= a.checked_mul(b).is_some();
        a.wrapping_mul(b)
    }
}

/// `scale * extend(value)`, where the extended value is at least `floor`.
#[derive(Clone, Copy)]
struct Index {
    value: ValueId,
    is_signed: bool,
    scale: i64,
    floor: i64,
}

impl Index {
    fn extend(self, constant: i64, bits: u32) -> i64 {
        if self.is_signed {
            sign_extend(constant, bits)
        } else {
            zero_extend(constant, bits) as i64
        }
    }

    fn into_term<L: Semantics>(self, sources: &Sources<L>, bits: u32) -> Term {
        let signed_range = range_of(sources, self.value);
        let is_signed = self.is_signed || signed_range.low >= 0;
        let range = if is_signed { signed_range } else { signed_range.unsigned(bits) };
        let range = range.bounded_by(Spread::between(self.floor, i64::MAX));
        let (value, addend) = match sources.graph.meaning(self.value) {
            (Meaning::Arithmetic(Operator::Add, _), &[left, right, ..]) if bits <= 32 => {
                sources.of(left).zip(sources.constant(right)).unwrap_or((self.value, 0))
            }
            _ => (self.value, 0),
        };
        Term { value, addend, bits, is_signed, scale: self.scale, range }
    }
}
