//! Whole projects from one string, for unit tests. A line `=== path` starts a file,
//! and `§` marks a cursor.

use std::sync::Arc;

use camino::Utf8PathBuf;

use crate::project::{Document, Plan, Snapshot, paths};
use crate::write;

pub struct Fixture {
    pub root: Utf8PathBuf,
    pub snapshot: Snapshot,
    cursor: Option<(Utf8PathBuf, usize)>,
    _folder: tempfile::TempDir,
}

impl Fixture {
    pub fn new(files: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8PathBuf::try_from(dunce::canonicalize(folder.path()).unwrap()).unwrap();
        let mut cursor = None;
        let indent = files.lines().find_map(|line| line.find("=== ")).unwrap_or(0);
        let lines = files.split_inclusive('\n');
        let files: String = lines
            .map(|line| &line[line.bytes().take(indent).take_while(|&it| it == b' ').count()..])
            .collect();
        for file in files.split("=== ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap_or((file, ""));
            let path = root.join(name.trim());
            if let Some(offset) = text.find('§') {
                cursor = Some((path.clone(), offset));
            }
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text.replace('§', "")).unwrap();
        }
        Self { root, snapshot: crate::dialects::snapshot(), cursor, _folder: folder }
    }

    pub fn document(&self, path: &str) -> Arc<Document> {
        self.snapshot.document(&self.root.join(path)).expect("a BMad document")
    }

    pub fn cursor(&self) -> (Arc<Document>, usize) {
        let (path, offset) = self.cursor.as_ref().expect("a cursor");
        (self.document(path.as_str()), *offset)
    }

    pub fn relative(&self, path: &camino::Utf8Path) -> String {
        paths::relative(path, &self.root)
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Writes `plan` and reads the project afresh.
    pub fn apply(&mut self, plan: &Plan) {
        write::apply(&self.snapshot, &self.root, plan).unwrap();
        self.snapshot = self.snapshot.reloaded();
    }
}

/// Holds that the table under `head` in a page of the manual has just these rows.
/// `UPDATE_GENERATED=1 cargo test` rewrites it.
pub fn assert_table(page: &str, head: &str, rows: &str) {
    let path = format!("{}/{page}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, table) = text.split_once(head).expect("the table's head");
    let after = table.split_once("\n\n").expect("text after the table").1;
    let expected = format!("{before}{head}\n|---|---|---|\n{rows}\n{after}");
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        return std::fs::write(&path, expected).unwrap();
    }
    assert!(text == expected, "{page} is stale; run `UPDATE_GENERATED=1 cargo test`");
}
