//! The edits that a new number needs in one document.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use camino::Utf8Path;
use regex::Regex;

use super::names::{Names, is_break};
use super::scope::Meaning;
use super::{Renumbering, bare, room};
use crate::language::mentions::{self, Mention};
use crate::language::{self, Id, WrittenId};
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

/// What is the same for every file of one change.
pub struct Reader<'a> {
    snapshot: &'a Snapshot,
    names: &'a Names,
    change: Renumbering,
    stories: BTreeSet<Id>,
    /// Whether a tracker has taught the team to write `2-1`.
    has_keys: bool,
}

impl<'a> Reader<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        sources: &Sources,
        names: &'a Names,
        change: Renumbering,
    ) -> Self {
        let (stories, has_keys) = (room::taken(snapshot, sources), sources.tracker.is_some());
        Self { snapshot, names, change, stories, has_keys }
    }

    pub fn changes(&self, path: &Utf8Path, text: &str, meaning: Meaning) -> Changes {
        let mut changes = Changes::default();
        self.respell_names(text, meaning, &mut changes);
        if meaning == Meaning::Theirs {
            return changes;
        }
        let document = self.snapshot.document(path);
        let kind = document.as_deref().and_then(kind_of);
        self.renumber_mentions(text, document.as_deref(), meaning, &mut changes);
        if meaning == Meaning::Outside {
            return changes;
        } else if kind.is_none() {
            context_ids(text, self.change, &mut changes);
        }
        let listed: BTreeSet<_> = changes.left.iter().map(|(span, _)| span.start).collect();
        let story = document.filter(|_| kind == Some(Artifact::Story));
        let numbered = story.as_deref().map(numbered_sections).unwrap_or_default();
        let bare = bare::find(text, &numbered, |id| self.stories.contains(&id));
        let bare = bare.into_iter().filter(|&span| {
            let is_dashed = !text[span].contains('.') && !text[span.end..].starts_with('-');
            (self.has_keys || !is_dashed)
                && !listed.contains(&span.start)
                && Id::parse(&text[span])
                    .and_then(|id| self.change.respell(id, false, ""))
                    .is_some()
        });
        changes.left.extend(bare.map(|span| (span, "may be the story, or another number")));
        let apart = bare::spelt_apart(text).into_iter();
        let apart =
            apart.filter(|&(_, id, is_epic)| self.change.respell(id, is_epic, "").is_some());
        changes.left.extend(apart.map(|(span, ..)| (span, "may be the old id, in another form")));
        changes
    }

    fn respell_names(&self, text: &str, meaning: Meaning, changes: &mut Changes) {
        let names = self.names;
        for (old, new) in names.respelt.iter().rev() {
            // Another product's documents follow only the files that move.
            let is_followed = matches!(meaning, Meaning::Unsure | Meaning::Theirs)
                && has_extension(old)
                && !names.kept.contains(old);
            for start in memchr::memmem::find_iter(text.as_bytes(), old) {
                let span = Span::at(start, old.len());
                if !stands_alone(text, span) || names.is_elsewhere(old, lines::before(text, start))
                {
                    continue;
                }
                match meaning.reason_to_stay().filter(|_| !is_followed) {
                    None => changes.add(span, new),
                    Some(_) if meaning == Meaning::Theirs => {}
                    Some(_) if changes.left.iter().any(|(it, _)| it.start == start) => {}
                    Some(why) => changes.left.push((span, why)),
                }
            }
        }
    }

    fn renumber_mentions(
        &self,
        text: &str,
        document: Option<&Document>,
        meaning: Meaning,
        changes: &mut Changes,
    ) {
        let change = self.change;
        let mut ids = match meaning {
            Meaning::Outside => mentions::find(text),
            _ => mentions::find_with_tables(text, &Tree::parse(text).1),
        };
        ids.extend(document.and_then(details).iter().flat_map(|it| &it.prerequisites));
        ids.extend(derived_ids(text));
        ids.extend(document.iter().flat_map(|it| tracker_ids(self.snapshot, it)));
        let kept_title = document.and_then(|it| title_of_unmoved(it, change));
        let back = Renumbering { from: change.to, to: change.from, ..change };
        for mention @ Mention { id, span, is_epic, other_end, .. } in ids {
            let Some(new) = self.names.new_id(text, span, (id, is_epic), change) else {
                if meaning == Meaning::Ours && back.respell(id, is_epic, "").is_some() {
                    changes.left.push((span, "was here before, and now names what was renumbered"));
                }
                continue;
            };
            let why = if is_in_a_path(text, &mention) {
                Some("is in a path that stays")
            } else if Some(span) == kept_title {
                Some("titles a file whose number stays")
            } else if other_end.is_some_and(|it| change.respell(it, is_epic, "").is_none()) {
                Some("is the end of a range")
            } else {
                None
            };
            match meaning.reason_to_stay().or(why) {
                Some(_) if changes.left.iter().any(|(it, _)| it.covers(span)) => {}
                Some(why) => changes.left.push((span, why)),
                None => changes.add(span, &new),
            }
        }
    }
}

/// A story's tasks and criteria, whose own numbers look like ids.
fn numbered_sections(story: &Document) -> Vec<Span> {
    let is_numbered = |title: &str| {
        language::occurs_in(|it| it.tasks, title) || language::occurs_in(|it| it.criteria, title)
    };
    let headings = story
        .headings()
        .iter()
        .enumerate()
        .filter(|(_, it)| it.level > 1 && is_numbered(&it.title));
    headings.map(|(index, _)| story.facts.markdown.section(index, story.text())).collect()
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
    // A key that was commented out or set apart keeps `sync` from adding its story again.
    let dropped = details(document).map_or(&[][..], |it| it.tracker.dropped(text));
    let retired = lines::spans(text).filter_map(|line| {
        let word = text[line].trim_start_matches([' ', '#', '-', '"', '\'']).split(' ').next()?;
        let written = WrittenId::in_name(word)
            .into_iter()
            .find(|it| it.id.depth() > 1 && dropped.contains(&it.id))?;
        mention(text, written.span.shifted(Span::of(text, word).start as isize), false)
    });
    keys.chain(items.filter_map(|it| mention(text, it.span, true))).chain(retired).collect()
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
