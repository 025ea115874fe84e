//! Path arithmetic. Only `real_path` touches the disk.

mod project_path;

use std::borrow::Cow;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

pub use self::project_path::ProjectPath;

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
    match memchr::memrchr(b'/', text.as_bytes()) {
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

/// `path` with every link followed, if it exists.
pub fn real_path(path: &Utf8Path) -> Option<Utf8PathBuf> {
    dunce::canonicalize(path).ok()?.try_into().ok()
}

/// Whether a folder between `top` and `path` is called `archive` or `archived`.
pub fn is_archived(top: &Utf8Path, path: &Utf8Path) -> bool {
    let folders = below(path, top).into_iter().flat_map(|inside| inside.iter().rev().skip(1));
    let mut names = folders.map(|folder| folder.trim_start_matches(['_', '.']));
    names.any(|name| ["archive", "archived"].iter().any(|it| it.eq_ignore_ascii_case(name)))
}
