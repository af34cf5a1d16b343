//! A graph as text or as a picture.

#[cfg(feature = "draw")]
mod diagram;
mod names;
#[cfg(feature = "report")]
mod text;

pub use names::View;
