//! Taking a demangled name apart.

const ANONYMOUS_NAMESPACE: &str = "(anonymous namespace)";
/// Text whose brackets are no brackets. Of two that start alike, the longer comes first.
const LOOKALIKES: [&str; 14] = [
    ANONYMOUS_NAMESPACE,
    "operator()",
    "operator<=>",
    "operator<<=",
    "operator<<",
    "operator<=",
    "operator<",
    "operator>>=",
    "operator>>",
    "operator>=",
    "operator>",
    "operator->*",
    "operator->",
    "->",
];

/// The name that all instances of a template or generic function share.
pub(crate) fn generic_name(name: &str) -> String {
    let bare = match without_arguments(name) {
        same if same.len() == name.len() => same,
        // Parameters differ between instances too.
        bare => without_parameters(&bare),
    };
    without_type_brackets(bare)
}

/// A method is `<a::Type>::f` in Rust's v0 mangling and `a::Type::f` in its legacy one. One program
/// has both, where the standard library was built with the first.
fn without_type_brackets(name: String) -> String {
    match name.strip_prefix('<').and_then(|rest| rest.split_once(">::")) {
        Some((path, rest))
            if path.contains("::") && path.chars().all(|c| is_word(c) || c == ':') =>
        {
            format!("{path}::{rest}")
        }
        _ => name,
    }
}

/// The outermost namespace, class or crate of a name.
pub(crate) fn namespace(name: &str) -> Option<String> {
    let bare = without_parameters(&without_arguments(name));
    let (before, _) = bare.split_once("::")?;
    if before.ends_with(ANONYMOUS_NAMESPACE) {
        return Some(ANONYMOUS_NAMESPACE.into());
    }
    // In `<&T as core::fmt::Debug>::fmt`, the first path tells the crate.
    let mut words = before.rsplit(|c| !is_word(c));
    words.find(|word| !word.is_empty()).map(Into::into)
}

pub(super) fn last_component(name: &str) -> String {
    let bare = without_parameters(&without_arguments(name));
    bare.rsplit("::").next().unwrap_or_default().into()
}

/// Drops `<...>` after a name. Rust's `<Type as Trait>::` and `<impl Type>::` are part of the path.
fn without_arguments(name: &str) -> String {
    let (mut bare, mut depth) = (String::new(), 0_usize);
    for (offset, token) in tokens(name) {
        let opens_arguments = || {
            let is_path = bare.is_empty()
                || bare.ends_with(['<', '&', '(', '['])
                || (bare.ends_with(' ') && !bare.ends_with("< "))
                || name[offset..].starts_with("<impl ");
            !is_path
        };
        match token {
            "<" if depth > 0 => depth += 1,
            "<" if opens_arguments() => {
                bare.truncate(bare.trim_end_matches([':', ' ']).len());
                depth = 1;
            }
            ">" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => bare += token,
        }
    }
    bare
}

/// Drops the parameters of C++ functions, and the qualifiers after the last ones.
fn without_parameters(name: &str) -> String {
    let (mut bare, mut depth, mut in_path) = (String::new(), 0_usize, 0_usize);
    for (_, token) in tokens(name) {
        match token {
            "(" if in_path == 0 => depth += 1,
            ")" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => {
                in_path =
                    (in_path + usize::from(token == "<")).saturating_sub(usize::from(token == ">"));
                bare += token;
            }
        }
    }
    bare.trim_end_matches([' ', '&']).trim_end_matches(" const").into()
}

/// Words, lookalikes and single other characters, with their offsets.
fn tokens(name: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let rest = &name[offset..];
        let first = rest.chars().next()?;
        let length = match LOOKALIKES.iter().find(|text| rest.starts_with(**text)) {
            Some(text) => text.len(),
            None => rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        offset += length;
        Some((offset - length, &rest[..length]))
    })
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_generic_name_and_the_namespace() {
        for (name, generic, outermost) in [
            ("main", "main", None),
            ("area(std::string)", "area(std::string)", None),
            ("geo::Vec<std::pair<int, int> >::push(int) const", "geo::Vec::push", Some("geo")),
            ("std::operator<< <char>(char)", "std::operator<<", Some("std")),
            ("Less<int>::operator()(int)", "Less::operator()", Some("Less")),
            (
                "(anonymous namespace)::f<1>()",
                "(anonymous namespace)::f",
                Some(ANONYMOUS_NAMESPACE),
            ),
            ("core::ptr::drop_in_place::<fn() -> u8>", "core::ptr::drop_in_place", Some("core")),
            ("<&T as core::fmt::Debug>::fmt<u8>", "<&T as core::fmt::Debug>::fmt", Some("core")),
            ("<alloc::vec::Vec<u8>>::push", "alloc::vec::Vec::push", Some("alloc")),
            ("alloc::vec::Vec<T,A>::push<u8>", "alloc::vec::Vec::push", Some("alloc")),
            ("core::slice::<impl [T]>::iter<u8>", "core::slice::<impl [T]>::iter", Some("core")),
        ] {
            assert_eq!(generic_name(name), generic);
            assert_eq!(namespace(name).as_deref(), outermost);
        }
    }
}
