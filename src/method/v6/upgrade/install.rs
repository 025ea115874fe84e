//! An install as its own records describe it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use crate::method::survey::files;
use crate::method::v6::leftovers::{Leftovers, Remains};
use crate::method::v6::manifest::Manifest;
use crate::method::v6::{SKILL_FILE, Scope, renames};
use crate::project::{EntryKind, Query, Snapshot};
use crate::syntax::data::Node;
use crate::syntax::yaml;

/// The tools whose skills lie in a hidden folder of their own name. Most others share `.agents`.
const SELF_NAMED: &str = "adal bob cline codebuddy codewhale cortex firebender iflow junie kiro kode \
    neovate ona qoder qwen trae zcode zencoder";

pub struct Install<'a> {
    pub snapshot: &'a Snapshot,
    pub project: Utf8PathBuf,
    /// `_bmad`.
    pub folder: Utf8PathBuf,
    pub manifest: Arc<Manifest>,
    /// `manifest.yaml`.
    pub record: Arc<Node>,
}

/// The `manifest.yaml` of an install.
struct Record;

impl Query for Record {
    type Value = Arc<Node>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Node> {
        let file = snapshot.first_file(folder, &["_config/manifest.yaml", "_cfg/manifest.yaml"]);
        Arc::new(file.map(|it| yaml::parse(&files::text(snapshot, &it)).root).unwrap_or_default())
    }
}

impl<'a> Install<'a> {
    pub fn of(snapshot: &'a Snapshot, project: &Utf8Path) -> Option<Self> {
        let scope = Scope::of(snapshot, project);
        let folder = scope.install.clone().filter(|it| it.parent() == Some(project))?;
        Some(Self {
            snapshot,
            project: project.to_owned(),
            manifest: snapshot.get::<Manifest>(&folder),
            record: snapshot.get::<Record>(&folder),
            folder,
        })
    }

    pub fn version(&self) -> Option<String> {
        self.record.text_at(&["installation", "version"]).map(str::to_owned)
    }

    /// Whether its installer deletes whatever starts with `bmad` in the tools' folders.
    pub fn clears_tool_folders(&self) -> bool {
        self.version().is_some_and(|it| clears_tool_folders(&it))
    }

    pub fn modules(&self) -> BTreeSet<&str> {
        let listed = self.record.items_at(&["modules"]).iter();
        let listed = listed.filter_map(|it| it.text().or(it.text_at(&["name"])));
        let with_files =
            self.manifest.files().filter_map(|(path, _)| path.strip_suffix("/config.yaml"));
        listed
            .chain(with_files)
            .filter(|it| !it.starts_with(['_', '.']) && !it.contains(['/', '\\']))
            .collect()
    }

    /// The folder that each stock skill is listed under, from the install, by its id.
    pub fn skills(&self) -> BTreeMap<&str, &str> {
        let folders = self.manifest.files().filter_map(|(path, _)| path.strip_suffix("/SKILL.md"));
        let folders: BTreeSet<_> = folders.collect();
        let is_outermost = |folder: &&str| {
            !Utf8Path::new(folder).ancestors().skip(1).any(|it| folders.contains(it.as_str()))
        };
        folders
            .iter()
            .copied()
            .filter(is_outermost)
            .filter_map(|it| Some((it.rsplit_once('/')?.1, it)))
            .collect()
    }

    /// The tools' `skills` folders that the installer fills. A link to another is left out.
    pub fn shelves(&self) -> Vec<Utf8PathBuf> {
        let (snapshot, tools) = (self.snapshot, self.tools());
        let leftovers = snapshot.get::<Leftovers>(&self.folder);
        let is_filled = |shelf: &Utf8PathBuf| {
            let is_stock = |id: &str| {
                renames::is_shipped(id)
                    || self.manifest.skill_file(&format!("{id}/{SKILL_FILE}")).is_some()
            };
            (tools.is_empty() || tools.iter().any(|tool| self.fills(tool, shelf)))
                && snapshot.listing(shelf).folders().any(is_stock)
                && !leftovers.0.iter().any(|it| it.remains == Remains::Skills && it.home == *shelf)
        };
        let listing = snapshot.listing(&self.project);
        let hidden = listing.folders().filter(|it| it.starts_with('.') && *it != ".git");
        let mut shelves: Vec<_> =
            hidden.map(|it| self.project.join(it).join("skills")).filter(is_filled).collect();
        shelves.sort_by_key(|it| snapshot.entry(it) == Some(EntryKind::LinkedFolder));
        let mut seen = BTreeSet::new();
        shelves.retain(|it| seen.insert(it.canonicalize().ok()));
        shelves
    }

    /// `shelves`, or where the installer would put skills if there are none yet.
    pub fn shelves_to_be(&self) -> Vec<Utf8PathBuf> {
        let (shelves, mut tools) = (self.shelves(), self.tools());
        if !shelves.is_empty() {
            return shelves;
        }
        if tools.is_empty() {
            let has_claude = self.snapshot.is_folder(&self.project.join(".claude"));
            tools.push(if has_claude { "claude-code" } else { "codex" });
        }
        let mut shelves: Vec<_> = tools.iter().map(|it| self.shelf_of(it)).collect();
        shelves.sort();
        shelves.dedup();
        shelves
    }

    fn fills(&self, tool: &str, shelf: &Utf8Path) -> bool {
        // Until 6.5 each tool had a folder of its own.
        let is_early = self.version().is_some_and(|it| is_before(&it, 5));
        let is_claudes = shelf.parent().is_some_and(|it| it.ends_with(".claude"));
        *shelf == self.shelf_of(tool) || is_early && tool != "claude-code" && !is_claudes
    }

    fn shelf_of(&self, tool: &str) -> Utf8PathBuf {
        let name = match tool {
            "claude-code" => "claude",
            "antigravity" => "agent",
            "droid" => "factory",
            _ if SELF_NAMED.split_whitespace().any(|it| it == tool) => tool,
            _ => "agents",
        };
        self.project.join(format!(".{name}")).join("skills")
    }

    fn tools(&self) -> Vec<&str> {
        self.record.items_at(&["ides"]).iter().filter_map(Node::text).collect()
    }
}

pub fn clears_tool_folders(version: &str) -> bool {
    is_before(version, 3)
}

fn is_before(version: &str, minor: u8) -> bool {
    (0..minor).any(|it| version.starts_with(&format!("6.{it}.")))
}
