//! `sprint-status.yaml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use camino::Utf8Path;

use super::{Board, Drift, Epic, Story, insert, missing};
use crate::language::{Id, Status};
use crate::project::{Snapshot, paths};
use crate::sprint::facts::details;
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::likeness::{self, Likeness};
use crate::sprint::read::{Planned, Product, Tracked};
use crate::write::Outcome;

/// The tracker's word for a status that a story gives. A draft is not ready yet.
pub fn word(status: Status) -> &'static str {
    match status {
        Status::Draft => Status::Backlog.name(),
        Status::Closed => "cancelled",
        status => status.name(),
    }
}

pub(super) fn add_missing(snapshot: &Snapshot, product: &Product) -> Result<Outcome> {
    let (tracked, path) = (Tracked::of(snapshot, product), product.key());
    let (rows, name) = (missing::rows(snapshot, &tracked), paths::relative(path, &product.project));
    let mut outcome = Outcome { show: Some(path.to_owned()), ..Outcome::default() };
    if rows.is_empty() {
        outcome.message = format!("{name} already has every epic and story");
    } else {
        outcome.plan = insert::plan(&tracked, &rows).with_context(|| insert::refusal(&tracked))?;
        outcome.message = format!("Added {} to {name}", missing::counted(&rows));
    }
    outcome.message += &insert::reopenings(&tracked, &rows);
    outcome.message += &missing::left_out(snapshot, &tracked);
    Ok(outcome)
}

pub(super) fn board(snapshot: &Snapshot, tracked: &Tracked) -> Board {
    let planned = Planned::of(snapshot, &tracked.product);
    let relative = |path: &Utf8Path| paths::relative(path, &tracked.product.project);
    let mut rows: Vec<_> =
        tracked.rows.iter().filter(|it| it.role != Role::Retrospective).collect();
    rows.sort_by_key(|it| it.id);
    let (mut epics, mut drift) = (BTreeMap::<Id, Epic>::new(), Vec::new());
    for row in rows {
        let (epic, written) = (epics.entry(row.epic).or_default(), tracked.text(row.value));
        if row.role == Role::Epic {
            epic.status = Some(written.to_owned());
            continue;
        }
        let file = tracked.file_of(snapshot, row);
        let titles =
            [planned.stories.get(&row.id).map(|it| it.title()), file.as_ref().map(|it| it.title())];
        let titles = titles.into_iter().flatten().filter(|it| !it.is_empty()).rev();
        let title =
            titles.max_by_key(|it| likeness::of(it, tracked.slug(row)) > Likeness::Different);
        let story = Story::new(row.id, title.unwrap_or_default(), row.status, written);
        let file = file.as_ref().map(|it| relative(&it.document.path));
        epic.add(Story { key: Some(tracked.text(row.key).to_owned()), file, ..story });
        if let Some((file, status)) = tracked.drift(snapshot, row)
            && let Some(own) = file.status()
        {
            let (id, file) = (row.id.to_string(), relative(&file.document.path));
            drift.push(Drift { id, file, story: own.name(), tracker: status.name() });
        }
    }
    let titled = |(id, epic): (Id, Epic)| Epic {
        id: id.to_string(),
        title: planned.epic_title(id).unwrap_or_default().to_owned(),
        ..epic
    };
    let unread =
        tracked.document.as_deref().and_then(details).into_iter().flat_map(|it| &it.tracker.unread);
    let is_at_risk = |row: &&Row| {
        row.status > Some(Status::Backlog) && missing::fresh_key(tracked, &planned, row).is_some()
    };
    Board {
        drift,
        untracked: missing::stories(snapshot, tracked).iter().map(|it| it.id.to_string()).collect(),
        unread: unread.map(|&it| tracked.text(it).to_owned()).collect(),
        stale_keys: tracked
            .stories()
            .filter(is_at_risk)
            .map(|it| tracked.text(it.key).to_owned())
            .collect(),
        ..Board::new(snapshot, &tracked.product, epics.into_iter().map(titled).collect())
    }
}
