pub mod check;
pub mod diff;
pub mod graph;
pub mod methods;
pub mod show;
pub mod verify;
