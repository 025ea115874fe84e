//! Where a product's statuses live, and how they are changed.

mod board;
pub mod insert;
pub mod missing;
mod of_product;
pub mod sprint_status;
mod story_files;

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::board::{Board, Drift, Epic, Queued, Queues, Story};
use self::of_product::OfProduct;
use super::coverage::Coverage;
use super::read::Product;
use crate::links::Folders;
use crate::project::{Location, Snapshot, paths};
use crate::write::Outcome;

/// Whose status stands where a story and its tracker disagree.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Side {
    Tracker,
    Stories,
}

/// Ids and statuses are given as a user types them. A title is one line.
pub trait Tracker {
    /// The file that `--tracker` names; `None` where each story keeps its own status.
    fn path(&self) -> Option<&Utf8Path>;

    /// What people call its product, if it says.
    fn name(&self, snapshot: &Snapshot) -> Option<String>;

    /// Whether it is the one to use for a command run in the folder `path`.
    fn is_about(&self, snapshot: &Snapshot, path: &Utf8Path) -> bool;

    /// It fails if a file that it needs cannot be read.
    fn board(&self, snapshot: &Snapshot) -> Result<Board>;

    /// The words that a story can be set to.
    fn statuses(&self, snapshot: &Snapshot) -> Vec<String>;

    fn coverage(&self, snapshot: &Snapshot) -> Result<Arc<Coverage>>;

    /// All that the plan says of an epic or a story.
    fn planned(&self, snapshot: &Snapshot, id: &str, is_epic: bool) -> Option<Location>;

    /// Adds the epics and stories that it lacks, and settles drift in favour of `from`.
    fn sync(&self, snapshot: &Snapshot, from: Option<Side>) -> Result<Outcome>;

    /// Changes a status wherever it is kept.
    fn set(&self, snapshot: &Snapshot, id: &str, status: &str) -> Result<Outcome>;

    /// Writes a story's file from what the plan says of it.
    fn start(&self, snapshot: &Snapshot, id: &str) -> Result<Outcome>;

    /// Adds a story at the place of `id`. `force` lets work that has begun be renumbered.
    fn insert(&self, snapshot: &Snapshot, id: &str, title: &str, force: bool) -> Result<Outcome>;

    /// Of several titles, the story takes the first. With one, it keeps its own.
    fn split(
        &self,
        snapshot: &Snapshot,
        id: &str,
        titles: &[String],
        force: bool,
    ) -> Result<Outcome>;

    fn renumber(&self, snapshot: &Snapshot, from: &str, to: &str) -> Result<Outcome>;
}

/// The main one first. There is at least one.
pub fn all(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Box<dyn Tracker>> {
    let mut all = super::edit::tickets::find(snapshot, project);
    for product in Product::all(snapshot, project).iter().cloned() {
        if product.tracker.is_some() || all.is_empty() {
            all.push(Box::new(OfProduct(product)));
        }
    }
    all
}

pub fn project_at(snapshot: &Snapshot, place: &Utf8Path) -> Result<Utf8PathBuf> {
    let folder = if snapshot.is_folder(place) { place } else { place.parent().unwrap_or(place) };
    let folders = Folders::nearest(snapshot, folder).with_context(|| {
        format!("{folder} is in no BMad project: there is no install, tracker or story folder")
    })?;
    Ok(folders.project.clone())
}

/// The tracker whose file is `place`, or the one for a command run in the folder `place`.
pub fn at(snapshot: &Snapshot, place: &Utf8Path) -> Result<Box<dyn Tracker>> {
    let project = project_at(snapshot, place)?;
    let mut all = all(snapshot, &project);
    if snapshot.is_folder(place) {
        let nearest = all.iter().position(|it| place != project && it.is_about(snapshot, place));
        return Ok(all.swap_remove(nearest.unwrap_or(0)));
    } else if let Some(index) = all.iter().position(|it| it.path() == Some(place)) {
        return Ok(all.swap_remove(index));
    }
    let known: Vec<_> =
        all.iter().filter_map(|it| Some(paths::relative(it.path()?, &project))).collect();
    let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    bail!("{} is not a tracker; this project has {known}", paths::relative(place, &project))
}
