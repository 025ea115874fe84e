//! What a folder is part of: an install, a source tree, a module, a skill, a workflow.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{V6File, keys};
use crate::project::{Cutoff, Query, Snapshot};
use crate::syntax::yaml;

pub const SKILL_FILE: &str = "SKILL.md";
pub const DEFAULTS_FILE: &str = "customize.toml";

/// Folders that hold a user's documents or another dialect's, wherever they are.
const FOREIGN: [&str; 4] = ["_bmad-output", "bmad-core", "expansion-packs", "node_modules"];
/// The same, in a module or in a skill that is a whole repository.
const NOT_SHIPPED: [&str; 6] = ["docs", "website", "test", "tests", "tools", "evals"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// The `_bmad` folder of the project around.
    pub install: Option<Utf8PathBuf>,
    /// The top of the sources around, which is searched for skills and modules.
    pub source: Option<Utf8PathBuf>,
    pub module: Option<Utf8PathBuf>,
    pub skill: Option<Utf8PathBuf>,
    /// The nearest folder with a workflow file, inside a module or a skill.
    pub workflow: Option<Utf8PathBuf>,
    pub in_install: bool,
    /// Inside a folder such as `.claude/skills`.
    pub in_tool: bool,
    repository: Option<Utf8PathBuf>,
}

impl Query for Scope {
    type Value = Arc<Self>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let above = folder.parent().map(|parent| Self::of(snapshot, parent)).unwrap_or_default();
        let mut scope = Self::clone(&above);
        scope.enter(snapshot, folder);
        Arc::new(scope)
    }
}

impl Scope {
    pub fn of(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Self> {
        snapshot.get::<Self>(folder)
    }

    /// The folder that `{project-root}` stands for, or that holds the sources.
    pub fn project(&self) -> Option<&Utf8Path> {
        let installed = self.install.as_deref().and_then(Utf8Path::parent);
        installed.or_else(|| {
            let source = self.source.as_deref()?;
            if is_container(source) { source.parent() } else { Some(source) }
        })
    }

    /// The folder that owns the files here.
    pub fn root(&self) -> Option<&Utf8Path> {
        let install = if self.in_install { self.install.as_ref() } else { None };
        self.skill.as_ref().or(self.module.as_ref()).or(install).map(|it| &**it)
    }

    fn enter(&mut self, snapshot: &Snapshot, folder: &Utf8Path) {
        let name = folder.file_name().unwrap_or_default();
        let parent = folder.parent();
        let has_file = |name: &str| snapshot.is_file(&folder.join(name));
        let is_top = |root: &Option<Utf8PathBuf>| root.is_some() && root.as_deref() == parent;
        let under_top = is_top(&self.module) && self.skill.is_none()
            || is_top(&self.skill)
                && (is_top(&self.repository) || self.project() == parent && self.install.is_some());
        if name.starts_with('.')
            || FOREIGN.contains(&name)
            || under_top && NOT_SHIPPED.contains(&name)
        {
            (self.module, self.skill, self.workflow, self.in_install) = (None, None, None, false);
            self.source.take_if(|source| !is_container(source));
        }
        if snapshot.entry(&folder.join(".git")).is_some() {
            self.repository = Some(folder.to_owned());
        }
        if self.install.as_deref() == Some(folder) || is_renamed_install(snapshot, folder) {
            let (install, repository) = (Some(folder.to_owned()), self.repository.take());
            *self = Self { install, in_install: true, repository, ..Self::default() };
            return;
        }
        if !self.in_install
            && let Some(install) = install_in(snapshot, folder)
        {
            let repository = self.repository.take();
            *self = Self { install: Some(install), repository, ..Self::default() };
        }
        if name == "skills"
            && parent.and_then(Utf8Path::file_name).is_some_and(|it| it.starts_with('.'))
        {
            self.in_tool = true;
            let is_installed =
                self.install.is_some() && self.project() == parent.and_then(Utf8Path::parent);
            self.source = if is_installed { None } else { Some(folder.to_owned()) };
        }
        if self.in_install && is_top(&self.install) && !name.starts_with('_') && name != "custom" {
            self.module = Some(folder.to_owned());
        }
        let is_skill = has_file(SKILL_FILE);
        if is_skill {
            (self.skill, self.workflow) = (Some(folder.to_owned()), None);
        }
        let is_module = self.skill.is_none()
            && !self.in_install
            && (is_module(snapshot, folder)
                || self.install.is_some() && is_begun_module(snapshot, folder));
        if is_module {
            self.module = Some(folder.to_owned());
        }
        if (is_skill || is_module) && !self.in_install && !self.in_tool && self.source.is_none() {
            self.source = Some(self.top_of_sources(folder));
        }
        // `tasks/workflow.xml` is the engine that runs workflows, and `workflow-builder.md` an agent.
        let may_be_workflow = self.root().is_some() && !matches!(name, "tasks" | "agents");
        if may_be_workflow && snapshot.listing(folder).files().any(is_workflow_file) {
            self.workflow = Some(folder.to_owned());
        }
    }

    fn top_of_sources(&self, folder: &Utf8Path) -> Utf8PathBuf {
        let bound = self.project().into_iter().chain(self.repository.as_deref());
        let bound = bound.max_by_key(|it| it.as_str().len());
        let near = folder
            .ancestors()
            .take(4)
            .take_while(|it| bound.is_none_or(|bound| it.starts_with(bound)));
        // The outer one of `src/modules`, but not a `src` that holds all of someone's projects.
        let inner = near.clone().take(3).find(|it| is_container(it) && Some(*it) != bound);
        let outer = inner.and_then(Utf8Path::parent).filter(|it| it.ends_with("src"));
        outer.or(inner).or(near.last().filter(|it| Some(*it) == bound)).unwrap_or(folder).to_owned()
    }
}

/// The file of an install that findings about the whole install are reported in.
pub fn lead_file(snapshot: &Snapshot, install: &Utf8Path) -> Option<Utf8PathBuf> {
    let names = [
        "_config/manifest.yaml",
        "_cfg/manifest.yaml",
        "config.toml",
        "core/config.yaml",
        "bmm/config.yaml",
    ];
    snapshot.first_file(install, &names)
}

fn is_container(folder: &Utf8Path) -> bool {
    matches!(folder.file_name(), Some("src" | "skills" | "modules"))
}

pub fn is_workflow_file(name: &str) -> bool {
    matches!(name, "workflow.yaml" | "workflow.md" | "workflow.xml")
        || name.starts_with("workflow-") && name.ends_with(".md")
}

pub const INSTALL_NAMES: [&str; 3] = ["_bmad", ".bmad", "bmad"];

pub(super) fn install_in(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
    let is_install = |path: &Utf8PathBuf| {
        snapshot.is_folder(path)
            && (path.ends_with("_bmad") || snapshot.is_folder(&path.join("_cfg")))
    };
    INSTALL_NAMES.into_iter().map(|name| folder.join(name)).find(is_install)
}

/// Some alphas let the user name the folder.
fn is_renamed_install(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    let settings = folder.join("_cfg");
    snapshot.is_folder(&settings) && snapshot.is_file(&settings.join("agent-manifest.csv"))
}

/// Other tools have a `module.yaml` too, with no `code`.
fn is_module(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    let has = |name: &str| snapshot.entry(&folder.join(name)).is_some();
    // An author's first file is blank, or not saved yet.
    let has_code_or_nothing = || {
        let saved = snapshot.saved_source(&folder.join("module.yaml"));
        let text = saved.as_ref().map_or("", |it| it.text.trim_start_matches('\u{feff}'));
        text.trim().is_empty() || text.lines().any(|line| line.starts_with("code:"))
    };
    let has_skills = || {
        snapshot
            .listing(folder)
            .folders()
            .any(|it| snapshot.is_file(&folder.join(it).join(SKILL_FILE)))
    };
    has("_module-installer")
        || has("bmod.toml")
        || has("module.yaml")
            && (has("module-help.csv") || has("agents") || has_code_or_nothing() || has_skills())
}

/// Beside an install, a `module.yaml` with none but BMad's keys is BMad's, even with no `code`.
fn is_begun_module(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    let is_known = |name: &str| keys::at(V6File::Module, &[]).iter().any(|key| key.0 == name);
    let saved = snapshot
        .first_file(folder, &["module.yaml"])
        .and_then(|it| snapshot.saved_source(&it).ok());
    saved
        .is_some_and(|it| yaml::parse(&it.text).root.entries().iter().all(|it| is_known(it.name())))
}
