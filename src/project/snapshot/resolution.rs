//! Where a reference leads.

use camino::Utf8PathBuf;

use crate::project::spelling::{Spelling, Style};
use crate::syntax::Span;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub path: Utf8PathBuf,
    /// A definition inside the file; `None` for the whole file.
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub location: Location,
    /// How the reference names a file or a folder, so that a move can rewrite it.
    pub spelling: Option<Spelling>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    Found(Box<Found>),
    /// `expected` is where the file would have to be, if the target is a file.
    Missing {
        expected: Option<Utf8PathBuf>,
    },
    /// It cannot be known from here, which is never a fault.
    Unknown,
}

impl Resolution {
    pub const MISSING: Self = Self::Missing { expected: None };

    pub fn file(path: Utf8PathBuf, spelling: Option<Spelling>) -> Self {
        Self::Found(Box::new(Found { location: Location { path, span: None }, spelling }))
    }

    /// The file at `path`, which the text at `span` names in this style.
    pub fn spelt(path: Utf8PathBuf, span: Span, style: Style) -> Self {
        Self::file(path.clone(), Some(Spelling { span, names: path, style }))
    }

    pub fn symbol(path: Utf8PathBuf, span: Span) -> Self {
        let location = Location { path, span: Some(span) };
        Self::Found(Box::new(Found { location, spelling: None }))
    }

    pub fn found(&self) -> Option<&Found> {
        match self {
            Self::Found(found) => Some(found),
            _ => None,
        }
    }
}
