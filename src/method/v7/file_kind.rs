//! The kinds of v7 file, and what the editor asks about each.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::module::{self, SKILL_FILE};
use super::tickets::{self, Ticket, Tree};
use crate::project::stock::Provenance;
use crate::project::{Candidate, Document, Facts, FileKind, Hint, Place, Snapshot};
use crate::syntax::markdown::Markdown;
use crate::syntax::{Format, Parsers};

/// Keys with what each is for.
pub type Keys = &'static [(&'static str, &'static str)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum V7File {
    /// `tickets.toml`.
    List,
    /// The file that an epic or an initiative has under its own name.
    Envelope,
    /// Other Markdown among tickets: a leaf file, a plan or a note.
    Page,
    /// `bmod.toml`.
    Record,
    /// `roster.toml`.
    Roster,
    /// `retired.toml`.
    Retired,
    /// Which tracker holds the tickets.
    Store,
    /// What a migration has archived, backed up or replaced.
    Leftover,
}

impl V7File {
    pub fn is_ticket_file(self) -> bool {
        matches!(self, Self::List | Self::Envelope | Self::Page)
    }

    fn is_module_file(self) -> bool {
        matches!(self, Self::Record | Self::Roster | Self::Retired)
    }
}

impl FileKind for V7File {
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
        match self {
            Self::List => tickets::facts::of_list(text),
            Self::Envelope | Self::Page => {
                tickets::facts::of_markdown(text, *self == Self::Envelope, parsers)
            }
            Self::Record | Self::Roster | Self::Retired => module::facts::read(*self, text),
            Self::Store => Facts::parse(format, text),
            // Live files still cite its headings.
            Self::Leftover if format == Format::Markdown => {
                Facts { markdown: Markdown::skim(text), ..Facts::default() }
            }
            Self::Leftover => Facts::default(),
        }
    }

    fn keys(&self, _: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        let keys =
            tickets::keys::at(*self, document, path).iter().chain(module::keys::at(*self, path));
        keys.map(|&(key, about)| Candidate::described(key, about)).collect()
    }

    fn hints(&self, snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
        tickets::describe::hints(snapshot, document)
    }

    fn owner(&self, snapshot: &Snapshot, document: &Document) -> Option<Utf8PathBuf> {
        let skill = document.folder().join(SKILL_FILE);
        (self.is_module_file() && snapshot.is_file(&skill)).then_some(skill)
    }

    /// A module's files are copied with the skill that they lie in.
    fn original(&self, snapshot: &Snapshot, path: &Utf8Path, place: &Place) -> Option<Utf8PathBuf> {
        if !self.is_module_file() {
            return None;
        }
        let twin =
            snapshot.original_of(&place.root.join(SKILL_FILE))?.with_file_name(path.file_name()?);
        (snapshot.source(&twin).ok()?.text == snapshot.source(path).ok()?.text).then_some(twin)
    }

    fn provenance(&self, snapshot: &Snapshot, document: &Document) -> Provenance {
        if *self == Self::Leftover {
            return Provenance::Leftover;
        }
        let skill = self.owner(snapshot, document).and_then(|it| snapshot.document(&it));
        match skill.map_or(Provenance::Team, |it| it.kind().provenance(snapshot, &it)) {
            // BMad validates these files before it ships them, so a fault is an edit's.
            Provenance::Presumed => Provenance::Altered,
            provenance => provenance,
        }
    }

    fn is_history(&self, snapshot: &Snapshot, document: &Document) -> bool {
        let is_finished = |status: &str| matches!(status, "built" | "done" | "dropped");
        let of_finished_work = |(tree, group): (Arc<Tree>, usize)| {
            let is_own = |it: &&Ticket| it.leaf.as_ref().is_some_and(|leaf| leaf.is_in(document));
            is_finished(tree.groups[group].status())
                || tree.tickets.iter().find(is_own).is_some_and(|it| is_finished(it.word()))
        };
        document.file_name().contains("retrospective")
            || document.facts.root().text_at(&["status"]).is_some_and(is_finished)
            || Tree::around(snapshot, document).is_some_and(of_finished_work)
    }

    fn is_record(&self, _: &Document) -> bool {
        matches!(self, Self::Retired | Self::Leftover)
    }
}
