//! Variables: those of a workflow, of a skill's customization and of the configuration.

use std::sync::Arc;

use camino::Utf8Path;

use super::config::{Config, Setting};
use super::context::Context;
use super::details::{self, Variable};
use super::scope::{SKILL_FILE, is_workflow_file};
use crate::project::{Document, Query, Snapshot, paths};

struct IsRendered;

impl Query for IsRendered {
    type Value = bool;

    fn compute(snapshot: &Snapshot, skill: &Utf8Path) -> Self::Value {
        let renders = |line: &str| line.contains("render_skill.py") && line.contains("--skill");
        // After 6.12 the renderer has another syntax.
        !snapshot.is_file(&skill.join("bmod.toml"))
            && snapshot.source(&skill.join(SKILL_FILE)).is_ok_and(|it| it.text.lines().any(renders))
    }
}

impl Context<'_> {
    pub fn config(&self) -> Arc<Config> {
        Arc::clone(self.config.get_or_init(|| Config::of(self.snapshot, &self.scope)))
    }

    /// Whether `render_skill.py` fills this skill's tokens in.
    pub fn is_rendered(&self) -> bool {
        let Some(skill) = &self.scope.skill else { return false };
        *self.is_rendered.get_or_init(|| self.snapshot.get::<IsRendered>(skill))
    }

    /// The files whose variables hold in this document, nearest first.
    pub(super) fn definers(&self) -> &[Arc<Document>] {
        let find = || {
            let path = &self.document.path;
            // A sub-workflow `x.yaml` has `x-instructions.md`.
            let own = self.document.file_name().strip_suffix("-instructions.md");
            let mut files: Vec<_> =
                own.map(|it| path.with_file_name(format!("{it}.yaml"))).into_iter().collect();
            if let Some(folder) = &self.scope.workflow {
                let listing = self.snapshot.listing(folder);
                files.extend(
                    listing.files().filter(|it| is_workflow_file(it)).map(|it| folder.join(it)),
                );
            }
            files.extend(self.scope.skill.iter().map(|skill| skill.join(SKILL_FILE)));
            files.retain(|it| !paths::is_same(it, path));
            files.iter().filter_map(|it| self.snapshot.document(it)).collect()
        };
        self.definers.get_or_init(find)
    }

    /// A workflow variable, with its document unless that is this one.
    pub(super) fn definition(&self, name: &str) -> Option<(Option<Arc<Document>>, Variable)> {
        let defined_in =
            |document: &Document| details::details(&document.facts)?.variables.get(name).copied();
        let inherited = || self.definers().iter().find_map(|it| Some((defined_in(it)?, it)));
        defined_in(self.document)
            .map(|own| (None, own))
            .or_else(|| inherited().map(|(it, document)| (Some(Arc::clone(document)), it)))
    }

    /// The central settings that `{{.key}}` or `{{config.table.key}}` can mean.
    pub fn rendered_settings(&self, written: &str) -> Vec<Setting> {
        let (table, key) = written.rsplit_once('.').map_or((None, written), |(a, b)| (Some(a), b));
        let mut settings = self.config().0.get(key).cloned().unwrap_or_default();
        settings.retain(|it| {
            it.path.file_name() != Some("config.yaml")
                && table.is_none_or(|table| table == it.table)
        });
        let mut seen = rustc_hash::FxHashSet::default();
        settings.retain(|it| seen.insert(it.table.clone()));
        settings
    }

    /// The keys of the file that `config_source` names, if it can be found.
    pub(super) fn sourced_settings(&self) -> Option<Vec<(String, Setting)>> {
        let file = self.target_of_variable("config_source", 0)?;
        let is_source = file.file_name() == Some("module.yaml");
        let config = self.config();
        let all =
            config.0.iter().flat_map(|(key, settings)| settings.iter().map(move |it| (key, it)));
        let visible = all.filter(|(_, it)| it.path == file || is_source && it.table == "core");
        let settings: Vec<_> = visible.map(|(key, it)| (key.clone(), it.clone())).collect();
        (!settings.is_empty()).then_some(settings)
    }
}
