//! Where a path leads, in an install and in the sources that become one.

use camino::{Utf8Path, Utf8PathBuf};

use crate::method::v6::context::Context;
use crate::method::v6::layers::skill_of;
use crate::method::v6::scope::INSTALL_NAMES;
use crate::method::v6::{V6File, details, kind_of};
use crate::project::spelling::{Spelling, Style};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution, paths};
use crate::syntax::Span;

/// How many variables a path may pass through.
const MAX_INDIRECTION: usize = 4;

/// Where a path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Project,
    /// After `{bmad_folder}/`.
    Install,
    Skill,
    /// After the variable of this name.
    Variable(Span),
    /// The file, its skill or its module; it is surely one of theirs.
    Near,
    /// The same, but it may be a path in the user's project.
    Bare,
    /// A file name alone.
    Name,
    /// In `[[bmad-snapshot:...]]`.
    Snapshot,
}

#[derive(Clone, Copy, Debug)]
pub struct FilePath {
    pub base: Base,
    /// Whether it is the value of a key that something loads.
    pub bound: bool,
}

impl ReferenceKind for FilePath {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Context::of(at).path(reference.span, self.base, self.bound, 0)
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        Context::of(at).path_candidates(reference.span, self.base)
    }
}

/// How to look for a path.
#[derive(Default)]
struct Search {
    /// The bytes at its start that `bases` already stand for.
    skip: usize,
    bases: Vec<Style>,
    /// Whether a file that is in none of them is missing, and not just out of sight.
    is_closed: bool,
}

impl Search {
    fn from(folder: Option<&Utf8Path>, is_closed: bool) -> Self {
        let bases: Vec<_> = folder.map(|it| Style::From(it.to_owned())).into_iter().collect();
        Self { skip: 0, is_closed: is_closed && !bases.is_empty(), bases }
    }
}

impl Context<'_> {
    fn path(&self, span: Span, base: Base, bound: bool, depth: usize) -> Resolution {
        let written = &self.document.text()[span];
        if base == Base::Project && self.current_install_name(written).is_some() {
            return Resolution::MISSING;
        }
        let search = self.search(written, base, bound, depth);
        let rest = Span::new(span.start + search.skip, span.end);
        let resolution = match base {
            // The renderer knows a file by its plain path from the skill.
            Base::Snapshot if written.starts_with('.') || written.ends_with("SKILL.md") => {
                Resolution::MISSING
            }
            _ => Lookup::new(self.snapshot, self.document).resolve_path(rest, &search.bases),
        };
        let Resolution::Missing { expected } = &resolution else { return resolution };
        let other = match base {
            Base::Name => self.by_name(span),
            // A manifest keeps the path that the installer moved a skill away from.
            Base::Project if self.document.file_name().ends_with("-manifest.csv") => {
                written.split('/').any(|part| self.has_skill(part)).then_some(Resolution::Unknown)
            }
            _ => expected.as_ref().and_then(|it| self.source_of(it, rest, &search)),
        };
        other.unwrap_or(if search.is_closed { resolution } else { Resolution::Unknown })
    }

    fn path_candidates(&self, span: Span, base: Base) -> Vec<Candidate> {
        let written = &self.document.text()[span];
        let mut search = self.search(written, base, false, 0);
        if matches!(base, Base::Near | Base::Bare) && written.starts_with("./") {
            search
                .bases
                .retain(|it| *it == Style::FromFile || Some(it) == self.skill_style().as_ref());
        }
        let (lead, rest) = written.split_at(search.skip);
        let mut candidates =
            Lookup::new(self.snapshot, self.document).path_candidates(rest, &search.bases);
        for candidate in &mut candidates {
            let installed_name =
                if lead.is_empty() { None } else { candidate.text.strip_suffix(".agent.yaml") };
            candidate.text = installed_name
                .map_or_else(|| format!("{lead}{}", candidate.text), |it| format!("{lead}{it}.md"));
        }
        // A source tree has no install to list.
        let modules: Vec<_> = self.catalogs().iter().flat_map(|it| it.modules.clone()).collect();
        if base == Base::Project && written.matches('/').count() < 2 {
            let named =
                modules.into_iter().map(|(code, it)| Candidate::file(format!("_bmad/{code}/"), it));
            candidates.extend(named);
        }
        candidates.sort_by(|a, b| a.text.cmp(&b.text));
        candidates.dedup_by(|a, b| a.text == b.text);
        candidates
    }

    /// The name that the install has here, if `written` starts with another version's.
    pub fn current_install_name(&self, written: &str) -> Option<&str> {
        let (first, _) = written.split_once('/').filter(|(it, _)| INSTALL_NAMES.contains(it))?;
        let is_there = self.snapshot.is_folder(&self.document.place.project.join(first));
        let current = match (&self.scope.install, &self.scope.module) {
            (Some(install), _) if self.scope.source.is_none() => install.file_name()?,
            // `module.yaml` is younger than `bmad/`.
            (_, Some(module))
                if first == "bmad" && self.snapshot.is_file(&module.join("module.yaml")) =>
            {
                "_bmad"
            }
            _ => return None,
        };
        (first != current && !is_there).then_some(current)
    }

    fn skill_style(&self) -> Option<Style> {
        skill_of(self.snapshot, self.document).map(Style::From)
    }

    fn search(&self, written: &str, base: Base, bound: bool, depth: usize) -> Search {
        let installed_project = self.scope.install.as_deref().and_then(Utf8Path::parent);
        match base {
            Base::Install => self.in_install(written, 0, bound),
            Base::Project => match written.split_once('/') {
                Some((first, _)) if INSTALL_NAMES.contains(&first) => {
                    self.in_install(written, first.len() + 1, bound)
                }
                _ => Search::from(installed_project, self.scope.source.is_none()),
            },
            Base::Skill => Search::from(skill_of(self.snapshot, self.document).as_deref(), true),
            Base::Snapshot => Search::from(self.scope.skill.as_deref(), self.is_rendered()),
            Base::Variable(name) => {
                let mut search = Search::from(self.folder_named(name, depth).as_deref(), true);
                // A sub-workflow runs with its parent's variables loaded too.
                if search.is_closed && self.document.file_name().ends_with("-instructions.md") {
                    search.bases.extend(self.scope.workflow.clone().map(Style::From));
                }
                search
            }
            Base::Near | Base::Bare | Base::Name => self.nearby(written, base, bound),
        }
    }

    /// Authors write paths from the file, the workflow, the skill or the module.
    fn nearby(&self, written: &str, base: Base, bound: bool) -> Search {
        let (scope, folder) = (&self.scope, self.document.folder());
        let is_override = matches!(kind_of(self.document), Some(V6File::Override | V6File::Rules));
        let skill =
            if is_override { skill_of(self.snapshot, self.document) } else { scope.skill.clone() };
        let mut bases = if is_override { Vec::new() } else { vec![Style::FromFile] };
        let mut roots: Vec<&Utf8Path> =
            scope.workflow.iter().chain(&skill).map(|it| &**it).collect();
        let first = written.trim_start_matches("./").split('/').next().unwrap_or_default();
        let is_closed = match base {
            _ if is_override && skill.is_none() => false,
            Base::Near => true,
            Base::Name => {
                details::is_step_file(written) && details::is_step_file(self.document.file_name())
            }
            _ => {
                roots.iter().chain([&folder]).any(|root| self.snapshot.is_folder(&root.join(first)))
            }
        };
        if base != Base::Name {
            roots.extend(scope.module.as_deref());
            if bound || !written.starts_with('.') {
                roots.extend(scope.project());
            }
        }
        roots.dedup_by(|a, b| paths::is_same(a, b));
        // Nobody means to climb out of a folder and back in: such a path is a level short.
        roots.retain(|root| {
            !written.starts_with("../") || !paths::join(root, written).starts_with(root)
        });
        bases.extend(
            roots
                .into_iter()
                .filter(|it| !paths::is_same(it, folder))
                .map(|it| Style::From(it.to_owned())),
        );
        // A path that climbs out of a lone skill or module leads to neighbours that are not here.
        let is_lone_module =
            || scope.module.as_ref().filter(|_| scope.source.is_some() && !self.sees_core());
        let alone =
            scope.skill.as_ref().filter(|_| scope.source == scope.skill).or_else(is_lone_module);
        let leaves = alone.is_some_and(|own| !paths::join(folder, written).starts_with(own));
        Search { skip: 0, bases, is_closed: is_closed && !leaves }
    }

    /// `written[skip..]` starts inside the install.
    fn in_install(&self, written: &str, skip: usize, bound: bool) -> Search {
        let (first, rest) = written[skip..].split_once('/').unwrap_or((&written[skip..], ""));
        let catalogs = self.catalogs();
        let module = catalogs.iter().find_map(|catalog| catalog.modules.get(first).cloned());
        let has_core = catalogs.iter().any(|catalog| catalog.modules.contains_key("core"));
        let scripts = || {
            let source = self.scope.source.as_ref()?;
            (has_core && first == "scripts").then(|| source.join(first))
        };
        let is_generated = rest.starts_with("config.") || rest.is_empty();
        if written.len() > skip + first.len()
            && let Some(folder) = module.or_else(scripts)
        {
            return Search {
                skip: skip + first.len() + 1,
                ..Search::from(Some(&folder), !is_generated)
            };
        }
        let is_users = first.starts_with('_') && first != "_config"
            || matches!(first, "custom" | "render" | "memory");
        let is_module_path = !is_users && !rest.is_empty();
        let Some(install) = &self.scope.install else {
            return Search {
                is_closed: has_core && bound && is_module_path && first != "_config",
                ..Search::default()
            };
        };
        let has = |name: &str| self.snapshot.entry(&install.join(name)).is_some();
        let is_installed = has(first)
            && (matches!(first, "scripts" | "_config" | "core")
                || ["config.yaml", "module-help.csv", "agents", "workflows"]
                    .iter()
                    .any(|it| has(&format!("{first}/{it}"))));
        let is_own_install = self.scope.source.is_none();
        // After 6.12 modules have no `config.yaml`.
        let may_be_absent =
            rest.starts_with("config.user.") || rest == "config.yaml" && !has("core/config.yaml");
        let is_closed = if is_module_path {
            is_own_install && !may_be_absent && (is_installed || bound && has("core"))
        } else {
            is_own_install && bound && first == "custom"
        };
        Search { skip, ..Search::from(Some(install), is_closed) }
    }

    /// What the installer makes the missing `expected` from.
    fn source_of(&self, expected: &Utf8Path, span: Span, search: &Search) -> Option<Resolution> {
        if search.skip == 0 && !expected.as_str().contains("agents") {
            return None;
        }
        if expected.file_name() == Some("config.yaml") {
            let module = expected.parent()?;
            let questions = self.snapshot.first_file(module, &["module.yaml"]).or_else(|| {
                self.snapshot.first_file(
                    &module.join("_module-installer"),
                    &["module.yaml", "install-config.yaml"],
                )
            });
            return Some(Resolution::file(questions?, None));
        }
        let names = expected
            .with_file_name(format!("{}.agent.yaml", expected.file_name()?.strip_suffix(".md")?));
        let spelling =
            Spelling { span, names: names.clone(), style: search.bases.first()?.clone() };
        self.snapshot.is_file(&names).then(|| Resolution::file(names, Some(spelling)))
    }

    /// The one file of this name in the skill or the workflow.
    fn by_name(&self, span: Span) -> Option<Resolution> {
        let name = &self.document.text()[span];
        let files =
            self.snapshot.files_under(self.scope.skill.as_ref().or(self.scope.workflow.as_ref())?);
        let is_named =
            |path: &&Utf8PathBuf| path.as_str().ends_with(name) && path.file_name() == Some(name);
        let mut named = files.paths.iter().filter(is_named);
        let names = named.next()?.clone();
        if named.next().is_some() {
            return Some(Resolution::Unknown);
        }
        Some(Resolution::file(names.clone(), Some(Spelling { span, names, style: Style::Name })))
    }

    /// The skill's or the workflow's own folder that the variable at `name` holds.
    fn folder_named(&self, name: Span, depth: usize) -> Option<Utf8PathBuf> {
        let target = self.target_of_variable(&self.document.text()[name], depth)?;
        let is_own = [&self.scope.module, &self.scope.skill]
            .into_iter()
            .flatten()
            .any(|it| target.starts_with(it));
        (is_own && self.snapshot.is_folder(&target)).then_some(target)
    }

    /// The file or folder that a variable's definition names.
    pub fn target_of_variable(&self, name: &str, depth: usize) -> Option<Utf8PathBuf> {
        if depth >= MAX_INDIRECTION {
            return None;
        }
        let (definer, variable) = self.definition(name)?;
        let document = definer.as_deref().unwrap_or(self.document);
        if matches!(&document.text()[variable.value], "." | "./") {
            return Some(document.folder().to_owned());
        }
        let references = &document.facts.references;
        let inside = references
            [references.partition_point(|it| it.span.start < variable.value.start)..]
            .iter();
        inside.take_while(|it| it.span.end <= variable.value.end).find_map(|it| {
            match it.of_kind()? {
                &FilePath { base, bound } if it.span.end == variable.value.end => {
                    let resolution =
                        Context::new(self.snapshot, document).path(it.span, base, bound, depth + 1);
                    Some(resolution.found()?.location.path.clone())
                }
                _ => None,
            }
        })
    }
}
