//! The checks that the files which a story names were ever there.

use super::checks::{Subject, counted};
use super::files::{Presence, is_source_name};
use super::{Check, CheckName, listing};
use crate::language::Status;
use crate::project::paths;
use crate::sprint::facts::claims::Claims;
use crate::syntax::paths::{has_extension, is_pattern};
use crate::syntax::{Span, lines};

impl Subject<'_> {
    pub fn listed_files_exist(&self) -> Check {
        let text = self.text();
        let entries = self.lists().iter().flat_map(|list| &list.entries);
        let claimed: Vec<_> =
            entries.filter(|entry| !entry.is_gone(text)).map(|entry| entry.path).collect();
        self.paths_exist(Check::of(CheckName::ListedFilesExist), &claimed, "listed file")
    }

    pub fn ticked_work_exists(&self, claims: &Claims) -> Check {
        let created: Vec<_> = claims.created(self.text()).collect();
        self.paths_exist(Check::of(CheckName::TickedWorkExists), &created, "created file")
    }

    fn paths_exist(&self, check: Check, claimed: &[Span], noun: &str) -> Check {
        let text = self.text();
        let is_uncommitted = self.changes.sources.iter().any(|source| source.commit.is_none());
        let is_recent = is_uncommitted || self.story.status != Some(Status::Done);
        let (mut absent, mut unknown, mut count) = (Vec::new(), Vec::new(), 0);
        let mut is_elsewhere = false;
        for &span in claimed {
            let path = listing::plain(&text[span]);
            if !names_a_file(text, span, &path) {
                continue;
            }
            count += 1;
            let is_absolute = text[..span.start].ends_with('/')
                || text[span].contains(":\\")
                || text[span].contains(":/");
            let item = |note: &str| self.item(format!("{path}{note}"), Some(span));
            let presence = |path| self.files.presence(path, self.file.document.folder(), is_recent);
            let is_known = |path| matches!(presence(path), Presence::Known);
            match presence(&path) {
                Presence::Known => {}
                _ if self.top.file(&path).is_some_and(is_known) => {}
                // `wc -l src/jars.js` is a command.
                _ if path
                    .rsplit_once(' ')
                    .is_some_and(|(_, last)| last.contains('/') && is_known(last)) => {}
                // A task plans a place, and the developer may choose another.
                Presence::Absent { .. }
                    if check.name == CheckName::TickedWorkExists
                        && self.files.has_namesake(&path) => {}
                Presence::Absent { has_folder: false, .. }
                    if !is_uncommitted || is_absolute || !self.is_alone(&path) =>
                {
                    is_elsewhere = true;
                    unknown.push(item(": it may be in another repository"))
                }
                Presence::Absent { namesakes, .. } => absent.push(match &namesakes[..] {
                    [only] => item(&format!(" (there is {only})")),
                    _ => item(""),
                }),
                Presence::Unknown(reason) => unknown.push(item(&format!(": {reason}"))),
            }
        }
        // A bare name has no folder to tell by, and is where the other files are.
        unknown.extend(absent.extract_if(.., |item| is_elsewhere && !item.text.contains('/')));
        match (absent.first().and_then(|item| item.span), unknown.len()) {
            (Some(first), _) => {
                let verb = if absent.len() == 1 { "does" } else { "do" };
                check.failed(
                    format!("{} {verb} not exist", counted(absent.len(), noun)),
                    first,
                    absent,
                )
            }
            (None, 0) if count == 0 => check.cannot_tell(format!("the story names no {noun}")),
            (None, 0) => check.passed(format!("{} found", counted(count, noun))),
            (None, lost) => Check {
                items: unknown,
                ..check.cannot_tell(format!("{} not found", counted(lost, noun)))
            },
        }
    }

    /// Whether the work is done in this repository, with no neighbour that `path` could start at.
    fn is_alone(&self, path: &str) -> bool {
        let first = path.split('/').next().unwrap_or(path);
        (self.changes.unknown.is_none() || self.files.has_source_like(path))
            && !paths::join(&self.files.top, format!("../{first}")).exists()
    }
}

/// Whether `path`, which is written at `span`, is that of one file.
fn names_a_file(text: &str, span: Span, path: &str) -> bool {
    // Without a folder or backticks, it may be a product such as `Node.js`, or start a sentence.
    let is_prose = !text[..span.start].ends_with('`')
        && (path.starts_with(char::is_uppercase) && path.ends_with(".js")
            || lines::after(text, span.end).trim_start().starts_with(char::is_alphanumeric));
    let is_file =
        if path.contains('/') { has_extension(path) } else { !is_prose && is_source_name(path) };
    is_file && !is_pattern(&path.replace("/[", "/").replace("]/", "/")) && !has_slot(path)
}

/// `YYYYMMDD_add_jars.sql`, `XXXX_jars.py`.
fn has_slot(path: &str) -> bool {
    ["YYYY", "XXX", "xxx", "NNN", "TIMESTAMP"].iter().any(|slot| path.contains(slot))
}
