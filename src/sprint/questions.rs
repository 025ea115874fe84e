//! What can be asked about a project's stories and requirements.

use std::sync::Arc;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use super::model::Story;
use super::model::coverage::Coverage;
use super::read::requirements::Requirements;
use super::read::{Planned, Sources, Tracked};
use super::store::{self, Store, StoreKind};
use super::verify;
use crate::language::{Id, requirement_ids};
use crate::project::{Location, Snapshot, paths};

/// A story that lists a file, or whose changes hold it.
#[derive(Serialize)]
pub struct Touching {
    pub id: String,
    pub title: String,
    pub status: String,
    /// The story's file, from the project.
    pub file: String,
    /// `false` if only git shows it.
    pub is_listed: bool,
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
    let mut stores = Store::all(snapshot, &project);
    let untracked = Sources::all(snapshot, &project).last().cloned().map(StoreKind::Markdown);
    if stores.iter().all(|store| store.path.is_some()) {
        stores.extend(untracked.map(|kind| Store { project: project.clone(), path: None, kind }));
    }
    let mut found: Vec<Touching> = Vec::new();
    for store in &stores {
        let Ok(sprint) = store.sprint(snapshot) else { continue };
        let is_new =
            |story: &Story| story.path().is_some_and(|own| found.iter().all(|it| it.path != own));
        if !sprint.stories.iter().any(is_new) {
            continue;
        }
        let in_git = verify::touching(snapshot, store, &sprint, path);
        for (index, story) in sprint.stories.iter().enumerate() {
            let Some(own) = &story.file else { continue };
            let entries = own.record().file_lists.iter().flat_map(|list| &list.entries);
            let mut listed =
                entries.map(|entry| own.document.text()[entry.path].replace('\\', "/"));
            let is_listed = listed.any(|name| paths::join(&project, name).starts_with(path));
            if (is_listed || in_git.contains(&index))
                && found.iter().all(|it| it.path != own.document.path)
            {
                found.push(Touching {
                    id: story.id.clone(),
                    title: story.title.clone(),
                    status: story.word.clone(),
                    file: paths::relative(&own.document.path, &project),
                    is_listed,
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
