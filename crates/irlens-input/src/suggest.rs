use crate::{Error, ErrorKind};

const SUGGESTIONS: usize = 3;
const LEAST_SIMILARITY: f64 = 0.4;
/// Edit distance is quadratic, and mangled names run to thousands of characters.
const COMPARED_CHARACTERS: usize = 128;

impl Error {
    /// The error for a `name` that matches no `what` (say "function"), with the nearest candidates.
    pub fn no_match<S: AsRef<str>>(
        what: &str,
        name: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Error {
        let wanted = name.to_lowercase();
        let mut near: Vec<(f64, S)> = candidates
            .into_iter()
            .map(|candidate| (similarity(&wanted, &candidate.as_ref().to_lowercase()), candidate))
            .filter(|(score, _)| *score >= LEAST_SIMILARITY)
            .collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.as_ref().cmp(b.1.as_ref())));
        near.dedup_by(|a, b| a.1.as_ref() == b.1.as_ref());
        let names: Vec<String> =
            near.iter().take(SUGGESTIONS).map(|(_, name)| format!("`{}`", name.as_ref())).collect();

        let mut cause = format!("no {what} matches `{name}`");
        if !names.is_empty() {
            cause += &format!("; did you mean {}?", names.join(" or "));
        }
        Error::new(ErrorKind::NotFound, cause)
    }
}

fn similarity(wanted: &str, candidate: &str) -> f64 {
    if candidate.contains(wanted) {
        return 0.7 + 0.3 * wanted.len() as f64 / candidate.len().max(1) as f64;
    }
    let head = |name: &str| name.chars().take(COMPARED_CHARACTERS).collect::<String>();
    strsim::normalized_levenshtein(&head(wanted), &head(candidate))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_near_names_only() {
        let cause = |name| Error::no_match("function", name, ["inflate", "crc32"]).to_string();
        assert_eq!(cause("inflat"), "no function matches `inflat`; did you mean `inflate`?");
        assert_eq!(cause("CRC23"), "no function matches `CRC23`; did you mean `crc32`?");
        assert_eq!(cause("zzz"), "no function matches `zzz`");
    }
}
