//! What upgrading BMad would lose or break. Each generation says what its installer does.

mod breakage;
mod text;

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use super::survey::Item;
use super::{v4, v6};
use crate::project::{Snapshot, paths};

const NO_INSTALL: &str =
    "cannot tell what an upgrade would do: there is no BMad install with a manifest here";

/// The result, which is also its JSON.
#[derive(Default, Serialize)]
pub struct Forecast {
    /// The installed version.
    pub installed: Option<String>,
    /// The version of the next release, if one was given.
    pub next: Option<String>,
    /// How many items would be lost or broken.
    pub at_risk: usize,
    /// The gravest first.
    pub items: Vec<Item>,
    pub notes: Vec<String>,
}

impl Forecast {
    /// In order, counted, and with paths from `project`.
    fn seen_from(mut self, project: &Utf8Path) -> Self {
        for item in &mut self.items {
            item.path = paths::relative(&item.path, project).into();
        }
        let key = |it: &Item| (it.fate, it.kind, it.message.clone(), it.path.clone(), it.line);
        self.items.sort_by_cached_key(key);
        self.items.dedup_by_key(|it| key(it));
        self.at_risk = self.items.iter().filter(|it| it.fate.is_harm()).count();
        self
    }
}

/// `next` is a folder with the next release, installed or unpacked.
pub fn forecast(
    snapshot: &Snapshot,
    project: &Utf8Path,
    next: Option<&Utf8Path>,
) -> Result<Forecast> {
    let tops = next.map(|next| tops_of(snapshot, project, next)).transpose()?.unwrap_or_default();
    // A release is read only for a project of its own generation.
    let of_v4 = tops.iter().find_map(|top| v4::upgrade::release(snapshot, project, top));
    let of_v6 = || tops.iter().find_map(|top| v6::upgrade::release(snapshot, project, top));
    let survey_v4 = |release| v4::upgrade::survey(snapshot, project, release);
    let survey_v6 = |release| v6::upgrade::survey(snapshot, project, release);
    let is_v4 = of_v4.is_some();
    let release = of_v4.or_else(of_v6);
    let surveys = match &release {
        Some(release) if is_v4 => [survey_v4(Some(release)), None],
        Some(release) => [None, survey_v6(Some(release))],
        None => [survey_v6(None), survey_v4(None)],
    };
    ensure!(surveys.iter().any(Option::is_some), NO_INSTALL);
    if let (Some(next), None) = (next, &release) {
        bail!(
            "{} holds no release of BMad {}, which this project has; another generation installs \
             beside it and carries nothing over",
            paths::relative(next, project),
            if surveys[0].is_some() { "v6" } else { "v4" }
        );
    }
    let (mut forecast, mut has_manifest) = (Forecast::default(), false);
    for survey in surveys.into_iter().flatten() {
        has_manifest |= survey.has_manifest;
        forecast.installed = forecast.installed.or(survey.version);
        forecast.items.extend(survey.items);
        forecast.notes.extend(survey.notes);
    }
    match release {
        Some(release) => {
            forecast.items.extend(breakage::of(snapshot, project, &release));
            forecast.next =
                Some(release.version.unwrap_or_else(|| "an unnumbered release".to_owned()));
        }
        None if !has_manifest => bail!("{}", forecast.notes.join("; ")),
        None => {}
    }
    Ok(forecast.seen_from(project))
}

/// The folders in which the release at `next` may start.
fn tops_of(snapshot: &Snapshot, project: &Utf8Path, next: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let shown = paths::relative(next, project);
    ensure!(!snapshot.is_file(next), "{shown} is a file; unpack the release and give its folder");
    ensure!(snapshot.is_folder(next), "there is no folder {shown}");
    ensure!(next != project, "that is the project itself; give a folder with the next release");
    // As it is, as `tar` unpacks npm's package, and as `npm install` leaves it.
    Ok(["", "package", "node_modules/bmad-method"].map(|top| paths::join(next, top)).into())
}
