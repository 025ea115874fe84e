//! What an artifact is. Only the names that BMad itself gives count, and the file's own headings.

use camino::Utf8Path;

use crate::language::WrittenId;
use crate::links::{Folders, TRACKER};
pub use crate::project::paths::is_archived;
use crate::project::{Snapshot, paths};
use crate::sprint::facts::{Artifact, story};
use crate::syntax::Format;

pub const STORY_LIST: &str = "stories.yaml";

/// The folders of `path` inside the project, the nearest first.
fn folders_of<'a>(project: &Utf8Path, path: &'a Utf8Path) -> impl Iterator<Item = &'a str> {
    paths::below(path, project).into_iter().flat_map(|inside| inside.iter().rev().skip(1))
}

fn is_below(project: &Utf8Path, path: &Utf8Path, names: &[&str]) -> bool {
    folders_of(project, path).any(|folder| names.iter().any(|it| it.eq_ignore_ascii_case(folder)))
}

/// Whether `path` is where stories are kept, or is called one. A number that starts its name is
/// then a story's, which that of `releases/2.1.md` is not.
pub fn is_among_stories(snapshot: &Snapshot, folders: &Folders, path: &Utf8Path) -> bool {
    let name = path.file_stem().unwrap_or_default().to_lowercase();
    holds_stories(snapshot, folders, path)
        || is_below(&folders.project, path, &["epics"])
        || name.starts_with("story")
        || name.starts_with("spec-")
        || name.ends_with(".story")
}

/// Whether `path` lies where reviews and test designs are filed under a story's number.
pub fn is_among_reviews(project: &Utf8Path, path: &Utf8Path) -> bool {
    !is_below(project, path, &["stories", "epics"])
        && is_below(project, path, &["qa", "test-artifacts"])
}

fn holds_stories(snapshot: &Snapshot, folders: &Folders, path: &Utf8Path) -> bool {
    let homes = ["stories", "implementation-artifacts", "sprint-artifacts"];
    // Stories may be configured to lie in the one folder that holds everything.
    let is_apart = !folders.planning.starts_with(&folders.implementation);
    is_apart && path.starts_with(&folders.implementation)
        || is_below(&folders.project, path, &homes)
        || snapshot.is_file(&path.with_file_name(TRACKER))
}

pub fn kind(
    snapshot: &Snapshot,
    folders: &Folders,
    path: &Utf8Path,
    format: Format,
) -> Option<Artifact> {
    let project = &folders.project;
    let name = paths::below(path, project)?.file_stem()?.to_lowercase();
    let id = WrittenId::in_name(path.file_stem()?).first().map(|it| it.id);
    if format == Format::Yaml {
        return if name.starts_with("sprint-status") && name != "sprint-status-template" {
            Some(Artifact::Tracker)
        } else if path.ends_with(STORY_LIST) {
            Some(Artifact::StoryList)
        } else {
            (id.is_some() && is_below(project, path, &["gates"])).then_some(Artifact::Gate)
        };
    }
    let configured = folders.sharded_as(path).and_then(plan_called);
    let housed = configured.or_else(|| housed_plan(snapshot, project, path));
    let is_with_stories = || holds_stories(snapshot, folders, path);
    let is_numbered = id.is_some_and(|id| id.depth() > 1 && !id.has_series() || is_with_stories());
    // A shard of the PRD or the architecture may start with its section's number.
    let is_section =
        matches!(housed, Some(Artifact::Prd | Artifact::Architecture)) && !name.contains("story");
    let kind = if is_numbered && !is_section {
        if is_among_reviews(project, path) { Artifact::Note } else { Artifact::Story }
    } else if let Some(kind) = named_by_bmad(snapshot, project, path, &name) {
        kind
    } else if name.starts_with("epic")
        && !name.starts_with("epic-story")
        && housed != Some(Artifact::Architecture)
    {
        Artifact::Epics
    } else if is_with_stories()
        && snapshot.saved_source(path).is_ok_and(|it| story::looks_like_one(&it.text))
    {
        Artifact::Story
    } else {
        let named = name.split(|c: char| !c.is_alphabetic()).find_map(plan_called);
        match (named, housed) {
            (Some(Artifact::Epics), Some(Artifact::Prd)) => Artifact::Epics,
            _ if name == "spec" => Artifact::Prd,
            (_, None) if name == "prd" => Artifact::Prd,
            (_, Some(housed)) => housed,
            (Some(named), None) if !is_with_stories() && !is_among_reviews(project, path) => named,
            _ => Artifact::Note,
        }
    };
    let is_plan = matches!(kind, Artifact::Epics | Artifact::Prd | Artifact::Architecture);
    Some(if is_plan && is_archived(project, path) { Artifact::Note } else { kind })
}

/// BMad finds its plans by these words, as in `*epic*.md`.
fn plan_called(word: &str) -> Option<Artifact> {
    match word {
        "epic" | "epics" => Some(Artifact::Epics),
        "prd" | "prds" | "gdd" => Some(Artifact::Prd),
        "architecture" => Some(Artifact::Architecture),
        _ => None,
    }
}

/// The plan whose folder holds `path`. The outermost decides, since those inside it are the
/// team's to name. Only a PRD keeps a folder of epics.
fn housed_plan(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Option<Artifact> {
    if is_below(project, path, &["stories"]) {
        return None;
    }
    let of_folder = |folder: &Utf8Path| {
        let name = folder.file_name()?;
        // v7 gives each document a folder `<kind>-<slug>`, with a file of the same name.
        let kind = name
            .split_once('-')
            .map(|(kind, _)| kind)
            .filter(|kind| ["prd", "architecture"].contains(kind));
        let kind = kind.filter(|_| snapshot.is_file(&folder.join(format!("{name}.md"))));
        plan_called(kind.unwrap_or(&name.to_lowercase()))
    };
    let plans: Vec<_> =
        path.ancestors().skip(1).take_while(|it| *it != project).filter_map(of_folder).collect();
    match plans[..] {
        [.., Artifact::Epics, Artifact::Prd] => Some(Artifact::Epics),
        _ => plans.last().copied(),
    }
}

/// What BMad's workflows write beside the plans and the stories.
fn named_by_bmad(
    snapshot: &Snapshot,
    project: &Utf8Path,
    path: &Utf8Path,
    name: &str,
) -> Option<Artifact> {
    const REPORTS: [&str; 7] = [
        ".decision-log",
        "implementation-readiness",
        "validation-report",
        "prd-validation-report",
        "tech-spec-epic",
        "traceability-",
        "test-design",
    ];
    let is_proposal =
        |name: &str| name.contains("change-proposal") || name.contains("change_proposal");
    let after_epic = name.strip_prefix("epic-").and_then(|rest| rest.split_once('-'));
    let is_about_an_epic = after_epic.is_some_and(|(_, rest)| {
        rest == "context"
            || rest.split('-').next().is_some_and(|it| it == "retro" || it == "retrospective")
    });
    // Subagents leave these in a plan's or a research run's workspace.
    let is_review = (name.starts_with("review-")
        || name.starts_with("reconcile-")
        || folders_of(project, path).next() == Some("digests"))
        && !is_below(project, path, &["stories", "epics"])
        && !snapshot.is_file(&path.with_file_name("index.md"));
    if name.ends_with("memlog") {
        Some(Artifact::Memlog)
    } else if name == "deferred-work" {
        Some(Artifact::Ledger)
    } else if is_proposal(name) || folders_of(project, path).any(is_proposal) {
        Some(Artifact::Proposal)
    } else if is_about_an_epic || is_review || REPORTS.iter().any(|it| name.starts_with(it)) {
        Some(Artifact::Note)
    } else {
        None
    }
}
