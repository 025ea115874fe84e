//! What a saved tracker shows of the files that belong to it.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};

use super::titles;
use crate::language::{Id, WrittenId};
use crate::project::{Snapshot, paths};
use crate::sprint::facts::tracker::{self, Role, Rows};

/// The words of BMad's own names for folders and trackers.
const BMAD_WORDS: &str =
    "artifacts bmad docs implementation output planning sprint status stories story yaml yml";

#[derive(Debug)]
pub struct TrackerFile {
    pub path: Utf8PathBuf,
    /// Its `story_location`, else its own folder.
    pub stories: Utf8PathBuf,
    /// Its story keys, under each id that they can be read as.
    pub keys: BTreeMap<Id, Vec<String>>,
    /// The words of its path that name its product, such as `kiosk`.
    own_words: BTreeSet<String>,
    pub has_own_folder: bool,
}

fn own_words(project: &Utf8Path, path: &Utf8Path) -> BTreeSet<String> {
    let inside = path.strip_prefix(project).unwrap_or(path).as_str().to_lowercase();
    let words = inside.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| word.len() > 1 && BMAD_WORDS.split(' ').all(|it| it != *word))
        .map(str::to_owned)
        .collect()
}

impl TrackerFile {
    /// From the saved file, so that typing in a tracker does not outdate the catalog.
    pub fn read(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Self {
        let source = snapshot.saved_source(path).ok();
        let text = source.as_ref().map_or("", |it| &it.text);
        let (tree, folder) = (tracker::parse(text), path.parent().unwrap_or(project));
        let mut keys = BTreeMap::<_, Vec<_>>::new();
        for row in Rows::of(text, &tree).live.iter().filter(|it| it.role == Role::Story) {
            row.readings
                .iter()
                .for_each(|it| keys.entry(it.id).or_default().push(text[row.key].to_owned()));
        }
        let location = tree.root.get("story_location").filter(|it| it.text().is_some());
        let stories = location
            .and_then(|it| story_folder(snapshot, project, folder, &text[it.content(text)]));
        Self {
            path: path.to_owned(),
            stories: stories.unwrap_or_else(|| folder.to_owned()),
            keys,
            own_words: own_words(project, path),
            has_own_folder: !own_words(project, folder).is_empty(),
        }
    }

    pub fn folder(&self) -> &Utf8Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn keys_of(&self, id: Id) -> impl Iterator<Item = &str> {
        self.keys.get(&id).into_iter().flatten().map(String::as_str)
    }

    /// Whether a file called `stem` is named after one of its keys.
    pub fn has_key_for(&self, stem: &str) -> bool {
        let is_keyed = |id| self.keys_of(id).any(|key| titles::is_named_after(stem, key, id));
        WrittenId::in_name(stem).iter().any(|written| is_keyed(written.id))
    }

    pub fn has_epic_of(&self, id: Id) -> bool {
        self.keys.keys().any(|it| it.shares_epic_with(id))
    }

    /// Whether `path` has a word that names its product.
    pub fn is_named_in(&self, project: &Utf8Path, path: &Utf8Path) -> bool {
        !self.own_words.is_empty() && !self.own_words.is_disjoint(&own_words(project, path))
    }
}

fn story_folder(
    snapshot: &Snapshot,
    project: &Utf8Path,
    own: &Utf8Path,
    written: &str,
) -> Option<Utf8PathBuf> {
    let written =
        written.strip_prefix("{project-root}").map_or(written, |it| it.trim_start_matches('/'));
    let bases = own.ancestors().take_while(|base| base.starts_with(project));
    let mut folders = bases.map(|base| paths::join(base, written));
    folders.find(|folder| folder.starts_with(project) && snapshot.is_folder(folder))
}
