//! Holds a story's claims against git and the project's files. It runs nothing of the project.

mod changes;
mod checks;
mod existence;
mod files;
mod fix;
pub mod github;
mod history;
mod listing;
pub mod markdown;
mod remembered;
mod roster;
pub mod selection;
pub mod text;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use serde::Serialize;

pub use self::changes::Changes;
use self::checks::Subject;
pub use self::checks::counted;
use self::files::{Files, Role};
use self::listing::Top;
pub use self::remembered::claimed_in;
use self::roster::Roster;
use super::facts::goal;
use super::model::{Sprint, Story, StoryText};
use super::store::Store;
use crate::project::{Edit, Snapshot, paths};
use crate::syntax::Span;

/// What every answer ends with.
pub const LIMIT: &str = "Callsheet runs nothing, and does not judge whether the code works.";

#[derive(Serialize)]
pub struct Verification {
    pub id: String,
    pub title: String,
    pub status: String,

    /// From the project.
    pub file: Option<String>,
    #[serde(skip)]
    pub path: Option<Utf8PathBuf>,
    pub criteria: Vec<String>,
    /// Without BMad's documents, lock files and generated files.
    pub changes: Changes,
    pub checks: Vec<Check>,
    /// What adds the changed files that its File List lacks, and how many those are.
    #[serde(skip)]
    pub fix: Option<(Vec<Edit>, usize)>,
}

#[derive(Serialize)]
pub struct Check {
    pub name: CheckName,
    pub verdict: Verdict,
    pub message: String,
    pub items: Vec<Item>,
    /// In the story, from 1.
    pub line: Option<usize>,
    /// Where in the story it fails.
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckName {
    ChangedFilesListed,
    ListedFilesExist,
    Record,
    TasksTicked,
    TickedWorkExists,
    ReviewDealtWith,
    DeferralsKept,
    GoalUnchanged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    CannotTell,
    /// Worth a look, and no fault.
    Noted,
}

/// A path or a line that a verdict rests on.
#[derive(Serialize)]
pub struct Item {
    pub text: String,
    /// What stood there before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    /// In the story, from 1.
    pub line: Option<usize>,
    #[serde(skip)]
    pub span: Option<Span>,
}

/// Verifies the stories with these indexes, reading git's log once.
pub fn stories(
    snapshot: &Snapshot,
    store: &Store,
    sprint: &Sprint,
    wanted: &[usize],
) -> Vec<Verification> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let (roster, files) =
        (Roster::of(snapshot, store, sprint), Files::new(snapshot, &store.project));
    let found = changes::find(snapshot, &roster, wanted);
    let verify = |(&index, changes): (&usize, Changes)| {
        let Story { title, file, .. } = &sprint.stories[index];
        Verification {
            title: title.clone(),
            criteria: file
                .as_ref()
                .map(|it| goal::criteria(it.document.text()))
                .unwrap_or_default(),
            ..Verification::of(snapshot, &roster, index, file.as_ref(), changes, &files)
        }
    };
    wanted.par_iter().zip(found).map(verify).collect()
}

/// The indexes of the stories whose changes hold `path`, or a file below it.
pub fn touching(
    snapshot: &Snapshot,
    store: &Store,
    sprint: &Sprint,
    path: &Utf8Path,
) -> Vec<usize> {
    let begun: Vec<_> =
        (0..sprint.stories.len()).filter(|&it| !sprint.stories[it].is_unbegun()).collect();
    let top = Files::new(snapshot, &store.project).top;
    let has_it = |changes: &Changes| {
        changes.files.iter().any(|file| paths::join(&top, &file.path).starts_with(path))
    };
    let found = changes::find(snapshot, &Roster::of(snapshot, store, sprint), &begun);
    begun
        .into_iter()
        .zip(found)
        .filter(|(_, changes)| has_it(changes))
        .map(|(index, _)| index)
        .collect()
}

impl Verification {
    /// Without its title and criteria.
    fn of(
        snapshot: &Snapshot,
        roster: &Roster,
        index: usize,
        file: Option<&StoryText>,
        mut changes: Changes,
        files: &Files,
    ) -> Self {
        let (story, earlier, ledger) =
            (&roster.members[index], &roster.members[..index], roster.ledger.as_ref());
        changes.files.retain(|file| files.role(&file.path) != Role::Exempt);
        if changes.files.is_empty() && changes.unknown.is_none() {
            let reason = match (changes.shared.is_empty(), changes.sources.is_empty()) {
                (false, _) => "they are mixed with those of other stories",
                (true, false) => "only BMad's documents changed with it",
                (true, true) => "no commit follows its baseline, moves it forward or names it",
            };
            changes.unknown = Some(reason.to_owned());
        }
        let subject = file.map(|file| Subject {
            snapshot,
            story,
            earlier,
            file,
            changes: &changes,
            files,
            top: Top::of(
                file.document.text(),
                &file.record().file_lists,
                &files.top,
                &changes.files,
            ),
            ledger,
        });
        let no_file = || vec![Check::of(CheckName::Record).cannot_tell("the story has no file")];
        Self {
            id: story.id.clone(),
            title: String::new(),
            status: story.word.clone(),

            file: story.path.as_ref().map(|path| paths::relative(path, files.project)),
            path: story.path.clone(),
            criteria: Vec::new(),
            checks: subject.as_ref().map_or_else(no_file, Subject::checks),
            fix: subject.as_ref().and_then(fix::complete_list),
            changes,
        }
    }

    /// Its status as it follows "is".
    pub fn standing(&self) -> String {
        if self.status == "review" { "in review".to_owned() } else { self.status.replace('-', " ") }
    }

    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.verdict == Verdict::Failed)
    }

    pub fn has_failed(&self) -> bool {
        self.failures().next().is_some()
    }
}

impl Check {
    fn of(name: CheckName) -> Self {
        Self {
            name,
            verdict: Verdict::Passed,
            message: String::new(),
            items: Vec::new(),
            line: None,
            span: Span::default(),
        }
    }

    fn passed(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    fn cannot_tell(self, message: impl Into<String>) -> Self {
        Self { verdict: Verdict::CannotTell, ..self.passed(message) }
    }

    fn failed(self, message: String, span: Span, items: Vec<Item>) -> Self {
        Self { verdict: Verdict::Failed, message, span, items, ..self }
    }
}

impl CheckName {
    pub fn title(self) -> &'static str {
        match self {
            Self::ChangedFilesListed => "Changed files are listed",
            Self::ListedFilesExist => "Listed files exist",
            Self::Record => "There is a record",
            Self::TasksTicked => "Tasks are ticked",
            Self::TickedWorkExists => "Ticked work exists",
            Self::ReviewDealtWith => "The review is dealt with",
            Self::DeferralsKept => "Deferrals are kept",
            Self::GoalUnchanged => "The goal did not move",
        }
    }

    /// How to mend a failure.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::ChangedFilesListed => "add them, as `callsheet verify --fix` does",
            Self::ListedFilesExist => "write the file, correct its path, or mark it as deleted",
            Self::Record => "fill it in",
            Self::TasksTicked => "do the work and tick it, or set the story back to in progress",
            Self::TickedWorkExists => "create the file, or correct the task",
            Self::ReviewDealtWith => "deal with the review, or set the story back to in progress",
            Self::DeferralsKept => "add an entry for each",
            Self::GoalUnchanged => "ask whoever approved the story",
        }
    }
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "FAILED",
            Self::CannotTell => "cannot tell",
            Self::Noted => "note",
        }
    }
}
