//! `sprint-status.yaml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use camino::Utf8Path;

use super::{Board, Drift, Epic, Story, Tracker, insert, missing};
use crate::actions::Outcome;
use crate::bmad::artifacts::actions::{readable, renumber};
use crate::bmad::artifacts::facts::tracker::{Role, Row, STATUSES};
use crate::bmad::artifacts::facts::{Id, Status};
use crate::bmad::artifacts::likeness::{self, Likeness};
use crate::bmad::artifacts::{Planned, Product, Tracked, details};
use crate::project::{Edit, Location, Plan, Snapshot, paths};

pub struct SprintStatus(pub Arc<Product>);

/// The tracker's word for a status that a story gives. A draft is not ready yet.
pub fn word(status: Status) -> &'static str {
    match status {
        Status::Draft => Status::Backlog.name(),
        Status::Closed => "cancelled",
        status => status.name(),
    }
}

impl Tracker for SprintStatus {
    fn path(&self) -> Option<&Utf8Path> {
        self.0.tracker.as_deref()
    }

    fn is_about(&self, snapshot: &Snapshot, path: &Utf8Path) -> bool {
        Product::owners(snapshot, &self.0.project, path)[0].tracker == self.0.tracker
    }

    fn board(&self, snapshot: &Snapshot) -> Result<Board> {
        readable::ensure_sprint(snapshot, &self.0)?;
        let mut board = Board::clone(&Board::of(snapshot, &self.0));
        let tracked = Tracked::of(snapshot, &self.0);
        if tracked.sound().is_none()
            && let Some(document) = &tracked.document
        {
            board.unread =
                document.facts.root().entries().iter().map(|it| it.name().to_owned()).collect();
        }
        Ok(board)
    }

    fn set_status(&self, snapshot: &Snapshot, story: &str, status: Status) -> Result<Plan> {
        let tracked = Tracked::of(snapshot, &self.0);
        let by_key = tracked.stories().find(|row| tracked.text(row.key) == story);
        let row = by_key
            .or_else(|| tracked.row(Id::parse(story)?, Role::Story))
            .filter(|it| !it.value.is_empty());
        let row = row.with_context(|| format!("story {story} has no status in the tracker"))?;
        Ok(Plan::editing(self.0.key(), Edit::replace(row.value, word(status))))
    }

    fn planned(&self, snapshot: &Snapshot, id: &str, is_epic: bool) -> Option<Location> {
        Planned::of(snapshot, &self.0).extent(Id::parse(id)?, is_epic)
    }

    fn sync(&self, snapshot: &Snapshot) -> Result<Outcome> {
        readable::ensure_sprint(snapshot, &self.0)?;
        let (tracked, path) = (Tracked::of(snapshot, &self.0), self.0.key());
        let (rows, name) =
            (missing::rows(snapshot, &tracked), paths::relative(path, &self.0.project));
        let mut outcome = Outcome { show: Some(path.to_owned()), ..Outcome::default() };
        if rows.is_empty() {
            outcome.message = format!("{name} already has every epic and story");
        } else {
            outcome.plan = insert::plan(&tracked, &rows).with_context(|| {
                format!("cannot add to {name}: it needs a `{STATUSES}:` line with one `key: status` on each line below it")
            })?;
            outcome.message = format!("Added {} to {name}", missing::counted(&rows));
        }
        for epic in insert::reopened(&tracked, &rows) {
            outcome.message +=
                &format!("\nEpic {} has open work again, so it is `in-progress`", epic.id);
        }
        outcome.message += &missing::left_out(snapshot, &tracked);
        Ok(outcome)
    }

    fn renumber(&self, snapshot: &Snapshot, from: &str, to: &str) -> Result<Outcome> {
        renumber::within(snapshot, &self.0, from, to)
    }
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
        ..Board::new(epics.into_iter().map(titled).collect())
    }
}
