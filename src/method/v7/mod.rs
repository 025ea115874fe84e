//! BMad v7: ticket trees, module records with their rosters, and Jinja in rendered skills.
//! Its skills and overrides are read by the generation before, with the help of `PACKAGING`.

mod file_kind;
mod jinja;
mod leftovers;
mod module;
mod references;
mod rules;
mod tickets;
mod tracker;

use camino::{Utf8Path, Utf8PathBuf};

use self::file_kind::{Keys, V7File};

use self::tickets::Container;
use crate::project::{Dialect, Extension, Homes, Overlay, Place, Snapshot, paths};
use crate::syntax::Format;

/// It lies among the overrides of skills, and is not one.
const STORE_FILE: &str = "ticketing-store-config.toml";

pub struct V7;

impl Dialect for V7 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place> {
        let (folder, name) = paths::split(path)?;
        let in_project = |kind| {
            let project = snapshot.project_of(folder).unwrap_or_else(|| folder.to_owned());
            Some(Place::new(kind, format, folder, &project))
        };
        if leftovers::holds(snapshot, folder, name) {
            return in_project(V7File::Leftover);
        }
        if name == STORE_FILE && folder.ends_with("_bmad/custom") {
            return in_project(V7File::Store);
        }
        if let Some(kind) = module::kind_of(snapshot, folder, name) {
            return in_project(kind);
        }
        let container = Container::around(snapshot, folder)?;
        let kind = container.kind_of(folder, name)?;
        Some(Place::new(kind, format, &container.folder, &container.project))
    }

    fn overlay(
        &self,
        snapshot: &Snapshot,
        path: &Utf8Path,
        place: &Place,
    ) -> Option<&'static Overlay> {
        jinja::is_template(snapshot, path, place).then_some(&jinja::OVERLAY)
    }

    /// Its projects have the `_bmad` folder that the generation before knows them by.
    fn project(&self, _: &Snapshot, _: &Utf8Path) -> Option<Utf8PathBuf> {
        None
    }

    fn extensions(&self) -> &'static [Extension] {
        static ALL: &[Extension] = &[
            &rules::RULES,
            &module::PACKAGING,
            &tickets::graph::DRAWING,
            &tracker::SOURCE,
            &references::FOLLOWED,
        ];
        ALL
    }
}

/// The folder of the initiatives and the backlog.
fn output_folder(snapshot: &Snapshot, project: &Utf8Path) -> Utf8PathBuf {
    snapshot.get::<Homes>(project).output.clone().unwrap_or_else(|| project.join("_bmad-output"))
}
