//! The kinds of v6 file, and what the editor asks about each.

use camino::{Utf8Path, Utf8PathBuf};

use super::facts::{self, is_step_file};
use super::{
    Resolver, SKILL_FILE, Scope, catalog, copies, customize, is_bmad, layers, manifest, provenance,
    resolver, scope,
};
use crate::project::stock::Provenance;
use crate::project::{
    Candidate, Document, Facts, FileKind, Hint, Lookup, MarkupUse, Offer, Place, Reference,
    Resource, Snapshot, paths,
};
use crate::syntax::paths::stem;
use crate::syntax::{Format, Parsers, Span};

const MAX_SKILL_NAME: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum V6File {
    /// `SKILL.md`.
    Skill,
    /// Steps, references, tasks and workflow files.
    Instructions,
    /// Templates, examples and data, whose paths describe some other place.
    Material,
    /// A README or the like, which no agent runs.
    Guide,
    /// A skill's `customize.toml`.
    Defaults,
    /// `_bmad/custom/<skill>.toml`.
    Override,
    /// A layer of the central configuration.
    Config,
    /// `module.yaml`.
    Module,
    /// `*.agent.yaml`.
    AgentSource,
    CompiledAgent,
    /// `*.customize.yaml`.
    AgentOverride,
    Team,
    /// The install's `manifest.yaml`.
    Manifest,
    /// A help CSV, a manifest or a party list.
    Catalog,
    /// `bmod.toml` or `roster.toml`.
    Package,
}

pub fn kind_of(document: &Document) -> Option<V6File> {
    document.place.of_kind()
}

/// Why the open skill format does not allow `name`.
pub fn skill_name_fault(name: &str) -> Option<&'static str> {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() && !it.is_uppercase())
    };
    if name.chars().count() > MAX_SKILL_NAME {
        return Some("a skill's name has at most 64 characters");
    }
    (!name.split('-').all(is_word))
        .then_some("a skill's name is lower-case words with single hyphens between them")
}

impl FileKind for V6File {
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
        facts::read(*self, format, text, parsers)
    }

    fn markup_use(&self) -> MarkupUse {
        MarkupUse::Placeholders
    }

    fn offers(&self, snapshot: &Snapshot, document: &Document, span: Span) -> Vec<Offer> {
        customize::offers(snapshot, document, span)
    }

    fn prompt_rank(&self, snapshot: &Snapshot, document: &Document) -> Option<u8> {
        let kind = self.resource(snapshot, document)?.kind;
        matches!(kind, "agent" | "task" | "skill" | "workflow").then_some(0)
    }

    fn provenance(&self, snapshot: &Snapshot, document: &Document) -> Provenance {
        provenance::of(snapshot, document)
    }

    fn instructs(&self) -> bool {
        !matches!(
            self,
            Self::Material | Self::Guide | Self::Catalog | Self::Manifest | Self::Package
        )
    }

    fn keys(&self, snapshot: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        Resolver::new(snapshot, document).keys(path)
    }

    fn outline(&self, snapshot: &Snapshot, document: &Document) -> Option<String> {
        Resolver::new(snapshot, document).outline()
    }

    fn hints(&self, snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
        let (lookup, text) = (Lookup::new(snapshot, document), document.text());
        let hint = |reference: &Reference| {
            let value = reference.kind.hint(&lookup, reference)?;
            let offset = text.len() - text[reference.span.end..].trim_start_matches('}').len();
            (!value.is_empty()).then(|| Hint { offset, label: format!("= {value}") })
        };
        document.facts.references.iter().filter_map(hint).collect()
    }

    fn resource(&self, snapshot: &Snapshot, document: &Document) -> Option<Resource> {
        let (file, folder) = (document.file_name(), document.folder());
        let scope = Scope::of(snapshot, folder);
        let in_folder = |name| folder.file_name() == Some(name);
        let (kind, name, path) = match kind_of(document)? {
            V6File::Skill => ("skill", folder.file_name()?, folder),
            V6File::AgentSource | V6File::CompiledAgent => {
                ("agent", resolver::agent_name(snapshot, &document.path)?, &*document.path)
            }
            V6File::Team => ("team", stem(file), &*document.path),
            V6File::Instructions => match (stem(file), &scope.skill) {
                _ if is_step_file(file) => ("step", stem(file), &*document.path),
                (name, Some(_)) if in_folder("references") => ("reference", name, &*document.path),
                (name, None) if in_folder("tasks") => ("task", name, &*document.path),
                ("workflow", None) if scope.module.as_deref() != Some(folder) => {
                    ("workflow", folder.file_name()?, folder)
                }
                (name, None) if scope::is_workflow_file(file) => {
                    ("workflow", name, &*document.path)
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Resource { kind, name: name.to_owned(), path: path.to_owned() })
    }

    fn owner(&self, snapshot: &Snapshot, document: &Document) -> Option<Utf8PathBuf> {
        let workflow = || {
            let folder = Scope::of(snapshot, document.folder()).workflow.clone()?;
            snapshot.first_file(&folder, &["workflow.yaml", "workflow.md", "workflow.xml"])
        };
        let skill = layers::skill_of(snapshot, document).map(|skill| skill.join(SKILL_FILE));
        skill.or_else(workflow).filter(|owner| *owner != document.path)
    }

    fn users_within(&self, snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
        let folder = document.folder();
        let scope = Scope::of(snapshot, folder);
        let is_passive = self
            .resource(snapshot, document)
            .is_some_and(|it| matches!(it.kind, "step" | "reference"));
        let home = scope.skill.as_ref().or(scope.workflow.as_ref());
        // A folder that is named whole, or with a slot after it, has all its files in use.
        let home = home.filter(|home| {
            is_passive
                && is_bmad(snapshot, &scope)
                && (*home == folder || !snapshot.is_used_within(home, folder))
        });
        home.into_iter().cloned().collect()
    }

    fn original(&self, snapshot: &Snapshot, path: &Utf8Path, place: &Place) -> Option<Utf8PathBuf> {
        copies::original(snapshot, path, &place.root)
    }

    fn installed_hash(
        &self,
        snapshot: &Snapshot,
        place: &Place,
        path: &Utf8Path,
    ) -> Option<String> {
        manifest::hash(snapshot, &place.project, path)
    }

    fn is_history(&self, _: &Snapshot, document: &Document) -> bool {
        let mut folders =
            paths::below(document.folder(), &document.place.root).into_iter().flatten();
        document.file_name().starts_with("validation-report-")
            || folders.any(|it| {
                matches!(it.trim_start_matches(['_', '.']), "archive" | "backup" | "legacy" | "old")
            })
    }

    fn is_record(&self, document: &Document) -> bool {
        matches!(document.file_name(), ".memlog.md" | "CHANGELOG.md" | "retired.toml")
    }

    fn refuses_name(&self, snapshot: &Snapshot, document: &Document, name: &str) -> Option<String> {
        let resolver = Resolver::new(snapshot, document);
        let taken = match self.resource(snapshot, document)?.kind {
            "skill" if let Some(fault) = skill_name_fault(name) => return Some(fault.to_owned()),
            "skill" if name == "config" => {
                return Some("its override would be the central `config.toml`".to_owned());
            }
            "skill" => catalog::find_skill(snapshot, document.folder(), name),
            "agent" => {
                resolver.agents().into_iter().find(|(agent, _)| agent == name).map(|it| it.1)
            }
            _ => None,
        };
        let taken = taken.filter(|it| !document.path.starts_with(it))?;
        Some(format!("`{name}` is already {}", paths::relative(&taken, &document.place.project)))
    }
}
