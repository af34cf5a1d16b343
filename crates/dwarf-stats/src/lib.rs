//! Which source construct, line or function each byte of code comes from.
