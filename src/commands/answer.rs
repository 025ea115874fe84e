//! What a command gives back.

use serde::Serialize;
use serde_json::{Value, json};

use crate::syntax::encoding::Encoding;
use crate::write::{Leftover, Outcome};

pub struct Answer {
    /// For programs. An answer that is only text is a string.
    pub json: Value,
    /// The same for people, where `json` is no string and has another form.
    pub text: Option<String>,
    /// What a terminal gets the text in.
    pub encoding: Encoding,
    /// Whether the command line exits with 1.
    pub has_faults: bool,
    pub written: Option<Written>,
    /// The places that the change leaves for the user to judge.
    pub left: Vec<Leftover>,
}

/// A change that was made or, in a dry run, would be.
pub struct Written {
    pub outcome: Outcome,
    /// The sentence that names the project and the files, if any was changed.
    pub receipt: Option<String>,
}

impl Answer {
    pub fn of(value: impl Serialize) -> Self {
        let (json, encoding) = (json!(value), Encoding::Utf8);
        Self { json, text: None, encoding, has_faults: false, written: None, left: Vec::new() }
    }

    pub fn with_text(self, text: String) -> Self {
        Self { text: Some(text), ..self }
    }
}
