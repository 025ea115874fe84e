//! Trees to facts. Facts depend only on a file's text and kind, never on where it is,
//! so identical files share them.

pub mod artifacts;
mod facts;
pub mod paths;
pub mod template;
pub mod v4;
pub mod v6;

pub use facts::{Details, Facts, Need, Reference, Symbol, Target};

use crate::syntax::Parsers;

/// What completion puts at the cursor. An id that is half typed is known only by it.
pub const PROBE: &str = "zzcursor";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    V4(v4::Kind),
    V6(v6::Kind),
    Artifact(artifacts::Kind),
    /// `callsheet.toml`.
    Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Yaml,
    Toml,
    Csv,
    Xml,
    Text,
}

impl Format {
    pub fn of(file_name: &str) -> Option<Self> {
        Some(match file_name.rsplit_once('.')?.1 {
            "md" | "markdown" | "MD" => Self::Markdown,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "csv" => Self::Csv,
            "xml" => Self::Xml,
            "txt" => Self::Text,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub dialect: Dialect,
    pub format: Format,
}

pub fn extract(kind: Kind, text: &str, parsers: &mut Parsers) -> Facts {
    let mut facts = Facts::parse(kind, text);
    match kind.dialect {
        Dialect::V4(role) => v4::extract(role, kind.format, text, parsers, &mut facts),
        Dialect::V6(role) => v6::extract(role, kind.format, text, parsers, &mut facts),
        Dialect::Artifact(role) => artifacts::extract(role, kind.format, text, parsers, &mut facts),
        Dialect::Settings => {}
    }
    facts.finish();
    facts
}
