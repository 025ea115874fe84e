//! What a saved tracker shows of the files that belong to it.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};

use crate::language::{Id, WrittenId};
use crate::project::{Snapshot, paths};
use crate::sprint::facts::tracker::{self, Role, Rows};

/// In the path of any product's files.
const COMMON_WORDS: &str =
    "artifacts bmad docs implementation output planning sprint status stories story yaml yml";

#[derive(Debug)]
pub struct TrackerFile {
    pub path: Utf8PathBuf,
    /// Its `story_location`, else its own folder.
    pub stories: Utf8PathBuf,
    /// Its story keys, under each id that they can be read as.
    pub keys: BTreeMap<Id, Vec<String>>,
    /// The words of its path that name its product, such as `kiosk`.
    marks: BTreeSet<String>,
    has_own_folder: bool,
}

fn marks(project: &Utf8Path, path: &Utf8Path) -> BTreeSet<String> {
    let inside = path.strip_prefix(project).unwrap_or(path).as_str().to_lowercase();
    let words = inside.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| word.len() > 1 && COMMON_WORDS.split(' ').all(|it| it != *word))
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
            marks: marks(project, path),
            has_own_folder: !marks(project, folder).is_empty(),
        }
    }

    pub fn folder(&self) -> &Utf8Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn keys_of(&self, id: Id) -> impl Iterator<Item = &str> {
        self.keys.get(&id).into_iter().flatten().map(String::as_str)
    }

    pub fn has_key(&self, key: &str) -> bool {
        WrittenId::in_name(key).iter().any(|it| self.keys_of(it.id).any(|it| it == key))
    }

    pub fn has_epic_of(&self, id: Id) -> bool {
        self.keys.keys().any(|it| it.shares_epic_with(id))
    }

    /// Whether it has the name of `other`, and most of its keys are there too.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let shared = self.keys.iter().filter(|(id, keys)| other.keys.get(id) == Some(keys));
        self.path.file_name() == other.path.file_name() && shared.count() * 2 > self.keys.len()
    }

    /// Whether it stayed where an earlier release kept it, when the team moved on to `main`.
    pub fn is_left_behind_by(&self, main: &Self, project: &Utf8Path) -> bool {
        let is_in_docs = |it: &Self| it.path.starts_with(project.join("docs"));
        self.marks.is_empty() && main.marks.is_empty() && is_in_docs(self) && !is_in_docs(main)
    }

    /// How many of the words that name its product are in `path`.
    pub fn marks_in(&self, project: &Utf8Path, path: &Utf8Path) -> usize {
        if self.marks.is_empty() {
            0
        } else {
            self.marks.intersection(&marks(project, path)).count()
        }
    }

    /// Higher for a path that is likelier its product's. A product with a folder of its own keeps
    /// its files there.
    pub fn nearness(&self, project: &Utf8Path, path: &Utf8Path) -> (usize, usize, bool) {
        let shared = self.folder().iter().zip(path).take_while(|(a, b)| a == b).count();
        (self.marks_in(project, path), shared, !self.has_own_folder)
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
