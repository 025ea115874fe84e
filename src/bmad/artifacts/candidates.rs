//! What could be written in place of a reference.

use std::collections::BTreeMap;

use super::facts::tracker::Role;
use super::facts::{Status, Target, VERDICTS};
use super::planned::Requirements;
use super::{Artifact, Planned, Sprint, Tracked, details, kind_of};
use crate::project::{Candidate, Document, Snapshot};
use crate::syntax::Span;

pub fn of(snapshot: &Snapshot, document: &Document, span: Span, target: Target) -> Vec<Candidate> {
    let (text, sprint) = (document.text(), Sprint::of(snapshot, document));
    match target {
        Target::Story => {
            let planned = Planned::of(snapshot, &sprint);
            let files = sprint.named_ids().filter_map(|id| sprint.story(snapshot, id));
            let mut titles: BTreeMap<_, _> =
                files.map(|it| (it.id, it.title().to_owned())).collect();
            titles.extend(planned.stories.iter().map(|(id, it)| (*id, it.title().to_owned())));
            titles
                .into_iter()
                .map(|(id, title)| Candidate::described(id.to_string(), title))
                .collect()
        }
        Target::Epic => {
            let planned = Planned::of(snapshot, &sprint);
            planned
                .epics
                .iter()
                .map(|(id, it)| Candidate::described(id.to_string(), it.title()))
                .collect()
        }
        Target::Key => missing_keys(snapshot, document),
        Target::Requirement => {
            let requirements = Requirements::of(snapshot, &sprint);
            let mut all: Vec<_> = requirements.0.values().collect();
            all.sort_by_key(|it| (&it.document.path, it.span));
            all.iter()
                .map(|it| {
                    Candidate::described(
                        &it.document.text()[it.span],
                        &it.document.text()[it.statement],
                    )
                })
                .collect()
        }
        Target::Criterion => {
            let criteria = details(document).into_iter().flat_map(|it| &it.story.criteria);
            criteria
                .map(|it| Candidate::described(it.number.to_string(), text[it.line].trim()))
                .collect()
        }
        Target::Status => statuses(document, span)
            .into_iter()
            .map(|it| Candidate { text: it.to_owned(), ..Candidate::default() })
            .collect(),
    }
}

pub fn missing_keys(snapshot: &Snapshot, document: &Document) -> Vec<Candidate> {
    let sprint = Sprint::of(snapshot, document);
    let rows = Tracked::of(snapshot, &sprint).missing(snapshot, &sprint);
    rows.into_iter().map(|row| Candidate::described(row.key, "not in the tracker yet")).collect()
}

fn statuses(document: &Document, span: Span) -> Vec<&'static str> {
    match kind_of(document) {
        Some(Artifact::Gate) => VERDICTS.into(),
        Some(Artifact::Tracker) => {
            let row = details(document)
                .and_then(|it| it.tracker.rows.iter().find(|row| row.value == span));
            row.map_or(Role::Story, |row| row.role).statuses().into()
        }
        _ => {
            let all =
                [Status::Draft, Status::Ready, Status::InProgress, Status::Review, Status::Done];
            all.map(|status| status.spelt_like(&document.text()[span])).into()
        }
    }
}
