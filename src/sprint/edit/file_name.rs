//! Where a new story's file goes, and what it is called.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use crate::language::{Id, WrittenId};
use crate::links::Folders;
use crate::project::{Homes, Snapshot};
use crate::sprint::read::{Catalog, Sources, StoryFile, classify, missing};

/// The key or stem `model`, which is that of the story `own`, for another id and title.
pub fn like(model: &str, own: Id, id: Id, title: &str) -> Option<String> {
    let span = WrittenId::in_name(model).into_iter().find(|it| it.id == own)?.span;
    let (lead, rest) = (&model[..span.start], &model[span.end..]);
    let slug = [".story", "-story"].iter().find_map(|it| rest.strip_suffix(it)).unwrap_or(rest);
    let (id, tail) = (id.spelt_like(&model[span]), &rest[slug.len()..]);
    let slug = slug.chars().next().map(|joint| format!("{joint}{}", missing::slug(title)));
    Some(format!("{lead}{id}{}{tail}", slug.unwrap_or_default()))
}

/// v4 knows no tracker, even where the project has one.
pub fn is_v4(snapshot: &Snapshot, project: &Utf8Path) -> bool {
    let homes = snapshot.get::<Homes>(project);
    homes.stories.is_some() && homes.implementation.is_none()
}

/// `bmad-build` looks for specs beside the tracker.
pub fn of_spec(
    snapshot: &Snapshot,
    sources: &Sources,
    id: Id,
    title: &str,
    key: Option<&str>,
) -> Result<Utf8PathBuf> {
    let usual = format!("{}-{}", id.spelt_like("1-1"), missing::slug(title));
    let story = path(snapshot, sources, id, title, key.or(Some(&usual)))?;
    let name = format!("spec-{}", story.file_name().unwrap_or_default());
    Ok(sources.tracker.as_ref().unwrap_or(&story).with_file_name(name))
}

/// BMad v6 finds a story by its tracker `key`. Otherwise it is named like the one before it.
pub fn path(
    snapshot: &Snapshot,
    sources: &Sources,
    id: Id,
    title: &str,
    key: Option<&str>,
) -> Result<Utf8PathBuf> {
    let folders = Folders::of(snapshot, &sources.project);
    if let Some(outside) = &folders.outside {
        bail!("the configuration keeps the stories in {outside}, which is outside the project");
    }
    let files = sources.named_ids().filter_map(|id| sources.story(snapshot, id));
    let files: Vec<_> = files
        .filter(|it| !it.is_spec() && !classify::is_archived(&sources.project, &it.document.path))
        .collect();
    let homes = snapshot.get::<Homes>(&sources.project);
    let model = files.iter().rfind(|it| it.id < id).or(files.first());
    let stem =
        match key.filter(|it| !it.contains(['/', '\\']) && !is_v4(snapshot, &sources.project)) {
            Some(key) => key.to_owned(),
            None => model.and_then(|it| like(it.stem(), it.id, id, title)).unwrap_or_else(|| {
                if homes.stories.is_none() && !folders.implementation.ends_with("stories") {
                    format!("{}-{}", id.spelt_like("1-1"), missing::slug(title))
                } else {
                    format!("{id}.story")
                }
            }),
        };
    let catalog = Catalog::of(snapshot, &sources.project);
    let folder = match catalog.trackers.iter().find(|it| it.path == sources.key()) {
        Some(tracker) if tracker.stories == sources.project => {
            usual_folder(&files).unwrap_or(tracker.folder().to_owned())
        }
        Some(tracker) if tracker.stories == tracker.folder() => {
            let usual = usual_folder(&files).filter(|it| *it == tracker.stories.join("stories"));
            usual.unwrap_or(tracker.stories.clone())
        }
        Some(tracker) => tracker.stories.clone(),
        None => homes.stories.clone().unwrap_or(folders.implementation.clone()),
    };
    Ok(folder.join(stem + ".md"))
}

fn usual_folder(files: &[StoryFile]) -> Option<Utf8PathBuf> {
    let mut counts = BTreeMap::<_, usize>::new();
    files.iter().for_each(|it| *counts.entry(it.document.folder()).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(folder, _)| folder.to_owned())
}
