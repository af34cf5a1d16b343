//! Running the line programs of a blob.
//!
//! polkavm-common's own interpreter adds to addresses and lines unchecked, so a damaged table makes
//! it panic or wrap round. It also drops the frames after the sixteenth, and we want the last.

use polkavm_common::program::LineProgramOp;

use crate::limits::MAX_INLINE_DEPTH;
use crate::model::{Position, Span};

type Result<T> = std::result::Result<T, &'static str>;

const VERSION: u8 = 1;
const CUT_SHORT: &str = "it is cut short";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Frame {
    /// An offset in the blob's debug strings.
    pub path: u32,
    pub position: Position,
}

/// The innermost frame of each region. `index` has the first address, the end and the offset of
/// each of the `programs`.
pub(super) fn regions(index: &[u8], programs: &[u8]) -> Result<Vec<Span<Frame>>> {
    if programs.first() != Some(&VERSION) {
        return Err("its version is unknown");
    }
    let (entries, []) = index.as_chunks::<12>() else { return Err(CUT_SHORT) };
    let (mut regions, mut unread) = (Vec::new(), programs.len());
    for entry in entries {
        let word = |index: usize| u32::from_le_bytes(entry.as_chunks().0[index]);
        let program = programs.get(word(2) as usize..).ok_or(CUT_SHORT)?;
        let mut machine = Machine { rest: program, address: word(0), ..Machine::default() };
        while machine.step(&mut regions)? {}
        let length = program.len() - machine.rest.len();
        unread = unread.checked_sub(length).ok_or("its programs overlap")?;
    }
    Ok(regions)
}

#[derive(Default)]
struct Machine<'a> {
    rest: &'a [u8],
    address: u32,
    frames: rustc_hash::FxHashMap<u32, Frame>,
    depth: u32,
    /// The frame that operations change.
    selected: u32,
}

impl Machine<'_> {
    /// Returns whether the program goes on.
    fn step(&mut self, regions: &mut Vec<Span<Frame>>) -> Result<bool> {
        use LineProgramOp::*;
        let operation = LineProgramOp::from_u8(self.byte()?).ok_or("an operation is unknown")?;
        let operand = if has_operand(operation) { self.number()? } else { 1 };
        let Frame { path, position } = self.frames.entry(self.selected).or_default();
        match operation {
            FinishProgram => return Ok(false),
            SetKindEnter | SetKindCall | SetKindLine | SetNamespace | SetFunctionName => {}
            SetMutationDepth | SetStackDepth if operand > MAX_INLINE_DEPTH => {
                return Err("functions are inlined more than 10,000 deep");
            }
            SetMutationDepth => self.selected = operand,
            SetStackDepth => self.depth = operand,
            SetPath => *path = operand,
            SetLine => position.line = operand,
            SetColumn => position.column = operand,
            IncrementLine | AddLine => position.line = position.line.wrapping_add(operand),
            SubLine => position.line = position.line.wrapping_sub(operand),
            FinishInstruction | FinishMultipleInstructions => self.finish(operand, 0, regions)?,
            FinishInstructionAndIncrementStackDepth
            | FinishMultipleInstructionsAndIncrementStackDepth => {
                self.finish(operand, 1, regions)?
            }
            FinishInstructionAndDecrementStackDepth
            | FinishMultipleInstructionsAndDecrementStackDepth => {
                self.finish(operand, -1, regions)?;
            }
        }
        Ok(true)
    }

    fn finish(&mut self, bytes: u32, deeper: i32, regions: &mut Vec<Span<Frame>>) -> Result<()> {
        let start = self.address;
        self.address = start.checked_add(bytes).ok_or("a region ends past 4 GiB")?;
        if let Some(innermost) = self.depth.checked_sub(1) {
            let value = self.frames.get(&innermost).copied().unwrap_or_default();
            regions.push(Span { start, end: self.address, value });
        }
        self.depth = self.depth.saturating_add_signed(deeper);
        Ok(())
    }

    fn byte(&mut self) -> Result<u8> {
        self.rest.split_off_first().copied().ok_or(CUT_SHORT)
    }

    /// The leading ones of the first byte count the bytes that follow. Its other bits are the highest.
    fn number(&mut self) -> Result<u32> {
        let first = self.byte()?;
        let low = self.rest.split_off(..first.leading_ones() as usize).ok_or(CUT_SHORT)?;
        let high = u128::from(first) & (0xff >> low.len());
        let value = low.iter().rfold(high, |value, &byte| value << 8 | u128::from(byte));
        u32::try_from(value).map_err(|_| "a number is too large")
    }
}

fn has_operand(operation: LineProgramOp) -> bool {
    use LineProgramOp::*;
    !matches!(
        operation,
        FinishProgram
            | SetKindEnter
            | SetKindCall
            | SetKindLine
            | IncrementLine
            | FinishInstruction
            | FinishInstructionAndIncrementStackDepth
            | FinishInstructionAndDecrementStackDepth
    )
}

#[cfg(test)]
mod tests {
    use LineProgramOp::*;
    use polkavm_common::varint::write_varint;

    use super::*;

    fn run(first_address: u32, steps: &[(LineProgramOp, u32)]) -> Result<Vec<Span<Frame>>> {
        let mut program = vec![VERSION];
        for &(operation, operand) in steps.iter().chain(&[(FinishProgram, 0)]) {
            let mut number = [0; 5];
            let length =
                if has_operand(operation) { write_varint(operand, &mut number) } else { 0 };
            program.push(operation as u8);
            program.extend(&number[..length]);
        }
        regions([first_address, u32::MAX, 1].map(u32::to_le_bytes).as_flattened(), &program)
    }

    #[test]
    fn the_last_frame_counts_however_deep() {
        for line in (0..32).map(|shift| u32::MAX >> shift) {
            let select = [(SetStackDepth, 40), (SetMutationDepth, 39)];
            let steps = [select, [(SetLine, line), (FinishMultipleInstructions, 300)]].concat();
            let value = Frame { path: 0, position: Position { line, column: 0 } };
            assert_eq!(run(7, &steps), Ok(vec![Span { start: 7, end: 307, value }]));
        }
    }

    #[test]
    fn overflow_is_no_panic() {
        assert_eq!(run(0, &[(SetLine, u32::MAX), (IncrementLine, 1)]), Ok(vec![]));
        assert_eq!(
            run(1, &[(FinishMultipleInstructions, u32::MAX)]),
            Err("a region ends past 4 GiB")
        );
    }
}
