//! What an action gives: a plan with its message, or a refusal.

use camino::Utf8PathBuf;

use crate::project::Plan;

/// A plan, and what to tell the user once it is written.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub plan: Plan,
    /// In the past tense, with paths from the project: "Wrote docs/prd.md".
    pub message: String,
    /// The file for an editor to open.
    pub show: Option<Utf8PathBuf>,
}

/// The error of an action that would overwrite a file, which `force` allows.
#[derive(Debug)]
pub struct WouldOverwrite(pub String);

impl std::fmt::Display for WouldOverwrite {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for WouldOverwrite {}
