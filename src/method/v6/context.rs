//! What a v6 document can see, looked up once for all its references.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::{Catalog, find_skill};
use super::config::Config;
use super::layers::Stack;
use super::party::{PARTY_SKILL, Roster};
use super::scope::{SKILL_FILE, Scope};
use super::{V6File, renames};
use crate::method::shipped;
use crate::project::spelling::{Spelling, Style};
use crate::project::{Document, Location, Lookup, Query, Resolution, Snapshot, stock};
use crate::syntax::Span;

/// What a v6 document can see.
pub struct Context<'a> {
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

impl Deref for Context<'_> {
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

pub(super) fn located(location: Option<Location>) -> Option<Resolution> {
    location.and_then(|it| Some(Resolution::symbol(it.path, it.span?)))
}

impl<'a> Context<'a> {
    pub fn new(snapshot: &'a Snapshot, document: &'a Document) -> Self {
        Self::of(&Lookup::new(snapshot, document))
    }

    pub fn of(at: &Lookup<'a>) -> Self {
        let Lookup { snapshot, document, .. } = *at;
        let new = || Known { scope: Scope::of(snapshot, document.folder()), ..Known::default() };
        Self { snapshot, document, known: at.shared(new) }
    }

    pub fn stack(&self) -> Option<Arc<Stack>> {
        self.stack.get_or_init(|| Stack::of_document(self.snapshot, self.document)).clone()
    }

    pub fn roster(&self) -> Option<Arc<Roster>> {
        self.snapshot.get::<DocumentRoster>(&self.document.path)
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

    /// Whether the skill `id`, which is not here, is one that an installer provides elsewhere.
    pub fn is_out_of_sight(&self, id: &str) -> bool {
        let is_listed = || {
            let file = self.document.place.project.join(".claude/skills").join(id).join(SKILL_FILE);
            stock::was_installed(self.snapshot, self.document, &file)
        };
        let has_none = self.skills().next().is_none();
        has_none
            || !self.sees_core()
                && (renames::is_shipped(id) || shipped::has_name(id) || is_listed())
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

pub fn skill_at(folder: Utf8PathBuf, span: Span) -> Resolution {
    Resolution::file(
        folder.join(SKILL_FILE),
        Some(Spelling { span, names: folder, style: Style::Name }),
    )
}
