//! The files that BMad's installer generates for AI tools, which a rename does not rewrite.

use camino::{Utf8Path, Utf8PathBuf};

use crate::method::survey::files;
use crate::project::{Edit, EntryKind, Move, Plan, Snapshot, paths, walk};

/// What installers call the folders that they fill, in any tool's dot-folder.
const FOLDERS: [&str; 10] = [
    "agent",
    "agents",
    "bmad-method",
    "chatmodes",
    "command",
    "commands",
    "prompts",
    "rules",
    "steering",
    "workflows",
];
/// What they write at the top of a project.
const AT_THE_TOP: [&str; 6] =
    [".clinerules", ".kilocodemodes", ".roomodes", "AGENTS.md", "opencode.json", "opencode.jsonc"];

/// A notice that lists each of them that still uses an old name once `moved` and `plan` are done.
pub fn left_behind(snapshot: &Snapshot, moved: &[Move], plan: &Plan) -> Option<String> {
    let project = moved.iter().find_map(|it| snapshot.project_of(it.from.parent()?))?;
    let (copies, all_moves) = (copies(snapshot, &project), [moved, &plan.moves].concat());
    let mut lists = Vec::new();
    for Move { from, to } in moved {
        let is_stale = |path: &&Utf8PathBuf| {
            let Ok(source) = snapshot.source(path) else { return false };
            let edited = plan.edits.get(*path).and_then(|edits| Edit::apply(edits, &source.text));
            let text = edited.as_ref().unwrap_or(&source.text);
            let is_renamed = from.file_name() != to.file_name();
            Move::apply(&all_moves, path) == **path
                && (has_word(text, &paths::relative(from, &project))
                    || (is_renamed && uses_name(path, text, from)))
        };
        let stale: Vec<_> =
            copies.iter().filter(is_stale).map(|path| paths::relative(path, &project)).collect();
        if !stale.is_empty() {
            lists.push(format!("`{}`: {}", from.file_name()?, stale.join(", ")));
        }
    }
    (!lists.is_empty()).then(|| {
        format!(
            "Files generated for AI tools still use {}. Agents load those, so change them too, or \
             run BMad's installer again.",
            lists.join("; and ")
        )
    })
}

fn copies(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Utf8PathBuf> {
    let listing = snapshot.listing(project);
    let is_tool = |name: &&str| {
        name.starts_with('.') && !name.starts_with(".bmad") && !walk::SKIPPED.contains(name)
    };
    let tools = listing.folders().filter(is_tool);
    let homes = tools.flat_map(|tool| FOLDERS.map(|folder| project.join(tool).join(folder)));
    let mut copies = Vec::new();
    for home in homes.chain(AT_THE_TOP.map(|name| project.join(name))) {
        match snapshot.entry(&home) {
            Some(EntryKind::File) => copies.push(home),
            Some(EntryKind::Folder) => copies.extend(files::below(snapshot, &home)),
            _ => {}
        }
    }
    copies.sort();
    copies.dedup();
    copies
}

/// Whether the copy at `path` is named after `old`, or names it with or without its extension.
fn uses_name(path: &Utf8Path, text: &str, old: &Utf8Path) -> bool {
    let (Some(name), Some(stem)) = (old.file_name(), old.file_stem()) else { return false };
    // A name such as `dev` is also a word, so it counts only as a whole item of a list.
    let is_item = |line: &str| line.trim().strip_prefix("- ") == Some(stem);
    path.file_name().and_then(|own| own.split('.').next()) == Some(stem)
        || (name != stem && has_word(text, name))
        || if stem.contains('-') { has_word(text, stem) } else { text.lines().any(is_item) }
}

/// `*word` is a command, which keeps its name.
fn has_word(text: &str, word: &str) -> bool {
    let is_inner = |c: char| c.is_alphanumeric() || "-_".contains(c);
    text.match_indices(word).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let is_command = before.ends_with('*') && !before.ends_with("**");
        !is_command && !before.ends_with(is_inner) && !after.starts_with(is_inner)
    })
}
