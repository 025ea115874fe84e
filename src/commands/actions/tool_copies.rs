//! The files that BMad's installer generates for AI tools, which a rename does not rewrite.

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::{EntryKind, Move, Plan, Snapshot};

const FOLDERS: [&str; 12] = [
    ".agent/workflows",
    ".augment/commands",
    ".claude/commands",
    ".clinerules",
    ".crush/commands",
    ".cursor/commands",
    ".cursor/rules",
    ".gemini/commands",
    ".github/chatmodes",
    ".qwen/commands",
    ".trae/rules",
    ".windsurf/workflows",
];

/// A notice, if any of them still names the file that `plan` moves.
pub fn left_behind(snapshot: &Snapshot, project: &Utf8Path, plan: &Plan) -> Option<String> {
    let old = &plan.moves.first()?.from;
    let name = old.file_name()?;
    let is_stale = |path: &Utf8PathBuf| {
        let follows = plan.edits.contains_key(path) || Move::apply(&plan.moves, path) != *path;
        let mentions = || snapshot.source(path).is_ok_and(|it| has_word(&it.text, name));
        !follows && (path.file_stem() == old.file_stem() || mentions())
    };
    let stale = FOLDERS.into_iter().filter_map(|folder| {
        let count = files_in(snapshot, &project.join(folder)).into_iter().filter(is_stale).count();
        (count > 0).then(|| format!("{count} in {folder}"))
    });
    let stale = stale.collect::<Vec<_>>().join(", ");
    (!stale.is_empty()).then(|| {
        format!(
            "Files generated for AI tools still use `{name}`: {stale}. Agents load those, so \
             change them too, or run BMad's installer again."
        )
    })
}

fn has_word(text: &str, word: &str) -> bool {
    let is_inner = |it: char| it.is_alphanumeric() || "-_".contains(it);
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_inner) && !text[at + word.len()..].starts_with(is_inner)
    })
}

/// In any format, since tools have extensions of their own. Links are not followed.
fn files_in(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    let mut files = Vec::new();
    for (name, kind) in snapshot.listing(folder).iter() {
        match kind {
            EntryKind::File => files.push(folder.join(name)),
            EntryKind::Folder => files.extend(files_in(snapshot, &folder.join(name))),
            _ => {}
        }
    }
    files
}
