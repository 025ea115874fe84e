//! A command must not pass over a file that it needs.

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use super::{Catalog, Sources, classify};
use crate::language::{Id, WrittenId, mentions, prose};
use crate::links::Folders;
use crate::project::{EntryKind, ReadError, Snapshot, paths, settings};
use crate::sprint::facts::{Artifact, details, tracker};
use crate::syntax::Format;

/// Fails unless the product's tracker, plans and stories can all be read.
pub fn ensure_sprint(snapshot: &Snapshot, sources: &Sources) -> Result<()> {
    let project = &sources.project;
    if let Some(folder) = Catalog::of(snapshot, project).unreadable_folders.first() {
        bail!("cannot read the folder {}", paths::relative(folder, project));
    }
    let stories = sources.named_ids().flat_map(|id| sources.named(id));
    sources
        .tracker
        .iter()
        .chain(&sources.plans)
        .chain(stories)
        .try_for_each(|it| ensure_file(snapshot, project, it))?;
    let Some(path) = &sources.tracker else { return Ok(()) };
    let name = paths::relative(path, project);
    let Some(document) = snapshot.document(path) else {
        bail!("{name} is excluded in callsheet.toml")
    };
    let Some(rows) = details(&document).map(|it| &it.tracker) else { return Ok(()) };
    if rows.is_overwritten {
        bail!("{name} holds other text than a tracker; restore it from version control");
    }
    if !rows.are_all_seen
        && let Some(error) = tracker::parse(document.text()).error
    {
        let line = document.source.lines().line_of(error.span.start) + 1;
        bail!("{name} is not valid YAML at line {line}: {}", error.message);
    }
    Ok(())
}

pub fn ensure_file(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Result<()> {
    let name = || paths::relative(path, project);
    match snapshot.source(path) {
        // UTF-16 with no mark reads as text full of NULs, in which nothing is found.
        Ok(source) if is_mostly_nul(source.text.as_bytes()) => {
            bail!("cannot read {}: save it as UTF-8", name())
        }
        Ok(_) | Err(ReadError::NotFound) => Ok(()),
        // What the settings exclude is not needed.
        Err(_) if snapshot.place(path).is_none() => Ok(()),
        Err(error) => bail!("cannot read {}: {error}", name()),
    }
}

fn is_mostly_nul(text: &[u8]) -> bool {
    let start = &text[..text.len().min(1024)];
    memchr::memchr_iter(0, start).count() * 4 > start.len()
}

/// Fails unless the file at `path` can be read as `format`.
pub fn ensure_parsed(
    snapshot: &Snapshot,
    project: &Utf8Path,
    path: &Utf8Path,
    format: &str,
) -> Result<()> {
    let name = paths::relative(path, project);
    let source = snapshot.source(path).with_context(|| format!("cannot read {name}"))?;
    let document =
        snapshot.document(path).with_context(|| format!("{name} is excluded in callsheet.toml"))?;
    if let Some(error) = document.facts.data.as_ref().and_then(|tree| tree.error.as_ref()) {
        let line = source.lines().line_of(error.span.start) + 1;
        bail!("{name}:{line} is not valid {format}: {}", error.message);
    }
    Ok(())
}

/// Fails if a file of one of `kinds` is excluded, and has a story or an epic that `is_affected`.
/// A write would leave that file behind. `joined` is a file that the write does change.
pub fn ensure_not_excluded(
    snapshot: &Snapshot,
    project: &Utf8Path,
    kinds: &[Artifact],
    joined: Option<&Utf8Path>,
    is_affected: impl Fn(Id) -> bool,
) -> Result<()> {
    let (settings, folders) =
        (settings::governing(snapshot, project), Folders::of(snapshot, project));
    let mut pending = if settings.file.is_some() { folders.homes.clone() } else { Vec::new() };
    while let Some(folder) = pending.pop() {
        for (name, entry) in snapshot.listing(&folder).iter() {
            let path = folder.join(name);
            if entry == EntryKind::Folder && name != "node_modules" {
                pending.push(path);
                continue;
            } else if !name.ends_with(".md") || !settings.excludes(&path) || joined == Some(&path) {
                continue;
            }
            let kind = classify::kind(snapshot, &folders, &path, Format::Markdown)
                .filter(|it| kinds.contains(it));
            let holds_one = match (kind, snapshot.source(&path)) {
                _ if classify::is_archived(project, &path) => false,
                (Some(Artifact::Story), _) => {
                    WrittenId::in_name(name).iter().any(|it| is_affected(it.id))
                }
                (Some(_), Ok(source)) => {
                    let headings = prose::lines(&source.text).filter(|line| line.starts_with('#'));
                    headings.flat_map(mentions::find).any(|mention| is_affected(mention.id))
                }
                _ => false,
            };
            let name = paths::relative(&path, project);
            ensure!(
                !holds_one,
                "{name} would be left behind, since callsheet.toml excludes it; include it, or move it to `archive`"
            );
        }
    }
    Ok(())
}
