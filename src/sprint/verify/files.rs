//! The files of the product: which of them a story has to list, and which were ever there.

use std::io::Read;
use std::sync::{Arc, LazyLock, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use ignore::types::{Types, TypesBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::links::Folders;
use crate::project::git::Repository;
use crate::project::{Snapshot, checkouts, paths};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A File List that lacks it is wrong.
    Source,
    /// Prose, a picture, data, or what may be built. It belongs in a File List, but is not demanded.
    Other,
    /// BMad's documents, and what a tool writes.
    Exempt,
}

pub enum Presence {
    /// It is there, or once was, or git ignores it.
    Known,
    Absent {
        /// The files of that name in other folders.
        namesakes: Vec<String>,
        /// Whether the folder that its path starts with is or was anywhere.
        has_folder: bool,
    },
    Unknown(&'static str),
}

pub struct Files<'a> {
    snapshot: &'a Snapshot,
    pub project: &'a Utf8Path,
    /// Of the repository, or else the project.
    pub top: Utf8PathBuf,
    pub names: Arc<OnceLock<Names>>,
}

/// Every path that is or was in the repository.
#[derive(Default)]
pub struct Names {
    /// By the last part, in lower case.
    files: FxHashMap<String, Vec<String>>,
    folders: FxHashSet<String>,
    /// Whether all deleted files are among them.
    is_whole: bool,
}

/// Programs and their configuration, as ripgrep knows them.
static SOURCE: LazyLock<Types> = LazyLock::new(|| {
    let mut types = TypesBuilder::new();
    types.add_defaults().select("all");
    for other in [
        "markdown", "txt", "rst", "asciidoc", "readme", "license", "log", "csv", "svg", "pdf",
        "minified",
    ] {
        types.negate(other);
    }
    types.build().expect("the types are built in")
});

pub fn is_source_name(name: &str) -> bool {
    SOURCE.matched(name, false).is_whitelist()
}

impl<'a> Files<'a> {
    pub fn new(snapshot: &'a Snapshot, project: &'a Utf8Path) -> Self {
        let top = checkouts::top(project).unwrap_or(project);
        Self { snapshot, project, top: top.to_owned(), names: Arc::default() }
    }

    /// How a story would write a name of the repository.
    pub fn shown(&self, name: &str) -> String {
        let path = paths::join(&self.top, name);
        if path.starts_with(self.project) {
            paths::relative(&path, self.project)
        } else {
            name.into()
        }
    }

    pub fn role(&self, name: &str) -> Role {
        let path = paths::join(&self.top, name);
        let file = path.file_name().unwrap_or_default();
        let is_lock =
            file.split(['.', '-']).skip(1).any(|part| ["lock", "lockb", "sum"].contains(&part))
                && !file.rsplit_once('.').is_some_and(|(stem, end)| {
                    stem.ends_with("lock") && !["json", "yaml", "hcl"].contains(&end)
                });
        let folders = Folders::of(self.snapshot, self.project);
        let is_in = |folder: &Utf8Path| folder != self.project && path.starts_with(folder);
        // Tools keep their settings and skills in hidden folders. Workflows of CI are the team's.
        let first = paths::below(&path, self.project).and_then(|it| it.parent()?.iter().next());
        let is_tools = first.is_some_and(|it| it.starts_with("_bmad") || it.starts_with('.'))
            && !name.contains(".github/workflows/")
            || file == ".mcp.json";
        if is_lock
            || is_tools
            || is_in(&folders.implementation)
            || name.contains("qa/gates/")
            || self.snapshot.place(&path).is_some()
            || path.is_dir()
            || name.split('/').any(|part| part == "node_modules")
            || has_generators_notice(&path)
        {
            Role::Exempt
        } else if is_source_name(file) && !may_be_built(name) {
            Role::Source
        } else {
            Role::Other
        }
    }

    /// Whether a path that a story in `folder` gives is or was there. It may start in any folder.
    /// A story that `is_recent` cannot have lost a file since.
    pub fn presence(&self, written: &str, folder: &Utf8Path, is_recent: bool) -> Presence {
        let path =
            paths::join(if written.starts_with("../") { folder } else { self.project }, written);
        if !path.starts_with(&self.top) {
            return Presence::Unknown("it lies outside the repository");
        } else if path.symlink_metadata().is_ok()
            || self.snapshot.is_git_ignored(self.project, &path)
        {
            return Presence::Known;
        }
        let names = self.names.get_or_init(|| self.list());
        let wanted = format!("/{}", written.trim_start_matches("../").to_lowercase());
        let namesakes = names.files.get(&wanted[wanted.rfind('/').unwrap_or(0) + 1..]);
        let is_meant = |name: &String| {
            let name = format!("/{}", name.to_lowercase());
            name.ends_with(&wanted) || wanted.ends_with(&name) && name.matches('/').count() > 1
        };
        let mut inner = path.ancestors().skip(1).take_while(|it| *it != self.top);
        let first = wanted[1..].split_once('/').map(|(first, _)| first);
        if namesakes.is_some_and(|all| all.iter().any(is_meant)) {
            Presence::Known
        } else if !is_recent && !names.is_whole {
            Presence::Unknown("there is no history that would show whether it was deleted since")
        } else if inner.any(|it| it.join(".git").exists() && !is_recent || is_empty_folder(it)) {
            Presence::Unknown("it belongs to another repository")
        } else {
            let namesakes = namesakes.into_iter().flatten().map(|name| self.shown(name)).collect();
            Presence::Absent {
                namesakes,
                has_folder: first.is_none_or(|it| names.folders.contains(it)),
            }
        }
    }

    /// Whether a file of this name is or was anywhere, also as `.cjs` for `.js`.
    pub fn has_namesake(&self, written: &str) -> bool {
        let stem = |name: &str| Utf8Path::new(name).file_stem().map(str::to_lowercase);
        let (names, wanted) = (self.names.get_or_init(|| self.list()), stem(written));
        names.files.keys().any(|name| name.contains('.') && stem(name) == wanted)
    }

    /// Whether the repository has code of the type of `written`, and so is not the documents' own.
    pub fn has_source_like(&self, written: &str) -> bool {
        let (names, wanted) =
            (self.names.get_or_init(|| self.list()), Utf8Path::new(written).extension());
        let alike =
            names.files.iter().filter(|(name, _)| Utf8Path::new(name).extension() == wanted);
        alike.flat_map(|(_, all)| all).any(|name| self.role(name) == Role::Source)
    }

    fn list(&self) -> Names {
        let repository = Repository::containing(&self.top).ok();
        let past = repository.as_ref().and_then(|it| it.names_ever().ok());
        let is_whole = past.is_some() && repository.is_some_and(|it| !it.is_shallow());
        let mut walk = ignore::WalkBuilder::new(&self.top);
        walk.hidden(false)
            .require_git(false)
            .parents(false)
            .filter_entry(|it| it.file_name() != ".git");
        let present = walk.build().flatten().filter_map(|entry| {
            Some(paths::relative(Utf8Path::from_path(entry.path())?, &self.top))
        });
        let mut names = Names { is_whole, ..Names::default() };
        for name in present.chain(past.into_iter().flatten()).collect::<FxHashSet<_>>() {
            let lower = name.to_lowercase();
            let mut parts = lower.rsplit('/').map(str::to_owned);
            names.files.entry(parts.next().unwrap_or_default()).or_default().push(name);
            names.folders.extend(parts);
        }
        names
    }
}

/// As a submodule is before it is checked out.
fn is_empty_folder(path: &Utf8Path) -> bool {
    path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
        && path.ancestors().any(|folder| folder.join(".gitmodules").exists())
}

/// A name proves nothing, since a shop's `vendor` folder is its own code. So these are still shown.
fn may_be_built(name: &str) -> bool {
    let mut folders = name.rsplit('/').skip(1).map(|folder| folder.trim_matches('_'));
    name.contains(".generated.") || folders.any(|it| ["generated", "dist", "vendor"].contains(&it))
}

fn has_generators_notice(path: &Utf8Path) -> bool {
    let mut head = Vec::new();
    if path.symlink_metadata().is_ok_and(|it| it.is_file()) {
        _ = std::fs::File::open(path).and_then(|file| file.take(400).read_to_end(&mut head));
    }
    let head = String::from_utf8_lossy(&head).to_lowercase();
    [
        "@generated",
        "do not edit",
        "not be edited",
        "do not modify",
        "auto-generated",
        "autogenerated",
    ]
    .iter()
    .any(|notice| head.contains(notice))
}
