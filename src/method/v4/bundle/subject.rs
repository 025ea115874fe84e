//! Which agents and teams a command line means.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::check::did_you_mean;
use crate::documents::starter;
use crate::method::v4::{Folder, Root, folder_of, root_of};
use crate::project::{Snapshot, paths, settings};
use crate::syntax::paths::stem;

/// The agent or team that one bundle is for.
#[derive(Clone)]
pub struct Subject {
    pub root: Arc<Root>,
    pub folder: Folder,
    pub path: Utf8PathBuf,
}

impl Subject {
    pub fn name(&self) -> &str {
        stem(self.path.file_name().unwrap_or_default())
    }

    /// The bundle's path below the output folder.
    pub fn output(&self) -> String {
        let kind = if self.folder == Folder::Teams { "teams" } else { "agents" };
        if self.root.is_pack {
            format!("expansion-packs/{}/{kind}/{}.txt", id(&self.root), self.name())
        } else {
            format!("{kind}/{}.txt", self.name())
        }
    }

    fn qualified_name(&self) -> String {
        format!("{}/{}", id(&self.root), self.name())
    }
}

/// A pack's name, or `bmad-core`. With a dot before it, it is the folder of an install.
pub fn id(root: &Root) -> &str {
    let name = if root.is_pack { root.folder.file_name() } else { None };
    name.unwrap_or(starter::INSTALLED_AS).trim_start_matches('.')
}

/// The v4 roots of the project that `folder` is in, the nearest first.
pub fn roots(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Arc<Root>> {
    let Some(nearest) = Root::nearest(snapshot, folder) else {
        return Vec::new();
    };
    let settings = settings::governing(snapshot, &nearest.project);
    let mut roots = Root::all_in(snapshot, &nearest.project);
    roots.retain(|root| {
        root.folder != nearest.folder
            && (root.project == nearest.project || settings.roots.contains(&root.folder))
    });
    roots.insert(0, nearest);
    roots
}

/// The project, and the subjects that `names` mean in it; all of them if there is no name.
pub(super) fn select(
    snapshot: &Snapshot,
    folder: &Utf8Path,
    names: &[String],
) -> Result<(Utf8PathBuf, Vec<Subject>)> {
    let roots = roots(snapshot, folder);
    let all: Vec<_> = roots.iter().flat_map(|root| subjects_of(snapshot, root)).collect();
    let mut chosen = if names.is_empty() { all.clone() } else { Vec::new() };
    for name in names {
        match at_path(snapshot, &paths::join(folder, name))? {
            Some(subject) => chosen.push(subject),
            None if roots.is_empty() => {}
            None => chosen.extend(named(&all, &roots[0], name)?),
        }
    }
    let home = roots.first().or(chosen.first().map(|subject| &subject.root));
    let project = home.map(|root| root.project.clone()).with_context(|| {
        format!("{folder} is in no BMad v4 project; `callsheet init` starts one")
    })?;
    ensure!(!chosen.is_empty(), "{project} has no agents or teams to bundle");
    // A source tree with its own install has each name twice, and the nearer root wins.
    let mut outputs = BTreeSet::new();
    chosen.retain(|subject| outputs.insert(subject.output()));
    Ok((project, chosen))
}

/// A root's own agents, then its teams.
pub(super) fn subjects_of(snapshot: &Snapshot, root: &Arc<Root>) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for folder in [Folder::Agents, Folder::Teams] {
        let home = root.folder.join(folder.name());
        for path in snapshot.listing(&home).files().map(|name| home.join(name)) {
            if snapshot.document(&path).is_some_and(|it| folder_of(&it) == Some(folder)) {
                subjects.push(Subject { root: Arc::clone(root), folder, path });
            }
        }
    }
    subjects
}

fn at_path(snapshot: &Snapshot, path: &Utf8Path) -> Result<Option<Subject>> {
    if path.extension().is_none() || !snapshot.is_file(path) {
        return Ok(None);
    }
    let document = snapshot.document(path);
    match document.and_then(|it| folder_of(&it).zip(root_of(snapshot, &it))) {
        Some((folder @ (Folder::Agents | Folder::Teams), root)) => {
            Ok(Some(Subject { root, folder, path: path.to_owned() }))
        }
        _ => bail!("{path} is neither an agent nor a team"),
    }
}

fn named(all: &[Subject], nearest: &Root, name: &str) -> Result<Vec<Subject>> {
    let wanted = name.trim_start_matches('.').trim_end_matches('/');
    let wanted = wanted.strip_prefix("expansion-packs/").unwrap_or(wanted);
    let mut found = all.to_vec();
    found.retain(|it| it.name() == stem(wanted) || it.qualified_name() == wanted);
    if found.iter().any(|it| it.root.folder == nearest.folder) {
        found.retain(|it| it.root.folder == nearest.folder);
    }
    let is_pack =
        |id: &str| id == wanted || found.is_empty() && id.strip_prefix("bmad-") == Some(wanted);
    let packed: Vec<_> = all.iter().filter(|it| is_pack(id(&it.root))).cloned().collect();
    found.extend(packed);
    if found.is_empty() {
        let known = all.iter().flat_map(|it| [it.name(), id(&it.root)]);
        bail!("there is no agent, team or pack `{name}`{}", did_you_mean(name, known));
    }
    Ok(found)
}
