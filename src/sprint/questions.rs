//! What can be asked about a project's stories and requirements.

use std::sync::Arc;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use super::model::coverage::Coverage;
use super::read::requirements::Requirements;
use super::read::{Planned, Sources, Tracked, markdown};
use super::store::{self, Store};
use crate::language::{Id, requirement_ids};
use crate::project::{Location, Snapshot, paths};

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
    let coverage = Store::at(snapshot, place)?.coverage(snapshot)?;
    ensure!(
        !coverage.requirements.is_empty(),
        "no plan defines a requirement with an id such as `FR1`"
    );
    Ok(coverage)
}

/// Those of every sprint of the project at `place`. A folder stands for all that is in it.
pub fn stories_of_file(
    snapshot: &Snapshot,
    place: &Utf8Path,
    path: &Utf8Path,
) -> Result<Vec<Touching>> {
    let project = store::project_at(snapshot, place)?;
    ensure!(path.starts_with(&project), "{path} is outside the project");
    let mut sprints: Vec<_> =
        Store::all(snapshot, &project).iter().filter_map(|it| it.sprint(snapshot).ok()).collect();
    sprints.extend(
        Sources::all(snapshot, &project)
            .last()
            .map(|untracked| markdown::sprint(snapshot, untracked)),
    );
    let mut found: Vec<Touching> = Vec::new();
    for story in sprints.iter().flat_map(|sprint| &sprint.stories) {
        let Some(own) = &story.file else { continue };
        let mut listed = own.record().files.iter().map(|&span| &own.document.text()[span]);
        if listed.any(|name| paths::join(&project, name.replace('\\', "/")).starts_with(path))
            && found.iter().all(|it| it.path != own.document.path)
        {
            found.push(Touching {
                id: story.id.clone(),
                title: story.title.clone(),
                status: story.word.clone(),
                file: paths::relative(&own.document.path, &project),
                path: own.document.path.clone(),
            });
        }
    }
    Ok(found)
}

/// The place from which the commands work on the sprint that `path` belongs to.
pub fn place_of(snapshot: &Snapshot, path: &Utf8Path) -> Utf8PathBuf {
    if snapshot.is_folder(path) {
        return path.to_owned();
    }
    let all =
        store::project_at(snapshot, path).map(|it| Store::all(snapshot, &it)).unwrap_or_default();
    let own = all.iter().find(|store| store.path.as_deref() == Some(path));
    let store = own.or_else(|| all.iter().find(|store| store.holds(snapshot, path)));
    store.and_then(|it| it.path.as_deref()).or(path.parent()).unwrap_or(path).to_owned()
}

/// Where each product of `project` has the story `2.1`, the epic `epic-2` or the requirement `FR12`.
pub fn definitions(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> Vec<Location> {
    let is_requirement = requirement_ids::find(name).any(|it| it.len() == name.len());
    let in_plan = |sources: &Sources, id: Id| {
        let planned = Planned::of(snapshot, sources);
        let entry = planned.stories.get(&id).or(planned.epics.get(&id))?;
        Some(Location { path: entry.document.path.clone(), span: Some(entry.item.span) })
    };
    let in_product = |sources: &Sources| {
        if is_requirement {
            let defined = snapshot.get::<Requirements>(sources.key());
            let definition = defined.find(name)?;
            let path = definition.document.path.clone();
            return Some(Location { path, span: Some(definition.span) });
        }
        let id = Id::typed(name)?;
        let file = Tracked::of(snapshot, sources).file(snapshot, id);
        file.map(|it| Location { path: it.document.path.clone(), span: None })
            .or_else(|| in_plan(sources, id))
    };
    let all = Sources::all(snapshot, project);
    // The last has no tracker and sees every plan, so it counts only where the others know nothing.
    let (tracked, untracked) = all.split_at(all.len() - 1);
    let mut found: Vec<_> = tracked.iter().filter_map(|it| in_product(it)).collect();
    if found.is_empty() {
        found.extend(in_product(&untracked[0]));
    }
    found.dedup();
    found
}
