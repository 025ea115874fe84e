//! BMad v4 source trees, installs and expansion packs.

mod bundle;
mod config;
mod facts;
mod file_kind;
mod keys;
mod lookup;
mod manifest;
mod outline;
mod provenance;
mod references;
mod root;
mod rules;
mod scaffold;
mod templates;
mod upgrade;

use camino::{Utf8Path, Utf8PathBuf};

use self::file_kind::{Folder, V4File, folder_of, root_of};
use self::root::Root;
use crate::project::{Dialect, Extension, Homes, Place, Snapshot};
use crate::syntax::Format;
use crate::syntax::paths::stem;

/// How many folders deep a resource may lie below its root.
const MAX_DEPTH: usize = 4;

pub struct V4;

impl Dialect for V4 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place> {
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
        Some(Place::new(kind, format, &root.folder, &root.project))
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Root::nearest(snapshot, folder).map(|root| root.project.clone())
    }

    fn add_homes(&self, snapshot: &Snapshot, project: &Utf8Path, homes: &mut Homes) {
        config::add_homes(snapshot, project, homes);
    }

    fn extensions(&self) -> &'static [Extension] {
        static ALL: &[Extension] = &[
            &rules::RULES,
            &templates::SHELF,
            &bundle::BUNDLER,
            &upgrade::INSTALLER,
            &scaffold::SCAFFOLDER,
            &references::OWN_PATHS,
        ];
        ALL
    }
}
