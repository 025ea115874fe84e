//! Claude Code's commands, each a copy of an agent or a task under a short heading.

use camino::Utf8Path;

use super::Installed;
use crate::method::survey::{Fate, Item, RiskKind, files};
use crate::method::v4::scaffold::slash_prefix;
use crate::project::{Snapshot, paths, stock};

/// What precedes the copy's first line.
const LEADS: [&str; 2] = ["following agent persona:", "execute the following task:"];

pub fn survey(snapshot: &Snapshot, project: &Utf8Path, root: &Installed) -> Vec<Item> {
    let home = paths::join(project, ".claude/commands").join(slash_prefix(snapshot, &root.folder));
    let judge = |command: &Utf8Path| {
        let source = paths::join(&root.folder, paths::relative(command, &home));
        let text = files::text(snapshot, command);
        let (_, copy) = LEADS.iter().find_map(|lead| text.split_once(lead))?;
        let is_same =
            || copy.split_whitespace().eq(files::text(snapshot, &source).split_whitespace());
        let is_as_installed =
            root.hashes.get(&source).is_some_and(|it| stock::has_hash(copy.trim_start(), it));
        if !snapshot.is_file(&source) && !root.is_stock(&source) {
            let message =
                "Commands for an agent or a task that is gone. The installer leaves them.";
            Some(Item::new(RiskKind::Leftover, Fate::Kept, command, message))
        } else if is_as_installed || is_same() {
            None
        } else {
            let message = "Commands that were edited, or are older than their agent or task. The installer replaces them, with no backup.";
            Some(Item::new(RiskKind::Edited, Fate::Lost, command, message))
        }
    };
    files::below(snapshot, &home).iter().filter_map(|it| judge(it)).collect()
}
