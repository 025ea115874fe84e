//! A story that joins another epic moves there in the plans and in the tracker.

use std::sync::Arc;

use super::Renumbering;
use super::scope::{Meaning, Scope};
use crate::links::Anchor;
use crate::project::{Document, Edit, Plan, Snapshot};
use crate::sprint::edit::layout;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::{Catalog, Planned, Sources, Tracked};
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
        let has_epic = layout::spot(&source, change.to).is_some();
        let target = if is_beside && !has_epic { &home.document } else { &source };
        let Some((offset, _)) = layout::spot(target, change.to) else { continue };
        let mut end = 0;
        for item in layout::items(&source).filter(|it| !it.is_epic && moves(it.id)) {
            let piece = layout::piece(source.text(), item);
            if piece.start >= end {
                end = piece.end;
                if target.path != source.path {
                    follow(plan, snapshot, (&source, piece), target);
                }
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

/// Moves a piece of text, with the edits that `plan` makes in it.
fn carry(
    plan: &mut Plan,
    (source, piece): (&Document, Span),
    (target, offset): (&Document, usize),
) {
    if source.path == target.path && piece.touches(offset) {
        return;
    }
    let edits = plan.edits.entry(source.path.clone()).or_default();
    let is_inside = |it: &mut Edit| !it.span.is_empty() && piece.covers(it.span);
    let inside: Vec<_> = (edits.extract_if(.., is_inside))
        .map(|it| Edit::replace(it.span.shifted(-(piece.start as isize)), it.text))
        .collect();
    let text =
        Edit::apply(&inside, &source.text()[piece]).expect("a renumbering's edits are apart");
    edits.push(Edit::delete(piece));
    let text = text.replace(lines::ending(source.text()), lines::ending(target.text()));
    plan.edit(&target.path, Edit::insert(offset, text));
}

/// Leads the links and citations of a piece's headings to the file that it moves to.
fn follow(plan: &mut Plan, snapshot: &Snapshot, (source, piece): (&Document, Span), to: &Document) {
    let catalog = Catalog::of(snapshot, &source.place.project);
    let documents = catalog.files.iter().filter_map(|(path, _)| snapshot.document(path));
    for document in documents.filter(|it| !it.kind().is_record(it)) {
        snapshot.each_found(&document, |reference, found| {
            if let Some(Anchor { file, .. }) = reference.of_kind()
                && found.location.path == source.path
                && found.location.span.is_some_and(|it| piece.covers(it))
                && document.text()[*file].ends_with(source.file_name())
            {
                let name = Span::new(file.end - source.file_name().len(), file.end);
                plan.edit(&document.path, Edit::replace(name, to.file_name()));
            }
        });
    }
}
