//! New agents, tasks and packs.

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::{Folder, Root, lookup};
use crate::method::draft::{Creatable, Draft, filled};
use crate::project::{Snapshot, paths};
use crate::syntax::yaml;

/// The pack for a team's own files. A reinstall deletes the core's whole folder, but not this.
const OWN_PACK: &str = "bmad-custom";

const AGENT: &str = include_str!("agent.txt");
const TASK: &str = include_str!("task.txt");

pub const KINDS: &[Creatable] = &[
    Creatable {
        name: "agent",
        description: "A persona with commands",
        stands_alone: false,
        write: agent,
    },
    Creatable {
        name: "task",
        description: "Steps that an agent follows",
        stands_alone: false,
        write: task,
    },
    Creatable {
        name: "pack",
        description: "An expansion pack with an agent, a task and a team",
        stands_alone: true,
        write: pack,
    },
];

/// The folder of this generation that `folder` lies in, or else that its project has.
pub fn home(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
    Some(Root::nearest(snapshot, folder)?.folder.clone())
}

/// The folder below `.claude/commands` that the installer gives a root's commands.
pub fn slash_prefix(snapshot: &Snapshot, root: &Utf8Path) -> String {
    let config = snapshot.first_file(root, &["core-config.yaml", "config.yaml"]);
    let config =
        config.and_then(|it| snapshot.source(&it).ok()).map(|it| yaml::parse(&it.text).root);
    let default = if root.ends_with(".bmad-core") { Some("BMad") } else { root.file_name() };
    config
        .as_ref()
        .and_then(|it| it.text_at(&["slashPrefix"]))
        .or(default)
        .unwrap_or_default()
        .to_owned()
}

/// The root that files are written to.
struct Home {
    folder: Utf8PathBuf,
    slash_prefix: String,
}

fn agent(draft: &mut Draft) -> Result<String> {
    let (name, home) = (draft.name, Home::around(draft, Folder::Agents)?);
    home.add(draft, Folder::Agents, name, AGENT)?;
    home.finish(draft, "Describe the persona and its commands.")
}

fn task(draft: &mut Draft) -> Result<String> {
    let (name, home) = (draft.name, Home::around(draft, Folder::Tasks)?);
    home.add(draft, Folder::Tasks, name, TASK)?;
    let folder = draft.shown(&home.folder);
    let place = if folder.is_empty() || folder == "." { "this pack" } else { &folder };
    let mut next = format!(
        "Write its steps. An agent of {place} lists it under `dependencies` as `{name}.md`"
    );
    // An agent finds a bare name only in its own root and in the core.
    if is_installed(&home.folder) {
        next += &format!(", and any other agent as `{folder}/tasks/{name}.md`");
    }
    home.finish(draft, &(next + "."))
}

fn pack(draft: &mut Draft) -> Result<String> {
    let (name, project) = (draft.name, &draft.project);
    let short = name.strip_prefix("bmad-").unwrap_or(name);
    let core = Root::nearest(draft.snapshot, draft.folder).and_then(|it| it.core.clone());
    let folder = match core {
        Some(core) if is_installed(&core) => project.join(format!(".bmad-{short}")),
        Some(_) => project.join("expansion-packs").join(name),
        None => project.join(name),
    };
    draft.claim(&folder)?;
    let (home, task) = (Home { folder, slash_prefix: short.to_owned() }, format!("{short}-review"));
    let commands = format!("  - review: Run the task {task}\n  - exit:");
    let dependencies = format!("dependencies:\n  tasks:\n    - {task}.md");
    let agent = AGENT.replace("  - exit:", &commands).replace("dependencies: {}", &dependencies);
    home.add(draft, Folder::Agents, &format!("{short}-guide"), &agent)?;
    home.add(draft, Folder::Tasks, &task, TASK)?;
    let team = home.folder.join(Folder::Teams.name()).join(format!("{short}-team.yaml"));
    draft.create(team, filled(include_str!("team.txt"), short))?;
    home.finish(draft, "Describe the pack in config.yaml, and then its agent and its task.")
}

fn is_installed(root: &Utf8Path) -> bool {
    root.file_name().is_some_and(|it| it.starts_with('.'))
}

impl Home {
    /// The root that the user is in, unless an installer owns it. The name must be free there.
    fn around(draft: &Draft, kind: Folder) -> Result<Self> {
        let (snapshot, name) = (draft.snapshot, draft.name);
        let Some(root) = Root::nearest(snapshot, draft.folder) else {
            bail!("there is no BMad project here")
        };
        for other in Root::all_in(snapshot, &root.project).iter().chain([&root]) {
            if let Some(taken) = other.find(snapshot, kind, name) {
                draft.claim(&taken)?;
            }
        }
        if lookup::stock_names(kind).any(|it| it == name) {
            bail!("the name `{name}` is taken by one of BMad's own {}", kind.name());
        }
        let is_installers = root.folder.ends_with(".bmad-core")
            || snapshot.first_file(&root.folder, &super::root::MANIFEST).is_some();
        let folder = if is_installers {
            root.project.join(format!(".{OWN_PACK}"))
        } else {
            root.folder.clone()
        };
        let slash_prefix = if snapshot.is_folder(&folder) {
            slash_prefix(snapshot, &folder)
        } else {
            "custom".to_owned()
        };
        Ok(Self { folder, slash_prefix })
    }

    /// Writes a resource, and its command for each tool that has BMad's.
    fn add(&self, draft: &mut Draft, kind: Folder, name: &str, template: &str) -> Result<()> {
        let path = self.folder.join(kind.name()).join(format!("{name}.md"));
        if !is_installed(&self.folder) {
            return draft.create(path, filled(template, name));
        }
        draft.create(
            path.clone(),
            filled(template, name).replace("{root}", &draft.shown(&self.folder)),
        )?;
        let pointer = format!("Read `{}` in full, and do as it says.\n", draft.shown(&path));
        let claude = paths::join(&draft.project, ".claude/commands");
        let cores = claude.join(slash_prefix(draft.snapshot, &draft.project.join(".bmad-core")));
        if draft.snapshot.is_folder(&cores) {
            let command = format!("{}/{}/{name}.md", self.slash_prefix, kind.name());
            draft.create(paths::join(&claude, command), pointer.clone())?;
        }
        // Earlier releases put their rules among the team's own.
        let rules = paths::join(&draft.project, ".cursor/rules");
        let is_flat = draft.snapshot.is_file(&rules.join("bmad-master.mdc"));
        let cursor = if is_flat { rules } else { rules.join("bmad") };
        if kind == Folder::Agents && draft.snapshot.is_folder(&cursor) {
            draft.create(
                cursor.join(format!("{name}.mdc")),
                format!("---\nalwaysApply: false\n---\n\n{pointer}"),
            )?;
        }
        Ok(())
    }

    /// Gives a new pack its `config.yaml`.
    fn finish(&self, draft: &mut Draft, next: &str) -> Result<String> {
        if !draft.snapshot.is_folder(&self.folder) {
            let name = self.folder.file_name().unwrap_or_default().trim_start_matches('.');
            let config =
                filled(include_str!("config.txt"), name).replace("@prefix@", &self.slash_prefix);
            draft.create(self.folder.join("config.yaml"), config)?;
        }
        let tools = " BMad's installer makes its commands for other tools.";
        Ok(format!("{next}{}", if is_installed(&self.folder) { tools } else { "" }))
    }
}
