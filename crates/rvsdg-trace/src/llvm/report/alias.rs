use std::io::{self, Write};

use irlens_input::{Error, ErrorKind, Result};
use serde::Serialize;

use crate::llvm::{AccessedPointer, Function, Llvm, Module};
use crate::{Alias, AliasAnalysis, Answer, Iterations, Location, Reason};

/// How many pairs of locations got each answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub struct AliasCounts {
    pub locations: u64,
    pub pairs: u64,
    pub no: u64,
    pub may: u64,
    pub partial: u64,
    pub must: u64,
}

/// The answers to all the pairs that `opt -passes=aa-eval` asks about, counted.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct AliasReport {
    /// Over all the functions.
    #[serde(flatten)]
    pub total: AliasCounts,
    /// For each function.
    pub by_function: Vec<FunctionAliases>,
}

/// The answers in one function, counted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionAliases {
    /// Its name.
    pub function: String,
    /// The counts.
    #[serde(flatten)]
    pub counts: AliasCounts,
}

/// The answer for two named pointers.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairReport {
    /// The names of the pointers.
    pub pointers: [String; 2],
    /// How many bytes are accessed at each, if that is known.
    pub sizes: [Option<u64>; 2],
    /// `no`, `may`, `partial` or `must`.
    pub answer: String,
    /// Why.
    pub reason: String,
}

/// Asks about the pointers that a module's functions load and store through.
pub struct Pairs<'m> {
    module: &'m Module,
    analysis: AliasAnalysis<'m, Llvm>,
    iterations: Iterations,
}

impl<'m> Pairs<'m> {
    /// Analyses a module.
    pub fn new(module: &'m Module, iterations: Iterations) -> Pairs<'m> {
        Pairs { module, analysis: AliasAnalysis::new(module.graph()), iterations }
    }

    /// Answers every pair of a function's [`pointers`](Function::pointers): each with all before it.
    pub fn for_each(
        &mut self,
        function: &Function,
        mut answered: impl FnMut(usize, usize, Answer),
    ) {
        let locations: Vec<_> =
            function.pointers.iter().map(|pointer| self.location(pointer)).collect();
        for (later, first) in locations.iter().enumerate() {
            for (earlier, second) in locations[..later].iter().enumerate() {
                answered(later, earlier, self.answer(first.as_ref(), second.as_ref()));
            }
        }
    }

    /// Counts the answers in some functions.
    pub fn count<'f>(&mut self, functions: impl IntoIterator<Item = &'f Function>) -> AliasReport {
        let mut report = AliasReport::default();
        for function in functions {
            let mut tally = [0; 4];
            self.for_each(function, |_, _, answer| tally[answer.alias as usize] += 1);
            let mut counts = AliasCounts::default();
            counts.add(function, tally);
            report.total.add(function, tally);
            report.by_function.push(FunctionAliases { function: function.name.clone(), counts });
        }
        report
    }

    /// Writes every answer in a function: a line `@ LOCATIONS NAME`, then for each location the
    /// position of its first access, its size, and one of `N?PM` for each location before it.
    pub fn write_matrix(&mut self, function: &Function, out: &mut dyn Write) -> io::Result<()> {
        let name = function.name.replace(char::is_control, "\u{fffd}");
        writeln!(out, "@ {} {name}", function.pointers.len())?;
        let locations: Vec<_> =
            function.pointers.iter().map(|pointer| self.location(pointer)).collect();
        let mut line = Vec::new();
        for (later, pointer) in function.pointers.iter().enumerate() {
            line.clear();
            write!(line, "{} {} ", pointer.first_access, pointer.size.unwrap_or(0))?;
            let answer = |earlier: &Option<Location>| {
                self.answer(locations[later].as_ref(), earlier.as_ref())
            };
            line.extend(
                locations[..later].iter().map(answer).map(|answer| b"N?PM"[answer.alias as usize]),
            );
            line.push(b'\n');
            out.write_all(&line)?;
        }
        Ok(())
    }

    /// Answers for two pointers, each with a size in bytes. Without one, it is that of the widest
    /// load or store through the pointer; if there is none, any number of bytes.
    pub fn ask(
        &mut self,
        function: &Function,
        pointers: [(&str, Option<u64>); 2],
    ) -> Result<PairReport> {
        let [first, second] =
            pointers.map(|(name, size)| self.named_location(function, name, size));
        let ((first, first_size), (second, second_size)) = (first?, second?);
        let answer = self.answer(first.as_ref(), second.as_ref());
        Ok(PairReport {
            pointers: pointers.map(|(name, _)| name.to_owned()),
            sizes: [first_size, second_size],
            answer: answer.alias.to_string(),
            reason: answer.reason.to_string(),
        })
    }

    fn named_location(
        &mut self,
        function: &Function,
        name: &str,
        size: Option<u64>,
    ) -> Result<(Option<Location>, Option<u64>)> {
        let operand = self.module.operand(function, name).ok();
        let accessed =
            || function.pointers.iter().filter(|pointer| Some(pointer.operand) == operand);
        let size = size.or_else(|| accessed().map(|pointer| pointer.size).max().flatten());
        let mut alike = accessed().filter(|pointer| pointer.size == size).peekable();
        if alike.peek().is_some() {
            return Ok((self.covering(alike.flat_map(|pointer| pointer.nodes())), size));
        }
        let value = self.module.value(function, name)?;
        match self.module.graph().index_bits(value) {
            Some(_) => Ok((Some(self.analysis.location(value, size)), size)),
            None => Err(Error::new(ErrorKind::Mismatch, format!("`{name}` is not a pointer"))),
        }
    }

    fn location(&mut self, pointer: &AccessedPointer) -> Option<Location> {
        self.covering(pointer.nodes().iter())
    }

    /// One location for several accesses of one pointer and size.
    fn covering<'n>(&mut self, nodes: impl Iterator<Item = &'n crate::NodeId>) -> Option<Location> {
        nodes.filter_map(|&node| self.analysis.access(node)).reduce(|mut all, next| {
            all.include(&next);
            all
        })
    }

    #[inline]
    fn answer(&mut self, first: Option<&Location>, second: Option<&Location>) -> Answer {
        match first.zip(second) {
            Some((first, second)) => self.analysis.alias(first, second, self.iterations),
            None => Reason::Unreachable.answer(),
        }
    }
}

impl AliasCounts {
    /// `tally` is in the order of [`Alias`].
    fn add(&mut self, function: &Function, tally: [u64; 4]) {
        self.locations += function.pointers.len() as u64;
        self.pairs += tally.iter().sum::<u64>();
        self.no += tally[Alias::No as usize];
        self.may += tally[Alias::May as usize];
        self.partial += tally[Alias::Partial as usize];
        self.must += tally[Alias::Must as usize];
    }
}
