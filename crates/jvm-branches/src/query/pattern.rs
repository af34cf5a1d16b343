use std::fmt;

use crate::{Class, ClassPath, Code, Error, Member, Method};

/// A choice of methods: `Class.method` with `*`, in dots or slashes, with or without the package
/// and the descriptor. One word alone names a method or a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    written: String,
    /// Without the descriptor, and with slashes between all its parts.
    path: String,
    descriptor: Option<String>,
}

impl Pattern {
    /// Every text is a pattern.
    pub fn new(written: &str) -> Pattern {
        let (path, descriptor) = written.split_at(written.find('(').unwrap_or(written.len()));
        let ending = if descriptor.ends_with(')') { "*" } else { "" };
        Pattern {
            written: written.to_owned(),
            path: path.trim_end_matches(':').replace("::", "/").replace(['.', '#'], "/"),
            descriptor: (!descriptor.is_empty()).then(|| descriptor.replace('.', "/") + ending),
        }
    }

    /// Whether it chooses this method.
    pub fn matches(&self, method: &Method) -> bool {
        self.matches_member(Member {
            owner: method.class.name(),
            name: method.name,
            descriptor: method.descriptor,
        })
    }

    /// Whether it chooses a method with this owner, name and descriptor.
    pub fn matches_member(&self, member: Member) -> bool {
        if self.descriptor.as_ref().is_some_and(|wanted| !glob(wanted, member.descriptor)) {
            return false;
        }
        let as_method = match self.path.rsplit_once('/') {
            Some((class, name)) => glob(name, member.name) && names_class(class, member.owner),
            None => glob(&self.path, member.name),
        };
        as_method
            || self.descriptor.is_none()
                && !self.path.contains('*')
                && names_class(&self.path, member.owner)
    }

    /// Whether the code calls a method that it chooses, or makes a method reference to one.
    pub fn is_called_by(&self, code: &Code) -> bool {
        use crate::Constant::{InvokeDynamic, Method, MethodHandle};
        let pool = code.method.class.pool();
        let is_chosen = |index| matches!(pool.get(index), Some(Method(it) | MethodHandle(_, it)) if self.matches_member(it));
        code.instructions.iter().filter_map(|it| it.pool_index()).any(|index| {
            match pool.get(index) {
                Some(InvokeDynamic(site)) => site.bootstrap.arguments().any(is_chosen),
                _ => is_chosen(index),
            }
        })
    }

    /// The error for when it chooses nothing with code in `classes`, with the nearest names.
    pub fn no_match(&self, classes: &ClassPath) -> Error {
        let has_package = self.path.matches('/').count() > 1;
        let names = |_: &_, class: &Class| {
            let full = class.name();
            let owner = if has_package { full } else { full.rsplit('/').next().unwrap_or(full) }
                .replace('/', ".");
            let name = |method: Method| {
                let descriptor = if self.descriptor.is_some() { method.descriptor } else { "" };
                format!("{owner}.{}{descriptor}", method.name)
            };
            class.methods().filter(Method::has_code).map(name).collect::<Vec<_>>()
        };
        let candidates = classes.scan(names).flatten().flatten();
        Error::no_match("method with code", &self.written, candidates).in_file(classes.path())
    }
}

impl From<&str> for Pattern {
    fn from(written: &str) -> Pattern {
        Pattern::new(written)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// Whether `pattern` is the class's name, or its end from a package or an outer class on.
fn names_class(pattern: &str, name: &str) -> bool {
    let starts = name.match_indices(['/', '$']).map(|(separator, _)| separator + 1);
    [0].into_iter().chain(starts).any(|start| glob(pattern, &name[start..]))
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(prefix).and_then(|text| text.strip_suffix(suffix));
    between
        .and_then(|text| {
            middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_finds_the_method() {
        let member =
            Member { owner: "a/b/Map$Node", name: "get", descriptor: "(Ljava/lang/Object;)I" };
        let matches = |written: &&str| Pattern::new(written).matches_member(member);
        let right = [
            "get",
            "Node",
            "Node.get",
            "Map$Node::g*",
            "a.b.*.*",
            "a/b/Map$Node.get(Ljava.lang.Object;)",
            "*",
        ];
        assert!(right.iter().all(matches));
        assert!(!["Map.get", "ode.get", "get()", "c.*.get", "g*x", "ge"].iter().any(matches));
    }
}
