//! What can be asked about a project's stories and requirements.

use std::sync::Arc;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use super::renumber;
use crate::language::{Id, requirement_ids};
use crate::project::{Location, Snapshot, paths};
use crate::sprint::coverage::Coverage;
use crate::sprint::read::defined::Requirements;
use crate::sprint::read::{Planned, Product, StoryFile, Tracked};
use crate::sprint::tracker::{self, Board};

/// A story whose File List names a file.
#[derive(Serialize)]
pub struct Touching {
    pub id: String,
    pub title: String,
    pub status: String,
    /// The story's file, from the project.
    pub file: String,
    #[serde(skip)]
    pub path: Utf8PathBuf,
}

pub fn coverage(snapshot: &Snapshot, place: &Utf8Path) -> Result<Arc<Coverage>> {
    let coverage = tracker::at(snapshot, place)?.coverage(snapshot)?;
    ensure!(
        !coverage.requirements.is_empty(),
        "no plan defines a requirement with an id such as `FR1`"
    );
    Ok(coverage)
}

/// Those of every product of the project at `place`. A folder stands for all that is in it.
pub fn stories_of_file(
    snapshot: &Snapshot,
    place: &Utf8Path,
    path: &Utf8Path,
) -> Result<Vec<Touching>> {
    let project = tracker::project_at(snapshot, place)?;
    ensure!(path.starts_with(&project), "{path} is outside the project");
    let mut found: Vec<Touching> = Vec::new();
    for product in Product::all(snapshot, &project).iter() {
        for story in Board::of(snapshot, product).stories() {
            let Some(file) = &story.file else { continue };
            let Some(own) = StoryFile::at(snapshot, &paths::join(&project, file)) else { continue };
            let mut listed = own.story().files.iter().map(|&it| &own.document.text()[it]);
            if listed.any(|it| paths::join(&project, it.replace('\\', "/")).starts_with(path))
                && found.iter().all(|it| it.file != *file)
            {
                found.push(Touching {
                    id: story.id.clone(),
                    title: story.title.clone(),
                    status: story.status.clone(),
                    file: file.clone(),
                    path: own.document.path.clone(),
                });
            }
        }
    }
    Ok(found)
}

/// Where each product of `project` has the story `2.1`, the epic `epic-2` or the requirement `FR12`.
pub fn definitions(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> Vec<Location> {
    let is_requirement = requirement_ids::find(name).any(|it| it.len() == name.len());
    let in_plan = |product: &Product, id: Id| {
        let planned = Planned::of(snapshot, product);
        let entry = planned.stories.get(&id).or(planned.epics.get(&id))?;
        Some(Location { path: entry.document.path.clone(), span: Some(entry.item.span) })
    };
    let in_product = |product: &Product| {
        if is_requirement {
            let defined = snapshot.get::<Requirements>(product.key());
            let definition = defined.find(name)?;
            let path = definition.document.path.clone();
            return Some(Location { path, span: Some(definition.span) });
        }
        let id = renumber::parse(name).ok()?;
        let file = Tracked::of(snapshot, product).file(snapshot, id);
        file.map(|it| Location { path: it.document.path.clone(), span: None })
            .or_else(|| in_plan(product, id))
    };
    let all = Product::all(snapshot, project);
    // The last has no tracker and sees every plan, so it counts only where the others know nothing.
    let (tracked, untracked) = all.split_at(all.len() - 1);
    let mut found: Vec<_> = tracked.iter().filter_map(|it| in_product(it)).collect();
    if found.is_empty() {
        found.extend(in_product(&untracked[0]));
    }
    found.dedup();
    found
}
