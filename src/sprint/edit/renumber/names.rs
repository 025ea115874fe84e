//! The file names, tracker keys and anchors that hold a changing number.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::Utf8Path;

use super::Renumbering;
use super::padding::Padding;
use super::scope::{Meaning, Scope};
use crate::language::{Id, WrittenId, mentions};
use crate::links::{Folders, sections};
use crate::project::{Document, Edit, Move, Snapshot, paths};
use crate::sprint::facts::details;
use crate::sprint::facts::kinds::{EpicId, StoryId};
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::{Planned, Sources, Tracked, classify};
use crate::syntax::Span;

#[derive(Default)]
pub struct Names {
    pub moves: Vec<Move>,
    /// What each name becomes wherever it is written.
    pub respelt: BTreeMap<String, String>,
    /// For the name of a file or folder that moves, the names of the folders that hold one.
    homes: BTreeMap<String, BTreeSet<String>>,
    /// The names that hold the number and stay, since they are not surely this product's.
    pub kept: BTreeSet<String>,
    padding: Padding,
}

impl Names {
    pub fn gather(
        snapshot: &Snapshot,
        sources: &Sources,
        scope: &Scope,

        change: Renumbering,
    ) -> Self {
        let (mut names, documents) =
            (Self::default(), super::documents(snapshot, &sources.project));
        let tracked = Tracked::of(snapshot, sources);
        names.learn_padding(&tracked, &documents);
        for row in tracked.rows.iter().chain(&tracked.buried) {
            let (key, reading) =
                (tracked.text(row.key), row.readings.iter().find(|it| it.id == row.id));
            let new =
                reading.and_then(|it| names.respelt(key, *it, row.role != Role::Story, change));
            // `epic-2` is a mention like any other, and a bare `2-1` could be anything.
            let is_distinctive =
                row.role == Role::Story && key.matches(char::is_alphabetic).count() > 1;
            if is_distinctive {
                names.respelt.extend(new.map(|new| (key.to_owned(), new)));
            }
        }
        for document in documents.iter().filter(|it| scope.meaning(&it.path) == Meaning::Ours) {
            names.anchors_of(document, change);
        }

        let folders = Folders::of(snapshot, &sources.project);
        let holders = documents.iter().flat_map(|it| it.folder().ancestors());
        let holders: BTreeSet<&Utf8Path> = holders
            .filter(|it| folders.claims(it))
            .chain(documents.iter().map(|it| it.folder()))
            .collect();
        let planned = Planned::of(snapshot, sources);
        let is_known = |id| {
            planned.stories.contains_key(&id)
                || tracked.row(id, Role::Story).is_some()
                || sources.story(snapshot, id).is_some()
        };
        let stories = sources.named_ids().filter_map(|id| sources.story(snapshot, id));
        let story_folders: BTreeSet<_> =
            stories.map(|it| it.document.folder().to_owned()).collect();
        for folder in holders.iter().rev() {
            for (name, entry) in snapshot.listing(folder).iter() {
                let from = folder.join(name);

                let readings = WrittenId::in_name(name);
                let is_work = story_folders.contains(*folder)
                    || classify::is_among_stories(snapshot, &folders, &from)
                    || classify::is_among_reviews(&sources.project, &from)
                    || snapshot.document(&from).is_some_and(|document| {
                        let title = details(&document).and_then(|it| it.story.title);
                        title.is_some_and(|title| readings.iter().any(|it| it.id == title.id))
                    });
                let known = readings.iter().find(|it| is_known(it.id));
                // `2.4.1-summary.md` goes with its epic, though only story 2.4 is known.
                let part = || readings.iter().find(|it| it.id.parent().is_some_and(is_known));
                let leading = if is_work { known.or_else(part) } else { None };
                let new = match leading {
                    Some(written) => names.respelt(name, *written, false, change),
                    None => names.mentioned(name, change),
                };
                let Some(new) = new else { continue };
                let is_record = snapshot.document(&from).is_some_and(|it| it.kind().is_record(&it));
                if is_record || scope.meaning(&from) != Meaning::Ours {
                    names.kept.insert(name.to_string());
                    continue;
                }
                let stem = |name: &'_ str| crate::syntax::paths::stem(name).to_owned();
                // Without its extension, `2.1.md` would pass for any version number.
                if !entry.is_folder()
                    && stem(name).matches(char::is_alphabetic).count() > 1
                    && leading.is_some()
                {
                    names.respelt.insert(stem(name), stem(&new));
                }
                names.add_move(folder, name, &new, entry.is_folder());
            }
        }
        names
    }

    pub fn add_move(&mut self, folder: &Utf8Path, name: &str, new: &str, is_folder: bool) {
        let slash = if is_folder { "/" } else { "" };
        self.respelt.insert(format!("{name}{slash}"), format!("{new}{slash}"));
        let homes = self.homes.entry(format!("{name}{slash}")).or_default();
        homes.extend(folder.file_name().map(str::to_owned));
        self.moves.push(Move { from: folder.join(name), to: folder.join(new) });
    }

    /// A file moves before the folder that holds it, and after the one whose name it takes.
    pub fn order_moves(&mut self) {
        let next: BTreeMap<_, _> =
            self.moves.iter().map(|it| (it.from.clone(), it.to.clone())).collect();
        self.moves.sort_by_cached_key(|it| {
            let chain = std::iter::successors(Some(&it.to), |to| next.get(*to));
            (Reverse(it.from.iter().count()), chain.take(next.len()).count())
        });
    }

    /// Whether `name`, after the text `before`, is a namesake in a folder where nothing moves.
    pub fn is_elsewhere(&self, name: &str, before: &str) -> bool {
        let (Some(homes), Some(lead)) = (self.homes.get(name), before.strip_suffix('/')) else {
            return false;
        };
        let lead = paths::percent_decoded(lead);
        let is_relative = lead.ends_with(['.', '}']) || !lead.ends_with(|c: char| !is_break(c));
        let is_home = |home: &String| {
            let outer = lead.strip_suffix(home.as_str());
            outer.is_some_and(|it| !it.ends_with(|c: char| c != '/' && !is_break(c)))
        };
        !is_relative && !homes.iter().any(is_home)
    }

    /// A link's `#story-21-pay` has lost the dot that a mention needs.
    fn anchors_of(&mut self, document: &Document, change: Renumbering) {
        let headings = document.headings();
        let items =
            details(document).into_iter().flat_map(|it| it.outline.iter().chain(&it.story.title));
        for item in items.filter(|it| it.is_heading() && it.id.depth() > 1) {
            let heading = headings.get(headings.partition_point(|it| it.span.end < item.span.end));
            let Some((title, new)) =
                heading.and_then(|it| Some((&it.title, self.mentioned(&it.title, change)?)))
            else {
                continue;
            };
            self.respelt.insert(
                format!("#{}", sections::slug(title)),
                format!("#{}", sections::slug(&new)),
            );
        }
    }

    fn learn_padding(&mut self, tracked: &Tracked, documents: &[Arc<Document>]) {
        for row in &tracked.rows {
            let own = row.readings.iter().filter(|it| it.id == row.id);
            own.for_each(|it| self.padding.learn(tracked.text(row.key), it.span));
        }
        for document in documents {
            let name = document.file_name();
            let leading = WrittenId::in_name(name).pop().map(|it| it.span);
            let spans =
                leading.into_iter().chain(mentions::find(name).into_iter().map(|it| it.span));
            spans.for_each(|it| self.padding.learn(name, it));
            let references = document.facts.references.iter();
            let ids = references.filter(|it| it.is::<StoryId>() || it.is::<EpicId>());
            ids.for_each(|it| self.padding.learn(document.text(), it.span));
        }
    }

    /// What the id at `span` becomes; `None` if it stays.
    pub fn new_id(
        &self,
        text: &str,
        span: Span,
        (id, is_epic): (Id, bool),
        change: Renumbering,
    ) -> Option<String> {
        Some(self.padding.apply(text, span, &change.respell(id, is_epic, &text[span])?))
    }

    fn respelt(
        &self,
        name: &str,
        written: WrittenId,
        is_epic: bool,
        change: Renumbering,
    ) -> Option<String> {
        let new = self.new_id(name, written.span, (written.id, is_epic), change)?;
        Edit::apply(&[Edit::replace(written.span, new)], name)
    }

    /// `epic-2-retro.md` or a title, with its mentions changed.
    fn mentioned(&self, name: &str, change: Renumbering) -> Option<String> {
        let edits = mentions::find(name).into_iter().filter_map(|it| {
            Some(Edit::replace(it.span, self.new_id(name, it.span, (it.id, it.is_epic), change)?))
        });
        Edit::apply(&edits.collect::<Vec<_>>(), name).filter(|new| new != name)
    }
}

/// Whether a path in prose ends at `character`.
pub fn is_break(character: char) -> bool {
    character.is_whitespace() || "`\"'()[]<>,;*|".contains(character)
}
