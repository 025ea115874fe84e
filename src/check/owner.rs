//! Whose a file is: the manifest says, else git, else the file's place. Nothing here parses it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use crate::project::git::{Object, Repository};
use crate::project::{FileInfo, Move, Origin, Query, Snapshot, paths, stock};
use crate::syntax::encoding;

/// A commit that changes this many files is taken for an installer's.
const LARGE_COMMIT: usize = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    #[default]
    Team,
    /// Installed, and then edited by the team.
    Edited,
    /// Installed by its place and name, with neither a manifest nor history to say if it was edited.
    Presumed,
    Installed,
    /// A skill that has nothing to do with BMad.
    Foreign,
}

pub fn of(snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Owner {
    let is_listed = || stock::recorded_hash(snapshot, path).is_some();
    match place.kind.origin(snapshot, place, path) {
        Origin::Configuration => Owner::Team,
        Origin::Leftover => Owner::Installed,
        _ if stock::is_unchanged(snapshot, path) => Owner::Installed,
        _ if is_listed() => Owner::Edited,
        Origin::Team => Owner::Team,
        Origin::Foreign => Owner::Foreign,
        Origin::Shipped => by_history(snapshot, place, path).unwrap_or(Owner::Presumed),
        Origin::Vendored => by_history(snapshot, place, path).unwrap_or(Owner::Installed),
    }
}

/// `None` if git cannot tell.
fn by_history(snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Option<Owner> {
    let history = History::around(snapshot, place, path)?;
    let Some(brought) = history.versions(path)?.iter().find(|it| it.is_of_large_commit) else {
        return Some(Owner::Team);
    };
    let text = &snapshot.source(path).ok()?.text;
    if !stock::with_any_line_ends(text, |text| brought.blob.holds(text)) {
        return Some(Owner::Edited);
    }
    // The first commit of a shallow clone may hold any edit.
    (brought.has_parent || !history.is_shallow).then_some(Owner::Installed)
}

/// The text of an edited file as it was installed, if the disk or git still has it.
pub fn original(snapshot: &Snapshot, path: &Utf8Path) -> Option<String> {
    let Some(hash) = stock::recorded_hash(snapshot, path) else {
        return committed(snapshot, path, |version| version.is_of_large_commit)
            .into_iter()
            .next()?;
    };
    let is_original = |text: &String| stock::has_hash(text, &hash);
    let twins = snapshot.companions(&Move { from: path.to_owned(), to: path.to_owned() });
    let on_disk = twins.iter().map(|twin| &*twin.from).chain([path]);
    let mut saved = on_disk.filter_map(|it| Some(snapshot.saved_source(it).ok()?.text.clone()));
    saved
        .find(is_original)
        .or_else(|| committed(snapshot, path, |_| true).into_iter().flatten().find(is_original))
}

/// The text that a large commit brought, though not the one in the manifest: another release's, or
/// a formatter's. A repository's first commit may hold any edit, and does not count.
pub fn likely_original(snapshot: &Snapshot, path: &Utf8Path) -> Option<String> {
    committed(snapshot, path, |version| version.is_of_large_commit && version.has_parent)
        .into_iter()
        .next()?
}

/// The texts of a file's wanted versions, the newest first. A partial clone lacks some.
fn committed(
    snapshot: &Snapshot,
    path: &Utf8Path,
    is_wanted: fn(&&Version) -> bool,
) -> Vec<Option<String>> {
    let blobs = || {
        let history = History::around(snapshot, &*snapshot.place(path)?, path)?;
        let wanted = history.versions(path)?.iter().filter(is_wanted);
        history.repository.blobs(&wanted.map(|version| &*version.blob.id).collect::<Vec<_>>()).ok()
    };
    blobs().into_iter().flatten().map(|bytes| Some(encoding::decode(bytes?).0)).collect()
}

/// The commits of the files in one top folder of a project. Git is asked once for each snapshot.
struct History {
    repository: Repository,
    is_shallow: bool,
    /// By git's name for a file, the newest first.
    files: FxHashMap<String, Vec<Version>>,
}

struct Version {
    blob: Object,
    is_of_large_commit: bool,
    has_parent: bool,
}

impl History {
    fn around(snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Option<Arc<Self>> {
        let top: Utf8PathBuf = paths::below(path, &place.project)?.iter().take(1).collect();
        snapshot.get::<Self>(&place.project.join(top))
    }

    fn versions(&self, path: &Utf8Path) -> Option<&[Version]> {
        self.files.get(&self.repository.name(path)?).map(Vec::as_slice)
    }
}

impl Query for History {
    type Value = Option<Arc<Self>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        folder.ancestors().find(|above| snapshot.entry(&above.join(".git")).is_some())?;
        let repository = Repository::containing(folder).ok()?;
        let name = repository.name(folder).filter(|name| !name.is_empty())?;
        let commits = repository.log(&["--no-renames", "--full-diff", "--", &name]).ok()?;
        let is_shallow = repository.is_shallow();
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for commit in commits {
            let has_parent = !commit.parents.is_empty();
            let is_of_large_commit =
                commit.changes.len() >= LARGE_COMMIT || is_shallow && !has_parent;
            for change in commit.changes.into_iter().filter(|it| it.name.starts_with(&name)) {
                let version = |blob| Version { blob, is_of_large_commit, has_parent };
                files.entry(change.name).or_default().extend(change.new.map(version));
            }
        }
        Some(Arc::new(Self { repository, is_shallow, files }))
    }
}
