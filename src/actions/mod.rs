//! Everything that changes files: a snapshot goes in and a plan comes out.

pub mod artifacts;
pub mod bundle;
pub mod create_doc;
pub mod customize;
pub mod init;
pub mod launch;
pub mod preview;
pub mod shard;
pub mod starter;
pub mod writer;

use camino::Utf8PathBuf;

use crate::project::Plan;

/// A plan, and what to tell the user once it is written.
#[derive(Debug, Default)]
pub struct Outcome {
    pub plan: Plan,
    /// In the past tense, with paths from the project: "Wrote docs/prd.md".
    pub message: String,
    /// The file for an editor to open.
    pub show: Option<Utf8PathBuf>,
}

/// A code action that a dialect offers at a place in a document.
#[derive(Debug)]
pub struct Offer {
    pub title: String,
    /// What it would do, or why it cannot be done here.
    pub plan: Result<Plan, String>,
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
