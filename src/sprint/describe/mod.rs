//! Hovers and inlay hints.

pub mod graph;
pub mod ticket_keys;
pub mod tickets;

use std::fmt::Write;

use super::facts::details;
use super::facts::tracker::{Role, Row};
use super::read::{Planned, Product, Tracked};
use super::tracker::Board;
use crate::language::{Id, prose};
use crate::links::excerpt;
use crate::project::{Document, Hint, Snapshot, paths};
use crate::syntax::lines;
use crate::syntax::markdown::inert;

pub fn story(snapshot: &Snapshot, tracked: &Tracked, id: Id, row: Option<&Row>) -> Option<String> {
    let product = &tracked.product;
    let planned = Planned::of(snapshot, product);
    let file = row.map_or_else(|| product.story(snapshot, id), |it| tracked.file_of(snapshot, it));
    let entry = planned.stories.get(&id);
    let title = file.as_ref().map(|it| it.title()).or(entry.map(|it| it.title()))?;
    let mut hover = format!("**Story {id}: {title}**");
    if let Some(status) = story_label(snapshot, tracked, id, row) {
        let _ = write!(hover, "\n\nStatus: {status}");
    }
    let gate = product.gate(id).and_then(|path| snapshot.document(path));
    if let Some(verdict) = gate.as_ref().and_then(|it| it.facts.root().text_at(&["gate"])) {
        let _ = write!(hover, "\n\nGate: {verdict}");
    }
    if let Some(entry) = entry.filter(|it| it.item.is_heading()) {
        let section = &entry.document.text()[entry.item.extent];
        let heading = prose::lines(section).next().unwrap_or_default();
        let _ = write!(
            hover,
            "\n\n{}",
            excerpt(section[heading.len()..].trim_start_matches(['\r', '\n']))
        );
    }
    let path = file.as_ref().map(|it| &it.document.path).or(entry.map(|it| &it.document.path))?;
    Some(inert(&format!("{hover}\n\n`{}`", paths::relative(path, &product.project))))
}

pub fn epic(snapshot: &Snapshot, product: &Product, id: Id) -> Option<String> {
    let planned = Planned::of(snapshot, product);
    let (title, progress) = (planned.epic_title(id), epic_label(snapshot, product, id));
    title.or(progress.as_deref())?;
    let title = title.map(|it| format!(": {it}")).unwrap_or_default();
    Some(inert(format!("**Epic {id}{title}**\n\n{}", progress.unwrap_or_default()).trim_end()))
}

fn story_label(
    snapshot: &Snapshot,
    tracked: &Tracked,
    id: Id,
    row: Option<&Row>,
) -> Option<String> {
    let Some(row) = row else {
        return Some(tracked.product.story(snapshot, id)?.status()?.name().to_owned());
    };
    let word = tracked.text(row.value);
    match tracked.drift(snapshot, row).and_then(|(file, _)| file.status()) {
        Some(own) => Some(format!("{word} (the story says {})", own.name())),
        None => (!word.is_empty()).then(|| word.to_owned()),
    }
}

fn epic_label(snapshot: &Snapshot, product: &Product, id: Id) -> Option<String> {
    let board = Board::of(snapshot, product);
    let epic = board.epics.iter().find(|it| it.id == id.to_string() && it.total > 0)?;
    Some(format!("{}/{} done", epic.done, epic.total))
}

/// The status of each story and epic that the document lays out.
pub fn statuses(snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
    let product = Product::of(snapshot, document);
    let tracked = Tracked::of(snapshot, &product);
    let items = details(document).into_iter().flat_map(|it| &it.outline);
    let hints = items.filter_map(|item| {
        let label = if item.is_epic {
            epic_label(snapshot, &product, item.id)?
        } else {
            story_label(snapshot, &tracked, item.id, tracked.row(item.id, Role::Story))?
        };
        let rest = lines::after(document.text(), item.title.end);
        Some(Hint {
            offset: item.title.end + rest.len() - rest.trim_start_matches('*').len(),
            label,
        })
    });
    hints.collect()
}
