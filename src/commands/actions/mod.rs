//! What an editor can start from a place in a file, whichever generation it belongs to.

mod named_doc;
mod progress;
mod rename;
pub mod story;
mod tool_copies;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::named_doc::{Questions, create_doc};
pub use self::progress::progress;
pub use self::rename::{after_moves, plan_rename, prepare_rename, rename};
use crate::documents::shard;
use crate::ide::navigation;
use crate::method::create_doc::is_template;
use crate::method::v4::bundle;
use crate::project::{Document, Snapshot};
use crate::sprint::{Artifact, kind_of};
use crate::syntax::{Format, Span, markdown};

pub const PROPOSAL_TEMPLATE: &str = "sprint-change-proposal";

/// An action that is planned only once the user chooses it.
pub enum Job {
    CreateDoc(Utf8PathBuf),
    StartProposal,
    Shard,
    Assemble,
    Bundle,
    Sprint(story::SprintJob),
}

pub struct Action {
    pub title: String,
    pub job: Job,
    /// Whether it is the usual thing to do with this file, and so worth a code lens.
    pub is_prominent: bool,
}

pub fn at(snapshot: &Snapshot, path: &Utf8Path, span: Span) -> Vec<Action> {
    let document = snapshot.document(path);
    let name = path.file_name().unwrap_or_default();
    let mut actions = Vec::new();
    let mut add =
        |title: String, job, is_prominent| actions.push(Action { title, job, is_prominent });

    let named = document.as_ref().and_then(|it| navigation::definition(snapshot, it, span.start));
    let candidates = named.map(|(_, target)| target.path).into_iter().chain([path.to_owned()]);
    if let Some(template) = candidates.into_iter().find(|it| is_template(snapshot, it)) {
        let title = format!("Create document from {}", template.file_name().unwrap_or_default());
        add(title, Job::CreateDoc(template), true);
    }
    if document.as_ref().is_some_and(|it| bundle::accepts(it)) {
        add(format!("Bundle {name} for a web chat"), Job::Bundle, false);
    }
    let artifact = document.as_deref().and_then(kind_of);
    if shard::is_index(snapshot, path) {
        add("Assemble the shards into one document".to_owned(), Job::Assemble, true);
    } else if artifact != Some(Artifact::Story) && can_shard(snapshot, path, document.as_deref()) {
        let in_project = || path.parent().and_then(|folder| snapshot.project_of(folder)).is_some();
        add(
            format!("Shard {name} by its sections"),
            Job::Shard,
            artifact.is_some() || (document.is_none() && in_project()),
        );
    }
    if artifact.is_some() {
        add("Start a sprint change proposal".to_owned(), Job::StartProposal, false);
    }
    actions
}

fn can_shard(snapshot: &Snapshot, path: &Utf8Path, document: Option<&Document>) -> bool {
    match document {
        Some(document) => shard::can_shard(document.headings()),
        None if path.file_name().and_then(Format::of) == Some(Format::Markdown) => snapshot
            .source(path)
            .is_ok_and(|source| shard::can_shard(&markdown::headings(&source.text))),
        None => false,
    }
}
