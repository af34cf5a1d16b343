use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::model::Position;

/// What a group of bytes has in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// The input does not say.
    Unknown,
    /// A function, unit, namespace, construct or section.
    Name(Arc<str>),
    /// A place in a source file, as exact as the key asks.
    Place {
        /// The file's path.
        file: Arc<str>,
        /// The line, which may be 0.
        line: Option<u32>,
        /// The column, which may be 0.
        column: Option<u32>,
    },
    /// An inline stack.
    Stack(Stack),
    /// This many smaller groups, which [`Report::top`](crate::Report::top) left out.
    Others(usize),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Unknown => f.write_str("(unknown)"),
            Value::Name(name) => f.write_str(name),
            Value::Place { file, line, column } => {
                f.write_str(file)?;
                [line, column].into_iter().flatten().try_for_each(|number| write!(f, ":{number}"))
            }
            Value::Stack(stack) => {
                stack.frames().into_iter().enumerate().try_for_each(|(depth, frame)| match frame {
                    (name, Some(site)) => write!(f, " @{site} > {name}"),
                    (name, None) => write!(f, "{}{name}", if depth == 0 { "" } else { " > " }),
                })
            }
            Value::Others(count) => write!(f, "({count} more)"),
        }
    }
}

/// A function and the calls inlined in it, down to one. Stacks share their callers, so a clone is cheap.
#[derive(Clone)]
pub struct Stack {
    pub(super) links: Arc<Vec<Link>>,
    pub(super) innermost: u32,
}

pub(super) struct Link {
    pub caller: Option<u32>,
    pub function: Arc<str>,
    pub call_site: Option<Position>,
}

impl Stack {
    /// Each function, outermost first, with the place of its call in the one before.
    ///
    /// A diff leaves those places out, as edits move them.
    pub fn frames(&self) -> Vec<(&str, Option<Position>)> {
        let link = |index: u32| &self.links[index as usize];
        let links =
            std::iter::successors(Some(link(self.innermost)), |inner| inner.caller.map(link));
        let mut frames: Vec<_> = links.map(|link| (&*link.function, link.call_site)).collect();
        frames.reverse();
        frames
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.frames().fmt(f)
    }
}

impl PartialEq for Stack {
    fn eq(&self, other: &Stack) -> bool {
        self.frames() == other.frames()
    }
}

impl Eq for Stack {}

impl Hash for Stack {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.frames().hash(state);
    }
}
