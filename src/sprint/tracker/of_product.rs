//! Epics and stories in Markdown, with a `sprint-status.yaml` or without one.

use std::sync::Arc;

use anyhow::{Result, ensure};
use camino::Utf8Path;

use super::{Board, Side, Tracker, sprint_status, story_files};
use crate::language::Id;
use crate::project::{Location, Snapshot};
use crate::sprint::actions::{insert, readable, renumber, start, status};
use crate::sprint::coverage::Coverage;
use crate::sprint::read::{Planned, Product, Tracked};
use crate::write::Outcome;

pub struct OfProduct(pub Arc<Product>);

impl Tracker for OfProduct {
    fn path(&self) -> Option<&Utf8Path> {
        self.0.tracker.as_deref()
    }

    fn name(&self, snapshot: &Snapshot) -> Option<String> {
        Some(snapshot.document(self.path()?)?.facts.root().text_at(&["project"])?.to_owned())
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

    fn statuses(&self, snapshot: &Snapshot) -> Vec<String> {
        status::words(snapshot, &self.0)
    }

    fn coverage(&self, snapshot: &Snapshot) -> Result<Arc<Coverage>> {
        readable::ensure_sprint(snapshot, &self.0)?;
        Ok(Coverage::of(snapshot, &self.0))
    }

    fn planned(&self, snapshot: &Snapshot, id: &str, is_epic: bool) -> Option<Location> {
        Planned::of(snapshot, &self.0).extent(Id::parse(id)?, is_epic)
    }

    fn sync(&self, snapshot: &Snapshot, from: Option<Side>) -> Result<Outcome> {
        readable::ensure_sprint(snapshot, &self.0)?;
        if self.0.tracker.is_none() {
            ensure!(from.is_none(), "there is no tracker for the stories to disagree with");
            return story_files::start_tracker(snapshot, &self.0);
        }
        let mut outcome = sprint_status::add_missing(snapshot, &self.0)?;
        if let Some(from) = from {
            status::settle(snapshot, &self.0, from, &mut outcome);
        }
        Ok(outcome)
    }

    fn set(&self, snapshot: &Snapshot, id: &str, status: &str) -> Result<Outcome> {
        status::set(snapshot, &self.0, id, status)
    }

    fn start(&self, snapshot: &Snapshot, id: &str) -> Result<Outcome> {
        start::start(snapshot, &self.0, id)
    }

    fn insert(&self, snapshot: &Snapshot, id: &str, title: &str, force: bool) -> Result<Outcome> {
        insert::insert(snapshot, &self.0, id, title, force)
    }

    fn split(
        &self,
        snapshot: &Snapshot,
        id: &str,
        titles: &[String],
        force: bool,
    ) -> Result<Outcome> {
        insert::split(snapshot, &self.0, id, titles, force)
    }

    fn renumber(&self, snapshot: &Snapshot, from: &str, to: &str) -> Result<Outcome> {
        renumber::within(snapshot, &self.0, from, to)
    }
}
