//! Callsheet, a language server for BMad Method documents. See `docs/architecture.md`.
//!
//! The library serves the program and its fuzz targets, and has no stable API.

mod check;
mod cli;
mod coding_agents;
mod commands;
mod dialects;
mod documents;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod ide;
mod language;
mod links;
mod lsp;
mod mcp;
mod method;
mod project;
mod sprint;
mod syntax;
#[cfg(test)]
mod testing;
mod write;

pub use cli::run;
