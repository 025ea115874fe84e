//! Text to spanned trees. Nothing here does I/O, and broken input gives a partial tree.

pub mod blocks;
pub mod bytes;
pub mod csv;
pub mod data;
mod difference;
pub mod encoding;
pub mod fences;
mod format;
mod incremental;
pub mod inline_code;
pub mod jinja;
pub mod letters;
pub mod lines;
pub mod markdown;
pub mod markup;
pub mod mojibake;
mod parsers;
pub mod paths;
mod span;
pub mod tags;
pub mod toml;
pub mod yaml;

pub use format::Format;
pub use parsers::Parsers;
pub use span::Span;
