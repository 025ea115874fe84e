//! Git checks links out, so a clone can bring one that leads to any file of the machine.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::Snapshot;
use crate::project::{checkouts, paths, settings};

pub struct Guard {
    projects: Vec<Utf8PathBuf>,
    /// The real paths of the folders that their settings name.
    roots: Vec<Utf8PathBuf>,
}

impl Snapshot {
    /// A fresh snapshot that reads nothing through a link which leaves its repository or, where
    /// there is none, its one of `projects`. It is for whatever prints what it reads.
    pub fn guarding_links(&self, projects: Vec<Utf8PathBuf>) -> Self {
        let roots = projects.iter().flat_map(|it| settings::governing(self, it).roots.clone());
        let roots = roots.filter_map(|root| paths::real_path(&root)).collect();
        Self { link_guard: Some(Arc::new(Guard { projects, roots })), ..self.reloaded() }
    }

    pub(super) fn is_linked_out(&self, path: &Utf8Path) -> bool {
        let Some(Guard { projects, roots }) = self.link_guard.as_deref() else { return false };
        path.ancestors().any(|link| {
            let Some((target, folder)) = self.untracked_link(link).zip(link.parent()) else {
                return false;
            };
            let mut homes = checkouts::around(folder);
            if homes.is_empty() {
                let own = projects.iter().filter(|project| folder.starts_with(project));
                homes.extend(own.filter_map(|project| paths::real_path(project)));
            }
            let holds = |home: &Utf8PathBuf| {
                target.strip_prefix(home).is_ok_and(|inner| inner.iter().all(|part| part != ".git"))
            };
            // The user came by any link that lies above the project.
            !homes.is_empty()
                && !projects.iter().any(|project| project.starts_with(link))
                && !homes.iter().chain(roots).any(holds)
        })
    }
}
