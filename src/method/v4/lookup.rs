//! Finds a resource by its name, as the installer and the agents do.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use super::{Folder, Root};
use crate::project::{Query, Snapshot, paths};
use crate::syntax::paths::{has_extension, stem};

const EXTENSIONS: [&str; 4] = ["", ".md", ".yaml", ".yml"];

/// Every resource in a root's reach by its file name, and by its stem.
struct Names(FxHashMap<String, Utf8PathBuf>);

impl Query for Names {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, root: &Utf8Path) -> Arc<Self> {
        let mut names = FxHashMap::default();
        let Some(root) = Root::at(snapshot, root) else { return Arc::new(Self(names)) };
        for folder in Folder::ALL {
            for (name, path) in root.files(snapshot, folder) {
                // "The architect" and "a dev task" are words, not references.
                if folder != Folder::Agents || name.contains('-') {
                    names.entry(stem(&name).to_owned()).or_insert_with(|| path.clone());
                    names.entry(name).or_insert(path);
                }
            }
        }
        Arc::new(Self(names))
    }
}

/// `path` as written or with an extension added. A written extension is never swapped.
pub fn with_extension(snapshot: &Snapshot, path: &Utf8Path) -> Option<Utf8PathBuf> {
    let mut tried =
        EXTENSIONS.iter().map(|extension| Utf8PathBuf::from(format!("{path}{extension}")));
    tried.find(|path| snapshot.is_file(path))
}

impl Root {
    /// A name never leads out of its folder.
    pub fn find(&self, snapshot: &Snapshot, folder: Folder, name: &str) -> Option<Utf8PathBuf> {
        self.search.iter().find_map(|root| {
            let folder = root.join(folder.name());
            let path = paths::join(&folder, name);
            let is_inside = path.starts_with(&folder) && path != folder;
            is_inside.then(|| with_extension(snapshot, &path)).flatten()
        })
    }

    /// The files of one folder in this root's reach, by name. The nearest of a name wins.
    pub fn files(&self, snapshot: &Snapshot, folder: Folder) -> BTreeMap<String, Utf8PathBuf> {
        let mut files = BTreeMap::new();
        for folder in self.search.iter().map(|root| root.join(folder.name())) {
            let listing = snapshot.listing(&folder);
            for name in listing.files().filter(|name| is_resource_file(name)) {
                files.entry(name.to_owned()).or_insert_with(|| folder.join(name));
            }
        }
        files
    }

    /// The resource that a word in prose names, in whatever folder.
    pub fn mentioned(&self, snapshot: &Snapshot, word: &str) -> Option<Utf8PathBuf> {
        snapshot.get::<Names>(&self.folder).0.get(word).cloned()
    }
}

pub fn is_resource_file(name: &str) -> bool {
    has_extension(name) && !name.starts_with('.') && !stem(name).eq_ignore_ascii_case("readme")
}

/// The names that BMad's own core has had, from 4.26 to 4.44. A pack with no core in
/// reach may use them.
pub fn stock_names(folder: Folder) -> impl Iterator<Item = &'static str> {
    let names = match folder {
        Folder::Agents => {
            "analyst architect bmad-master bmad-orchestrator dev pm po qa sm ux-expert"
        }
        Folder::Tasks => {
            "advanced-elicitation apply-qa-fixes brainstorming-techniques brownfield-create-epic \
             brownfield-create-story correct-course create-brownfield-story \
             create-deep-research-prompt create-doc create-next-story create-workflow-plan \
             doc-migration-task document-project execute-checklist \
             facilitate-brainstorming-session generate-ai-frontend-prompt index-docs \
             kb-mode-interaction nfr-assess qa-gate review-story risk-profile shard-doc \
             test-design trace-requirements update-workflow-plan validate-next-story"
        }
        Folder::Templates => {
            "architecture-tmpl brainstorming-output-tmpl brownfield-architecture-tmpl \
             brownfield-prd-tmpl competitor-analysis-tmpl front-end-architecture-tmpl \
             front-end-spec-tmpl fullstack-architecture-tmpl market-research-tmpl prd-tmpl \
             project-brief-tmpl qa-gate-tmpl story-tmpl"
        }
        Folder::Checklists => {
            "architect-checklist change-checklist pm-checklist po-master-checklist \
             story-dod-checklist story-draft-checklist"
        }
        Folder::Data => {
            "bmad-kb brainstorming-techniques elicitation-methods technical-preferences \
             test-levels-framework test-priorities-matrix"
        }
        Folder::Utils => "bmad-doc-template plan-management template-format workflow-management",
        Folder::Workflows => {
            "brownfield-fullstack brownfield-service brownfield-ui greenfield-fullstack \
             greenfield-service greenfield-ui"
        }
        Folder::Teams => "team-all team-fullstack team-ide-minimal team-no-ui",
    };
    names.split(' ')
}

pub fn is_stock_name(folder: Folder, name: &str) -> bool {
    let extensions: &[&str] = match folder {
        Folder::Templates => &EXTENSIONS[..3],
        Folder::Workflows | Folder::Teams => &["", ".yaml", ".yml"],
        _ => &EXTENSIONS[..2],
    };
    extensions.contains(&&name[stem(name).len()..])
        && stock_names(folder).any(|it| it == stem(name))
}
