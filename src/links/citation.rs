use camino::Utf8PathBuf;

use super::{Folders, missing};
use crate::project::spelling::{Spelling, Style};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution, paths};
use crate::syntax::Span;

/// A path that may start at any of the project's homes, or be only the end of one.
#[derive(Debug, PartialEq)]
pub enum Citation {
    /// In `[Source: ...]`.
    OfSource,
    /// In a story's `Gate:` line.
    OfGate,
}

impl ReferenceKind for Citation {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let written = at.written(reference).trim_start_matches('/');
        let span = Span::of(at.document.text(), written);
        let bases = bases(at);
        let resolution = at.resolve_path(span, &bases);
        if resolution.found().is_some() {
            return resolution;
        }
        let missing = missing::resolution(at, written, &bases);
        if missing == Resolution::Unknown || !written.ends_with(".md") && *self == Self::OfSource {
            return missing;
        }
        by_its_end(at, span).or_else(|| by_its_shards(at, written)).unwrap_or(missing)
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        at.path_candidates(at.written(reference), &bases(at))
    }

    fn similar(&self, at: &Lookup, reference: &Reference) -> Vec<String> {
        at.similar_paths(at.written(reference), &bases(at))
    }
}

/// Where a path may start. The first is where it should.
fn bases(at: &Lookup) -> Vec<Style> {
    let folders = Folders::of(at.snapshot, &at.document.place.project);
    let bases = folders.bases.iter().filter(|it| at.snapshot.is_folder(it));
    bases.cloned().map(Style::From).chain([Style::FromFile]).collect()
}

fn by_its_end(at: &Lookup, span: Span) -> Option<Resolution> {
    let written = &at.document.text()[span];
    // Agents copy these from their instructions as they stand.
    let tail = ["qa.qaLocation/", "stories/"]
        .iter()
        .find_map(|it| written.strip_prefix(it))
        .unwrap_or(written);
    let name = tail.rsplit('/').next()?;
    let folders = Folders::of(at.snapshot, &at.document.place.project);
    let in_home = |home: &Utf8PathBuf| {
        let is_meant = |path: &&Utf8PathBuf| path.as_str().ends_with(name) && path.ends_with(tail);
        at.snapshot.files_under(home).paths.iter().find(is_meant).cloned()
    };
    let path = folders.homes.iter().find_map(in_home)?;
    let span = Span::new(span.end - name.len(), span.end);
    Some(Resolution::file(
        path.clone(),
        Some(Spelling { span, names: path.clone(), style: Style::Name }),
    ))
}

/// A document that was sharded and deleted is still cited by its name.
fn by_its_shards(at: &Lookup, written: &str) -> Option<Resolution> {
    let folders = Folders::of(at.snapshot, &at.document.place.project);
    let index_from = |base: &camino::Utf8PathBuf| {
        folders.shards_of(&paths::join(base, written)).join("index.md")
    };
    let index = folders.bases.iter().map(index_from).find(|index| at.snapshot.is_file(index))?;
    Some(Resolution::file(index, None))
}
