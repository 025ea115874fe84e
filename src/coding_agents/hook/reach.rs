//! The files in which an edit can cause a finding. One that this misses is still told of before
//! the agent stops, when the whole project is checked.

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::change::Change;
use crate::project::{Document, Snapshot};
use crate::sprint::{Artifact, details};
use crate::syntax::Format;

pub fn of(now: &Snapshot, earlier: &Snapshot, changes: &[Change]) -> Vec<Utf8PathBuf> {
    let mut paths: Vec<_> = changes.iter().flat_map(|it| of_change(now, earlier, it)).collect();
    paths.sort();
    paths.dedup();
    paths
}

fn of_change(now: &Snapshot, earlier: &Snapshot, change: &Change) -> Vec<Utf8PathBuf> {
    let Some(place) = now.place(&change.path) else { return Vec::new() };
    let (old, new) = (earlier.document(change.old_path()), now.document(&change.path));
    let lost_a_name = match (&old, &new) {
        (Some(old), Some(new)) => old.path != new.path || !names(old).is_subset(&names(new)),
        (old, None) => old.is_some() || !now.is_file(&change.path),
        (None, Some(_)) => false,
    };
    let Some(kind) = place.of_kind::<Artifact>() else {
        // Any file may lean on a method's settings, or use one of its names.
        let is_wide = lost_a_name || old.as_deref().and_then(data) != new.as_deref().and_then(data);
        return vec![if is_wide { place.project.clone() } else { change.path.clone() }];
    };
    if !lost_a_name && old.as_deref().map(ids_and_statuses) == new.as_deref().map(ids_and_statuses)
    {
        return vec![change.path.clone()];
    }
    let is_reached = |path: &&Utf8PathBuf| {
        let other = now.place(path).and_then(|it| it.of_kind());
        other.is_some_and(|other| is_compared_with(kind, other))
            || (lost_a_name && other.is_some() && may_cite(now, path, change.old_path()))
    };
    let files = now.files_under(&place.project);
    files.paths.par_iter().filter(is_reached).chain([&change.path]).cloned().collect()
}

/// Whether rules hold a file of the kind `other` against the ids or statuses in an `edited` one.
fn is_compared_with(edited: Artifact, other: Artifact) -> bool {
    use Artifact::{Epics, Gate, Prd, Story, Tracker};
    match edited {
        Story => matches!(other, Tracker | Gate | Epics),
        Tracker | Epics | Prd | Gate => matches!(other, Tracker | Gate | Epics | Story),
        _ => false,
    }
}

/// A shard is also cited by the name of the whole document, which its folder has.
fn may_cite(snapshot: &Snapshot, path: &Utf8Path, cited: &Utf8Path) -> bool {
    let whole = cited.parent().and_then(Utf8Path::file_name).map(|name| format!("{name}.md"));
    // Spaces may be percent-encoded.
    let stem = cited.file_stem().and_then(|stem| stem.split(' ').next());
    let names = [stem, whole.as_deref()];
    snapshot.source(path).is_ok_and(|it| names.iter().flatten().any(|name| it.text.contains(name)))
}

/// What other files can refer to in a document.
fn names(document: &Document) -> FxHashSet<&str> {
    let headings = document.headings().iter().map(|it| it.title.as_str());
    headings.chain(document.facts.symbols.iter().map(|it| it.name.as_str())).collect()
}

/// What other artifacts are held against: its ids, its statuses and its verdict.
fn ids_and_statuses(document: &Document) -> impl PartialEq {
    let told = details(document).map(|details| {
        let story = &details.story;
        let planned: Vec<_> = details.outline.iter().map(|it| (it.id, it.status)).collect();
        let statuses = story.statuses.iter().map(|it| it.span).chain(story.verdict);
        let words: Vec<_> = statuses.map(|span| &document.text()[span]).collect();
        (planned, words, story.title.map(|it| it.id), story.has_ticked_tasks)
    });
    let symbols: Vec<_> = document.facts.symbols.iter().map(|it| &it.name).collect();
    (told, symbols, data(document))
}

/// The part of a file that is settings and not prose.
fn data(document: &Document) -> Option<&str> {
    if document.format() == Format::Markdown {
        return document.facts.embedded.map(|span| &document.text()[span]);
    }
    Some(document.text())
}
