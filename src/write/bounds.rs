//! Where a plan may write. Nothing is written or previewed without it.

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use super::files;
use crate::project::{Plan, Snapshot, paths, walk};

/// An answer names this many files, and counts the rest.
const MAX_NAMED: usize = 20;

#[derive(Clone, Debug)]
pub struct Bounds {
    pub project: Utf8PathBuf,
    /// Files and folders outside the project that the user named.
    named: Vec<Utf8PathBuf>,
}

impl Bounds {
    pub fn new(project: &Utf8Path) -> Self {
        Self { project: project.to_owned(), named: Vec::new() }
    }

    /// Also allows `places`, which the user named. One in the project gains nothing by it, so a
    /// link there still cannot lead outside.
    pub fn with(mut self, places: impl IntoIterator<Item = Utf8PathBuf>) -> Self {
        self.named.extend(places.into_iter().filter(|place| !place.starts_with(&self.project)));
        self
    }

    /// Fails if `plan` leaves the bounds, changes a frozen original, or makes a name that differs
    /// from another only in case.
    pub fn admit(&self, snapshot: &Snapshot, plan: &Plan) -> Result<()> {
        for path in plan.arriving().chain(plan.leaving()).chain(plan.edits.keys()) {
            self.admit_file(path)?;
        }
        // For each folder, its names by their lower case, as they will be.
        let mut names = FxHashMap::<&Utf8Path, FxHashMap<String, String>>::default();
        for path in plan.arriving() {
            let top = self.top_of(path);
            let steps = path.ancestors().take_while(|step| *step != top);
            for (folder, name) in steps.filter_map(paths::split) {
                if snapshot.entry(&folder.join(name)).is_some() {
                    break;
                }
                let known = names.entry(folder).or_insert_with(|| staying(snapshot, plan, folder));
                let other = known.entry(name.to_lowercase()).or_insert_with(|| name.to_owned());
                ensure!(
                    other == name,
                    "{} would differ from `{other}` beside it only in letter case, which macOS and \
                     Windows cannot tell apart; use that name, or another",
                    paths::relative(&folder.join(name), &self.project)
                );
            }
        }
        Ok(())
    }

    pub fn admit_file(&self, path: &Utf8Path) -> Result<()> {
        ensure_inside(self.top_of(path), path)?;
        let is_frozen = files::real(path).is_some_and(|real| walk::is_frozen(&real));
        ensure!(!is_frozen, "{path} is the frozen original of a sharded document");
        Ok(())
    }

    /// A sentence that names the project and the files of `plan`; `None` if it has none.
    pub fn receipt(&self, plan: &Plan) -> Option<String> {
        let name = |path: &Utf8PathBuf| paths::relative(path, &self.project);
        let moves = plan.moves.iter().map(|it| format!("{} -> {}", name(&it.from), name(&it.to)));
        let written = plan.edits.keys().chain(plan.creates.iter().map(|file| &file.path));
        let stays = |path: &&Utf8PathBuf| {
            !plan.edits.contains_key(*path) || !plan.moves.iter().any(|it| it.from == **path)
        };
        let deletes = plan.deletes.iter().map(|path| format!("{} (deleted)", name(path)));
        let names: Vec<_> = written.filter(stays).map(name).chain(moves).chain(deletes).collect();
        (!names.is_empty()).then(|| format!("In {}: {}", self.project, listed(&names)))
    }

    fn top_of(&self, path: &Utf8Path) -> &Utf8Path {
        let named = self.named.iter().filter(|_| !path.starts_with(&self.project));
        named.filter(|top| path.starts_with(top)).max().unwrap_or(&self.project)
    }
}

/// The entries of `folder` that `plan` leaves there, by their lower case.
fn staying(snapshot: &Snapshot, plan: &Plan, folder: &Utf8Path) -> FxHashMap<String, String> {
    let listing = snapshot.listing(folder);
    let mut names: FxHashMap<_, _> =
        listing.iter().map(|(name, _)| (name.to_lowercase(), name.to_owned())).collect();
    for (_, name) in plan.leaving().filter_map(|it| paths::split(it)).filter(|it| it.0 == folder) {
        names.remove(&name.to_lowercase());
    }
    names
}

pub(super) fn listed(names: &[String]) -> String {
    match names.split_at_checked(MAX_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// Fails if `path`, with its symbolic links followed, is not below `project`.
pub fn ensure_inside(project: &Utf8Path, path: &Utf8Path) -> Result<()> {
    let inside = files::real(project)
        .zip(files::real(path))
        .and_then(|(project, path)| Some(path.strip_prefix(project).ok()?.to_owned()));
    match inside {
        Some(inside) if inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) => {
            bail!("{path} is inside .git")
        }
        Some(_) => Ok(()),
        None => bail!("{path} leads outside the project {project}"),
    }
}
