//! The edits that a new number needs in one document.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use camino::Utf8Path;
use regex::Regex;

use super::Renumbering;
use super::names::{Names, is_break};
use super::scope::Meaning;
use crate::language::mentions::{self, Mention};
use crate::language::{Id, WrittenId};
use crate::project::{Document, Edit, Snapshot};
use crate::sprint::facts::kinds::EpicId;
use crate::sprint::facts::tracker::Role;
use crate::sprint::facts::{Artifact, details, kind_of};
use crate::sprint::read::{Sources, Tracked};
use crate::syntax::markdown::tree::Tree;
use crate::syntax::paths::has_extension;
use crate::syntax::{Span, lines};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `AC-2.3.1` and `2.3-UNIT-001` hold the id of their story.
static DERIVED_IDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(?:AC[-# ]?([0-9]+(?:\.[0-9]+[a-z]?)+)[.-][0-9]|([0-9]+(?:\.[0-9]+[a-z]?)+)-(?:UNIT|INT|E2E|API)-)",
    )
});
/// The fields of a story's `.context.xml`.
static CONTEXT_IDS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<(epic|story)[-_]?[iI]d>([-.0-9a-zA-Z]+)<"));

#[derive(Default)]
pub struct Changes {
    /// By their start. The first to claim a stretch of text keeps it.
    pub edits: BTreeMap<usize, Edit>,
    /// What may mean the old id and stays, with the reason.
    pub left: Vec<(Span, &'static str)>,
}

impl Changes {
    fn is_free(&self, span: Span) -> bool {
        self.edits.range(..span.end).next_back().is_none_or(|(_, it)| it.span.end <= span.start)
    }

    fn add(&mut self, span: Span, text: &str) {
        if self.is_free(span) {
            self.edits.insert(span.start, Edit::replace(span, text));
        }
    }
}

pub fn changes(
    snapshot: &Snapshot,
    path: &Utf8Path,
    text: &str,
    names: &Names,
    change: Renumbering,
    meaning: Meaning,
) -> Changes {
    let mut changes = Changes::default();
    // Another product's documents follow only the files that move.
    let is_meant = |name: &str| {
        meaning == Meaning::Ours || (has_extension(name) && !names.kept.contains(name))
    };
    for (old, new) in names.respelt.iter().rev().filter(|(old, _)| is_meant(old)) {
        for start in memchr::memmem::find_iter(text.as_bytes(), old) {
            let span = Span::at(start, old.len());
            if stands_alone(text, span) && !names.is_elsewhere(old, lines::before(text, start)) {
                changes.add(span, new);
            }
        }
    }
    if meaning == Meaning::Theirs {
        return changes;
    }
    let document = snapshot.document(path);
    let mut ids = mentions::find_with_tables(text, &Tree::parse(text).1);
    ids.retain(|it| !is_in_a_path(text, it));
    ids.extend(document.as_deref().and_then(details).iter().flat_map(|it| &it.prerequisites));
    ids.extend(derived_ids(text));
    ids.extend(document.iter().flat_map(|it| tracker_ids(snapshot, it)));
    let kept_title = document.as_deref().and_then(|it| title_of_unmoved(it, change));
    for Mention { id, span, is_epic, other_end, .. } in ids {
        let Some(new) = names.new_id(text, span, (id, is_epic), change) else { continue };
        if meaning == Meaning::Unsure && changes.is_free(span) {
            changes.left.push((span, "may be another product's"));
        } else if Some(span) == kept_title {
            changes.left.push((span, "titles a file whose number stays"));
        } else if other_end.is_some_and(|it| change.respell(it, is_epic, "").is_none()) {
            changes.left.push((span, "is the end of a range"));
        } else {
            changes.add(span, &new);
        }
    }
    if document.as_deref().and_then(kind_of).is_none() {
        context_ids(text, change, &mut changes);
    } else if !change.is_epic
        && matches!(
            document.as_deref().and_then(kind_of),
            Some(Artifact::Story | Artifact::Epics | Artifact::Tracker)
        )
    {
        change.steps().for_each(|(from, _)| bare_ids(text, from, &mut changes));
    }
    changes
}

/// `2.1a.md` may be titled `Story 2.1`, and must go on agreeing with its name.
fn title_of_unmoved(document: &Document, change: Renumbering) -> Option<Span> {
    let title = details(document)?.story.title?;
    let named = WrittenId::in_name(document.file_name());
    let is_part = named.iter().any(|it| it.id.parent() == Some(title.id));
    let stays = named.iter().all(|it| change.respell(it.id, false, "").is_none());
    (is_part && stays).then_some(title.span)
}

fn mention(text: &str, span: Span, is_epic: bool) -> Option<Mention> {
    Some(Mention { id: Id::parse(&text[span])?, span, is_epic, keyword: None, other_end: None })
}

fn derived_ids(text: &str) -> impl Iterator<Item = Mention> {
    let found = DERIVED_IDS.captures_iter(text).filter_map(|it| it.get(1).or(it.get(2)));
    found.filter_map(|it| mention(text, it.range().into(), false))
}

/// The ids in a tracker's keys and action items.
fn tracker_ids(snapshot: &Snapshot, document: &Document) -> Vec<Mention> {
    if kind_of(document) != Some(Artifact::Tracker) {
        return Vec::new();
    }
    let (tracked, text) =
        (Tracked::of(snapshot, &Sources::of(snapshot, document)), document.text());
    let keys = tracked.rows.iter().chain(&tracked.buried).filter_map(|row| {
        let WrittenId { span, .. } = row.readings.iter().find(|it| it.id == row.id)?;
        mention(text, span.shifted(row.key.start as isize), row.role != Role::Story)
            .filter(|it| it.id == row.id)
    });
    let items = document.facts.references.iter().filter(|it| it.is::<EpicId>());
    keys.chain(items.filter_map(|it| mention(text, it.span, true))).collect()
}

/// A `storyId` holds the whole id, or only what follows the epic's.
fn context_ids(text: &str, change: Renumbering, changes: &mut Changes) {
    for found in CONTEXT_IDS.captures_iter(text) {
        let Some(value) = found.get(2) else { continue };
        let (is_epic, written) = (&found[1] == "epic", value.as_str());
        let whole = Id::parse(written).filter(|it| is_epic || it.can_be_a_story());
        let half = || {
            change.steps().find_map(|(from, to)| {
                let (from, to) = (from.to_string(), to.to_string());
                let (old, new) = (from.split_once('.')?, to.split_once('.')?);
                let (old, new) = if is_epic { (old.0, new.0) } else { (old.1, new.1) };
                (old == written && old != new).then(|| new.to_owned())
            })
        };
        if let Some(new) = whole.and_then(|id| change.respell(id, is_epic, written)).or_else(half) {
            changes.add(value.range().into(), &new);
        }
    }
}

/// Lists each `2.3` that no keyword shows to be the story.
fn bare_ids(text: &str, id: Id, changes: &mut Changes) {
    let written = id.to_string();
    for start in memchr::memmem::find_iter(text.as_bytes(), &written) {
        let span = Span::at(start, written.len());
        let (before, after) = (lines::before(text, start), &text[span.end..]);
        let is_word = before.ends_with([' ', '('])
            && !after.trim_start_matches('.').starts_with(char::is_alphanumeric);
        let numbers_a_line = !before.contains(char::is_alphabetic)
            || ["Task ", "task ", "] "].iter().any(|it| before.ends_with(it));
        if is_word
            && !numbers_a_line
            && changes.is_free(span)
            && changes.left.iter().all(|(it, _)| *it != span)
        {
            changes.left.push((span, "may be the story, or another number"));
        }
    }
}

/// Whether `span` is a whole name, and not a part of `12-1-login` or `2-1-login-form`.
fn stands_alone(text: &str, span: Span) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let (before, name, after) = (&text[..span.start], &text[span], &text[span.end..]);
    let starts = name.starts_with('#')
        || !before.trim_end_matches('.').ends_with(is_part)
        || before.ends_with("..");
    starts && (name.ends_with('/') || !after.starts_with(is_part))
}

/// A path keeps its number unless its file moves: `tests/epic-2/login.ts`, a URL, a branch.
fn is_in_a_path(text: &str, mention: &Mention) -> bool {
    let Some(keyword) =
        mention.keyword.filter(|&it| !text[it..mention.span.start].contains([' ', ':']))
    else {
        return false;
    };
    let before = lines::before(text, keyword).rsplit(is_break).next().unwrap_or_default();
    let after = lines::after(text, mention.span.end).split(is_break).next().unwrap_or_default();
    let is_anchor = before.contains('#') && !before.contains("://");
    let name = after.split('#').next().unwrap_or(after).trim_end_matches(['.', ':']);
    !is_anchor && (before.contains('/') || name.contains('/') || has_extension(&format!("x{name}")))
}
