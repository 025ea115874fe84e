//! Where each kind of reference in an artifact leads.

use super::facts::criteria::{self, Criterion};
use super::facts::tracker::Role;
use super::facts::{Id, Target, Written};
use super::planned::Requirements;
use super::{Planned, Sprint, Tracked, details};
use crate::project::{Document, Resolution, Snapshot};
use crate::syntax::Span;

pub fn resolve(snapshot: &Snapshot, document: &Document, span: Span, target: Target) -> Resolution {
    let written = &document.text()[span];
    match target {
        Target::Story | Target::Epic | Target::Key => {
            let sprint = Sprint::of(snapshot, document);
            match subject(snapshot, &sprint, document, span, target) {
                Some((id, role)) => work(snapshot, &sprint, id, role),
                None => Resolution::Unknown,
            }
        }
        Target::Requirement => {
            let requirements = requirements_for(snapshot, document, written);
            match requirements.find(written) {
                Some(it) => Resolution::symbol(it.document.path.clone(), it.span),
                None if requirements.has_family_of(written) => Resolution::MISSING,
                None => Resolution::Unknown,
            }
        }
        Target::Criterion => match criterion(document, span) {
            Some(it) => Resolution::symbol(document.path.clone(), it.span),
            None if details(document).is_some_and(|it| !it.story.criteria.is_empty()) => {
                Resolution::MISSING
            }
            None => Resolution::Unknown,
        },
        Target::Status => Resolution::Unknown,
    }
}

/// The epic or story that an id or a tracker key stands for.
pub fn subject(
    snapshot: &Snapshot,
    sprint: &Sprint,
    document: &Document,
    span: Span,
    target: Target,
) -> Option<(Id, Role)> {
    let written = &document.text()[span];
    match target {
        Target::Key => Tracked::of(snapshot, sprint).at(span).map(|(id, row)| (*id, row.role)),
        Target::Epic => Some((Id::parse(written)?, Role::Epic)),
        _ => Some((Written::at(written, 0, b".-_")?.id, Role::Story)),
    }
}

/// A story is at home in its file, and until it has one, in the epics.
fn work(snapshot: &Snapshot, sprint: &Sprint, id: Id, role: Role) -> Resolution {
    if role == Role::Story
        && let Some(path) = sprint.story_path(snapshot, id)
    {
        return Resolution::file(path, None);
    }
    let planned = Planned::of(snapshot, sprint);
    let entry = if role == Role::Story { &planned.stories } else { &planned.epics }.get(&id);
    entry.map_or(Resolution::Unknown, |it| {
        Resolution::symbol(it.document.path.clone(), it.item.span)
    })
}

pub fn requirements_for(
    snapshot: &Snapshot,
    document: &Document,
    written: &str,
) -> std::sync::Arc<Requirements> {
    match written.starts_with("AD") {
        true => Requirements::in_architecture(snapshot, &document.place.project),
        false => Requirements::of(snapshot, &Sprint::of(snapshot, document)),
    }
}

pub fn criterion(document: &Document, span: Span) -> Option<&Criterion> {
    let story = &details(document)?.story;
    if let Ok(index) = story.criteria.binary_search_by_key(&span, |it| it.span) {
        return story.criteria.get(index);
    }
    let number = criteria::number(&document.text()[span], story.title.map(|it| it.id))?;
    story.criteria.get(*story.numbered.get(&number)?)
}
