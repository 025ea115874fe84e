//! BMad v4 source trees, installs and expansion packs.

pub mod bundle;
mod config;
mod facts;
mod file_kind;
mod keys;
mod kinds;
mod lookup;
mod manifest;
mod origin;
mod outline;

mod references;
mod root;
mod rules;
pub mod scaffold;
pub mod templates;
pub mod upgrade;
mod uses;

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::kinds::{Folder, V4File, folder_of};
use self::root::Root;
pub use self::rules::RULES;
pub use self::uses::{dependencies, implied_agents, users_within};
use crate::project::{Dialect, Document, FileInfo, Homes, Need, Reference, Snapshot};
use crate::syntax::paths::stem;
use crate::syntax::{Format, Span};

/// How many folders deep a resource may lie below its root.
const MAX_DEPTH: usize = 4;

pub fn root_of(snapshot: &Snapshot, document: &Document) -> Option<Arc<Root>> {
    Root::at(snapshot, &document.place.root)
}

pub struct V4;

impl Dialect for V4 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<FileInfo> {
        let name = path.file_name()?;
        if !matches!(format, Format::Markdown | Format::Yaml) || root::MANIFEST.contains(&name) {
            return None;
        }
        let in_folder = path.ancestors().skip(1).take(MAX_DEPTH).find_map(|above| {
            Some((Folder::named(above.file_name()?)?, above, Root::at(snapshot, above.parent()?)?))
        });
        let (kind, root) = match in_folder {
            Some((folder, above, root)) => {
                let fits = match folder {
                    Folder::Agents => format == Format::Markdown && path.parent() == Some(above),
                    Folder::Teams => format == Format::Yaml,
                    _ => true,
                };
                let is_resource = fits && lookup::is_resource_file(name);
                (if is_resource { V4File::In(folder) } else { V4File::Other }, root)
            }
            None => {
                let root = Root::at(snapshot, path.parent()?)?;
                let kind = match format {
                    _ if root::CORE_CONFIG.contains(&name) => V4File::CoreConfig,
                    Format::Markdown => V4File::Other,
                    // Early releases list the core's own files in it.
                    _ if stem(name) == "bmad-core-config" => V4File::Other,
                    _ if stem(name) == "config" => V4File::PackConfig,
                    _ => return None,
                };
                (kind, root)
            }
        };
        Some(FileInfo::new(kind, format, &root.folder, &root.project))
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Root::nearest(snapshot, folder).map(|root| root.project.clone())
    }

    fn add_homes(&self, snapshot: &Snapshot, project: &Utf8Path, homes: &mut Homes) {
        config::add_homes(snapshot, project, homes);
    }

    fn own_path(&self, text: &str, path: Span, need: Need) -> Option<Reference> {
        let below = text[path].strip_prefix(".bmad-core/")?;
        Some(Reference::new(Span::of(text, below), references::RootedPath::Core, need))
    }
}
