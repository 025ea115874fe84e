//! `CLAUDE.md`, `AGENTS.md` and the like, which send every agent to BMad's files.

use camino::{Utf8Path, Utf8PathBuf};

use crate::language::cues;
use crate::links::method_path::MethodPath;
use crate::project::{Dialect, Facts, FileInfo, FileKind, Need, Reference, Snapshot};
use crate::syntax::{Format, Parsers, Span, paths};

const NAMES: [&str; 3] = ["CLAUDE.md", "AGENTS.md", "GEMINI.md"];
/// Other paths in these files are the product's, and none of our business.
const DOCUMENTS: [&str; 7] = [
    "_bmad-output/",
    "docs/prd",
    "docs/architecture",
    "docs/epics",
    "docs/stories/",
    "docs/qa/",
    "docs/sprint-",
];

#[derive(Debug, PartialEq)]
pub struct AgentNotes;

impl Dialect for AgentNotes {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<FileInfo> {
        if !NAMES.contains(&path.file_name()?) {
            return None;
        }
        let folder = path.parent()?;
        let folder = if path.ends_with(".claude/CLAUDE.md") { folder.parent()? } else { folder };
        (snapshot.project_of(folder)? == folder)
            .then(|| FileInfo::new(Self, format, folder, folder))
    }

    fn project(&self, _: &Snapshot, _: &Utf8Path) -> Option<Utf8PathBuf> {
        None
    }
}

impl FileKind for AgentNotes {
    fn facts(&self, format: Format, text: &str, _: &mut Parsers) -> Facts {
        let mut facts = Facts::parse(format, text);
        let links = facts.markdown.links.iter().filter_map(|&link| paths::link_path(text, link));
        let links = links.map(|link| Span::of(text, text[link].trim_start_matches("./")));
        let linked = links.map(|span| (span, true));
        let imports = text.lines().filter_map(|line| line.strip_prefix('@'));
        let imported =
            imports.map(|path| (Span::of(text, path.trim_start_matches("./").trim_end()), true));
        for (span, is_demanded) in
            linked.chain(imported).chain(MethodPath::in_code(text).map(|it| (it, false)))
        {
            let path = &text[span];
            let is_ours = MethodPath::fits(path) || DOCUMENTS.iter().any(|it| path.starts_with(it));
            if !is_ours || paths::is_pattern(path) || facts.fences.at(span.start).is_some() {
                continue;
            }
            let is_loose = !paths::has_extension(path)
                || paths::is_stand_in(path)
                || cues::is_excused(text, span);
            let need = if is_demanded || !is_loose { Need::Expected } else { Need::Optional };
            facts.references.push(Reference::new(span, MethodPath, need));
        }
        facts
    }
}
