//! JVM bytecode with its branches, expressions and structure made visible.
