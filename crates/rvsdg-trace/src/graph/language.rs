use std::fmt::Debug;

/// The operations and types of the caller's IR. A [`Graph`](crate::Graph) owns one, so it is the
/// place for tables that operations and types refer to.
pub trait Language {
    /// What a simple node does, or which function or global a lambda or delta is.
    type Operation: Debug;
    /// The type of a value.
    type Type: Copy + Eq + Debug;

    /// How views show an operation.
    fn operation_label(&self, operation: &Self::Operation) -> String {
        format!("{operation:?}")
    }

    /// How views show a type.
    fn type_label(&self, ty: Self::Type) -> String {
        format!("{ty:?}")
    }

    /// Whether values of this type only order effects, as a memory state does.
    fn is_state(&self, _ty: Self::Type) -> bool {
        false
    }
}

/// The type of a value in a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type<T> {
    /// A small number that steers gammas and thetas.
    Control,
    /// One of the [`Language`]'s types.
    Data(T),
}
