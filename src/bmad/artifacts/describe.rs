//! Hovers and inlay hints.

use std::fmt::Write;

use super::facts::tracker::Role;
use super::facts::{Id, Status, Target};
use super::{Planned, Sprint, Tracked, details, resolve};
use crate::project::{Document, Hint, Snapshot, paths};
use crate::syntax::{Span, lines};

/// How much of a section a hover shows.
const EXCERPT_BYTES: usize = 600;

pub fn reference(
    snapshot: &Snapshot,
    document: &Document,
    span: Span,
    target: Target,
) -> Option<String> {
    let written = &document.text()[span];
    match target {
        Target::Story | Target::Epic | Target::Key => {
            let sprint = Sprint::of(snapshot, document);
            match resolve::subject(snapshot, &sprint, document, span, target)? {
                (id, Role::Story) => story(snapshot, &sprint, id),
                (id, _) => epic(snapshot, &sprint, id),
            }
        }
        Target::Requirement => {
            let requirements = resolve::requirements_for(snapshot, document, written);
            let found = requirements.find(written)?;
            let (text, path) = (
                found.document.text(),
                paths::relative(&found.document.path, &document.place.project),
            );
            Some(format!("**{}**: {}\n\n`{path}`", &text[found.span], &text[found.statement]))
        }
        Target::Criterion => {
            Some(document.text()[resolve::criterion(document, span)?.line].trim().to_owned())
        }
        Target::Status => None,
    }
}

/// The first line of `text`, and what follows up to the next heading or code.
pub fn excerpt(text: &str) -> String {
    let near = &text[..text.floor_char_boundary(EXCERPT_BYTES)];
    let end = ["\n#", "\n```"].iter().filter_map(|it| near.find(it)).min();
    let cut = if end.is_none() && near.len() < text.len() { "…" } else { "" };
    format!("{}{cut}", near[..end.unwrap_or(near.len())].trim())
}

fn story(snapshot: &Snapshot, sprint: &Sprint, id: Id) -> Option<String> {
    let (planned, file) = (Planned::of(snapshot, sprint), sprint.story(snapshot, id));
    let entry = planned.stories.get(&id);
    let title = file.as_ref().map(|it| it.title()).or(entry.map(|it| it.title()))?;
    let mut hover = format!("**Story {id}: {title}**");
    if let Some(status) = story_label(snapshot, sprint, id) {
        let _ = write!(hover, "\n\nStatus: {status}");
    }
    let gate = sprint.gate(id).and_then(|path| snapshot.document(path));
    if let Some(verdict) = gate.as_ref().and_then(|it| it.facts.root().text_at(&["gate"])) {
        let _ = write!(hover, "\n\nGate: {verdict}");
    }
    if let Some(entry) = entry.filter(|it| it.item.is_heading) {
        let section = &entry.document.text()[entry.item.extent];
        let _ =
            write!(hover, "\n\n{}", excerpt(section.split_once('\n').map_or("", |(_, body)| body)));
    }
    let path = file.as_ref().map(|it| &it.document.path).or(entry.map(|it| &it.document.path))?;
    Some(format!("{hover}\n\n`{}`", paths::relative(path, &sprint.project)))
}

fn epic(snapshot: &Snapshot, sprint: &Sprint, id: Id) -> Option<String> {
    let planned = Planned::of(snapshot, sprint);
    let title = planned.epics.get(&id)?.title();
    let progress =
        epic_label(snapshot, sprint, id).map(|it| format!("\n\n{it}")).unwrap_or_default();
    Some(format!("**Epic {id}: {title}**{progress}"))
}

fn story_label(snapshot: &Snapshot, sprint: &Sprint, id: Id) -> Option<String> {
    let tracked = Tracked::of(snapshot, sprint);
    let Some(row) = tracked.row(id, Role::Story) else {
        let own = sprint.story(snapshot, id).and_then(|it| it.story().status());
        return own.map(|it| it.name().to_owned());
    };
    let word = tracked.text(row.value);
    match tracked.drift(snapshot, sprint, id, row).and_then(|(file, _)| file.story().status()) {
        Some(own) => Some(format!("{word} (the story says {})", own.name())),
        None => (!word.is_empty()).then(|| word.to_owned()),
    }
}

fn epic_label(snapshot: &Snapshot, sprint: &Sprint, epic: Id) -> Option<String> {
    let all = sprint.statuses(snapshot);
    let own = all.range(epic..).take_while(|(id, _)| id.moved(epic, epic).is_some());
    let statuses: Vec<_> = own.map(|(_, it)| *it).filter(|it| *it != Status::Closed).collect();
    let done = statuses.iter().filter(|it| **it == Status::Done).count();
    (!statuses.is_empty()).then(|| format!("{done}/{} done", statuses.len()))
}

/// The status of each story and epic that the document lays out.
pub fn statuses(snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
    let sprint = Sprint::of(snapshot, document);
    let items = details(document).into_iter().flat_map(|it| &it.outline);
    let hints = items.filter_map(|item| {
        let label =
            if item.is_epic { epic_label } else { story_label }(snapshot, &sprint, item.id)?;
        let rest = lines::after(document.text(), item.title.end);
        Some(Hint {
            offset: item.title.end + rest.len() - rest.trim_start_matches('*').len(),
            label,
        })
    });
    hints.collect()
}
