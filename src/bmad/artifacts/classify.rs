//! What an artifact is, by its path.

use camino::Utf8Path;

use super::Artifact;
use super::facts::Written;
use super::folders::{Folders, TRACKER};
use crate::project::Snapshot;
use crate::syntax::Format;

/// In the name of a document that is about a plan or a story, and is not one.
const ABOUT: [&str; 26] = [
    "final",
    "verification",
    "retro",
    "retrospective",
    "report",
    "validation",
    "review",
    "context",
    "summary",
    "checklist",
    "readiness",
    "template",
    "tech",
    "test",
    "tests",
    "design",
    "plan",
    "notes",
    "trace",
    "risk",
    "nfr",
    "atdd",
    "completion",
    "implementation",
    "qa",
    "dod",
];
const SHELVED: [&str; 9] = [
    "archive",
    "archived",
    "archives",
    "old",
    "backup",
    "bak",
    "deprecated",
    "legacy",
    "superseded",
];

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

pub fn kind(
    snapshot: &Snapshot,
    folders: &Folders,
    path: &Utf8Path,
    format: Format,
) -> Option<Artifact> {
    let inside = path.strip_prefix(&folders.project).ok()?;
    let (name, above) =
        (inside.file_stem()?.to_lowercase(), inside.parent()?.as_str().to_lowercase());
    let named = |wanted: &[&str]| words(&name).any(|word| wanted.contains(&word));
    let under = |wanted: &[&str]| words(&above).any(|word| wanted.contains(&word));
    let has_id = !Written::in_name(&name).is_empty();
    if format == Format::Yaml {
        let is_sample = named(&["template", "example"])
            || under(&["fixtures", "templates", "skills", "workflows"]);
        return match () {
            () if name.starts_with("sprint-status") && !is_sample => Some(Artifact::Tracker),
            () if has_id && under(&["gates"]) => Some(Artifact::Gate),
            () => None,
        };
    }
    let with_stories = || {
        path.starts_with(&folders.implementation)
            || under(&["stories", "implementation", "sprint"])
            || snapshot.is_file(&path.with_file_name(TRACKER))
    };
    let is_requirements = |word: &str| ["prd", "prds", "gdd", "requirements"].contains(&word);
    let is_whole = |index: usize| {
        folders
            .sharded
            .get(index)
            .is_some_and(|(file, shards)| path == file || path.starts_with(shards))
    };
    let is_shard = under(&["prd", "architecture"]);
    // `epic-3-test-runner.md` is an epic; `epic-3-retro.md` and `tech-spec-epic-3.md` are not.
    let is_about = match name.starts_with("epic") {
        true => named(&["retro", "retrospective"]) || (!is_shard && is_only_about(&name, "epic")),
        false => {
            named(&ABOUT)
                && !is_shard
                && !name.starts_with("prd")
                && !name.starts_with("architecture")
        }
    };
    Some(match () {
        () if named(&["memlog"]) => Artifact::Memlog,
        () if has_id
            && !under(&["assessments", "reviews", "review"])
            && (!is_shard || named(&["story"])) =>
        {
            Artifact::Story
        }
        () if ["change-proposal", "change_proposal"]
            .iter()
            .any(|it| name.contains(it) || above.contains(it)) =>
        {
            Artifact::Proposal
        }
        () if is_about || named(&SHELVED[..3]) || under(&SHELVED) || named(&["backup", "bak"]) => {
            Artifact::Note
        }
        () if is_whole(1) || under(&["architecture", "adr", "adrs"]) => Artifact::Architecture,
        () if name.starts_with("epics") => Artifact::Epics,
        () if (named(&["epic", "epics"]) || under(&["epic", "epics"]))
            && (!with_stories() || name.starts_with("epic")) =>
        {
            Artifact::Epics
        }

        () if is_whole(0)
            || name == "spec"
            || words(&name).chain(words(&above)).any(is_requirements) =>
        {
            Artifact::Prd
        }
        () if named(&["architecture"]) => Artifact::Architecture,
        () => Artifact::Note,
    })
}

/// Whether a lower-case name says nothing but what kind of companion it is: `2.1.test-plan`.
pub fn is_only_about(name: &str, subject: &str) -> bool {
    let mut own = words(name)
        .filter(|word| word.len() > 1 && ![subject, "spec", "code"].contains(word))
        .peekable();
    own.peek().is_some() && own.all(|word| ABOUT.contains(&word))
}

/// Whether a number that starts this file's name can be taken for a story's. That of
/// `releases/2.1.md` cannot.
pub fn is_among_stories(project: &Utf8Path, path: &Utf8Path) -> bool {
    const SIGNS: [&str; 10] = [
        "story",
        "stories",
        "implementation",
        "sprint",
        "epic",
        "epics",
        "qa",
        "gates",
        "reviews",
        "review",
    ];
    let inside = path.strip_prefix(project).unwrap_or(path).as_str().to_lowercase();
    inside.contains("/spec-") || words(&inside).any(|word| SIGNS.contains(&word))
}

fn inside(project: &Utf8Path, path: &Utf8Path) -> String {
    path.strip_prefix(project).unwrap_or(path).as_str().to_lowercase()
}

pub fn is_archived(project: &Utf8Path, path: &Utf8Path) -> bool {
    let above = inside(project, path.parent().unwrap_or(path));
    words(&above).any(|word| SHELVED.contains(&word))
}

/// A retrospective, a report, a review, or a note with a date in its name.
pub fn is_report(project: &Utf8Path, path: &Utf8Path) -> bool {
    const SIGNS: [&str; 11] = [
        "retro",
        "retrospective",
        "report",
        "review",
        "assessment",
        "validation",
        "summary",
        "audit",
        "readiness",
        "verification",
        "completion",
    ];
    let inside = inside(project, path);
    let is_year = |it: &str| matches!(it.len(), 4 | 8) && it.starts_with("20");
    words(&inside).any(|word| SIGNS.contains(&word.trim_end_matches('s')))
        || inside.split(|c: char| !c.is_ascii_digit()).any(is_year)
}
