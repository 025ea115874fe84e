//! Git knows a file by its real path, and a project may reach it through symbolic links.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use crate::project::{Snapshot, paths};

/// The real path that each link leads to.
pub struct Links(BTreeMap<Utf8PathBuf, Utf8PathBuf>);

impl Links {
    /// Those that `paths` are, or pass through.
    pub fn among<'a>(snapshot: &Snapshot, paths: impl Iterator<Item = &'a Utf8PathBuf>) -> Self {
        let (mut seen, mut links) = (FxHashSet::default(), BTreeMap::new());
        for path in paths {
            for step in path.ancestors().take_while(|step| seen.insert(step.as_str())) {
                links.extend(snapshot.link_target(step).map(|real| (step.to_owned(), real)));
            }
        }
        Self(links)
    }

    pub fn real_path(&self, path: &Utf8Path) -> Utf8PathBuf {
        let followed = |step| Some(paths::join(self.0.get(step)?, paths::below(path, step)?));
        path.ancestors().find_map(followed).unwrap_or_else(|| path.to_owned())
    }

    /// `real`, and each path that leads there through a link.
    pub fn names_of(&self, real: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> {
        let through = |(link, target): (&Utf8PathBuf, &Utf8PathBuf)| {
            Some(paths::join(link, paths::below(real, target)?))
        };
        std::iter::once(real.to_owned()).chain(self.0.iter().filter_map(through))
    }
}
