//! Which actions a place in a file offers.

use camino::{Utf8Path, Utf8PathBuf};

use super::artifacts::kind_of;
use super::common::{bundler, create_doc};
use crate::actions::shard;
use crate::features::navigation;
use crate::project::{Document, Snapshot};
use crate::syntax::{Format, Span, markdown};

pub const PROPOSAL_TEMPLATE: &str = "sprint-change-proposal";

/// An action that is planned only once the user chooses it.
pub enum Job {
    CreateDoc(Utf8PathBuf),
    StartProposal,
    Shard,
    Assemble,
    Bundle,
}

pub struct Launch {
    pub title: String,
    pub job: Job,
    /// Whether it is the usual thing to do with this file, and so worth a code lens.
    pub is_prominent: bool,
}

pub fn at(snapshot: &Snapshot, path: &Utf8Path, span: Span) -> Vec<Launch> {
    let document = snapshot.document(path);
    let name = path.file_name().unwrap_or_default();
    let mut launches = Vec::new();
    let mut add =
        |title: String, job, is_prominent| launches.push(Launch { title, job, is_prominent });

    let named = document.as_ref().and_then(|it| navigation::definition(snapshot, it, span.start));
    let candidates = named.map(|(_, target)| target.path).into_iter().chain([path.to_owned()]);
    if let Some(template) = candidates.into_iter().find(|it| create_doc::is_template(snapshot, it))
    {
        let title = format!("Create document from {}", template.file_name().unwrap_or_default());
        add(title, Job::CreateDoc(template), true);
    }
    if document.as_ref().is_some_and(|it| bundler::accepts(snapshot, it)) {
        add(format!("Bundle {name} for a web chat"), Job::Bundle, false);
    }
    let is_artifact = document.as_ref().is_some_and(|it| kind_of(it).is_some());
    if shard::is_index(snapshot, path) {
        add("Assemble the shards into one document".to_owned(), Job::Assemble, true);
    } else if can_shard(snapshot, path, document.as_deref()) {
        let in_project = || path.parent().and_then(|folder| snapshot.project_of(folder)).is_some();
        add(
            format!("Shard {name} by its sections"),
            Job::Shard,
            is_artifact || (document.is_none() && in_project()),
        );
    }
    if is_artifact {
        add("Start a sprint change proposal".to_owned(), Job::StartProposal, false);
    }
    launches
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
