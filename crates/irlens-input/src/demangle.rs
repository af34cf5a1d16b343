use std::borrow::Cow;
use std::fmt;

use cpp_demangle::{DemangleOptions, ParseOptions};

/// The default is too low for ordinary uses of the C++ standard library.
const RECURSION_LIMIT: u32 = 192;
/// Back-references let a short symbol stand for a name of exponential length.
const LONGEST_NAME: usize = 1 << 16;

/// A Rust or C++ symbol as it reads in source, without hash or return type. Others are borrowed.
pub fn demangle(symbol: &str) -> Cow<'_, str> {
    if (symbol.starts_with("_R") || is_legacy_rust(symbol))
        && let Ok(name) = rustc_demangle::try_demangle(symbol)
    {
        return format!("{name:#}").into();
    }
    demangle_cpp(symbol).map_or(symbol.into(), Cow::Owned)
}

/// Whether rustc mangled this in its older scheme. Such a symbol is a valid C++ one too, whose
/// last name is `h` and 16 digits.
pub fn is_legacy_rust(symbol: &str) -> bool {
    symbol.starts_with("_ZN")
        && symbol.match_indices("17h").any(|(at, _)| {
            let hash = symbol.as_bytes()[at + 3..].split_at_checked(16);
            matches!(hash, Some((digits, [b'E', ..])) if digits.iter().all(u8::is_ascii_hexdigit))
        })
}

fn demangle_cpp(symbol: &str) -> Option<String> {
    // Without this a C function named `f` or `i` would be taken for a mangled type.
    if !symbol.starts_with("_Z") {
        return None;
    }
    let limit = ParseOptions::default().recursion_limit(RECURSION_LIMIT);
    let parsed = cpp_demangle::Symbol::new_with_options(symbol.as_bytes(), &limit).ok()?;
    let options = DemangleOptions::new().no_return_type().recursion_limit(RECURSION_LIMIT);
    let mut name = Bounded(String::new());
    parsed.structured_demangle(&mut name, &options).ok()?;
    Some(name.0)
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST_NAME { Err(fmt::Error) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mangling_is_recognised() {
        assert_eq!(demangle("_ZN3geo3maxIiEET_S1_S1_"), "geo::max<int>(int, int)");
        assert_eq!(demangle("_ZN3geo5countE"), "geo::count");
        assert_eq!(demangle("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
        assert_eq!(demangle("_RNvCs1234_5words5count"), "words::count");
        assert_eq!(demangle("f"), "f");
    }
}
