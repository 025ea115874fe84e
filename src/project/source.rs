use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::dialects::{self, Facts, Kind};
use crate::syntax::Parsers;
use crate::syntax::encoding::Encoding;
use crate::syntax::lines::LineIndex;

/// Forty times the largest document seen in a real project.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The text of a file. Files with the same bytes share one, and so are parsed once.
#[derive(Debug)]
pub struct Source {
    pub text: String,
    pub encoding: Encoding,
    lines: OnceLock<LineIndex>,
    facts: Mutex<Vec<(Kind, Arc<Facts>)>>,
}

impl Source {
    pub fn new(text: String, encoding: Encoding) -> Self {
        Self { text, encoding, lines: OnceLock::new(), facts: Mutex::default() }
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    pub fn facts(&self, kind: Kind, parsers: &mut Parsers) -> Arc<Facts> {
        let mut known = self.facts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, facts)) = known.iter().find(|(known, _)| *known == kind) {
            return Arc::clone(facts);
        }
        let facts = Arc::new(dialects::extract(kind, &self.text, parsers));
        known.push((kind, Arc::clone(&facts)));
        facts
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    NotFound,
    NotAFile,
    TooLarge,
    Io(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFound => write!(out, "there is no such file"),
            Self::NotAFile => write!(out, "it is not a regular file"),
            Self::TooLarge => {
                write!(out, "it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
            }
            Self::Io(cause) => write!(out, "{cause}"),
        }
    }
}

impl std::error::Error for ReadError {}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory => Self::NotFound,
            _ => Self::Io(error.to_string()),
        }
    }
}
