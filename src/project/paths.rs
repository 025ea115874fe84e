//! Path arithmetic that never touches the disk, and paths as targets of references.

use std::borrow::Cow;
use std::sync::Arc;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

pub use super::disk::real_path;
use super::spelling::{Spelling, Style};
use super::{Candidate, Document, EntryKind, ProjectPath, Query, Resolution, Snapshot};
use crate::syntax::Span;
use crate::syntax::letters::Lexicon;

/// `path` from `base`, with `.` and `..` worked out.
pub fn join(base: &Utf8Path, path: impl AsRef<Utf8Path>) -> Utf8PathBuf {
    let path = path.as_ref();
    let mut joined = Utf8PathBuf::with_capacity(base.as_str().len() + path.as_str().len() + 1);
    joined.push(&*ProjectPath::key(base));
    for component in path.components() {
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir => _ = joined.pop(),
            other => joined.push(other),
        }
    }
    joined
}

/// A path's folder and name. Every look-up asks, and `parent` parses the path each time.
pub fn split(path: &Utf8Path) -> Option<(&Utf8Path, &str)> {
    let text = path.as_str();
    match text.bytes().rposition(|byte| byte == b'/') {
        Some(at) if cfg!(unix) && at > 0 && at + 1 < text.len() => {
            Some((text[..at].into(), &text[at + 1..]))
        }
        _ => path.parent().zip(path.file_name()),
    }
}

/// What `strip_prefix` gives. The snapshot's paths are normal, so most need no parsing.
pub fn below<'a>(path: &'a Utf8Path, folder: &Utf8Path) -> Option<&'a Utf8Path> {
    match path.as_str().strip_prefix(folder.as_str()) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            Some(rest.trim_matches('/').into())
        }
        None if cfg!(unix) && !folder.as_str().ends_with('/') => None,
        _ => path.strip_prefix(folder).ok(),
    }
}

/// `==`, for the snapshot's paths.
pub fn is_same(a: &Utf8Path, b: &Utf8Path) -> bool {
    if cfg!(unix) { a.as_str() == b.as_str() } else { a == b }
}

/// The way from `base` to `path`, with `/` on every system.
pub fn relative(path: &Utf8Path, base: &Utf8Path) -> String {
    if let Some(inside) = below(path, base).filter(|it| cfg!(unix) && !it.as_str().is_empty()) {
        return inside.to_string();
    }
    let way = pathdiff::diff_paths(path, base).map(|way| way.to_string_lossy().into_owned());
    match way.unwrap_or_else(|| path.to_string()) {
        way if way.is_empty() => ".".to_owned(),
        way if cfg!(windows) => way.replace('\\', "/"),
        way => way,
    }
}

pub fn percent_decoded(text: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8().unwrap_or(Cow::Borrowed(text))
}

/// Resolves the path at `span` from the first of `bases` where it exists.
pub fn resolve(
    snapshot: &Snapshot,
    document: &Document,
    span: Span,
    bases: &[Style],
) -> Resolution {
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
pub fn candidates(
    snapshot: &Snapshot,
    document: &Document,
    written: &str,
    bases: &[Style],
) -> Vec<Candidate> {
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

/// The text of those `candidates` that `written` may be a slip for.
pub fn similar(
    snapshot: &Snapshot,
    document: &Document,
    written: &str,
    bases: &[Style],
) -> Vec<String> {
    let (lead, name) = written.split_at(written.rfind('/').map_or(0, |at| at + 1));
    let mut similar = Vec::new();
    for folder in bases.iter().map(|style| join(folder_of(style, document), lead)) {
        let names = snapshot.get::<EntryNames>(&folder);
        let others = names.similar(name).filter(|it| !is_same(&folder.join(it), &document.path));
        similar.extend(others.map(|it| format!("{lead}{it}")));
    }
    similar
}

/// Those of a folder. The name of a folder in it ends in a slash.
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
