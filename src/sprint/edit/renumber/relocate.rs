//! A story that joins another epic moves there in the plans and in the tracker.

use std::sync::Arc;

use super::Renumbering;
use super::scope::{Meaning, Scope};
use crate::documents::references;
use crate::documents::shard::Listed;
use crate::links::Anchor;
use crate::project::{Document, Edit, Location, Plan, Snapshot};
use crate::sprint::edit::layout;
use crate::sprint::facts::Artifact;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::{Planned, Sources, Tracked};
use crate::syntax::{Span, lines};

/// `plan` has given the story its new id already.
pub(super) fn add_to(
    plan: &mut Plan,
    snapshot: &Snapshot,
    sources: &Sources,
    scope: &Scope,
    change: Renumbering,
) {
    let planned = Planned::of(snapshot, sources);
    let moves = |id| change.respell(id, false, "").is_some();
    // A story under an epic that is not there is only passing through a free number.
    let [Some(_), Some(home)] = [change.from, change.to].map(|it| planned.epics.get(&it.epic()))
    else {
        return;
    };
    let plans = sources.plans.iter().filter(|it| scope.meaning(it) == Meaning::Ours);
    for source in plans.filter_map(|it| snapshot.document(it)) {
        let is_binding = planned
            .stories
            .values()
            .any(|it| it.is_binding && moves(it.item.id) && Arc::ptr_eq(&it.document, &source));
        // Links in the text hold only while it stays in its folder.
        let is_beside = is_binding && home.document.folder() == source.folder();
        let sibling = || {
            let plans = sources.plans.iter().filter(|it| it.parent() == Some(source.folder()));
            let mut shards = plans.filter_map(|it| snapshot.document(it));
            Listed::of(snapshot, &source)?;
            shards.find(|it| {
                Listed::of(snapshot, it).is_some()
                    && layout::spot(it, change.to).is_some()
                    && layout::items(it).all(|item| item.id.epic() == change.to.epic())
            })
        };
        let target = &match layout::spot(&source, change.to) {
            None if is_beside => Arc::clone(&home.document),
            None => sibling().unwrap_or_else(|| Arc::clone(&source)),
            Some(_) => Arc::clone(&source),
        };
        let Some((offset, _)) = layout::spot(target, change.to) else { continue };
        let mut end = 0;
        for item in layout::items(&source).filter(|it| !it.is_epic && moves(it.id)) {
            let piece = layout::piece(source.text(), item);
            if piece.start >= end {
                end = piece.end;
                if target.path != source.path {
                    follow(plan, snapshot, (&source, piece), target);
                }
                carry_entries(plan, snapshot, (&source, piece), (target, offset));
                carry(plan, (&source, piece), (target, offset));
            }
        }
    }
    let tracked = Tracked::of(snapshot, sources);
    let Some(tracker) = tracked.sound() else { return };
    let line = |key: Span| lines::line_at(tracker.text(), key.start);
    let is_plain = tracked.rows.iter().all(|it| {
        lines::before(tracker.text(), it.key.start).trim_matches([' ', '"', '\'']).is_empty()
            && line(it.key).covers(it.value)
    });
    let earlier = tracked
        .rows
        .iter()
        .filter(|it| it.epic == change.to.epic() && (it.role, it.id) < (Role::Story, change.to));
    let Some(previous) = earlier.max_by_key(|it| (it.role, it.id)) else { return };
    if !is_plain {
        return;
    }
    for pair in tracked.rows.windows(2).filter(|it| it[1].role == Role::Story && moves(it[1].id)) {
        // With the comments above it.
        let piece = Span::new(line(pair[0].key).end, line(pair[1].key).end);
        let between = &tracker.text()[piece.start..line(pair[1].key).start];
        let is_own = between.lines().all(|it| it.trim().is_empty() || it.trim().starts_with('#'));
        let start = if is_own { piece.start } else { piece.start + between.trim_end().len() };
        carry(plan, (tracker, Span::new(start, piece.end)), (tracker, line(previous.key).end));
    }
}

/// Moves the lines that the index of some shards has for a piece of one.
fn carry_entries(
    plan: &mut Plan,
    snapshot: &Snapshot,
    (source, piece): (&Document, Span),
    (target, offset): (&Document, usize),
) {
    let [Some(from), Some(to)] = [source, target].map(|it| Listed::of(snapshot, it)) else {
        return;
    };
    let Some(entries) = from.lines_of(piece) else { return };
    let (index, name) = (&from.index, source.file_name());
    for (at, _) in index.text()[entries].match_indices(name) {
        plan.edit(
            &index.path,
            Edit::replace(Span::at(entries.start + at, name.len()), target.file_name()),
        );
    }
    carry(plan, (index, entries), (&to.index, to.spot(offset)));
}

/// Moves a piece of text, with the edits that `plan` makes in it.
fn carry(
    plan: &mut Plan,
    (source, piece): (&Document, Span),
    (target, offset): (&Document, usize),
) {
    if source.path == target.path && piece.touches(offset) {
        return;
    }
    let (old, new) = (lines::ending(source.text()), lines::ending(target.text()));
    for (at, _) in source.text()[piece].match_indices(old).filter(|_| old != new) {
        plan.edit(&source.path, Edit::replace(Span::at(piece.start + at, old.len()), new));
    }
    plan.carry((&source.path, source.text()), piece, (&target.path, offset));
}

/// Leads the links and citations of a piece's headings to the file that it moves to, and its own
/// back to the file that it leaves.
fn follow(plan: &mut Plan, snapshot: &Snapshot, (source, piece): (&Document, Span), to: &Document) {
    let project = &source.place.project;
    // `carry_entries` sees to an index that lists the piece.
    let listed = Listed::of(snapshot, source)
        .filter(|it| it.lines_of(piece).is_some() && Listed::of(snapshot, to).is_some());
    let documents = references::referrers(snapshot, project, &[&*source.path].into());
    let is_followed = |it: &&Arc<Document>| {
        !it.is(Artifact::Memlog)
            && listed.as_ref().is_none_or(|listed| listed.index.path != it.path)
    };
    for document in documents.iter().filter(is_followed) {
        for reference in &document.facts.references {
            let Some(&Anchor { file, cited }) = reference.of_kind() else { continue };
            let resolution = snapshot.resolve(document, reference);
            let Some(Location { path, span: Some(span) }) =
                resolution.found().map(|it| &it.location)
            else {
                continue;
            };
            let leaves = *path == source.path && piece.covers(*span);
            let keeps_words = cited && document.kind().is_record(document);
            if file.is_empty() {
                let is_carried = document.path == source.path && piece.covers(reference.span);
                let home = if leaves { to } else { source };
                if leaves != is_carried {
                    let named = format!("{}#", home.file_name().replace(' ', "%20"));
                    let mark = Span::at(reference.span.start - 1, 1);
                    plan.edit(&document.path, Edit::replace(mark, named));
                }
            } else if leaves && !keeps_words && document.text()[file].ends_with(source.file_name())
            {
                let name = Span::new(file.end - source.file_name().len(), file.end);
                plan.edit(&document.path, Edit::replace(name, to.file_name()));
            }
        }
    }
}
