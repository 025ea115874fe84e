//! Questions about a project: a snapshot and an offset go in, and plain values come out.

pub mod choices;
pub mod completion;
pub mod file_uri;
pub mod graph;
pub mod highlighting;
pub mod hover;
mod local_names;
pub mod names;
pub mod navigation;
pub mod plain_text;
pub mod ranges;
pub mod rename;
pub mod resources;
pub mod symbols;
pub mod tokens;
