//! Knows a BMad project by its install or by its artifacts, and where those are kept.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use crate::language::WrittenId;
use crate::project::{Cutoff, Homes, Query, Sharded, Snapshot, paths};

pub const TRACKER: &str = "sprint-status.yaml";
/// Folders that only BMad makes, in a project.
const INSTALLS: [&str; 6] =
    ["_bmad", "_bmad-output", ".bmad-core", ".bmad", "bmad/_cfg", ".bmad-ephemeral"];
/// The same, in a project or in its `docs`.
const ARTIFACTS: [&str; 3] = ["planning-artifacts", "implementation-artifacts", "sprint-artifacts"];
const OUTPUTS: [&str; 3] = ["docs", "_bmad-output", ".bmad-ephemeral"];

#[derive(Debug, PartialEq)]
pub struct Folders {
    pub project: Utf8PathBuf,
    /// Where the plans belong.
    pub planning: Utf8PathBuf,
    /// Where the stories and the tracker belong.
    pub implementation: Utf8PathBuf,
    /// Where the configuration puts them instead, if that is outside the project.
    pub outside: Option<Utf8PathBuf>,
    /// The folders and files that hold artifacts. None lies inside another.
    pub homes: Vec<Utf8PathBuf>,
    /// Where a cited path may start.
    pub bases: Vec<Utf8PathBuf>,
    /// Each whole document with the folder of its shards, as configured.
    sharded: Vec<Sharded>,
    /// The path of the configured epic files, up to their number.
    epic_shards: Option<Utf8PathBuf>,
}

/// The project that a folder is in.
struct Nearest;

impl Query for Nearest {
    type Value = Option<Arc<Folders>>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let above = folder.parent().and_then(|parent| Folders::nearest(snapshot, parent));
        let is_project = match &above {
            _ if folder.ends_with("node_modules") => return None,
            Some(above) if above.claims(folder) => false,
            _ => {
                has_signs(snapshot, folder)
                    || (above.is_none() && snapshot.is_file(&folder.join(TRACKER)))
            }
        };
        if is_project { Some(Folders::of(snapshot, folder)) } else { above }
    }
}

impl Query for Folders {
    type Value = Arc<Self>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        Arc::new(Self::read(snapshot, project))
    }
}

impl Folders {
    pub fn nearest(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Arc<Self>> {
        snapshot.get::<Nearest>(folder)
    }

    pub fn of(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        snapshot.get::<Self>(project)
    }

    /// `prd` or `architecture`, if the configuration makes `path` that document or a shard of it.
    pub fn sharded_as(&self, path: &Utf8Path) -> Option<&str> {
        let sharded =
            self.sharded.iter().find(|it| path == it.whole || path.starts_with(&it.folder));
        sharded.map(|it| it.subject.as_str())
    }

    /// Whether `path` is one of the epic files that the configuration tells agents to read.
    pub fn is_epic_shard(&self, path: &Utf8Path) -> bool {
        self.epic_shards.as_ref().is_some_and(|start| {
            let name = path.file_name().and_then(|it| it.strip_prefix(start.file_name()?));
            path.parent() == start.parent()
                && name.is_some_and(|it| it.starts_with(char::is_numeric))
        })
    }

    pub fn claims(&self, path: &Utf8Path) -> bool {
        self.homes.iter().any(|home| path.starts_with(home))
    }

    /// The folder that holds, or would hold, the shards of `whole`.
    pub fn shards_of(&self, whole: &Utf8Path) -> Utf8PathBuf {
        let configured = self.sharded.iter().find(|it| it.whole == whole);
        configured.map_or_else(|| whole.with_extension(""), |it| it.folder.clone())
    }

    fn read(snapshot: &Snapshot, project: &Utf8Path) -> Self {
        let configured = snapshot.get::<Homes>(project);
        let inside = |home: &Option<Utf8PathBuf>| home.clone().filter(|it| it.starts_with(project));
        let existing = |names: &[&str]| {
            names.iter().map(|it| project.join(it)).find(|it| snapshot.is_folder(it))
        };
        let output = existing(&["_bmad-output"]);

        let planning = inside(&configured.planning)
            .or_else(|| {
                existing(&[
                    "_bmad-output/planning-artifacts",
                    "docs/planning-artifacts",
                    "planning-artifacts",
                ])
            })
            .unwrap_or_else(|| project.join("docs"));
        let implementation = inside(&configured.implementation)
            .or_else(|| {
                existing(&[
                    "_bmad-output/implementation-artifacts",
                    "docs/implementation-artifacts",
                    "docs/sprint-artifacts",
                    "implementation-artifacts",
                    "sprint-artifacts",
                ])
            })
            .or_else(|| configured.stories.clone())
            .or_else(|| existing(&["docs/stories"]))
            .or_else(|| output.map(|output| output.join("implementation-artifacts")))
            .unwrap_or_else(|| project.join("docs/stories"));
        let sharded: Vec<_> = ["prd", "architecture"]
            .into_iter()
            .filter_map(|subject| configured.sharded.iter().find(|it| it.subject == subject))
            .cloned()
            .collect();

        let epic_shards = configured.epic_pattern.as_ref().and_then(|pattern| {
            let (start, _) = pattern.split_once("{n}")?;
            let shards = sharded.iter().find(|it| it.subject == "prd" && it.is_in_use);
            Some(paths::join(if start.contains('/') { project } else { &shards?.folder }, start))
        });

        let mut bases = vec![
            project.to_owned(),
            project.join("docs"),
            planning.clone(),
            implementation.clone(),
        ];
        bases.extend(
            [
                inside(&configured.output),
                inside(&configured.knowledge),
                Some(project.join("_bmad-output")),
            ]
            .into_iter()
            .flatten(),
        );
        bases.extend(sharded.iter().filter_map(|it| Some(it.folder.parent()?.to_owned())));
        let mut homes = bases.clone();
        homes.extend(OUTPUTS.iter().chain(&ARTIFACTS).map(|name| project.join(name)));
        homes.extend(sharded.iter().flat_map(|it| [it.whole.clone(), it.folder.clone()]));
        homes
            .extend([configured.stories.clone(), configured.quality.clone()].into_iter().flatten());
        homes.retain(|home| home.starts_with(project) && home != project);
        homes.sort();
        homes.dedup_by(|inner, outer| inner.starts_with(outer));
        let outside = configured
            .implementation
            .clone()
            .or_else(|| configured.stories.clone())
            .filter(|it| !it.starts_with(project));
        Self {
            project: project.to_owned(),
            planning,
            implementation,
            outside,
            homes,
            bases,
            sharded,
            epic_shards,
        }
    }
}

fn has_signs(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    // Step by step, so that no folder is listed that is not there.
    let has = |path: &str| {
        let mut steps = path.split('/').scan(folder.to_owned(), |at, name| {
            at.push(name);
            Some(snapshot.entry(at).is_some())
        });
        steps.all(|exists| exists)
    };
    let has_in_docs = |name: &str| has(&format!("docs/{name}"));
    let has_stories = || {
        let listing = snapshot.listing(&folder.join("docs/stories"));
        let is_planned = ["prd.md", "PRD.md", "prd", "epics.md", "epics", "qa/gates"]
            .into_iter()
            .any(has_in_docs);
        listing.files().any(|name| {
            let is_story = name.ends_with(".md")
                && WrittenId::in_name(name).iter().any(|it| !it.id.has_series());
            name == TRACKER || (is_story && (is_planned || name.contains("story")))
        })
    };
    INSTALLS.into_iter().chain(ARTIFACTS).any(has)
        || has("bmad-core/core-config.yaml")
        || ARTIFACTS.into_iter().chain([TRACKER, "bmm-workflow-status.yaml"]).any(has_in_docs)
        || (has("docs/stories") && has_stories())
}
