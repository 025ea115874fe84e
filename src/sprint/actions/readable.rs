//! A command must not pass over a file that it needs.

use anyhow::{Result, bail};
use camino::Utf8Path;

use crate::project::{ReadError, Snapshot, paths};
use crate::sprint::facts::{details, tracker};
use crate::sprint::read::{Catalog, Product};

/// Fails unless the product's tracker, plans and stories can all be read.
pub fn ensure_sprint(snapshot: &Snapshot, product: &Product) -> Result<()> {
    let project = &product.project;
    if let Some(folder) = Catalog::of(snapshot, project).unreadable_folders.first() {
        bail!("cannot read the folder {}", paths::relative(folder, project));
    }
    let stories = product.named_ids().flat_map(|id| product.named(id));
    product
        .tracker
        .iter()
        .chain(&product.plans)
        .chain(stories)
        .try_for_each(|it| ensure_file(snapshot, project, it))?;
    let Some(path) = &product.tracker else { return Ok(()) };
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
        Ok(source) if source.text.matches('\0').count() * 4 > source.text.len() => {
            bail!("cannot read {}: save it as UTF-8", name())
        }
        Ok(_) | Err(ReadError::NotFound) => Ok(()),
        // What the settings exclude is not needed.
        Err(_) if snapshot.place(path).is_none() => Ok(()),
        Err(error) => bail!("cannot read {}: {error}", name()),
    }
}
