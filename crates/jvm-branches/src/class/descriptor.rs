//! Field and method descriptors (JVMS 4.3).

/// The descriptors of a method's parameters. It stops at one that is malformed.
#[derive(Clone)]
pub struct Parameters<'a>(&'a str);

pub fn parameters(method: &str) -> Parameters<'_> {
    Parameters(method.strip_prefix('(').unwrap_or_default())
}

impl<'a> Parameters<'a> {
    /// The descriptor of the result, or nothing if the method's is malformed.
    pub fn result(mut self) -> &'a str {
        self.by_ref().for_each(drop);
        self.0.strip_prefix(')').unwrap_or_default()
    }
}

impl<'a> Iterator for Parameters<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let bytes = self.0.as_bytes();
        let element = bytes.iter().position(|&byte| byte != b'[')?;
        let last = match bytes[element] {
            b'L' => element + memchr::memchr(b';', &bytes[element..])?,
            b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => element,
            _ => return None,
        };
        let (first, rest) = self.0.split_at(last + 1);
        self.0 = rest;
        Some(first)
    }
}

/// How many slots of the stack or of the locals a value takes.
#[inline]
pub fn slots(descriptor: &str) -> usize {
    match descriptor.as_bytes() {
        [] | [b'V'] => 0,
        [b'J' | b'D'] => 2,
        _ => 1,
    }
}
