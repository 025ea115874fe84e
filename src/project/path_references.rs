//! What every kind of reference that is written as a path has in common.

use std::sync::Arc;

use camino::Utf8Path;

use super::paths::{is_same, join, percent_decoded};
use super::spelling::{Spelling, Style};
use super::{Candidate, Document, EntryKind, Lookup, Query, Resolution, Snapshot};
use crate::syntax::Span;
use crate::syntax::letters::Lexicon;

impl Lookup<'_> {
    /// Resolves the path at `span` from the first of `bases` where it exists.
    pub fn resolve_path(&self, span: Span, bases: &[Style]) -> Resolution {
        let Self { snapshot, document, .. } = *self;
        let written = &document.text()[span];
        let mut expected = None;
        for style in bases {
            let base = folder_of(style, document);
            let mut path = join(base, written);
            if written.contains('%') && snapshot.entry(&path).is_none() {
                path = join(base, &*percent_decoded(written));
            }
            if snapshot.entry(&path).is_some() {
                let path = snapshot.stored(&path).into_owned();
                let spelling = Spelling { span, names: path.clone(), style: style.clone() };
                return Resolution::file(path, Some(spelling));
            }
            expected.get_or_insert(path);
        }
        Resolution::Missing { expected }
    }

    /// What could follow the folders that `written` already names, from each of `bases`.
    pub fn path_candidates(&self, written: &str, bases: &[Style]) -> Vec<Candidate> {
        let Self { snapshot, document, .. } = *self;
        let lead = &written[..written.rfind('/').map_or(0, |at| at + 1)];
        let mut candidates = Vec::new();
        for folder in bases.iter().map(|style| join(folder_of(style, document), lead)) {
            for (name, kind) in snapshot.listing(&folder).iter() {
                let path = folder.join(name);
                if path != document.path {
                    let slash = if kind.is_folder() { "/" } else { "" };
                    candidates.push(Candidate::file(format!("{lead}{name}{slash}"), path));
                }
            }
        }
        candidates
    }

    /// The text of those `path_candidates` that `written` may be a typo for.
    pub fn similar_paths(&self, written: &str, bases: &[Style]) -> Vec<String> {
        let Self { snapshot, document, .. } = *self;
        let (lead, name) = written.split_at(written.rfind('/').map_or(0, |at| at + 1));
        let mut similar = Vec::new();
        for folder in bases.iter().map(|style| join(folder_of(style, document), lead)) {
            let names = snapshot.get::<EntryNames>(&folder);
            let others =
                names.similar(name).filter(|it| !is_same(&folder.join(it), &document.path));
            similar.extend(others.map(|it| format!("{lead}{it}")));
        }
        similar
    }
}

/// The names in a folder. That of a subfolder ends in a slash.
struct EntryNames;

impl Query for EntryNames {
    type Value = Arc<Lexicon>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let written = |(name, kind): (&str, EntryKind)| {
            [name, if kind.is_folder() { "/" } else { "" }].concat()
        };
        Arc::new(Lexicon::new(snapshot.listing(folder).iter().map(written).collect()))
    }
}

fn folder_of<'a>(style: &'a Style, document: &'a Document) -> &'a Utf8Path {
    match style {
        Style::From(base) => base,
        Style::FromFile | Style::Name => document.folder(),
    }
}
