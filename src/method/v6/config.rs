//! Configuration keys by their short names, in both generations and in source trees.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::Catalog;
use super::layers::Stack;
use super::scope::Scope;
use crate::project::{Query, Resolution, Snapshot, paths};
use crate::syntax::data::Node;
use crate::syntax::{Span, yaml};

/// Every module can count on these, even where the core is out of sight.
pub const CORE_KEYS: [&str; 5] = [
    "user_name",
    "project_name",
    "communication_language",
    "document_output_language",
    "output_folder",
];
const MAX_NESTING: usize = 8;
const MAX_VALUE_BYTES: usize = 4096;

#[derive(Clone, Debug)]
pub struct Setting {
    pub value: String,
    /// The table that holds it: `core`, `modules.bmm`.
    pub table: String,
    pub path: Utf8PathBuf,
    pub span: Span,
    pub role: &'static str,
}

/// Each key with all its definitions; the first one counts.
#[derive(Default)]
pub struct Config(pub BTreeMap<String, Vec<Setting>>);

impl Query for Config {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, top: &Utf8Path) -> Self::Value {
        let (mut config, scope) = (Self::default(), Scope::of(snapshot, top));
        if let Some(install) = &scope.install {
            config.add_install(snapshot, install);
        }
        if scope.install.as_deref() != Some(top) {
            for file in &Catalog::of_sources(snapshot, top).module_files {
                config.add_questions(snapshot, file);
            }
        }
        Arc::new(config)
    }
}

impl Config {
    pub fn of(snapshot: &Snapshot, scope: &Scope) -> Arc<Self> {
        let top = scope.source.as_ref().or(scope.install.as_ref());
        top.map(|top| snapshot.get::<Self>(top)).unwrap_or_default()
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.0.get(key)?.first()
    }

    /// `text` with the configured variables worked out. `{project-root}` and run-time ones stay.
    pub fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_NESTING {
            let Some((name, setting)) = (text.split('{').skip(1)).find_map(|rest| {
                rest.split_once('}').and_then(|(it, _)| Some((it, self.get(it)?)))
            }) else {
                break;
            };
            if text.len() >= MAX_VALUE_BYTES {
                break;
            }
            text = text.replace(&format!("{{{name}}}"), &setting.value);
        }
        if self.get("active_initiative").is_none_or(|it| it.value.is_empty()) {
            text = text.replace("/{active_initiative}", "");
        }
        // Installers put the root before a value that has it already.
        text.replace("{project-root}/{project-root}", "{project-root}")
    }

    /// The place that `text` names, unless a variable is left in it.
    pub fn locate(&self, text: &str, project: &Utf8Path) -> Option<Utf8PathBuf> {
        let expanded = self.expand(text).replace("{project-root}", ".").replace('\\', "/");
        (!expanded.is_empty() && !expanded.contains('{')).then(|| paths::join(project, expanded))
    }

    fn add(&mut self, key: &str, setting: Setting) {
        self.0.entry(key.to_owned()).or_default().push(setting);
    }

    fn add_install(&mut self, snapshot: &Snapshot, install: &Utf8Path) {
        let central = Stack::central(snapshot, install);
        let core = central.merged.get("core").map(|table| ("core".to_owned(), table));
        let modules = central.merged.get("modules").map_or(&[][..], |it| it.entries()).iter();
        let modules = modules.map(|(code, table)| (format!("modules.{code}"), table));
        for (name, table) in core.into_iter().chain(modules) {
            for (key, value) in table.entries() {
                let (Some(text), Some(layer)) = (value.text(), central.layers.get(value.layer))
                else {
                    continue;
                };
                let (table, path, span) = (name.clone(), layer.path.clone(), value.span);
                self.add(
                    key,
                    Setting { value: text.to_owned(), table, path, span, role: layer.role },
                );
            }
        }
        let listing = snapshot.listing(install);
        let mut modules: Vec<&str> = listing.folders().filter(|it| !it.starts_with('_')).collect();
        modules.sort_by_key(|&module| (module != "bmm", module != "core"));
        for module in modules {
            self.add_yaml(
                snapshot,
                &install.join(module).join("config.yaml"),
                "installed",
                |value| value.text().map(str::to_owned),
            );
        }
    }

    /// The questions of a `module.yaml`, answered with their defaults.
    fn add_questions(&mut self, snapshot: &Snapshot, file: &Utf8Path) {
        self.add_yaml(snapshot, file, "default", |question| {
            ["prompt", "result", "default"].iter().find_map(|key| question.get(key))?;
            let answer = question.text_at(&["default"]).unwrap_or_default();
            Some(question.text_at(&["result"]).unwrap_or("{value}").replace("{value}", answer))
        });
    }

    fn add_yaml(
        &mut self,
        snapshot: &Snapshot,
        file: &Utf8Path,
        role: &'static str,
        value_of: impl Fn(&Node) -> Option<String>,
    ) {
        let Ok(source) = snapshot.source(file) else { return };
        let root = yaml::parse(&source.text).root;
        let table = match root.text_at(&["code"]).or(file.parent().and_then(Utf8Path::file_name)) {
            Some("core") | None => "core".to_owned(),
            Some(code) => format!("modules.{code}"),
        };
        for entry in root.entries() {
            if let Some(value) = value_of(&entry.value) {
                let (table, path, span) =
                    (table.clone(), file.to_owned(), entry.key.content(&source.text));
                self.add(entry.name(), Setting { value, table, path, span, role });
            }
        }
    }
}

fn installed(snapshot: &Snapshot, folder: &Utf8Path) -> Option<(Arc<Config>, Utf8PathBuf)> {
    let install = Scope::of(snapshot, folder).install.clone()?;
    Some((Config::of(snapshot, &Scope::of(snapshot, &install)), install.parent()?.to_owned()))
}

/// The value of a key such as `project_name` in the install around `folder`.
pub fn config_text(snapshot: &Snapshot, folder: &Utf8Path, key: &str) -> Option<String> {
    let (config, project) = installed(snapshot, folder)?;
    let text = config.expand(&config.get(key)?.value);
    Some(text.replace("{project-root}/", "").replace("{project-root}", project.as_str()))
}

/// The text at `keys`, such as `["core", "active_initiative"]`, in the merged central
/// configuration of the install around `folder`.
pub fn config_value(snapshot: &Snapshot, folder: &Utf8Path, keys: &[&str]) -> Option<String> {
    let central = Stack::central(snapshot, Scope::of(snapshot, folder).install.as_ref()?);
    Some(central.merged.at(keys.iter().copied())?.text()?.trim().to_owned())
}

/// The place that a key such as `planning_artifacts` names in the install around `folder`.
pub fn config_path(snapshot: &Snapshot, folder: &Utf8Path, key: &str) -> Option<Utf8PathBuf> {
    let (config, project) = installed(snapshot, folder)?;
    let mut places =
        config.0.get(key).into_iter().flatten().filter_map(|it| config.locate(&it.value, &project));
    // Older skills read `config.yaml`, so a team may have changed only that.
    let first = config.locate(&config.get(key)?.value, &project)?;
    Some(places.find(|place| snapshot.entry(place).is_some()).unwrap_or(first))
}

impl Setting {
    pub fn resolution(&self) -> Resolution {
        Resolution::symbol(self.path.clone(), self.span)
    }
}
