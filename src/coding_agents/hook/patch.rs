//! The `apply_patch` format, in which OpenAI's models edit files.

use camino::{Utf8Path, Utf8PathBuf};

use super::change::{Before, Change, Replacement};
use crate::project::ProjectPath;

pub fn is_patch(text: &str) -> bool {
    text.contains("*** Begin Patch")
}

pub fn changes(patch: &str, folder: &Utf8Path) -> Vec<Change> {
    let absolute = |name: &str| -> Utf8PathBuf { ProjectPath::new(folder, name.trim()).into() };
    let mut changes = Vec::<Change>::new();
    for part in patch.split("\n*** ") {
        let (header, body) = part.split_once('\n').unwrap_or((part, ""));
        let Some((action, name)) = header.split_once(": ") else { continue };
        let (before, moved_from) = match action {
            "Add File" => (Before::Absent, None),
            "Delete File" => (Before::Unknown, None),
            "Update File" => (Before::Replaced(hunks(body)), None),
            "Move to" => (Before::Replaced(hunks(body)), changes.pop().map(|it| it.path)),
            _ => continue,
        };
        let path = absolute(name);
        // A file that is deleted and then added was written over.
        if changes.iter().all(|it| it.path != path) {
            changes.push(Change { path, moved_from, before });
        }
    }
    changes
}

fn hunks(body: &str) -> Vec<Replacement> {
    let lines: Vec<_> = body.lines().collect();
    let side = |hunk: &[&str], other_side: char| {
        let kept = hunk.iter().filter(|line| !line.starts_with(other_side));
        kept.map(|line| line.get(1..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
    };
    let hunks = lines.split(|line| line.starts_with("@@")).filter(|hunk| !hunk.is_empty());
    hunks.map(|hunk| Replacement::new(&side(hunk, '+'), &side(hunk, '-'))).collect()
}
