//! The two stacks of TOML layers: a skill's customization and the central configuration.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::{find_in_home, find_skill};
use super::merge::Merged;
use super::scope::{DEFAULTS_FILE, Scope};
use super::skill_rules::{self, RULES_FILES};
use super::{V6File, kind_of, strict_toml};
use crate::method::bmod;
use crate::project::{Document, EntryKind, Location, Query, Snapshot, Source, checkouts, paths};
use crate::syntax::lines::Unit;
use crate::syntax::{Span, toml};

const TEAM_RULES: &str = "team rules";
const OWN_RULES: &str = "personal rules";

pub struct Layer {
    pub path: Utf8PathBuf,
    /// Whose it is: "default", "team", "personal".
    pub role: &'static str,
    pub source: Arc<Source>,
    /// The merge of the layers under it.
    pub below: Merged,
    pub own: Merged,
}

/// Layers that do not parse are merged as far as they can be read.
#[derive(Default)]
pub struct Stack {
    /// Those that exist, weakest first.
    pub layers: Vec<Layer>,
    pub merged: Merged,
    /// Why BMad's own scripts would refuse this stack.
    pub fault: Option<String>,
    /// Whether the first layer is there and parses, so that what it lacks is really missing.
    pub has_base: bool,
    project: Utf8PathBuf,
}

struct Central;

impl Query for Central {
    type Value = Arc<Stack>;

    fn compute(snapshot: &Snapshot, install: &Utf8Path) -> Self::Value {
        Arc::new(Stack::read(snapshot, install, central_layers(snapshot, install), ""))
    }
}

/// The files of the central configuration with their roles, weakest first.
pub fn central_layers(snapshot: &Snapshot, install: &Utf8Path) -> Vec<(Utf8PathBuf, &'static str)> {
    let mut layers = vec![(install.join("config.toml"), "installed")];
    if !bmod::has_v7_scripts(snapshot, install) {
        layers.push((install.join("config.user.toml"), "installed personal"));
    }
    layers.push((install.join("custom/config.toml"), "team"));
    layers.push((personal(snapshot, install, install.join("custom/config.user.toml")), "personal"));
    layers
}

/// The same install in the main checkout, for one of v7 that lies in a linked worktree.
struct MainInstall;

impl Query for MainInstall {
    type Value = Option<Utf8PathBuf>;

    fn compute(snapshot: &Snapshot, install: &Utf8Path) -> Self::Value {
        checkouts::in_main(install).filter(|_| bmod::is_v7(snapshot, install))
    }
}

/// Personal layers are not committed, so v7 reads the main checkout's where a worktree has none.
fn personal(snapshot: &Snapshot, install: &Utf8Path, own: Utf8PathBuf) -> Utf8PathBuf {
    let main = snapshot.get::<MainInstall>(install).filter(|_| snapshot.entry(&own).is_none());
    main.and_then(|main| Some(main.join(own.strip_prefix(install).ok()?))).unwrap_or(own)
}

struct Customization;

impl Query for Customization {
    type Value = Arc<Stack>;

    fn compute(snapshot: &Snapshot, skill: &Utf8Path) -> Self::Value {
        Stack::read_skill(snapshot, skill, Scope::of(snapshot, skill).install.as_deref())
    }
}

/// The team's and the personal override of the skill `id`.
pub fn override_paths(install: &Utf8Path, id: &str) -> [Utf8PathBuf; 2] {
    ["toml", "user.toml"].map(|ending| install.join("custom").join(format!("{id}.{ending}")))
}

/// The id that an override's file name gives.
pub fn overridden_id(file_name: &str) -> &str {
    let stem = file_name.strip_suffix(".toml").unwrap_or(file_name);
    stem.strip_suffix(".user").unwrap_or(stem)
}

/// The folder of the skill that a document belongs to, or overrides.
pub fn skill_of(snapshot: &Snapshot, document: &Document) -> Option<Utf8PathBuf> {
    if kind_of(document) != Some(V6File::Override) {
        return Scope::of(snapshot, document.folder()).skill.clone();
    }
    let id = overridden_id(document.file_name());
    find_skill(snapshot, document.folder(), id).or_else(|| find_in_home(snapshot, id))
}

impl Stack {
    pub fn central(snapshot: &Snapshot, install: &Utf8Path) -> Arc<Self> {
        snapshot.get::<Central>(install)
    }

    /// The customization of `skill` in the project of `install`.
    pub fn of_skill(
        snapshot: &Snapshot,
        skill: &Utf8Path,
        install: Option<&Utf8Path>,
    ) -> Arc<Self> {
        if Scope::of(snapshot, skill).install.as_deref() == install {
            snapshot.get::<Customization>(skill)
        } else {
            Self::read_skill(snapshot, skill, install)
        }
    }

    fn read_skill(snapshot: &Snapshot, skill: &Utf8Path, install: Option<&Utf8Path>) -> Arc<Self> {
        // BMad looks overrides up by the name that a linked folder really has.
        let is_link = snapshot.entry(skill) == Some(EntryKind::LinkedFolder);
        let real = is_link.then(|| skill.canonicalize_utf8().ok()).flatten();
        let id = real.as_deref().unwrap_or(skill).file_name().unwrap_or_default();
        let mut layers = vec![(skill.join(DEFAULTS_FILE), "default")];
        if let Some(install) = install {
            let [team, own] = override_paths(install, id);
            let [team_rules, own_rules] = RULES_FILES.map(|name| install.join("custom").join(name));
            let has_rules = bmod::is_packaged(snapshot, skill) || bmod::is_v7(snapshot, install);
            layers.extend(has_rules.then_some((team_rules, TEAM_RULES)));
            layers.push((team, "team"));
            layers.extend(has_rules.then(|| (personal(snapshot, install, own_rules), OWN_RULES)));
            layers.push((personal(snapshot, install, own), "personal"));
        }
        Arc::new(Self::read(snapshot, install.unwrap_or(skill), layers, id))
    }

    /// The stack that a document is a layer of, or whose skill it belongs to.
    pub fn of_document(snapshot: &Snapshot, document: &Document) -> Option<Arc<Self>> {
        let scope = Scope::of(snapshot, document.folder());
        let install = scope.install.as_deref();
        match kind_of(document)? {
            V6File::Config => Some(Self::central(snapshot, install?)),
            _ => Some(Self::of_skill(snapshot, &skill_of(snapshot, document)?, install)),
        }
    }

    fn read(
        snapshot: &Snapshot,
        root: &Utf8Path,
        layers: Vec<(Utf8PathBuf, &'static str)>,
        skill_id: &str,
    ) -> Self {
        let mut stack =
            Self { project: root.parent().unwrap_or(root).to_owned(), ..Self::default() };
        for (index, (path, role)) in layers.into_iter().enumerate() {
            if index > 0 && snapshot.entry(&path).is_none() {
                continue;
            }
            let shown = paths::relative(&path, &stack.project);
            let source = match snapshot.source(&path) {
                Ok(source) => source,
                Err(error) => {
                    stack.fault.get_or_insert(format!("cannot read {shown}: {error}"));
                    continue;
                }
            };
            let tree = toml::parse(&source.text);
            stack.has_base |= index == 0 && tree.error.is_none();
            let error = tree.error.map(|error| (error.span, error.message));
            let refused = || {
                strict_toml::faults(&source.text, source.encoding, &tree.root).into_iter().next()
            };
            if let Some((span, cause)) =
                error.or_else(|| refused().map(|(at, it)| (at, it.to_owned())))
            {
                let line =
                    source.lines().position(&source.text, span.start, Unit::Characters).line + 1;
                stack.fault.get_or_insert(format!("{shown}:{line}: {cause}"));
            }
            let mut own =
                Merged::new(&tree.root, Span::default(), stack.layers.len(), &source.text);
            let (below, mut fault) = (stack.merged.clone(), None);
            if let (TEAM_RULES | OWN_RULES, Some(defaults)) = (role, stack.layers.first()) {
                own = skill_rules::for_skill(&own, skill_id, &defaults.own, &mut fault);
                if own.entries().is_empty() {
                    continue;
                }
            }
            stack.merged.merge(own.clone(), &mut fault);
            stack.fault = stack.fault.take().or(fault.map(|cause| format!("{shown}: {cause}")));
            stack.layers.push(Layer { path, role, source, below, own });
        }
        stack
    }

    pub fn layer(&self, path: &Utf8Path) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.path == path)
    }

    pub fn location(&self, value: &Merged) -> Option<Location> {
        Some(Location { path: self.layers.get(value.layer)?.path.clone(), span: Some(value.span) })
    }

    /// The file that wrote `value`, from the project.
    pub fn origin(&self, value: &Merged) -> String {
        let layer = self.layers.get(value.layer);
        layer.map(|layer| paths::relative(&layer.path, &self.project)).unwrap_or_default()
    }
}

impl Layer {
    /// The comment lines right above `offset`, without their `#`.
    pub fn comment_above(&self, offset: usize) -> String {
        let above = self.source.text[..offset].rsplit('\n').skip(1).map(str::trim);
        let comments =
            above.skip_while(|line| line.is_empty()).map_while(|it| it.strip_prefix('#'));
        let mut lines: Vec<&str> = comments.take(40).map(str::trim).collect();
        lines.retain(|line| !line.starts_with("---"));
        lines.reverse();
        lines.join("\n").trim().to_owned()
    }
}
