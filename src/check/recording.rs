//! Takes today's findings as a baseline.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::baseline::{Baseline, governing, is_below, key};

use super::visibility::{self, Known, View};
use crate::project::walk::BASELINE_FILE;
use crate::project::{NewFile, Plan, Snapshot};

impl Baseline {
    /// All that `check` can show below `paths` when nothing is known, in force or not.
    pub fn of(snapshot: &Snapshot, paths: &[Utf8PathBuf], with_stock: bool) -> Self {
        let mut baseline = Self::default();
        let view =
            View { with_stock, with_history: true, known: Known::Nothing, ..View::default() };
        for file in visibility::of_paths(snapshot, paths, view).into_iter().flatten() {
            let checked = file.checked;
            for diagnostic in file.diagnostics.into_iter().chain(file.shipped) {
                let counts = baseline.entries.entry(checked.path.clone()).or_default();
                *counts.entry(key(&checked, &diagnostic)).or_default() += 1;
            }
        }
        baseline
    }
}

/// Records today's findings below `paths`, and keeps the entries for other places. Each goes into
/// the baseline that governs its file, else into a new one in `project`.
pub fn plan(
    snapshot: &Snapshot,
    project: &Utf8Path,
    paths: &[Utf8PathBuf],
    with_stock: bool,
) -> Result<(Plan, usize)> {
    let home_of = |path: &Utf8Path| {
        let nearest = path.ancestors().find(|it| snapshot.is_file(&it.join(BASELINE_FILE)));
        let own = if path.starts_with(project) { None } else { snapshot.project_of(path) };
        nearest.map(Utf8Path::to_owned).or(own).unwrap_or_else(|| project.to_owned())
    };
    let kept = |home: &Utf8PathBuf| {
        let mut old = Baseline::clone(&governing(snapshot, home).unwrap_or_default());
        old.entries.retain(|path, _| !is_below(path, paths));
        old
    };
    let today = Baseline::of(snapshot, paths, with_stock);
    let count = today.counts_below(paths).map(|(_, count)| count).sum();
    let homes = paths.iter().map(|path| home_of(path));
    let mut baselines: BTreeMap<_, _> = homes.map(|home| (home.clone(), kept(&home))).collect();
    for (path, counts) in today.entries {
        baselines.entry(home_of(&path)).or_insert_with_key(kept).entries.insert(path, counts);
    }
    let mut plan = Plan::default();
    for (home, baseline) in baselines {
        let file = NewFile::new(home.join(BASELINE_FILE), baseline.to_text(&home)?);
        plan.creates.push(NewFile { overwrite: true, ..file });
    }
    Ok((plan, count))
}
