use std::fmt;
use std::sync::Arc;

use super::Stack;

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
