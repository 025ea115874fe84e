//! What upgrading BMad would lose or break. Each generation says what its installer does.

mod breakage;
pub mod files;
mod forecast;
mod notice;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

pub use self::forecast::{Fate, Forecast, Item, RiskKind, Upstream};
pub use self::notice::RULES;
use crate::project::{Document, Snapshot, paths, stock};

const NO_INSTALL: &str =
    "cannot tell what an upgrade would do: there is no BMad install with a manifest here";

/// An extension.
pub struct Installer {
    pub title: &'static str,
    /// Reads the release in the second folder as it would land in the project, the first.
    /// `None` unless both are of this generation.
    pub release: fn(&Snapshot, &Utf8Path, &Utf8Path) -> Option<Release>,
    /// `None` if the project has no install of this generation.
    pub survey: fn(&Snapshot, &Utf8Path, Option<&Release>) -> Option<Survey>,
    /// What an editor says in a file that differs from the manifest, if it is at risk.
    pub notice: fn(&Snapshot, &Document) -> Option<String>,
}

/// A release, by the paths that its files would have in the project.
#[derive(Default)]
pub struct Release {
    pub version: Option<String>,
    pub files: BTreeMap<Utf8PathBuf, String>,
    /// The files and folders that its installer deletes, before it writes `files`.
    pub removed: BTreeSet<Utf8PathBuf>,
    /// The installed folders that are upgraded from elsewhere, so that it says nothing of them.
    pub beyond: Vec<Utf8PathBuf>,
    /// The new names of skills, by their old ones.
    pub renamed: BTreeMap<String, String>,
}

/// What is at risk in one install.
#[derive(Default)]
pub struct Survey {
    pub version: Option<String>,
    pub has_manifest: bool,
    pub items: Vec<Item>,
    /// What could not be judged.
    pub notes: Vec<String>,
}

impl Release {
    pub fn deletes(&self, path: &Utf8Path) -> bool {
        !self.files.contains_key(path) && path.ancestors().any(|it| self.removed.contains(it))
    }

    /// What it does to a stock file that was installed with `hash`.
    pub fn upstream(&self, path: &Utf8Path, hash: &str) -> Option<Upstream> {
        match self.files.get(path) {
            Some(text) if stock::has_hash(text, hash) => Some(Upstream::Unchanged),
            Some(_) => Some(Upstream::Changed),
            None => self.deletes(path).then_some(Upstream::Removed),
        }
    }
}

/// `next` is a folder with the next release, installed or unpacked.
pub fn forecast(
    snapshot: &Snapshot,
    project: &Utf8Path,
    next: Option<&Utf8Path>,
) -> Result<Forecast> {
    let release = next.map(|next| release_in(snapshot, project, next)).transpose()?;
    let surveys: Vec<_> = match &release {
        Some((release, installer)) => {
            Vec::from_iter((installer.survey)(snapshot, project, Some(release)))
        }
        None => snapshot
            .extensions::<Installer>()
            .filter_map(|it| (it.survey)(snapshot, project, None))
            .collect(),
    };
    ensure!(!surveys.is_empty(), NO_INSTALL);
    let (mut forecast, mut has_manifest) = (Forecast::default(), false);
    for survey in surveys {
        has_manifest |= survey.has_manifest;
        forecast.installed = forecast.installed.or(survey.version);
        forecast.items.extend(survey.items);
        forecast.notes.extend(survey.notes);
    }
    match release {
        Some((release, _)) => {
            forecast.items.extend(breakage::of(snapshot, project, &release));
            forecast.next =
                Some(release.version.unwrap_or_else(|| "an unnumbered release".to_owned()));
        }
        None if !has_manifest => bail!("{}", forecast.notes.join("; ")),
        None => {}
    }
    Ok(forecast.seen_from(project))
}

/// The note of a survey that has no manifest to go by.
pub fn no_manifest(install: &Utf8Path) -> String {
    let name = install.file_name().unwrap_or_default();
    format!("cannot tell which files of {name}/ were edited, since it has no manifest of them")
}

fn release_in(
    snapshot: &Snapshot,
    project: &Utf8Path,
    next: &Utf8Path,
) -> Result<(Release, &'static Installer)> {
    let shown = paths::relative(next, project);
    ensure!(!snapshot.is_file(next), "{shown} is a file; unpack the release and give its folder");
    ensure!(snapshot.is_folder(next), "there is no folder {shown}");
    ensure!(next != project, "that is the project itself; give a folder with the next release");
    // As it is, as `tar` unpacks npm's package, and as `npm install` leaves it.
    let tops = ["", "package", "node_modules/bmad-method"].map(|it| paths::join(next, it));
    let read = |installer: &'static Installer| {
        Some((tops.iter().find_map(|top| (installer.release)(snapshot, project, top))?, installer))
    };
    if let Some(found) = snapshot.extensions().find_map(read) {
        return Ok(found);
    }
    let is_installed = |it: &&Installer| (it.survey)(snapshot, project, None).is_some();
    let title = snapshot.extensions().find(is_installed).context(NO_INSTALL)?.title;
    bail!(
        "{shown} holds no release of {title}, which this project has; another generation \
         installs beside it and carries nothing over"
    )
}
