//! Puts new rows into a tracker, each on a line of its own beside its neighbours.

use crate::language::{Id, Status};
use crate::project::{Edit, Plan, paths};
use crate::sprint::facts::tracker::{Role, Row, STATUSES};
use crate::sprint::read::Tracked;
use crate::sprint::read::missing::NewRow;
use crate::syntax::{Span, lines};

/// `new` is in order. `None` unless the statuses are a plain list of `key: status` lines.
pub fn plan(tracked: &Tracked, new: &[NewRow]) -> Option<Plan> {
    let mut edits = insertions(tracked, new)?;
    edits.extend(
        reopened(tracked, new).map(|epic| Edit::replace(epic.value, Status::InProgress.name())),
    );
    Some(Plan { edits: [(tracked.sources.tracker.clone()?, edits)].into(), ..Plan::default() })
}

/// Why `plan` gave none.
pub fn refusal(tracked: &Tracked) -> String {
    let name = paths::relative(tracked.sources.key(), &tracked.sources.project);
    format!(
        "cannot add to {name}: it needs a `{STATUSES}:` line with one `key: status` on each line below it"
    )
}

/// A line on each epic that `plan` reopens.
pub fn reopenings(tracked: &Tracked, new: &[NewRow]) -> String {
    let told =
        |epic: &Row| format!("\nEpic {} has open work again, so it is `in-progress`", epic.id);
    reopened(tracked, new).map(told).collect()
}

/// The finished epics that gain an open story.
fn reopened<'a>(tracked: &'a Tracked, new: &[NewRow]) -> impl Iterator<Item = &'a Row> {
    let is_open = |it: &&NewRow| {
        it.role == Role::Story
            && Status::meant_by(&it.status).is_some_and(|it| !it.is_finished() && !it.is_shelved())
    };
    let done =
        tracked.rows.iter().filter(|it| it.role == Role::Epic && it.status == Some(Status::Done));
    // Story 2.5 is no story of epic 2.5.
    let is_in = |row: &NewRow, epic: &Row| row.id != epic.id && row.id.is_within(epic.id);
    done.filter(move |epic| new.iter().filter(is_open).any(|it| is_in(it, epic)))
}

fn insertions(tracked: &Tracked, new: &[NewRow]) -> Option<Vec<Edit>> {
    let document = tracked.sound()?;
    let (text, statuses) = (document.text(), document.facts.root().entry(STATUSES)?);
    let (entries, newline) = (statuses.value.entries(), lines::ending(text));
    let is_own_line = |key: Span| lines::before(text, key.start).trim().is_empty();
    let is_flat = entries
        .iter()
        .all(|it| is_own_line(it.key.span) && !it.value.is_map() && !it.value.is_list());
    let is_block = !text[statuses.value.span].starts_with('{') && statuses.value.is_map();
    let is_blank = lines::after(text, statuses.key.span.end).split('#').next()?.trim() == ":"
        && statuses.value.is_null();
    if !is_flat || !(is_block || is_blank) {
        return None;
    }
    let indentation = entries.first().map_or("  ", |it| lines::before(text, it.key.span.start));
    let end_of = |row: &Row| {
        let entry = &entries[entries.partition_point(|it| it.key.span.end < row.key.end)];
        let written = entry.value.text().map_or(row.key.end, |_| entry.value.span.end);
        lines::line_at(text, text[..written].trim_end().len()).end
    };
    let mut sorted: Vec<_> =
        tracked.rows.iter().map(|row| ((row.id.epic(), row.role, row.id), row)).collect();
    sorted.sort_by_key(|(order, _)| *order);
    let edits = new.iter().map(|row| {
        let index = sorted.partition_point(|(it, _)| *it < row.order());
        let previous = index.checked_sub(1).map(|index| sorted[index]);
        let is_kin = |it: &((Id, Role, Id), &Row)| it.0.0 == row.id.epic();
        let line = format!("{indentation}{}", row.line());
        match sorted
            .get(index)
            .copied()
            .filter(|it| is_kin(it) && !previous.is_some_and(|it| is_kin(&it)))
        {
            Some((_, next)) => {
                Edit::insert(lines::line_at(text, next.key.start).start, line + newline)
            }
            None => {
                let end = previous
                    .map_or(lines::line_at(text, statuses.key.span.end).end, |(_, it)| end_of(it));
                let gap = if row.role == Role::Epic && previous.is_some() { newline } else { "" };
                Edit::insert(end, format!("{newline}{gap}{line}"))
            }
        }
    });
    let mut edits: Vec<Edit> = edits.collect();
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by(|later, earlier| {
        let is_same_place = later.span == earlier.span;
        earlier.text += if is_same_place { &later.text } else { "" };
        is_same_place
    });
    Some(edits)
}
