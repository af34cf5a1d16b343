use std::fmt;

macro_rules! id_type {
    ($(#[$doc:meta])* $id:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub(super) u32);

        impl $id {
            /// A small number, unique in the graph, for indexing side tables.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            #[inline]
            pub(crate) fn from_index(index: usize) -> $id {
                $id(u32::try_from(index).expect("a graph has fewer than 2^32 parts"))
            }
        }

        impl fmt::Display for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }
    };
}

id_type!(
    /// A node of one [`Graph`](crate::Graph); it means nothing in another.
    NodeId, "n"
);
id_type!(
    /// A region of one [`Graph`](crate::Graph); it means nothing in another.
    RegionId, "r"
);
id_type!(
    /// A node's output or a region's argument in one [`Graph`](crate::Graph).
    ValueId, "v"
);

impl RegionId {
    /// The outermost region, which holds the functions and globals.
    pub const ROOT: RegionId = RegionId(0);
}

impl ValueId {
    /// Stands in a result until the builder knows its origin.
    pub(crate) const PENDING: ValueId = ValueId(u32::MAX);
}
