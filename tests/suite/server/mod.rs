//! The language server.

mod diagnostics;
mod navigation;
mod protocol;
mod whole_corpus;
