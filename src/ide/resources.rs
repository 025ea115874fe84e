//! The named things of a project: agents, tasks, templates, skills and the like.

use std::sync::Arc;

use anyhow::{Result, ensure};
use camino::Utf8Path;

use crate::check::did_you_mean;
use crate::project::{Document, Resource, Snapshot, paths};

/// Identical copies are listed once.
pub fn all(snapshot: &Snapshot, project: &Utf8Path) -> Vec<(Resource, Arc<Document>)> {
    let originals =
        snapshot.documents_of(project).into_iter().filter(|it| !snapshot.is_copy(&it.path));
    originals.filter_map(|it| Some((it.kind().resource(snapshot, &it)?, it))).collect()
}

/// The documents that a name, a file name, `tasks#name` or a path from the project means.
pub fn named(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> Result<Vec<Arc<Document>>> {
    let (resources, path) = (all(snapshot, project), paths::join(project, name));
    let tail = name.replace('#', "/");
    let is_meant = |(resource, document): &&(Resource, Arc<Document>)| {
        resource.name == name
            || resource.path == path
            || document.path.ends_with(&tail)
            || document.path.with_extension("").ends_with(&tail)
    };
    let mut found: Vec<_> =
        resources.iter().filter(is_meant).map(|(_, it)| Arc::clone(it)).collect();
    if found.is_empty() && path.starts_with(project) && snapshot.is_file(&path) {
        found.extend(snapshot.document(&path));
    }
    let names = resources.iter().map(|(resource, _)| resource.name.as_str());
    ensure!(
        !found.is_empty(),
        "nothing in {project} is called `{name}`{}",
        did_you_mean(name, names)
    );
    Ok(found)
}

/// The resource that a document is, or else is part of, with the document that leads it.
pub fn leading(snapshot: &Snapshot, document: &Arc<Document>) -> Option<(Resource, Arc<Document>)> {
    let with_resource = |it: Arc<Document>| Some((it.kind().resource(snapshot, &it)?, it));
    with_resource(Arc::clone(document))
        .or_else(|| with_resource(snapshot.document(&document.kind().owner(snapshot, document)?)?))
}
