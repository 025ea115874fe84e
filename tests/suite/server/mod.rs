//! The language server.

mod capabilities;
mod commands;
mod diagnostics;
mod navigation;
mod protocol;
mod whole_corpus;
mod workspace;
