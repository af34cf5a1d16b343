//! The code of a binary, and what is known of each of its bytes.

mod code_map;
mod function;
mod layer;
mod location;
mod search;
mod totals;

pub(crate) use code_map::Piece;
pub use code_map::{CodeMap, Detail};
pub(crate) use function::{Frame, FrameId, Function, FunctionId};
pub(crate) use layer::{Layer, Span};
pub use location::Position;
pub(crate) use location::{FileId, Location, SourceFile};
pub(crate) use search::Search;
pub use totals::{Measure, Totals};

pub(crate) type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
pub(crate) type IndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// Defines a small typed index. It is stored plus one, so that an `Option` of it is no larger.
macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) fn new(index: usize) -> $name {
                $name(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            pub(crate) fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}
pub(crate) use id_type;
