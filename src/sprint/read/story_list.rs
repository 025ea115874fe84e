//! The items of a `stories.yaml`, joined to their build specs.

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::{Catalog, classify, titles};
use crate::project::{Document, Snapshot};
use crate::sprint::facts::Artifact;
use crate::syntax::data::Node;
use crate::syntax::{Span, lines};

/// One item of the list.
pub struct Listed<'a> {
    pub id: &'a str,
    pub node: &'a Node,
    /// The specs that are named after its id, the story's own first.
    pub specs: Vec<&'a Utf8Path>,
}

/// The lists of a project, apart from those that were put away.
pub fn all(catalog: &Catalog) -> impl Iterator<Item = &Utf8PathBuf> {
    catalog
        .of_kind(Artifact::StoryList)
        .filter(|path| !classify::is_archived(&catalog.project, path))
}

/// Where BMad's build looks for the specs of the list at `path`.
pub fn spec_folder(path: &Utf8Path) -> Utf8PathBuf {
    path.with_file_name("stories")
}

/// A spec is `stories/<id>-<slug>.md` beside the list, or `spec-<id>-<slug>.md` among the stories.
/// Where that folder serves another list or a tracker too, or the list has a folder of its own, the
/// slug must spell the title.
pub fn items<'a>(catalog: &'a Catalog, list: &'a Document) -> Vec<Listed<'a>> {
    let nodes = list.facts.root().items().iter();
    let new = |node: &'a Node| Some(Listed { id: node.text_at(&["id"])?, node, specs: Vec::new() });
    let mut items: Vec<_> = nodes.filter_map(new).collect();
    let folder = spec_folder(&list.path);
    let has_folder = catalog.files.iter().any(|(path, _)| path.parent() == Some(&folder));
    let is_alone = all(catalog).count() == 1 && catalog.trackers.is_empty() && !has_folder;
    for (path, _) in catalog.files.iter().filter(|(path, _)| path.extension() == Some("md")) {
        let (stem, is_beside) =
            (path.file_stem().unwrap_or_default(), path.parent() == Some(&folder));
        let Some(name) = stem.strip_prefix("spec-").or(is_beside.then_some(stem)) else { continue };
        let is_named = |item: &&mut Listed| {
            let Some(slug) = name
                .strip_prefix(item.id)
                .or_else(|| name.strip_prefix(&item.id.replace('.', "-")))
            else {
                return false;
            };
            let is_spelt =
                || titles::agree(slug, item.node.text_at(&["title"]).unwrap_or_default());
            (slug.is_empty() || slug.starts_with('-')) && (is_beside || is_alone || is_spelt())
        };
        if let Some(item) = items.iter_mut().filter(is_named).max_by_key(|item| item.id.len()) {
            item.specs.push(path);
        }
    }
    for item in &mut items {
        item.specs.sort_by_key(|path| (!path.starts_with(&folder), path.as_str().len()));
    }
    items
}

/// The specs of every list, as those are saved.
pub fn files(snapshot: &Snapshot, catalog: &Catalog) -> FxHashSet<Utf8PathBuf> {
    let mut files = FxHashSet::default();
    for list in all(catalog).filter_map(|path| snapshot.saved_document(path)) {
        files.extend(
            items(catalog, &list).iter().flat_map(|item| &item.specs).map(|it| it.to_path_buf()),
        );
    }
    files
}

/// The lines of an item, from its dash.
pub fn lines_of(text: &str, node: &Node) -> Span {
    let end = text[..node.span.end.min(text.len())].trim_end().len();
    let last = node.entries().last().map_or(end, |it| text[..it.value.span.end].trim_end().len());
    Span::new(lines::line_at(text, node.span.start).start, lines::line_at(text, last).end)
}
