//! BMad v7: module records with their rosters, and Jinja in rendered skills.
//! Its skills and overrides are read by v6, with the help of `bmod`.

mod file_kind;
mod jinja;
mod module;
mod references;
mod rules;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::rules::{RULES, header};
use crate::project::{Dialect, FileInfo, Overlay, Snapshot, paths};
use crate::syntax::Format;

/// It lies among the overrides of skills, and is not one.
pub const STORE_FILE: &str = "ticketing-store-config.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum V7File {
    /// `bmod.toml`.
    Record,
    /// `roster.toml`.
    Roster,
    /// `retired.toml`.
    Retired,
    /// Which tracker holds the tickets.
    Store,
}

pub struct V7;

impl Dialect for V7 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<FileInfo> {
        let (folder, name) = paths::split(path)?;
        let in_project = |kind| {
            let project = snapshot.project_of(folder).unwrap_or_else(|| folder.to_owned());
            Some(FileInfo::new(kind, format, folder, &project))
        };

        if name == STORE_FILE && folder.ends_with("_bmad/custom") {
            return in_project(V7File::Store);
        }
        in_project(module::kind_of(snapshot, folder, name)?)
    }

    fn overlay(&self, snapshot: &Snapshot, path: &Utf8Path, place: &FileInfo) -> Option<Overlay> {
        jinja::is_template(snapshot, path, place).then_some(jinja::amend)
    }

    /// Its projects have the `_bmad` folder that the generation before knows them by.
    fn project(&self, _: &Snapshot, _: &Utf8Path) -> Option<Utf8PathBuf> {
        None
    }
}
