//! The kinds of reference that v4 files make, one to a file.

mod mention;
mod named;
mod own_name;
mod plain_path;
mod rooted_path;

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::mention::Mention;
pub use self::named::Named;
pub use self::own_name::OwnName;
pub use self::plain_path::PlainPath;
pub use self::rooted_path::RootedPath;
use super::lookup::{self, is_stock_name};
use super::{Folder, Root, manifest};
use crate::project::{Candidate, Document, Lookup, Snapshot};
use crate::syntax::paths::stem;

/// A document with the root that its names are sought from.
struct InRoot<'a> {
    snapshot: &'a Snapshot,
    document: &'a Document,
    root: Arc<Root>,
}

impl<'a> InRoot<'a> {
    /// A document of the team's, such as a story, sees the project's core.
    fn of(at: &Lookup<'a>) -> Option<Self> {
        let Lookup { snapshot, document, .. } = *at;
        let root = at.shared(|| Root::nearest(snapshot, &document.place.root));
        Some(Self { snapshot, document, root: Option::clone(&root)? })
    }

    fn may_be_stock(&self, folder: Folder, name: &str) -> bool {
        self.root.core.is_none() && is_stock_name(folder, name)
    }

    fn once_installed(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let mut paths =
            ["", ".md", ".yaml", ".yml"].iter().map(|it| Utf8PathBuf::from(format!("{path}{it}")));
        paths.find(|path| manifest::hash(self.snapshot, &self.root, path).is_some())
    }

    fn names(&self, folder: Folder, with_extension: bool) -> Vec<Candidate> {
        let spelt = |name: &str| if with_extension { name } else { stem(name) }.to_owned();
        let files = self.root.files(self.snapshot, folder).into_iter();
        let mut candidates: Vec<_> =
            files.map(|(name, path)| Candidate::file(spelt(&name), path)).collect();
        if self.root.core.is_none() {
            let is_yaml = matches!(folder, Folder::Templates | Folder::Workflows | Folder::Teams);
            let extension = if is_yaml { "yaml" } else { "md" };
            let names =
                lookup::stock_names(folder).map(|name| spelt(&format!("{name}.{extension}")));
            candidates.extend(names.map(|name| Candidate::described(name, "From the BMad core")));
        }
        candidates
    }
}
