//! The files of one bundle, in the order in which BMad's builder writes them.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::agent;
use super::subject::{self, Subject};
use crate::check::did_you_mean;
use crate::method::v4::{Folder, Root};
use crate::project::{Document, Snapshot, paths, settings};
use crate::syntax::data::Node;
use crate::syntax::encoding;
use crate::syntax::paths::stem;
use crate::write::ensure_inside;

const ORCHESTRATOR: &str = "bmad-orchestrator";
const MASTER: &str = "bmad-master";
const CORE_ORDER: [Folder; 5] =
    [Folder::Tasks, Folder::Templates, Folder::Checklists, Folder::Data, Folder::Utils];
const PACK_ORDER: [Folder; 5] =
    [Folder::Templates, Folder::Tasks, Folder::Checklists, Folder::Workflows, Folder::Data];

pub struct Section {
    /// From the bundle's root: `tasks/survey.md`.
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub struct Contents {
    pub sections: Vec<Section>,
    pub agents: Vec<Utf8PathBuf>,
    /// Why the bundle would be incomplete.
    pub faults: Vec<String>,
    pub notes: Vec<String>,
}

impl Contents {
    pub fn of(snapshot: &Snapshot, subject: &Subject) -> Self {
        let mut packer = Packer { snapshot, root: &subject.root, contents: Self::default() };
        match packer.lead(subject.folder, &subject.path) {
            Some(team) if subject.folder == Folder::Teams => packer.team(&team),
            Some(agent) => {
                packer.dependencies(&agent, false);
                packer.dependencies(&agent, true);
            }
            None => {}
        }
        packer.contents
    }
}

/// The text of a file that is to leave the machine. With its links followed it must lie in the
/// project, or in a resource folder of a root that `callsheet.toml` names.
fn read_confined(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Result<String> {
    let holds = |root: &Utf8PathBuf| {
        let is_in = |folder: &Folder| ensure_inside(&root.join(folder.name()), path).is_ok();
        !root.starts_with(project)
            && ensure_inside(root, path).is_ok()
            && Folder::ALL.iter().any(is_in)
    };
    if !settings::governing(snapshot, project).roots.iter().any(holds) {
        ensure_inside(project, path)?;
    }
    let name = paths::relative(path, project);
    let source = snapshot.source(path).with_context(|| format!("cannot read {name}"))?;
    let is_whole = encoding::encode(&source.text, source.encoding).is_some();
    ensure!(is_whole, "{name} is not UTF-8; save it as UTF-8");
    Ok(source.text.clone())
}

struct Packer<'a> {
    snapshot: &'a Snapshot,
    root: &'a Arc<Root>,
    contents: Contents,
}

impl Packer<'_> {
    fn team(&mut self, team: &Document) {
        let agents: Vec<_> = (self.members(team).iter())
            .filter_map(|path| self.lead(Folder::Agents, path))
            .collect();
        for agent in &agents {
            self.dependencies(agent, false);
        }
        if self.root.is_pack {
            self.rest_of_pack();
        }
        for name in names(team.facts.root().get("workflows")) {
            match self.find(team, Folder::Workflows, name) {
                Ok(path) => _ = self.add(Folder::Workflows.name(), &path),
                // Every workflow of the pack is in already, whatever the team calls it.
                Err(miss) if self.root.is_pack => self.contents.notes.push(miss.to_string()),
                Err(miss) => self.contents.faults.push(miss.to_string()),
            }
        }
        for agent in &agents {
            self.dependencies(agent, true);
        }
    }

    fn members(&mut self, team: &Document) -> Vec<Utf8PathBuf> {
        let listed: Vec<_> = names(team.facts.root().get("agents")).collect();
        if listed.is_empty() {
            self.contents.faults.push(format!("{} lists no agents", self.shown(&team.path)));
        }
        let mut members = Vec::new();
        if !self.root.is_pack || !listed.contains(&ORCHESTRATOR) {
            members.extend(self.root.find(self.snapshot, Folder::Agents, ORCHESTRATOR));
        }
        for name in listed.iter().filter(|&&name| name != "*") {
            let found = self.find(team, Folder::Agents, name);
            members.extend(self.or_fault(found));
        }
        if listed.contains(&"*") {
            let own = subject::subjects_of(self.snapshot, self.root).into_iter();
            members.extend(own.filter(|it| it.folder == Folder::Agents).map(|it| it.path));
        }
        if !self.root.is_pack {
            members.retain(|path| path.file_name().map(stem) != Some(MASTER));
            if listed.contains(&MASTER) {
                self.contents.notes.push(format!("a core team leaves out {MASTER}, as in BMad"));
            }
        }
        members
    }

    /// The lists that BMad's builder reads, or with `extra` those that it drops, which go last.
    fn dependencies(&mut self, agent: &Document, extra: bool) {
        let lists = agent.facts.root().get("dependencies").map_or(&[][..], Node::entries);
        let rank = |key: &str| {
            if self.root.is_pack {
                Some(0)
            } else {
                CORE_ORDER.iter().position(|folder| folder.name() == key)
            }
        };
        let mut lists: Vec<_> =
            lists.iter().filter(|it| rank(it.name()).is_none() == extra).collect();
        lists.sort_by_key(|list| rank(list.name()));
        for list in lists {
            for name in names(Some(&list.value)) {
                let found = match Folder::named(list.name()) {
                    Some(folder) => self.or_fault(self.find(agent, folder, name)),
                    None => self.in_custom_folder(list.name(), name),
                };
                if let Some(path) = found {
                    self.add(list.name(), &path);
                }
            }
        }
    }

    /// A list of no known kind, such as `schemas`, need not name files at all.
    fn in_custom_folder(&self, kind: &str, name: &str) -> Option<Utf8PathBuf> {
        if kind.is_empty() || kind.contains(['.', '/', '\\', ':']) {
            return None;
        }
        self.root.search.iter().find_map(|root| {
            let path = paths::join(&root.join(kind), name);
            (path.starts_with(root.join(kind)) && self.snapshot.is_file(&path)).then_some(path)
        })
    }

    fn rest_of_pack(&mut self) {
        for folder in PACK_ORDER {
            let files = self.root.files(self.snapshot, folder).into_values();
            for path in files.filter(|path| path.starts_with(&self.root.folder)) {
                if matches!(path.extension(), Some("md" | "yaml" | "yml")) {
                    self.add(folder.name(), &path);
                }
            }
        }
    }

    /// Adds an agent or a team, and gives it back if it is new and its lists can be trusted.
    fn lead(&mut self, folder: Folder, path: &Utf8Path) -> Option<Arc<Document>> {
        let index = self.add(folder.name(), path)?;
        let document = self.or_fault(self.parsed(path))?;
        if folder == Folder::Agents {
            self.contents.sections[index].text = agent::for_web(&document);
            self.contents.agents.push(path.to_owned());
        }
        Some(document)
    }

    fn parsed(&self, path: &Utf8Path) -> Result<Arc<Document>> {
        let name = self.shown(path);
        let document = self
            .snapshot
            .document(path)
            .with_context(|| format!("{name} is excluded from the project"))?;
        let tree =
            document.facts.data.as_ref().with_context(|| format!("{name} has no YAML header"))?;
        if let Some(error) = &tree.error {
            let line = document.source.lines().line_of(error.span.start) + 1;
            bail!("{name}:{line} is not valid YAML: {}", error.message);
        }
        if let Some((repeat, _)) =
            tree.duplicate_keys.iter().find(|(it, _)| is_list_key(&document.text()[*it]))
        {
            bail!("{name} has the key `{}` twice; merge the two", &document.text()[*repeat]);
        }
        Ok(document)
    }

    /// The index of the new section; `None` if the file is in already or cannot be read.
    fn add(&mut self, kind: &str, path: &Utf8Path) -> Option<usize> {
        let below =
            self.root.search.iter().find_map(|root| path.strip_prefix(root.join(kind)).ok());
        let name = format!("{kind}/{}", below?.as_str().replace('\\', "/"));
        if self.contents.sections.iter().any(|section| section.name == name) {
            return None;
        }
        let text = self.or_fault(read_confined(self.snapshot, &self.root.project, path))?;
        self.contents.sections.push(Section { name, text });
        Some(self.contents.sections.len() - 1)
    }

    fn find(&self, user: &Document, folder: Folder, name: &str) -> Result<Utf8PathBuf> {
        self.root.find(self.snapshot, folder, name).with_context(|| {
            let files = self.root.files(self.snapshot, folder);
            let advice = did_you_mean(name, files.keys().map(String::as_str));
            let (user, noun) = (self.shown(&user.path), folder.noun());
            format!("{user} lists the {noun} `{name}`, which is missing{advice}")
        })
    }

    fn or_fault<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.contents.faults.push(format!("{fault:#}"))).ok()
    }

    fn shown(&self, path: &Utf8Path) -> String {
        paths::relative(path, &self.root.project)
    }
}

/// Only the first of two such keys is read, so the second one's files would go missing.
fn is_list_key(key: &str) -> bool {
    key == "dependencies" || Folder::named(key).is_some()
}

fn names(list: Option<&Node>) -> impl Iterator<Item = &str> {
    list.map_or(&[][..], Node::one_or_many).iter().filter_map(Node::text)
}
