//! What the editor asks about each kind of v6 file.

use camino::{Utf8Path, Utf8PathBuf};

use super::details::is_step_file;
use super::facts;
use super::{
    Context, SKILL_FILE, Scope, catalog, context, copies, customize, is_bmad, layers, manifest,
    origin, scope,
};
use super::{V6File, kind_of, skill_name_fault, upgrade};
use crate::method::in_force;
use crate::project::{
    Candidate, Document, Facts, FileInfo, FileKind, Hint, Lookup, MarkupUse, Offer, Origin,
    Reference, Resource, Snapshot, Standing, paths,
};
use crate::syntax::paths::stem;
use crate::syntax::{Format, Parsers, Span};

impl FileKind for V6File {
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
        facts::read(*self, format, text, parsers)
    }

    fn markup_use(&self) -> MarkupUse {
        MarkupUse::Placeholders
    }

    fn offers(&self, snapshot: &Snapshot, document: &Document, span: Span) -> Vec<Offer> {
        customize::offers(snapshot, document, span, |file| {
            upgrade::rescue(snapshot, document, file)
        })
    }

    fn origin(&self, snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Origin {
        origin::of(snapshot, *self, place, path)
    }

    fn is_disturbed(&self, snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> bool {
        origin::is_disturbed(snapshot, place, path)
    }

    fn standing(&self, _: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Standing {
        let is_report = path.file_name().is_some_and(|it| it.starts_with("validation-report-"));
        if *self == Self::Guide || is_report {
            Standing::Unused
        } else {
            in_force::standing(place, path)
        }
    }

    fn instructs(&self) -> bool {
        !matches!(self, Self::Material | Self::Guide | Self::Catalog | Self::Manifest)
    }

    fn tables(&self) -> &'static [&'static str] {
        &["[agent]", "[workflow]", "[core]", "[modules]", "[agents]", "[[rules]]"]
    }

    fn keys(&self, snapshot: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        Context::new(snapshot, document).keys(path)
    }

    fn outline(&self, snapshot: &Snapshot, document: &Document) -> Option<String> {
        Context::new(snapshot, document).outline()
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
                ("agent", context::agent_name(snapshot, &document.path)?, &*document.path)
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

    fn original(
        &self,
        snapshot: &Snapshot,
        path: &Utf8Path,
        place: &FileInfo,
    ) -> Option<Utf8PathBuf> {
        copies::original(snapshot, path, &place.root)
    }

    fn installed_hash(
        &self,
        snapshot: &Snapshot,
        place: &FileInfo,
        path: &Utf8Path,
    ) -> Option<String> {
        manifest::hash(snapshot, &place.project, path)
    }

    fn is_record(&self, document: &Document) -> bool {
        matches!(document.file_name(), ".memlog.md" | "CHANGELOG.md" | "retired.toml")
    }

    fn refuses_name(&self, snapshot: &Snapshot, document: &Document, name: &str) -> Option<String> {
        let context = Context::new(snapshot, document);
        let taken = match self.resource(snapshot, document)?.kind {
            "skill" if let Some(fault) = skill_name_fault(name) => return Some(fault.to_owned()),
            "skill" if name == "config" => {
                return Some("its override would be the central `config.toml`".to_owned());
            }
            "skill" => catalog::find_skill(snapshot, document.folder(), name),
            "agent" => context.agents().into_iter().find(|(agent, _)| agent == name).map(|it| it.1),
            _ => None,
        };
        let taken = taken.filter(|it| !document.path.starts_with(it))?;
        Some(format!("`{name}` is already {}", paths::relative(&taken, &document.place.project)))
    }
}

/// The folder whose files could use `document`, if it is there only to be used.
pub fn users_within(snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
    if kind_of(document).is_none() {
        return Vec::new();
    }
    let folder = document.folder();
    let scope = Scope::of(snapshot, folder);
    let is_passive = document
        .kind()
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
