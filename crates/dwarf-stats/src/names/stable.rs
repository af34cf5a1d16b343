//! Names that stay the same from one build to the next.

use std::borrow::Cow;

/// `name` without the running numbers that an unrelated edit changes.
pub(crate) fn stable_name(name: &str) -> Cow<'_, str> {
    let name = without_clone_numbers(name);
    if name.starts_with("OUTLINED_FUNCTION_") {
        return "OUTLINED_FUNCTION".into();
    }
    if name.contains("{impl#") {
        return without_impl_numbers(name).into();
    }
    // resolc writes the Yul function `f` as `f_runtime__N` or `f_deploy__N`.
    let numbered = without_number(name, "__");
    for part in ["_runtime", "_deploy"] {
        if let Some(function) = numbered.and_then(|name| name.strip_suffix(part)) {
            return format!("{}{part}", without_syntax_id(function)).into();
        }
    }
    name.into()
}

/// solc ends the name of a Solidity function with the number of its node in the syntax tree.
fn without_syntax_id(function: &str) -> &str {
    let is_from_solidity = ["fun_", "external_fun_", "getter_fun_", "modifier_", "constructor_"]
        .iter()
        .any(|prefix| function.starts_with(prefix));
    without_number(function, "_").filter(|_| is_from_solidity).unwrap_or(function)
}

/// Drops the numbers in `f.constprop.0`, `f.llvm.123` and `f(int) [clone .isra.0]`.
fn without_clone_numbers(name: &str) -> &str {
    let name = name.split(" [clone ").next().unwrap_or(name);
    without_number(name, ".").map_or(name, |bare| bare.trim_end_matches(".llvm"))
}

fn without_impl_numbers(name: &str) -> String {
    let mut parts = name.split("{impl#");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        done + "{impl" + part.trim_start_matches(|c: char| c.is_ascii_digit())
    })
}

fn without_number<'a>(name: &'a str, separator: &str) -> Option<&'a str> {
    let bare = name.trim_end_matches(|c: char| c.is_ascii_digit());
    bare.strip_suffix(separator).filter(|_| bare.len() < name.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_running_numbers_only() {
        for (name, stable) in [
            ("checked_add_uint256_runtime__12", "checked_add_uint256_runtime"),
            ("fun_transfer_518_deploy__3", "fun_transfer_deploy"),
            ("shift_right_224_runtime__3", "shift_right_224_runtime"),
            ("__revive_log_2", "__revive_log_2"),
            ("OUTLINED_FUNCTION_17", "OUTLINED_FUNCTION"),
            ("parse.llvm.8412", "parse"),
            ("f<a::{impl#3}::g>", "f<a::{impl}::g>"),
        ] {
            assert_eq!(stable_name(name), stable);
        }
    }
}
