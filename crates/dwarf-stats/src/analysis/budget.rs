//! Limits on size and growth, for CI.

use irlens_input::{Error, ErrorKind, Place, Result};
use regex::Regex;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::diff::compare;
use super::{Change, Key, ReportOptions, Value};
use crate::model::{CodeMap, Detail, Measure, Totals};

/// How many of the functions that grew are named when the total is over.
const CAUSES_NAMED: usize = 5;

/// A list of limits.
///
/// ```toml
/// [[limit]]
/// max_bytes = 40_000      # with no `by`: all code, or the whole of a deployed blob
/// max_growth_percent = 2
///
/// [[limit]]
/// by = "function"         # each function...
/// match = "^parse"        # ...whose name matches; with `sum = true`, all of those together
/// max_growth = 100
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    limits: Vec<(Limit, Place)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BudgetFile {
    #[serde(default)]
    limit: Vec<Spanned<Limit>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Limit {
    by: Option<Key>,
    #[serde(rename = "match")]
    pattern: Option<Pattern>,
    #[serde(default)]
    sum: bool,
    max_bytes: Option<u64>,
    max_growth: Option<i64>,
    max_growth_percent: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Pattern, String> {
        Regex::new(&text).map(Pattern).map_err(|_| format!("`{text}` is no regular expression"))
    }
}

/// The outcome of checking a budget.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether every limit holds.
    pub within_budget: bool,
    /// What the sizes are sizes of.
    pub measures: Measure,
    /// How many limits were checked.
    pub limits: usize,
    /// What is over.
    pub over: Vec<Finding>,
    /// The sources that are missing or have changed. Their bytes were not checked.
    #[serde(skip)]
    pub problems: Vec<Error>,
}

/// Something that is over a limit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it is, such as `function main`.
    pub subject: String,
    /// The limit, as the budget spells it.
    pub limit: String,
    /// Its size.
    pub bytes: u64,
    /// How much it grew, if there is a baseline.
    pub growth: Option<i64>,
    /// Its parts that grew most, and by how much.
    pub grew: Vec<(String, i64)>,
}

impl Budget {
    /// Reads a budget from TOML.
    pub fn parse(text: &str) -> Result<Budget> {
        let malformed = |cause: &str, offset| {
            Error::new(ErrorKind::Malformed, cause).at(Place::in_text(text, offset))
        };
        let file: BudgetFile = toml::from_str(text).map_err(|error| {
            malformed(error.message(), error.span().map_or(0, |span| span.start))
        })?;
        if file.limit.is_empty() {
            return Err(malformed("the budget has no [[limit]]", 0));
        }
        let checked = |limit: Spanned<Limit>| match limit.get_ref().flaw() {
            Some(flaw) => Err(malformed(flaw, limit.span().start)),
            None => Ok((limit.get_ref().clone(), Place::in_text(text, limit.span().start))),
        };
        Ok(Budget { limits: file.limit.into_iter().map(checked).collect::<Result<_>>()? })
    }

    /// How much of a binary must be read to check it, with a baseline or without.
    pub fn detail(&self, has_baseline: bool) -> Detail {
        let keys: Vec<Key> = self.limits.iter().filter_map(|(limit, _)| limit.by).collect();
        if has_baseline { Detail::Functions } else { Key::detail(&keys) }
    }
}

/// Checks `map` against `budget`. Of `options`, only the names and the languages count.
///
/// A limit that cannot be checked, for want of a baseline or of a match, is an error at its place
/// in the budget.
pub fn check(
    map: &CodeMap,
    baseline: Option<&CodeMap>,
    budget: &Budget,
    options: &ReportOptions,
) -> Result<Verdict> {
    let (mut over, mut problems) = (Vec::new(), Vec::new());
    for (limit, place) in &budget.limits {
        if limit.is_of_growth() && baseline.is_none() {
            return Err(
                Error::new(ErrorKind::NotFound, "a limit on growth needs --baseline").at(*place)
            );
        }
        let by = limit.by.or(baseline.map(|_| Key::Function)).into_iter().collect();
        let diff = compare(baseline, map, &ReportOptions { by, filter: None, ..options.clone() })?;
        problems.extend(diff.problems);
        let subjects =
            limit.subjects(diff.changes, [diff.old, diff.new]).map_err(|error| error.at(*place))?;
        over.extend(
            subjects.iter().flat_map(|subject| limit.findings(subject, baseline.is_some())),
        );
    }
    let (measures, limits) = (map.totals.measures, budget.limits.len());
    Ok(Verdict { within_budget: over.is_empty(), measures, limits, over, problems })
}

/// What a limit applies to.
struct Subject {
    name: String,
    old_bytes: u64,
    new_bytes: u64,
    parts: Vec<Change>,
}

impl Limit {
    fn is_of_growth(&self) -> bool {
        self.max_growth.is_some() || self.max_growth_percent.is_some()
    }

    fn flaw(&self) -> Option<&'static str> {
        if self.max_bytes.is_none() && !self.is_of_growth() {
            Some("a limit needs max_bytes, max_growth or max_growth_percent")
        } else if self.max_growth_percent.is_some_and(|percent| !percent.is_finite()) {
            Some("max_growth_percent must be a number")
        } else {
            (self.by.is_none() && (self.pattern.is_some() || self.sum))
                .then_some("`match` and `sum` need `by`")
        }
    }

    fn subjects(&self, mut parts: Vec<Change>, totals: [Totals; 2]) -> Result<Vec<Subject>> {
        let Some(key) = self.by else {
            let [old_bytes, new_bytes] =
                totals.map(|totals| totals.deployed_bytes.unwrap_or(totals.code_bytes));
            let name =
                if totals[1].deployed_bytes.is_some() { "the deployed blob" } else { "all code" };
            return Ok(vec![Subject { name: name.into(), old_bytes, new_bytes, parts }]);
        };
        parts.retain(|part| part.values != [Value::Unknown]);
        let pattern = self.pattern.as_ref().map(|pattern| &pattern.0);
        let is_selected =
            |part: &Change| pattern.is_none_or(|pattern| pattern.is_match(&part.label()));
        let pattern = pattern.map_or(".*", Regex::as_str);
        if !parts.iter().any(is_selected) {
            return Err(Error::no_match(key.name(), pattern, parts.iter().map(Change::label)));
        }
        parts.retain(is_selected);
        if self.sum {
            let old_bytes = parts.iter().map(|part| part.old_bytes).sum();
            let new_bytes = parts.iter().map(|part| part.new_bytes).sum();
            return Ok(vec![Subject {
                name: format!("{key} /{pattern}/ in all"),
                old_bytes,
                new_bytes,
                parts,
            }]);
        }
        let subject = |part: Change| {
            let Change { old_bytes, new_bytes, .. } = part;
            Subject {
                name: format!("{key} {}", part.label()),
                old_bytes,
                new_bytes,
                parts: Vec::new(),
            }
        };
        Ok(parts.into_iter().map(subject).collect())
    }

    fn findings(&self, subject: &Subject, has_baseline: bool) -> Vec<Finding> {
        let (bytes, old_bytes) = (subject.new_bytes, subject.old_bytes);
        let growth = bytes as i64 - old_bytes as i64;
        let is_over_percent = |most: &f64| growth as f64 * 100.0 > most * old_bytes as f64;
        let broken = [
            self.max_bytes.filter(|&most| bytes > most).map(|most| format!("max_bytes = {most}")),
            self.max_growth
                .filter(|&most| growth > most)
                .map(|most| format!("max_growth = {most}")),
            self.max_growth_percent
                .filter(is_over_percent)
                .map(|most| format!("max_growth_percent = {most}")),
        ];
        let grown = subject
            .parts
            .iter()
            .filter(|part| has_baseline && part.growth() > 0)
            .take(CAUSES_NAMED);
        let finding = |limit| Finding {
            subject: subject.name.clone(),
            limit,
            bytes,
            growth: has_baseline.then_some(growth),
            grew: grown.clone().map(|part| (part.label(), part.growth())).collect(),
        };
        broken.into_iter().flatten().map(finding).collect()
    }
}
