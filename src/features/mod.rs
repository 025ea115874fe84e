//! Questions about a project: a snapshot and an offset go in, and plain values come out.

pub mod completion;
pub mod graph;
pub mod highlighting;
pub mod hover;
mod local_names;
pub mod navigation;
pub mod ranges;
pub mod rename;
pub mod resources;
pub mod symbols;
pub mod tokens;
