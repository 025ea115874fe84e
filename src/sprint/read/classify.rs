//! What an artifact is, by its path. The name and the folder are read apart, and one table
//! joins them.

use camino::Utf8Path;

use crate::language::WrittenId;
use crate::links::{Folders, TRACKER};
use crate::project::Snapshot;
use crate::sprint::facts::Artifact;
use crate::syntax::Format;

/// In the name of a document that looks back on work.
const REPORTS: &str = "retro retrospective report validation verification review assessment audit \
    summary readiness completion completed investigation result";
/// In the name of any other document that is about a plan or a story, and is not one.
const COMPANIONS: &str = "final context checklist template tech test testing design plan note \
    trace risk nfr atdd implementation implemented qa dod manual wireframe traceability";
/// In the name of what was written after a story, though a story's own may have them too.
const SEQUELS: &str = "addendum fixed fixes followup handoff memo";
const ARCHIVES: &str = "archive archived backup bak";
/// These mark only a folder: `epic-4-legacy-import.md` is live.
const OLD_FOLDERS: &str = "old outdated obsolete deprecated legacy rejected superseded";

/// What a file's name, or a folder's, says that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Memlog,
    Proposal,
    Story,
    /// `se2-4-login` or `LEND-1`, which is a story only among stories.
    Series,
    Report,
    Epics,
    Prd,
    Architecture,
    Unsaid,
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_one_of(list: &str, word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    list.contains(singular) && list.split(' ').any(|it| it == word || it == singular)
}

fn has_any(list: &str, name: &str) -> bool {
    words(name).any(|word| is_one_of(list, word))
}

fn is_about(word: &str) -> bool {
    is_one_of(REPORTS, word) || is_one_of(COMPANIONS, word)
}

/// The folders of `path` inside the project, and its stem, in lower case.
fn split(project: &Utf8Path, path: &Utf8Path) -> (String, String) {
    let inside = path.strip_prefix(project).unwrap_or(path);
    let above = inside.parent().map_or("", Utf8Path::as_str);
    (above.to_lowercase(), inside.file_stem().unwrap_or_default().to_lowercase())
}

pub fn kind(
    snapshot: &Snapshot,
    folders: &Folders,
    path: &Utf8Path,
    format: Format,
) -> Option<Artifact> {
    path.strip_prefix(&folders.project).ok()?;
    let (above, name) = split(&folders.project, path);
    let id = WrittenId::in_name(path.file_stem()?).first().map(|it| it.id);
    if format == Format::Yaml {
        let is_sample = has_any("template example", &name)
            || has_any("fixture template skill workflow", &above);
        let is_tracker = name.starts_with("sprint-status") && !is_sample;
        let is_gate = id.is_some() && has_any("gates", &above);
        return is_tracker.then_some(Artifact::Tracker).or(is_gate.then_some(Artifact::Gate));
    }
    let named = match id {
        Some(id) if id.has_series() || id.depth() == 1 => Subject::Series,
        Some(_) => Subject::Story,
        None => subject_of_name(&name),
    };
    let configured = folders.sharded_as(path).map(subject_of_word);
    let housed = configured.unwrap_or_else(|| subject_of_folder(&above));
    let is_with_stories = || {
        path.starts_with(&folders.implementation) || snapshot.is_file(&path.with_file_name(TRACKER))
    };
    // Among a PRD's shards, a summary or a report is one of its sections.
    let looks_back = || {
        let is_shard = configured.is_some() || snapshot.is_file(&path.with_file_name("index.md"));
        let is_review =
            name.starts_with("review") || (is_only_about(&name) && has_any(REPORTS, &name));
        has_any("retro retrospective", &name) || (is_review && !is_shard)
    };
    let kind = match (named, housed) {
        (Subject::Memlog, _) => Artifact::Memlog,
        (Subject::Story | Subject::Series, Subject::Report) => Artifact::Note,
        (Subject::Story, Subject::Prd | Subject::Architecture) if has_any("story", &name) => {
            Artifact::Story
        }
        (Subject::Proposal, _) | (_, Subject::Proposal) => Artifact::Proposal,
        (Subject::Report, _) if is_log(&name) => Artifact::Note,
        (_, Subject::Architecture) => Artifact::Architecture,
        (Subject::Report, Subject::Prd) if looks_back() => Artifact::Note,
        (Subject::Epics, Subject::Prd) => Artifact::Epics,
        (_, Subject::Prd) => Artifact::Prd,
        (Subject::Story, _) | (Subject::Series, Subject::Story) => Artifact::Story,
        (Subject::Series, _) if is_with_stories() => Artifact::Story,
        (Subject::Report, _) | (_, Subject::Report) => Artifact::Note,
        (Subject::Epics, Subject::Story) if !name.starts_with("epic") => Artifact::Note,
        (Subject::Epics, _) | (_, Subject::Epics) => Artifact::Epics,
        (Subject::Prd, _) => Artifact::Prd,
        (Subject::Architecture, _) => Artifact::Architecture,
        (Subject::Series | Subject::Unsaid, _) => Artifact::Note,
    };
    let is_plan = matches!(kind, Artifact::Epics | Artifact::Prd | Artifact::Architecture);
    Some(if is_plan && is_archived(&folders.project, path) { Artifact::Note } else { kind })
}

fn subject_of_word(word: &str) -> Subject {
    match word {
        "epic" | "epics" => Subject::Epics,
        "prd" | "prds" | "gdd" | "requirements" => Subject::Prd,
        "architecture" | "adr" | "adrs" => Subject::Architecture,
        _ => Subject::Unsaid,
    }
}

fn is_proposal(name: &str) -> bool {
    name.contains("change-proposal") || name.contains("change_proposal")
}

/// A log of changes or decisions. `epic-3-change-log` is an epic.
fn is_log(name: &str) -> bool {
    !name.contains(char::is_numeric)
        && ["changelog", "decisionlog", "decisionslog"]
            .iter()
            .any(|it| words(name).collect::<String>().ends_with(it))
}

fn subject_of_name(name: &str) -> Subject {
    let mut subjects = words(name).map(subject_of_word).enumerate();
    match subjects.find(|(_, it)| *it != Subject::Unsaid) {
        _ if has_any("memlog", name) => Subject::Memlog,
        _ if is_proposal(name) => Subject::Proposal,
        _ if is_log(name) => Subject::Report,
        // `epic-3-test-runner` is an epic; `epic-3-retro` and `tech-spec-epic-3` are not.
        Some((0, _)) if is_dated(name) && (has_any(REPORTS, name) || has_any("analysis", name)) => {
            Subject::Report
        }
        Some((0, _)) if is_only_about(name) || has_any("retro retrospective", name) => {
            Subject::Report
        }
        Some((0, subject)) => subject,
        _ if words(name).any(is_about) => Subject::Report,
        Some((_, subject)) => subject,
        None if name == "spec" => Subject::Prd,
        None => Subject::Unsaid,
    }
}

/// The nearest folder that says anything decides, but `stories/epic-1` holds stories.
fn subject_of_folder(above: &str) -> Subject {
    let holds_stories = |name: &str| has_any("stories implementation sprint", name);
    let subjects = Utf8Path::new(above).iter().rev().map(|name| {
        match words(name).map(subject_of_word).find(|it| *it != Subject::Unsaid) {
            _ if is_proposal(name) => Subject::Proposal,
            _ if name == "test-artifacts" => Subject::Report,
            Some(Subject::Epics) | None
                if has_any("assessment review readiness validation report", name) =>
            {
                Subject::Report
            }
            Some(Subject::Epics) if holds_stories(above) => Subject::Story,
            None if holds_stories(name) => Subject::Story,
            subject => subject.unwrap_or(Subject::Unsaid),
        }
    });
    subjects.into_iter().find(|it| *it != Subject::Unsaid).unwrap_or(Subject::Unsaid)
}

/// Whether a name or a title says nothing but what kind of companion it is: `2.1.test-plan`.
pub fn is_only_about(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_own = |word: &&str| {
        word.len() > 1 && !is_one_of("story stories epic prd architecture spec code", word)
    };
    let mut own = words(&name).filter(is_own).peekable();
    own.peek().is_some() && own.all(is_about)
}

/// `is_only_about`, or a plan for the work. An epic may have such a name, but seldom a story.
pub fn is_about_a_story(slug: &str) -> bool {
    let slug = slug.to_lowercase();
    let rest: Vec<_> =
        words(&slug).filter(|it| !is_one_of("planning roadmap sprint", it)).collect();
    is_only_about(&rest.join(" ")) || rest.is_empty() && words(&slug).next().is_some()
}

/// Whether a name ends as a companion's does, which a story's may too: `3-2-monthly-report`.
pub fn ends_like_a_companion(name: &str) -> bool {
    words(&name.to_lowercase()).last().is_some_and(is_about)
}

pub fn ends_like_a_report(name: &str) -> bool {
    words(&name.to_lowercase()).last().is_some_and(|it| is_one_of(REPORTS, it))
}

pub fn is_like_a_sequel(name: &str) -> bool {
    has_any(SEQUELS, &name.to_lowercase().replace("follow-up", "followup"))
}

/// `2-1-login.brief` or `2-1-login.plan`: a story's whole name, and then what this is to it.
pub fn has_companion_suffix(stem: &str) -> bool {
    stem.rsplit_once('.').is_some_and(|(name, suffix)| {
        name.ends_with(char::is_alphabetic)
            && !name.ends_with("story")
            && (suffix == "brief" || is_about(suffix))
    })
}

/// Whether a number that starts this file's name can be taken for a story's. That of
/// `releases/2.1.md` cannot.
pub fn is_among_stories(project: &Utf8Path, path: &Utf8Path) -> bool {
    const SIGNS: &str = "story stories implementation sprint epic qa gates review";
    let (above, name) = split(project, path);
    name.starts_with("spec-") || has_any(SIGNS, &above) || has_any(SIGNS, &name)
}

pub fn is_archived(project: &Utf8Path, path: &Utf8Path) -> bool {
    let (above, name) = split(project, path);
    let ends = [words(&name).next(), words(&name).last()];
    let is_mark = |word: &str| is_one_of(ARCHIVES, word) || word == "old";
    // `2.1.story.old.md`, though a story's title may end in such a word.
    let is_copy = name
        .rsplit_once('.')
        .is_some_and(|(rest, last)| is_mark(last) && !rest.ends_with(char::is_numeric));
    is_copy
        || has_any(ARCHIVES, &above)
        || has_any(OLD_FOLDERS, &above)
        || (WrittenId::in_name(&name).is_empty() && ends.into_iter().flatten().any(is_mark))
}

/// A retrospective, a report, a review, a log, or a note with a date in its name.
pub fn is_report(project: &Utf8Path, path: &Utf8Path) -> bool {
    let (above, name) = split(project, path);

    let is_among_records = has_any(REPORTS, &above) || has_any("runs logs research", &above);
    let says_complete = words(&name).last() == Some("complete");
    is_among_records || has_any(REPORTS, &name) || says_complete || is_log(&name) || is_dated(&name)
}

fn is_dated(name: &str) -> bool {
    let is_year = |it: &str| matches!(it.len(), 4 | 8) && it.starts_with("20");
    name.split(|c: char| !c.is_ascii_digit()).any(is_year)
}
