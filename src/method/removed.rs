//! The files that a manifest lists and the team has deleted.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use crate::project::{Snapshot, absence};
use crate::syntax::paths::stem;

/// Their names, by which the installed files that may miss one are found without being parsed.
#[derive(Clone)]
pub struct Removed(Option<Regex>);

impl Removed {
    pub fn among(
        snapshot: &Snapshot,
        project: &Utf8Path,
        listed: impl Iterator<Item = Utf8PathBuf>,
    ) -> Self {
        let name_of = |path: Utf8PathBuf| {
            let gone = absence::outermost(snapshot, &path)?.file_name()?;
            let is_missed = !absence::is_left_out_by_git(snapshot, project, &path);
            is_missed.then(|| regex::escape(stem(gone)))
        };
        let names = Vec::from_iter(listed.filter_map(name_of).collect::<BTreeSet<_>>());
        // So many names that no pattern holds them may be in any file.
        let pattern = || Regex::new(&names.join("|")).or_else(|_| Regex::new("")).ok();
        Self(if names.is_empty() { None } else { pattern() })
    }

    pub fn may_be_named_in(&self, snapshot: &Snapshot, path: &Utf8Path) -> bool {
        let Some(names) = &self.0 else { return false };
        snapshot.source(path).is_ok_and(|source| names.is_match(&source.text))
    }
}
