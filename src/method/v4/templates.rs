//! The templates of v4 roots, for create-doc.

use camino::{Utf8Path, Utf8PathBuf};

use super::{Folder, Root, V4File};
use crate::project::{FileInfo, Snapshot};
use crate::syntax::Format;

pub fn holds(place: &FileInfo) -> bool {
    place.of_kind() == Some(V4File::In(Folder::Templates))
}

/// The templates in reach of `folder`, the nearest first, each after the folder that owns it.
pub fn in_reach(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<(Utf8PathBuf, Utf8PathBuf)> {
    let project = snapshot.project_of(folder).unwrap_or_else(|| folder.to_owned());
    let roots = Root::nearest(snapshot, folder).into_iter().chain(Root::all_in(snapshot, &project));
    roots
        .flat_map(|root| root.files(snapshot, Folder::Templates).into_values())
        .filter(|path| matches!(Format::of(path.as_str()), Some(Format::Markdown | Format::Yaml)))
        .filter_map(|path| Some((path.ancestors().nth(2)?.to_owned(), path)))
        .collect()
}

/// The paths in `core-config.yaml`, as `qa.qaLocation` and as `qaLocation`.
pub fn values(snapshot: &Snapshot, project: &Utf8Path) -> Vec<(String, String)> {
    let mut values = Vec::new();
    let config = Root::nearest(snapshot, project).and_then(|root| root.config(snapshot));
    let Some(config) = config.and_then(|path| snapshot.document(&path)) else { return values };
    config.facts.root().walk(&mut |keys, node| {
        if let (Some(key), Some(path)) = (keys.last(), node.string())
            && ["File", "Location", "Log"].iter().any(|suffix| key.ends_with(suffix))
        {
            values.extend([keys.join("."), (*key).to_owned()].map(|key| (key, path.to_owned())));
        }
    });
    values
}
