//! One spelling for each path, so that one file never has two keys.

use std::borrow::{Borrow, Cow};
use std::ops::Deref;

use camino::{Utf8Path, Utf8PathBuf};

/// Absolute, with no `.` or `..`, one kind of separator and an upper-case drive letter. A path
/// from a user or a client becomes one before the snapshot sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProjectPath(Box<str>);

impl ProjectPath {
    /// `written` from the absolute `base`.
    pub fn new(base: &Utf8Path, written: impl AsRef<Utf8Path>) -> Self {
        Self::of(&super::join(base, written))
    }

    /// For a path that was joined from normal ones, and so may differ in its separators.
    pub(in crate::project) fn of(path: &Utf8Path) -> Self {
        Self(Self::key(path).into())
    }

    /// The text of `of(path)`, to look it up by.
    pub(in crate::project) fn key(path: &Utf8Path) -> Cow<'_, str> {
        spelling(path.as_str(), cfg!(windows))
    }
}

/// Elsewhere a backslash and a colon are letters of a name.
fn spelling(path: &str, is_windows: bool) -> Cow<'_, str> {
    if is_windows { windows_spelling(path) } else { path.into() }
}

fn windows_spelling(path: &str) -> Cow<'_, str> {
    let has_small_drive = matches!(path.as_bytes(), [b'a'..=b'z', b':', ..]);
    if !has_small_drive && !path.contains('/') {
        return path.into();
    }
    let mut spelt = path.replace('/', "\\");
    if has_small_drive {
        spelt[..1].make_ascii_uppercase();
    }
    spelt.into()
}

impl Deref for ProjectPath {
    type Target = Utf8Path;

    fn deref(&self) -> &Utf8Path {
        Utf8Path::new(&self.0)
    }
}

impl Borrow<str> for ProjectPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<ProjectPath> for Utf8PathBuf {
    fn from(path: ProjectPath) -> Self {
        path.0.into_string().into()
    }
}

#[cfg(test)]
mod tests {
    use super::{spelling, windows_spelling};

    #[test]
    fn only_windows_has_two_separators() {
        assert_eq!(spelling(r"c:/a\b", true), r"C:\a\b");
        assert_eq!(spelling(r"/p/a\b", false), r"/p/a\b");
    }

    #[test]
    fn every_windows_spelling_of_a_file_gives_one_key() {
        for written in [r"C:\p\_bmad\a.toml", r"c:\p\_bmad/a.toml", "c:/p/_bmad/a.toml"] {
            assert_eq!(windows_spelling(written), r"C:\p\_bmad\a.toml");
        }
        assert_eq!(windows_spelling(r"//host/share\x"), r"\\host\share\x");
    }
}
