//! `bmad-core/`, the starter method that is embedded in the binary.

use include_dir::{Dir, include_dir};

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/bmad-core");

/// The folder of a project that it is installed in, and so what `{root}` means there.
pub const INSTALLED_AS: &str = ".bmad-core";

/// Each file's path below `bmad-core/` and its text, by path.
pub fn files() -> Vec<(&'static str, &'static str)> {
    let (mut files, mut pending) = (Vec::new(), vec![&STARTER]);
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        files.extend(
            folder.files().filter_map(|it| Some((it.path().to_str()?, it.contents_utf8()?))),
        );
    }
    files.sort_unstable();
    files
}

/// The names and texts of the files in one folder.
pub fn files_in(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    files()
        .into_iter()
        .filter_map(move |(path, text)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, text)))
}
