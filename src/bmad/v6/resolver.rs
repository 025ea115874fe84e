//! From each kind of reference to its target.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::{Catalog, find_among, find_in_home, find_skill};
use super::config::Config;
use super::facts::{self, Step, Target};
use super::layers::Stack;
use super::party::{PARTY_SKILL, Roster};
use super::scope::{SKILL_FILE, Scope};
use super::{V6File, history, kind_of};
use crate::project::spelling::{Spelling, Style};
use crate::project::{
    Document, Location, Lookup, Need, Query, Reference, ReferenceKind, Resolution, Snapshot, stock,
};
use crate::syntax::Span;

/// What a v6 document can see.
pub struct Resolver<'a> {
    pub snapshot: &'a Snapshot,
    pub document: &'a Document,
    known: Rc<Known>,
}

/// What has been looked up for one document.
#[derive(Default)]
pub struct Known {
    pub scope: Arc<Scope>,
    stack: OnceCell<Option<Arc<Stack>>>,
    catalogs: OnceCell<Vec<Arc<Catalog>>>,
    pub(super) config: OnceCell<Arc<Config>>,
    pub(super) definers: OnceCell<Vec<Arc<Document>>>,
    pub(super) is_rendered: OnceCell<bool>,
}

impl Deref for Resolver<'_> {
    type Target = Known;

    fn deref(&self) -> &Known {
        &self.known
    }
}

/// The roster, for a document that is one of the layers that make it.
struct DocumentRoster;

impl Query for DocumentRoster {
    type Value = Option<Arc<Roster>>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let document = snapshot.document(path)?;
        let scope = Scope::of(snapshot, document.folder());
        let install = scope.install.as_deref();
        let stack = if document.is(V6File::Config) {
            Stack::of_skill(
                snapshot,
                &find_skill(snapshot, document.folder(), PARTY_SKILL)?,
                install,
            )
        } else {
            Stack::of_document(snapshot, &document)?
        };
        let is_party =
            stack.has_base && stack.layers[0].own.at(["workflow", "default_party"]).is_some();
        is_party.then(|| Arc::new(Roster::new(snapshot, stack, install)))
    }
}

impl ReferenceKind for Target {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Resolver::of(at).resolve(reference)
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<crate::project::Candidate> {
        Resolver::of(at).candidates(reference)
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        Resolver::of(at).explain(reference)
    }
}

pub(super) fn located(location: Option<Location>) -> Option<Resolution> {
    location.and_then(|it| Some(Resolution::symbol(it.path, it.span?)))
}

impl<'a> Resolver<'a> {
    pub fn new(snapshot: &'a Snapshot, document: &'a Document) -> Self {
        Self::of(&Lookup::new(snapshot, document))
    }

    pub fn of(at: &Lookup<'a>) -> Self {
        let Lookup { snapshot, document, .. } = *at;
        let new = || Known { scope: Scope::of(snapshot, document.folder()), ..Known::default() };
        Self { snapshot, document, known: at.shared(new) }
    }

    pub fn resolve(&self, reference: &Reference) -> Resolution {
        let span = reference.span;
        let written = &self.document.text()[span];
        let resolution = facts::target(reference).and_then(|target| match target {
            &Target::Path { base, bound } => Some(self.path(span, base, bound, 0)),
            Target::Skill | Target::Mention | Target::Command => self.skill(reference, target),
            Target::OwnName => {
                let folder = self.document.folder();
                (folder.file_name() == Some(written)).then(|| skill_at(folder.to_owned(), span))
            }
            Target::Setting(table) => self.setting(table, written),
            Target::RenderedKey | Target::RenderedPath => self.rendered(written),
            Target::SourcedKey => self.sourced_key(written),
            Target::Variable => self.variable(written),
            Target::Key(path) => self.key(path, span),
            Target::Choice(_) => None,
            Target::Local(kind) => self.local(kind, written),
            Target::Agent => self.agent(span),
            Target::PartyMember => {
                let roster = self.roster()?;
                // After 6.12 a module's `roster.toml` seats members too.
                let is_whole = roster.has_agents && !self.is_packaged(&roster.stack);
                let member = roster.member(written).and_then(|it| located(it.location.clone()));
                member.or(is_whole.then_some(Resolution::MISSING))
            }
            Target::PartyGroup => {
                let roster = self.roster()?;
                let group =
                    roster.group(written).and_then(|(_, id)| located(roster.stack.location(id)));
                group.or((!self.is_packaged(&roster.stack)).then_some(Resolution::MISSING))
            }
        });
        resolution.unwrap_or(Resolution::Unknown)
    }

    pub fn stack(&self) -> Option<Arc<Stack>> {
        self.stack.get_or_init(|| Stack::of_document(self.snapshot, self.document)).clone()
    }

    pub fn roster(&self) -> Option<Arc<Roster>> {
        self.snapshot.get::<DocumentRoster>(&self.document.path)
    }

    fn is_packaged(&self, stack: &Stack) -> bool {
        stack
            .layers
            .first()
            .is_some_and(|it| self.snapshot.is_file(&it.path.with_file_name("bmod.toml")))
    }

    pub fn catalogs(&self) -> &[Arc<Catalog>] {
        self.catalogs.get_or_init(|| Catalog::visible(self.snapshot, self.document.folder()))
    }

    /// Whether BMad's own skills are in sight, so that one of them can be missed.
    pub fn sees_core(&self) -> bool {
        let is_installed = self.scope.install.is_some();
        self.catalogs().iter().any(|it| {
            it.modules.contains_key("core") || is_installed && it.has_shipped_skills(self.snapshot)
        })
    }

    /// The id and the folder of each skill in sight.
    pub fn skills(&self) -> impl Iterator<Item = (&str, &Utf8Path)> {
        self.catalogs().iter().flat_map(|catalog| catalog.skills(self.snapshot))
    }

    pub fn has_skill(&self, id: &str) -> bool {
        self.catalogs()
            .iter()
            .any(|it| it.has_skill(self.snapshot, id) || it.commands.contains_key(id))
    }

    fn skill(&self, reference: &Reference, target: &Target) -> Option<Resolution> {
        let id = &self.document.text()[reference.span];
        let catalogs = self.catalogs();
        if let Some(folder) = find_among(self.snapshot, catalogs, self.document.folder(), id) {
            return Some(skill_at(folder, reference.span));
        }
        if let Some(file) = catalogs.iter().find_map(|catalog| catalog.commands.get(id)) {
            return Some(Resolution::file(file.clone(), None));
        }
        // `vendor:name` is a plugin's, and tool folders are often left out of a checkout.
        if reference.need <= Need::Optional || id.contains([':', '{', '<']) {
            return None;
        }
        if *target == Target::Command {
            let has_pointers = catalogs
                .iter()
                .flat_map(|it| it.commands.values())
                .any(|it| it.extension() == Some("md"));
            return (has_pointers && self.scope.in_install).then_some(Resolution::MISSING);
        }
        if let Some(folder) =
            self.scope.install.as_ref().and_then(|_| find_in_home(self.snapshot, id))
        {
            return Some(Resolution::file(folder.join(SKILL_FILE), None));
        }
        let (_, sibling) = self.skills().next()?;
        let expected = Some(sibling.with_file_name(id).join(SKILL_FILE));
        (!self.is_out_of_sight(id)).then_some(Resolution::Missing { expected })
    }

    /// Whether the skill `id`, which is not here, is one that an installer provides elsewhere.
    pub fn is_out_of_sight(&self, id: &str) -> bool {
        let is_listed = || {
            let file = self.document.place.project.join(".claude/skills").join(id).join(SKILL_FILE);
            stock::was_installed(self.snapshot, self.document, &file)
        };
        let has_none = self.skills().next().is_none();
        has_none || !self.sees_core() && (history::is_shipped(id) || is_listed())
    }

    /// A key leads to the weakest layer that has it.
    fn key(&self, path: &[Step], span: Span) -> Option<Resolution> {
        if kind_of(self.document) == Some(V6File::Defaults) {
            return Some(Resolution::symbol(self.document.path.clone(), span));
        }
        let stack = self.stack()?;
        let first = stack.layers.iter().find_map(|layer| layer.own.follow(path))?;
        located(stack.location(first))
    }

    fn local(&self, kind: &'static str, name: &str) -> Option<Resolution> {
        let facts::Details { locals, has_steps, .. } = facts::details(&self.document.facts)?;
        if let Some(&span) = locals.get(&(kind, name.to_owned())) {
            return Some(Resolution::symbol(self.document.path.clone(), span));
        }
        // Steps may be headings, `2a` may be a part of step 2, and an override may use its agent's prompts.
        let whole = name.trim_end_matches(char::is_alphabetic);
        let is_elsewhere = match kind {
            "step" => !has_steps || whole != name && locals.contains_key(&(kind, whole.to_owned())),
            _ => {
                kind_of(self.document) == Some(V6File::AgentOverride)
                    && self.compiled_agent_has(name)
            }
        };
        (!is_elsewhere).then_some(Resolution::MISSING)
    }

    fn compiled_agent_has(&self, prompt: &str) -> bool {
        let name = self.document.file_name().trim_end_matches(".customize.yaml");
        let agent =
            self.agents().into_iter().find(|(agent, _)| name.ends_with(&format!("-{agent}")));
        agent.and_then(|(_, path)| self.snapshot.document(&path)).is_none_or(|agent| {
            facts::details(&agent.facts)
                .is_some_and(|it| it.locals.contains_key(&("prompt", prompt.to_owned())))
        })
    }

    fn agent(&self, span: Span) -> Option<Resolution> {
        let agents = self.agents();
        let Some((_, path)) = agents.iter().find(|(name, _)| *name == self.document.text()[span])
        else {
            return (!agents.is_empty()).then_some(Resolution::MISSING);
        };
        Some(Resolution::file(
            path.clone(),
            Some(Spelling { span, names: path.clone(), style: Style::Name }),
        ))
    }

    /// The agents of 6.0 to 6.2, those of this module first.
    pub fn agents(&self) -> Vec<(String, Utf8PathBuf)> {
        let mut modules: Vec<Utf8PathBuf> = self.scope.module.iter().cloned().collect();
        modules.extend(self.catalogs().iter().flat_map(|it| it.modules.values().cloned()));
        if let Some(install) = &self.scope.install {
            modules.extend(self.snapshot.listing(install).folders().map(|it| install.join(it)));
        }
        let folders =
            modules.iter().map(|it| it.join("agents")).filter(|it| self.snapshot.is_folder(it));
        let files = folders.flat_map(|folder| self.snapshot.files_under(&folder).paths.clone());
        files
            .filter_map(|path| Some((agent_name(self.snapshot, &path)?.to_owned(), path)))
            .collect()
    }
}

pub fn agent_name<'a>(snapshot: &Snapshot, path: &'a Utf8Path) -> Option<&'a str> {
    match snapshot.place(path)?.of_kind()? {
        V6File::AgentSource => path.file_name()?.strip_suffix(".agent.yaml"),
        V6File::CompiledAgent => path.file_stem(),
        _ => None,
    }
}

fn skill_at(folder: Utf8PathBuf, span: Span) -> Resolution {
    Resolution::file(
        folder.join(SKILL_FILE),
        Some(Spelling { span, names: folder, style: Style::Name }),
    )
}
